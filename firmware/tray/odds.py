"""Which of the tracker's stories of a landing may be true, given the rules and how people play.

Costs are natural logarithms of odds, like the tracker's.
"""

import math
from itertools import combinations

from firmware.table.commands import Faces
from firmware.table.passing import after_bank
from firmware.tray import counters
from firmware.tray.case import Case
from firmware.tray.evidence import faces_shown
from rules import Counters, without
from vision.tracking import Arrival, Rival

MAY_BE_TRUE = 3.0
_AS_IT_SEEMED = 2.0  # more, for the tracker's likeliest story
_MOST_OFFERED = 5
_LAST_RESORT = 12.0  # a story that the tracker did not tell
_ON_AN_OLD_SPOT = 6.0  # that a die of the throw landed there unseen, and with the same face

_PICKED_UP = 1.5  # for each die that could have been a counter
_HANDED_ON, _HANDED_ON_UNBANKABLE = 1.0, 4.0
_MISTAKEN_COUNTER, _ANOTHER_TIP = 4.0, 3.5
_WORSE_COUNTERS = 2.5  # than others of the same number


def legal_stories(case: Case, within: float = MAY_BE_TRUE) -> list[Case]:
    """The likeliest first, then those that may well be true too and score differently."""
    stories = (*case.landing.stories, *_with_counters_among_them(case), *_last_resorts(case))
    if said := case.snapshot.progress.dice:
        stories = (*(each for each in stories if each.new == said), Rival(said, math.inf))
    cases = (case.about(case.landing.taken_as(story)) for story in stories if story.new)
    legal = (each for each in cases if each.is_legal)
    costs = [(each.landing.cost + _oddness(each) + _cost_of_tips(each), each) for each in legal]
    costs.sort(key=lambda each: each[0])
    scores: dict[tuple[Faces, Counters | None], Case] = {}
    for cost, each in costs:
        # How people usually play is a poor reason to overrule what the tracker thinks it saw.
        if cost <= costs[0][0] + within + _AS_IT_SEEMED * (not each.landing.cost):
            scores.setdefault((each.landing.faces, each.kept), each)
    return list(scores.values())


def stories_to_offer(case: Case) -> list[Case]:
    """Once it has to ask, the less likely ones are worth a line each."""
    return legal_stories(case, within=3 * MAY_BE_TRUE)[:_MOST_OFFERED]


def is_far_fetched(case: Case, story: Case) -> bool:
    """A story may excuse a die that seemed to stay, but must not make up for a lost one."""
    adds_a_die = not case.left_behind and 0 < case.count < story.count
    return adds_a_die or story.landing.cost >= _LAST_RESORT


def _oddness(case: Case) -> float:
    """How unlikely it is that people play so, which the tracker cannot know."""
    game = case.game
    if case.is_handed_on:
        return _HANDED_ON if after_bank(game) else _HANDED_ON_UNBANKABLE
    if not game.mid_turn or case.has_every_die or counters.seen_kept(case.last, case.landing):
        return 0.0
    fewest = min(game.dice_left(choice) % game.rules.dice for choice in game.choices)
    picked_up = case.snapshot.preferences.counters_stay * (case.count - max(1, fewest))
    mistaken = not counters.fit(case.last, case.landing)
    alike = (c for c in game.choices if case.kept and len(c.dice) == len(case.kept.dice))
    worse = case.kept != next(alike, None) and not mistaken
    return _PICKED_UP * picked_up + _MISTAKEN_COUNTER * mistaken + _WORSE_COUNTERS * worse


def _cost_of_tips(case: Case) -> float:
    """Of taking new dice for counters whose faces no die in play had. The story pays for one."""
    came = {each.number for each in case.landing.arrivals}
    faces = faces_shown(each for each in case.landing.others if each.number in came)
    return _ANOTHER_TIP * len(without(faces, case.last.faces_in_play)[1:])


def _last_resorts(case: Case) -> list[Rival]:
    landing, last = case.landing, case.last
    # The first die of a throw that came one by one may have been taken for one put back.
    since = case.evidence.after(last.rest.number) if last.rest else ()
    dismissed = {n for rest in since if rest.number < landing.first.number for n in rest.new}
    # Dice that seemed to be moved about as a throw came may have been thrown with it.
    moved = {d.number for d in landing.first.dice if d.arrival in (Arrival.KNOCKED, Arrival.PUSHED)}
    thrown = landing.came(Arrival.THROWN) or case.count > 2
    more = dismissed, moved if case.left_behind and thrown else set()
    lying = (landing.rest.numbers & numbers for numbers in more)
    stories = [Rival(landing.numbers | each, _LAST_RESORT) for each in lying if each and case.count]
    one_short = len(landing.others) == 1 and case.count == case.game.rules.dice - 1
    if one_short and not (case.is_legal or case.left_behind):
        stories.append(Rival(landing.rest.numbers, _ON_AN_OLD_SPOT))
    return stories


def _with_counters_among_them(case: Case) -> list[Rival]:
    """Where nothing watched, counters may have been pushed aside among the new dice."""
    landing, game = case.landing, case.game
    stay = case.snapshot.preferences.counters_stay and game.mid_turn
    if not (stay and landing.came(Arrival.UNSEEN)):
        return []
    earlier, stories = without(case.last.faces_in_play, game.dice), []
    for choice in game.choices:
        aside = without((*earlier, *choice.dice), faces_shown(landing.others))
        for dice in combinations(landing.dice, max(0, case.count - game.dice_left(choice))):
            if dice and not without(faces_shown(dice), aside):
                numbers = landing.numbers - {each.number for each in dice}
                stories.append(Rival(numbers, _PICKED_UP * len(dice)))
    return stories
