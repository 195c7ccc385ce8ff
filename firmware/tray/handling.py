"""Whether dice that seem thrown were only tipped over as a hand pushed or gathered them.

Costs are natural logarithms of odds, like the tracker's.
"""

import math

from firmware.tray import counters
from firmware.tray.case import Case
from firmware.tray.odds import MAY_BE_TRUE
from vision.tracking import Arrival, Departure

_SOONEST_THROW = 0.3  # seconds, from picking up a die to the landing
_TIPPED, _ANOTHER_TIPPED = 5.0, 1.0  # if the tracker told no such story
_PUSHED_IN_PLACE_OF_THROWN = 2.0
# Against a throw.
_STILL_LYING = 4.0  # for each die that scores nothing, and was picked up only after it
_NOT_SEEN_GATHERED = 1.5
_NOT_LOOKED_AT = 5.0  # more, if the hand went on to move dice, or to throw others beside them
_A_DIE_MISSING = 3.0  # from a tray that held them all


def may_be_nothing(case: Case, story: Case) -> bool:
    """Whether dice that were only moved explain what was seen nearly as well as this story."""
    return _cost_of_nothing(case, story) < MAY_BE_TRUE


def is_nothing(case: Case, story: Case) -> bool:
    """Whether they explain it much better, since the dice had not been gathered for a throw."""
    return not was_gathered(story) and _cost_of_nothing(case, story) < -MAY_BE_TRUE


def _still_lying(case: Case) -> int:
    """How many dice of the last throw that score nothing were still there as these came."""
    if not case.game.mid_turn:
        return 0
    arrivals = [each for each in case.landing.arrivals if each.number in case.landing.numbers]
    first = case.evidence.arrival_of(arrivals[0].number) if arrivals else None
    rest = first[0] if first else case.landing.first
    came = min((each.latest for each in arrivals), default=math.inf)
    there = {d.number for d in _departures(case) if d.after > came - _SOONEST_THROW}
    if rest.partial and case.is_amid_handling:
        there |= {d.number for d in rest.dice if not d.hidden and d.arrival is Arrival.STAYED}
    scoring = {face for choice in case.game.choices for face in choice.dice}
    places = case.last.places
    return sum(n in places and places[n].face not in scoring for n in there)


def was_gathered(case: Case) -> bool:
    """Whether the dice that left the tray were all seen to be gone before these came."""
    arrivals = (each for each in case.landing.arrivals if each.number in case.landing.numbers)
    came = max((each.earliest for each in arrivals), default=math.inf)
    gathered = all(d.before < came - _SOONEST_THROW for d in _departures(case))
    return not case.game.mid_turn or (gathered and not _still_lying(case))


def _cost_of_nothing(case: Case, story: Case) -> float:
    """Above that of this story."""
    cost = min((each.cost for each in case.landing.stories if not each.new), default=math.inf)
    if _came_as_dice_went(story):
        cost = min(cost, _TIPPED + _ANOTHER_TIPPED * story.count)
        cost -= _A_DIE_MISSING * _misses_a_die(story)
        if not was_gathered(story):
            went_on = story.is_amid_handling or story.was_left_lying
            cost -= _NOT_SEEN_GATHERED + _NOT_LOOKED_AT * went_on
    if story.landing.came(Arrival.THROWN) and not story.is_amid_handling:
        if case.snapshot.press and not story.is_explained:
            return math.inf
        cost += _PUSHED_IN_PLACE_OF_THROWN * (story.landing.faces == story.dice_due)
    return cost - story.landing.cost - _STILL_LYING * _still_lying(story)


def _came_as_dice_went(case: Case) -> bool:
    """Whether the hand that brought them had been at the other dice, and may hold some still."""
    landing, game = case.landing, case.game
    all_there = len(landing.rest.dice) >= game.rules.dice and not landing.first.partial
    if all_there or case.has_every_die or not game.mid_turn:
        return False
    before = (rest for rest in case.evidence.rests if rest.number < landing.first.number)
    no_hand = max((rest.time for rest in before if not rest.partial), default=-math.inf)
    return case.is_amid_handling or any(d.before > no_hand for d in _departures(case))


def _misses_a_die(case: Case) -> bool:
    """People who leave their counters in the tray leave them all, so that die is in the hand."""
    landing = case.landing
    short = not landing.rest.partial and len(landing.rest.dice) < case.game.rules.dice
    return short and bool(landing.others) and not counters.seen_kept(case.last, landing)


def _departures(case: Case) -> list[Departure]:
    """Since the last throw: up to this landing, and of the dice that a hand hid at it."""
    since = case.last.rest.number if case.last.rest else case.landing.first.number - 1
    hidden = {each.number for each in case.landing.rest.dice if each.hidden} - case.landing.numbers
    return [
        departure
        for rest in case.evidence.after(since)
        for departure in rest.departures
        if rest.number <= case.end or (departure.number in hidden and case.is_amid_handling)
    ]
