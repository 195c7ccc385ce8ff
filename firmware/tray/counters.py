"""Which counters were kept, from what was seen to stay and what was lifted first."""

from collections.abc import Iterable, Sequence
from functools import partial

from firmware.table.commands import Faces
from firmware.table.corrections import faces_of
from firmware.tray.evidence import LastThrow, faces_shown, is_at, lies_at
from firmware.tray.landings import Landing
from rules import Counters, Game, Phase, without
from vision.tracking import Rest, TrackedDie

_PAUSE_SECONDS = 0.6
_BRUSHED = 2.5  # widths that a die may move, if it is overlooked as the others are picked up


def left_behind(last: LastThrow, landing: Landing) -> bool:
    """Whether a die of the last throw still lies there that would be in the hand for the next."""
    game = last.now.game
    if game.phase is Phase.ORDER or len(landing.numbers) >= game.rules.dice:
        return False
    if game.dice_to_throw == (game.rules.dice,):
        return any(d.number in last.scored for d in landing.others)
    if not game.mid_turn:
        return False
    return not _with_those_that_stayed(last, landing, game.choices)


def possible_counters(last: LastThrow, landing: Landing) -> list[Counters]:
    """Those that leave this many dice and include all that stayed, best first."""
    game, count = last.now.game, len(landing.numbers)
    choices = _leaving(game, count)
    return choices if count == game.rules.dice else _with_those_that_stayed(last, landing, choices)


def most_dice(last: LastThrow, landing: Landing) -> int:
    """The most that this throw could have."""
    game = last.now.game
    choices = _with_those_that_stayed(last, landing, game.choices)
    return max((game.dice_left(choice) for choice in choices), default=game.dice_to_throw[-1])


def kept(last: LastThrow, landing: Landing) -> Counters | None:
    """What a player named, or else what the table saw, or else the best of that number."""
    game, choices = last.now.game, possible_counters(last, landing)
    if game.chosen in choices:
        return game.chosen
    # A counter that was lost from view while it was pushed aside is known only by its face.
    known = last.scored.keys() | {each.number for each in landing.arrivals}
    strays = [each.die.face for each in landing.others if each.number not in known]
    aside = (*_stayed(last, landing), *strays)
    choices.sort(key=lambda choice: len(without(aside, choice.dice)))
    return seen_kept(last, landing) or next(iter(choices), None)


def others_as_likely(last: LastThrow, landing: Landing, kept: Counters) -> Counters | None:
    """Other counters that may have been kept, since one was tipped or taken for another die."""
    now = faces_shown([each for each in landing.others if each.number in last.places])
    choices = [] if last.now.game.chosen else possible_counters(last, landing)
    if without(now, kept.dice):
        return next((choice for choice in choices if not without(now, choice.dice)), None)
    # Only the face of a tipped die says that these were kept, and not the best.
    tipped = without(_stayed(last, landing), kept.dice)
    best = _leaving(last.now.game, len(landing.numbers))[0]
    return best if tipped and choices and best != kept else None


def seen_kept(last: LastThrow, landing: Landing) -> Counters | None:
    """The counters, if the tray was seen without them alone, or with them alone."""
    choices = {choice.dice: choice for choice in possible_counters(last, landing)}
    thrown = landing.numbers - landing.moved  # a rival story takes an old number for a new die
    for numbers in _seen_apart(last, landing):
        if thrown.isdisjoint(numbers) and (choice := choices.get(_faces(last, numbers))):
            return choice
    return None


def more_were_set_aside(last: LastThrow, landing: Landing) -> bool:
    """Whether it took more dice for this throw than the counters that were seen would leave."""
    if landing.others or seen_kept(last, landing):
        return False
    game, apart = last.now.game, _seen_apart(last, landing)
    pushed = last.pushed & last.places.keys()
    for rest in _clear_rests_between(last, landing):
        moved = (d for d in rest.dice if d.number in pushed)
        apart.append({d.number for d in moved if not is_at(d, last.places[d.number], _BRUSHED)})
    more = {choice.dice for choice in game.choices if game.dice_left(choice) < len(landing.numbers)}
    return any(_faces(last, numbers) in more for numbers in apart)


def no_counters(last: LastThrow, landing: Landing) -> list[TrackedDie]:
    """The dice of the last throw that seem to have stayed, though they score nothing."""
    scoring = {face for choice in last.now.game.choices for face in choice.dice}
    return [d for d in landing.others if d.number in last.places and d.die.face not in scoring]


def _seen_apart(last: LastThrow, landing: Landing) -> list[set[int]]:
    """Dice of the last throw that were lifted before the others, and then those that were left."""
    stayed = landing.moved.union(each.number for each in landing.others)
    views = [last.places.keys() & rest.numbers for rest in _clear_rests_between(last, landing)]
    lifted_first = [last.places.keys() - (lying - stayed) for lying in views if lying - stayed]
    lifted_first += (
        lifted | (stayed & last.places.keys()) for lifted in _lifted_before_a_pause(last, landing)
    )
    return lifted_first + views


def _clear_rests_between(last: LastThrow, landing: Landing) -> list[Rest]:
    since = last.evidence.after(last.rest.number if last.rest else 0)
    return [rest for rest in since if rest.number < landing.first.number and not rest.partial]


def _lifted_before_a_pause(last: LastThrow, landing: Landing) -> list[set[int]]:
    """For a hand that never quite left the picture."""
    rests = last.evidence.after(last.rest.number) if last.rest else ()
    went = [d for rest in rests if rest.number <= landing.rest.number for d in rest.departures]
    went = sorted((d for d in went if d.number in last.places), key=lambda d: d.before)
    return [
        {each.number for each in went[:count]}
        for count in range(1, len(went))
        if min(each.after for each in went[count:]) > went[count - 1].before + _PAUSE_SECONDS
    ]


def is_default(game: Game, counters: Counters) -> bool:
    """Whether the rules would take these by themselves, from the number of dice thrown next."""
    assert game.counters
    alike = (c for c in (game.counters, *game.choices) if len(c.dice) == len(counters.dice))
    return counters == next(alike)


def fit(last: LastThrow, landing: Landing) -> bool:
    """Whether the dice that seem to have stayed could be counters that leave this many."""
    return bool(_fitting(last, landing, _leaving(last.now.game, len(landing.numbers))))


def _leaving(game: Game, count: int) -> list[Counters]:
    return [choice for choice in game.choices if game.dice_left(choice) == count]


def _fitting(last: LastThrow, landing: Landing, choices: Iterable[Counters]) -> list[Counters]:
    """A counter may have been tipped over since, so either of its faces will do."""
    own = [each for each in landing.others if each.number in last.places]
    then = _stayed(last, landing)
    now = faces_shown(own) if len(own) == len(then) else then
    return [c for c in choices if not (without(then, c.dice) and without(now, c.dice))]


def _with_those_that_stayed(
    last: LastThrow, landing: Landing, choices: Sequence[Counters]
) -> list[Counters]:
    game, count, then = last.now.game, len(landing.numbers), _stayed(last, landing)
    in_tray = len(landing.others) + count
    accounted_for = len(then) + count == len(game.dice) or in_tray == game.rules.dice
    if (fitting := _fitting(last, landing, choices)) or not accounted_for:
        return fitting
    # No die can be missing from the throw, so a counter that was tipped was taken for another die.
    misfits = min((len(without(then, choice.dice)) for choice in game.choices), default=0)
    near = partial(lies_at, widths=_BRUSHED) if count + misfits in game.dice_to_throw else lies_at
    own = [(d, last.places[d.number]) for d in landing.others if d.number in last.places]
    unmoved = faces_of([place for each, place in own if near(each, place)])
    return [choice for choice in choices if not without(unmoved, choice.dice)]


def _stayed(last: LastThrow, landing: Landing) -> Faces:
    return _faces(last, last.places.keys() & {*landing.moved, *(d.number for d in landing.others)})


def _faces(last: LastThrow, numbers: Iterable[int]) -> Faces:
    return tuple(sorted(last.places[number].face for number in numbers))
