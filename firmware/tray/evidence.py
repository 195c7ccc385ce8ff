"""All that the camera has seen, and how it bears on the game's last throw."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from firmware.table.commands import Faces
from firmware.table.record import Moment, Place, Source
from rules import Throw, counter_choices, without
from vision.tracking import Activity, Arrival, Rest, TrackedDie

_UNMOVED = 1 / 3  # of a die's width


@dataclass(frozen=True)
class Evidence:
    rests: tuple[Rest, ...]  # the latest, oldest first; never none
    remembered: Rest  # the dice that lay there before the start
    now: float = 0.0
    activity: Activity | None = None  # none while the camera rests
    settled: bool = False  # no dice are on their way, and no picture waits to be read
    reading: bool = False  # a picture does
    fresh: bool = True  # a frame has been taken since a button last went down
    still_seconds: float = 0.0
    failed_at: float | None = None  # when the camera last failed, unless it works again

    @property
    def latest(self) -> Rest:
        return self.rests[-1]

    def after(self, number: int) -> tuple[Rest, ...]:
        return self.rests[max(0, number + 1 - self.rests[0].number) :]

    def number_of(self, place: Place) -> int | None:
        """The tracker's number for a die of a throw, which may be from before the start."""
        if place.number is not None:
            return place.number
        return next((d.number for d in self.remembered.dice if lies_at(d, place)), None)

    def arrival_of(self, number: int) -> tuple[Rest, TrackedDie] | None:
        """The rest at which this die was first seen."""
        found = ((r, d) for r in self.rests for d in r.dice if d.number == number)
        return next(found, None)


@dataclass(frozen=True)
class LastThrow:
    """The last scored throw of real dice, whoever threw it, and the throws that led to it."""

    now: Moment
    evidence: Evidence

    @cached_property
    def moment(self) -> Moment | None:
        return self.now.last_real_throw()

    @cached_property
    def places(self) -> dict[int, Place]:
        """By the tracker's numbers. A throw that was entered by hand has none."""
        return self._by_number(self.moment.places if self.moment else ())

    @cached_property
    def scored(self) -> dict[int, Place]:
        """Every die that was scored in its turn, where it was scored."""
        return self._by_number(place for throw in self.turn for place in throw.places)

    @cached_property
    def turn(self) -> list[Moment]:
        """The throws of its turn, latest first."""
        throws = []
        for moment in self._throws():
            throws.append(moment)
            if not moment.game.kept:
                break
        return throws

    @cached_property
    def faces_in_play(self) -> Faces:
        """Its own faces, and those of the counters that were set aside before it."""
        faces = list(self.moment.game.dice) if self.moment else []
        for throw in self.turn:
            if len(throw.game.dice) == throw.game.rules.dice or not throw.game.kept:
                break
            faces += throw.game.kept.dice
        return tuple(sorted(faces))

    @cached_property
    def faces_of_counters(self) -> Faces:
        """Those of the faces in play that score."""
        if not self.moment:
            return ()
        game = self.moment.game
        scoring = {face for each in counter_choices(game.dice, game.rules) for face in each.dice}
        return without(self.faces_in_play, tuple(f for f in game.dice if f not in scoring))

    @cached_property
    def rest(self) -> Rest | None:
        """At which its last die was first seen, if the table was watching then."""
        return self._rest_of(self.moment) if self.moment else None

    @property
    def has_new_doubt(self) -> bool:
        """Whether the tray is in a doubt other than one in spite of which it was scored."""
        doubt = self.evidence.latest.doubt
        since = self.evidence.after(self.rest.number - 1) if self.rest else ()
        return doubt is not None and not (since and all(rest.doubt is doubt for rest in since))

    @property
    def pushed(self) -> set[int]:
        """The dice that a hand has since been seen to move about the tray."""
        since = self.evidence.after(self.rest.number) if self.rest else ()
        return {d.number for rest in since for d in rest.dice if d.arrival is Arrival.PUSHED}

    def explains(self, faces: Faces, lying: Faces) -> bool:
        """Whether these faces could be dice in play that were put back beside those lying."""
        as_read = tuple(place.misread_as or place.face for place in self.places.values())
        with_tipped_counters = faces_shown((self.rest or self.evidence.remembered).dice)
        return any(
            not without(faces, without(in_play, lying))
            for in_play in (self.faces_in_play, as_read, with_tipped_counters)
        )

    def was_turn_seen_whole(self, dropped: int) -> bool:
        """`dropped` is the rest of the last throw that was dismissed."""
        first = self._rest_of(self.turn[-1]) if self.turn else None
        by_camera = all(throw.step and throw.step.source is Source.CAMERA for throw in self.turn)
        if not first or not by_camera or dropped > first.number:
            return False
        return all(rest.watched for rest in self.evidence.after(first.number))

    def _throws(self) -> Iterator[Moment]:
        earlier = self.moment.backward() if self.moment else ()
        return (moment for moment in earlier if isinstance(moment.move, Throw))

    def _rest_of(self, throw: Moment) -> Rest | None:
        numbers = [place.number for place in throw.places if place.number is not None]
        arrival = self.evidence.arrival_of(max(numbers)) if numbers else None
        return arrival and arrival[0]

    def _by_number(self, places: Iterable[Place]) -> dict[int, Place]:
        numbered = [(self.evidence.number_of(place), place) for place in places]
        return {number: place for number, place in reversed(numbered) if number is not None}


def is_at(each: TrackedDie, place: Place, widths: float = _UNMOVED) -> bool:
    return math.hypot(each.die.x - place.x, each.die.y - place.y) <= widths * place.size


def lies_at(each: TrackedDie, place: Place, widths: float = _UNMOVED) -> bool:
    """With its face, too."""
    return is_at(each, place, widths) and each.die.face in (place.face, place.misread_as)


def places_of(dice: Iterable[TrackedDie]) -> tuple[Place, ...]:
    return tuple(
        Place(
            int(each.die.face),
            round(float(each.die.x), 1),
            round(float(each.die.y), 1),
            round(float(each.die.size), 1),
            round(float(each.die.confidence), 4),
            tuple(map(int, each.die.other_faces)),
            number=each.number,
        )
        for each in dice
    )


def faces_shown(dice: Iterable[TrackedDie]) -> Faces:
    return tuple(sorted(int(each.die.face) for each in dice))
