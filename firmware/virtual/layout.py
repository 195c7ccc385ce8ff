"""Which dice the virtual tray and its rail must hold, going by the game alone."""

from collections.abc import Iterator
from dataclasses import dataclass

from firmware.table.commands import Faces
from firmware.table.record import Moment
from rules import Throw


@dataclass(frozen=True)
class Wanted:
    face: int
    seen_at: tuple[float, float] | None = None  # in pixels, if the camera saw it


@dataclass(frozen=True)
class Layout:
    throw: tuple[Wanted, ...] = ()  # the latest, whoever threw it
    counters: tuple[Wanted, ...] = ()  # set aside before it, since all the dice were thrown


def layout_at(now: Moment | None) -> Layout:
    throws = _throws(now)
    if not (throw := next(throws, None)):
        return Layout()
    latest, counters = _wanted(throw, throw.game.dice), list[Wanted]()
    while (kept := throw.game.kept) and (throw := next(throws)).game.dice != kept.dice:
        counters[:0] = _wanted(throw, kept.dice)
    return Layout(latest, tuple(counters))


def last_throw(now: Moment | None) -> Moment | None:
    return next(_throws(now), None)


def _throws(now: Moment | None) -> Iterator[Moment]:
    return (moment for moment in (now.backward() if now else ()) if isinstance(moment.move, Throw))


def _wanted(throw: Moment, faces: Faces) -> tuple[Wanted, ...]:
    seen = [Wanted(place.face, (place.x, place.y)) for place in throw.places]
    dice: list[Wanted] = []
    for face in faces:
        dice.append(next((d for d in seen if d.face == face and d not in dice), Wanted(face)))
    return tuple(dice)
