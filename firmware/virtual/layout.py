"""Which dice the virtual tray and its rail must hold, going by the game alone."""

from dataclasses import dataclass
from itertools import pairwise

from firmware.table.commands import Faces
from firmware.table.record import Moment
from rules import Throw, latest_throws


@dataclass(frozen=True)
class Wanted:
    face: int
    seen_at: tuple[float, float] | None = None  # in pixels, if the camera saw it


@dataclass(frozen=True)
class Layout:
    throw: tuple[Wanted, ...] = ()  # the latest, whoever threw it
    counters: tuple[Wanted, ...] = ()  # set aside before it, since all the dice were thrown


def layout_at(now: Moment | None) -> Layout:
    """The throw that the game shows, and its turn's counters, as the sheet has them."""
    if not (now and now.game.dice):
        return Layout()
    moments, throws = now.throws(), latest_throws(now.game)
    counters = list[Wanted]()
    for later, throw in pairwise(throws[::-1]):
        if not throw.kept or len(throw.kept.dice + later.dice) > len(throw.dice):
            break  # all the dice were thrown again, even if an edit says that they were not hot
        counters[:0] = _wanted(moments[throw.number], throw.kept.dice)
    latest = moments[throws[-1].number if throws else -1]
    return Layout(_wanted(latest, now.game.dice), tuple(counters))


def last_throw(now: Moment | None) -> Moment | None:
    return next((m for m in (now.backward() if now else ()) if isinstance(m.move, Throw)), None)


def _wanted(throw: Moment, faces: Faces) -> tuple[Wanted, ...]:
    seen = [Wanted(place.face, (place.x, place.y)) for place in throw.places]
    dice: list[Wanted] = []
    for face in faces:
        dice.append(next((d for d in seen if d.face == face and d not in dice), Wanted(face)))
    return tuple(dice)
