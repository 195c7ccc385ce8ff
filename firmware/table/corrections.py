"""Each correction of the last throw, as the step that stands in for it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from firmware.table.commands import ChangeFace, ChangeKept, Faces, GiveToNext, Retype
from firmware.table.events import Refusal
from firmware.table.passing import passing_on
from firmware.table.record import Moment, Place, Step
from rules import BadDice, Keep, Move, Throw, without

Correction = ChangeFace | Retype | ChangeKept | GiveToNext


def corrected(now: Moment, correction: Correction) -> Step:
    throw = now.open_throw()
    if not (throw and throw.step and throw.before):
        raise Refusal("nothing_to_fix")
    dice, places = throw.game.dice, throw.step.places
    moves: tuple[Move, ...]
    match correction:
        case ChangeFace(wrong, right):
            if wrong not in dice:
                raise BadDice(f"the throw has no {wrong}")
            dice = tuple(sorted((*without(dice, (wrong,)), right)))
            moves, places = (Throw(dice),), showing(places, dice)
        case Retype(dice):
            moves, places = (Throw(tuple(sorted(dice))),), showing(places, dice)
        case ChangeKept(kept):
            moves = Keep(kept), Throw(dice)
        case GiveToNext(ending):
            moves = passing_on(throw.before.game, ending, Throw(dice))
    return in_place_of_last_throw(now, Step(moves, throw.step.source, places))


def in_place_of_last_throw(now: Moment, step: Step) -> Step:
    since = now.since_open_throw()
    if since is None:
        raise Refusal("nothing_to_fix")
    # Counters were named for the dice as they were; changes to the players still hold.
    later = [m.move for m in since if m.move and not isinstance(m.move, Keep)]
    return replace(step, moves=(*step.moves, *later), replaces=len(since) + 1)


def showing(places: Iterable[Place], faces: Faces) -> tuple[Place, ...]:
    """The same dice with these faces. It is the least certain that are taken to be misread."""
    misread, right = sorted(places, key=lambda place: -place.confidence), list[Place]()
    for face in faces:
        if place := next((place for place in misread if place.face == face), None):
            misread.remove(place)
            right.append(place)
    return (*right, *map(_with_face, misread, without(faces, faces_of(right))))


def faces_of(places: Sequence[Place]) -> Faces:
    return tuple(sorted(place.face for place in places))


def _with_face(place: Place, face: int) -> Place:
    seen = place.misread_as or place.face
    return replace(place, face=face, confidence=1.0, misread_as=None if seen == face else seen)
