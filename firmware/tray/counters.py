"""Which counters were kept, from what was seen to stay and what was lifted first."""

from collections.abc import Iterable

from firmware.table.commands import Faces
from firmware.table.corrections import faces_of
from firmware.tray.evidence import LastThrow, faces_shown, lies_at
from firmware.tray.landings import Landing
from rules import DICE, Counters, Game, Phase, without


def left_behind(last: LastThrow, landing: Landing) -> bool:
    """Whether a die of the last throw still lies there that would be in the hand for the next."""
    game = last.now.game
    if game.phase is Phase.ORDER or len(landing.numbers) == DICE:
        return False
    if not game.mid_turn:
        return not game.piggyback and any(d.number in last.places for d in landing.others)
    return not _with_those_that_stayed(last, landing, game.choices)


def possible_counters(last: LastThrow, landing: Landing) -> list[Counters]:
    """Those that leave this many dice and include all that stayed, best first."""
    game, count = last.now.game, len(landing.numbers)
    choices = [choice for choice in game.choices if game.dice_left(choice) == count]
    return choices if count == DICE else _with_those_that_stayed(last, landing, choices)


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


def seen_kept(last: LastThrow, landing: Landing) -> Counters | None:
    """The counters, if the tray was seen without them alone, or with them alone."""
    choices = {choice.dice: choice for choice in possible_counters(last, landing)}
    stayed = {each.number for each in landing.others}
    between = last.evidence.after(last.rest.number if last.rest else 0)
    views = [
        rest.numbers & last.places.keys()
        for rest in between
        if rest.number < landing.first.number and not rest.partial
    ]
    lifted_first = [last.places.keys() - (lying - stayed) for lying in views if lying - stayed]
    for numbers in (*lifted_first, *views):
        if choice := choices.get(_faces(last, numbers)):
            return choice
    return None


def is_default(game: Game, counters: Counters) -> bool:
    """Whether the rules would take these by themselves, from the number of dice thrown next."""
    assert game.counters
    alike = (c for c in (game.counters, *game.choices) if len(c.dice) == len(counters.dice))
    return counters == next(alike)


def _with_those_that_stayed(
    last: LastThrow, landing: Landing, choices: Iterable[Counters]
) -> list[Counters]:
    """A counter may have been tipped over since, so either of its faces will do."""
    own = [each for each in landing.others if each.number in last.places]
    then, choices = _stayed(last, landing), list(choices)
    now = faces_shown(own) if len(own) == len(then) else then
    fitting = [c for c in choices if not (without(then, c.dice) and without(now, c.dice))]
    game, count = last.now.game, len(landing.numbers)
    accounted_for = len(then) + count == len(game.dice) or len(landing.others) + count == DICE
    misfits = min((len(without(then, choice.dice)) for choice in game.choices), default=0)
    could_be_left = count + misfits in game.dice_to_throw
    if fitting or could_be_left or not accounted_for:
        return fitting
    # No die can be missing from the throw, so a counter that was tipped was taken for another die.
    unmoved = [last.places[d.number] for d in own if lies_at(d, last.places[d.number])]
    return [choice for choice in choices if not without(faces_of(unmoved), choice.dice)]


def _stayed(last: LastThrow, landing: Landing) -> Faces:
    return _faces(last, last.places.keys() & {*landing.moved, *(d.number for d in landing.others)})


def _faces(last: LastThrow, numbers: Iterable[int]) -> Faces:
    return tuple(sorted(last.places[number].face for number in numbers))
