"""What the dice in the tray mean: one pure function of the game so far and a reading."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum

from firmware.table.record import Moment, Place, PlayingOn
from rules import DICE, counter_choices, without
from vision import Die, Reading

UNMOVED = 1 / 3  # of a die's width
SLID = 2.0


class Verdict(StrEnum):
    """In the order in which they are tried. The values are the codes in the JSON."""

    UNCLEAR = "unclear"
    NO_DICE = "no_dice"
    NOT_THROWN = "not_thrown"
    EXTRA_DIE = "extra_die"
    SAME_FACES = "same_faces"
    COUNTER_IN_TRAY = "counter_in_tray"
    HANDED_ON = "handed_on"
    WRONG_COUNT = "wrong_count"
    SCORED = "scored"


def judge(now: Moment, reading: Reading, ruled_out: Collection[Verdict] = ()) -> Verdict:
    """The first verdict that fits, among those that nobody has `ruled_out` by an answer."""
    game, count = now.game, len(reading.dice)
    last = LastThrow.before(now)
    unmoved = last.lying_within(UNMOVED, reading.dice)
    fits = {
        Verdict.UNCLEAR: not reading.sure,
        Verdict.NO_DICE: not count,
        Verdict.NOT_THROWN: len(unmoved) == count,
        Verdict.EXTRA_DIE: 0 < len(last.faces) == len(unmoved) < count
        and count in last.could_have_been,
        Verdict.SAME_FACES: last.could_leave(reading)
        and (count >= 3 or not last.places or last.slid_to(reading.dice)),
        Verdict.COUNTER_IN_TRAY: bool(counters_left_in(now, reading)),
        Verdict.HANDED_ON: game.mid_turn and count == DICE and count not in game.dice_to_throw,
        Verdict.WRONG_COUNT: count not in game.dice_to_throw,
    }
    return next((v for v, fit in fits.items() if fit and v not in ruled_out), Verdict.SCORED)


def counters_left_in(now: Moment, reading: Reading) -> list[int]:
    """The faces of the scoring dice of the throw in play that still lie where they lay."""
    scoring = {face for choice in now.game.choices for face in choice.dice}
    unmoved = LastThrow.before(now).lying_within(UNMOVED, reading.dice)
    return sorted(place.face for place in unmoved if place.face in scoring)


def pair_up(widths: float, places: Sequence[Place], dice: Sequence[Die]) -> dict[int, Place]:
    """For as many dice as can be, by index: a place of their own, of their face, this near."""
    owners: dict[int, Place] = {}

    def claim(place: Place, tried: set[int]) -> bool:
        for index, die in enumerate(dice):
            near = _is_within(widths, place, die)
            if near and die.face in (place.face, place.misread_as) and index not in tried:
                tried.add(index)
                if index not in owners or claim(owners[index], tried):
                    owners[index] = place
                    return True
        return False

    for place in places:
        claim(place, set())
    return owners


def places_of(reading: Reading) -> tuple[Place, ...]:
    return tuple(
        Place(
            int(die.face),
            round(float(die.x), 1),
            round(float(die.y), 1),
            round(float(die.size), 1),
            round(float(die.confidence), 4),
            tuple(map(int, die.other_faces)),
        )
        for die in reading.dice
    )


def _is_within(widths: float, place: Place, die: Die) -> bool:
    return math.hypot(die.x - place.x, die.y - place.y) <= widths * place.size


@dataclass(frozen=True)
class LastThrow:
    """The last accepted throw of real dice, whoever threw it."""

    faces: tuple[int, ...] = ()
    places: tuple[Place, ...] = ()  # none if it was entered by hand
    counters: tuple[tuple[int, ...], ...] = ()
    could_have_been: tuple[int, ...] = ()  # the counts that were legal, while it can be amended

    @classmethod
    def before(cls, now: Moment) -> "LastThrow":
        throw = now.last_real_throw()
        if not (throw and throw.step and throw.before):
            return cls()
        return cls(
            throw.game.dice,
            throw.step.places,
            tuple(choice.dice for choice in counter_choices(throw.game.dice, now.game.rules)),
            throw.before.game.dice_to_throw if moves_since_open_throw(now) is not None else (),
        )

    @classmethod
    def at(cls, places: tuple[Place, ...]) -> "LastThrow":
        """Any dice that lay in the tray, whether their throw stands or not."""
        return cls(tuple(sorted(place.face for place in places)), places)

    def lying_within(self, widths: float, dice: Sequence[Die]) -> list[Place]:
        return list(pair_up(widths, self.places, dice).values())

    def slid_to(self, dice: Sequence[Die]) -> bool:
        """Whether these could all be dice of its own, after a nudge or a wave."""
        return len(self.lying_within(SLID, dice)) == len(dice)

    def lies_among(self, dice: Sequence[Die]) -> bool:
        """Whether more of it is unmoved than chance explains: counters were dropped back in."""
        unmoved = len(self.lying_within(UNMOVED, dice))
        return unmoved > 1 or 0 < unmoved == len(self.faces)

    def lay_near(self, dice: Sequence[Die]) -> bool:
        """Whether these could be its dice after a slide, whatever faces they now show."""
        return len(dice) == len(self.places) and all(
            any(_is_within(SLID, place, die) for place in self.places) for die in dice
        )

    def has_faces_of(self, reading: Reading) -> bool:
        """Whether it had a die for each of these faces, wherever they lie."""
        return not without(reading.faces, self.faces)

    def could_leave(self, reading: Reading) -> bool:
        """Whether these are its faces, or what legal counters would leave of them."""
        as_read = tuple(place.misread_as or place.face for place in self.places)
        return any(
            reading.faces == without(faces, taken)
            for faces in (self.faces, as_read)
            for taken in ((), *self.counters)
        )


def moves_since_open_throw(now: Moment) -> list[Moment] | None:
    """What has happened since the last real throw, oldest first; None if it is past amending."""
    throw, since = now.last_real_throw(), list[Moment]()
    for moment in now.backward():
        if moment is throw:
            return since[::-1]
        if isinstance(moment.move, PlayingOn):
            break
        since.append(moment)
    return None
