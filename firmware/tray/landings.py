"""Gathers the tracker's rests into landings: dice that came into the tray together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from firmware.table.commands import Faces
from firmware.tray.evidence import faces_shown
from vision.tracking import Arrival, Rest, TrackedDie

LATE_SECONDS = 1.2  # within which a die belongs to those that landed before it
_HANDLED_SECONDS = 0.3  # and if a hand has been in between them


@dataclass(frozen=True)
class Landing:
    """It may be a throw, a part of one, or dice that were put back."""

    first: Rest
    rest: Rest  # at which its dice are taken to show their faces
    numbers: frozenset[int]  # of its dice; none if they were more likely only moved
    rivals: tuple[frozenset[int], ...] = ()
    arrivals: tuple[TrackedDie, ...] = ()  # each die as it was first seen
    time: float = 0.0  # when the last of them was

    @classmethod
    def at(cls, rest: Rest) -> "Landing":
        arrivals = tuple(each for each in rest.dice if each.arrival.is_new)
        return cls(rest, rest, rest.new, rest.rivals, arrivals, rest.time)

    @cached_property
    def dice(self) -> tuple[TrackedDie, ...]:
        return tuple(each for each in self.rest.dice if each.number in self.numbers)

    @cached_property
    def others(self) -> tuple[TrackedDie, ...]:
        """The dice that were seen to lie in the tray meanwhile."""
        return tuple(d for d in self.rest.dice if d.number not in self.numbers and not d.hidden)

    @cached_property
    def faces(self) -> Faces:
        return faces_shown(self.dice)

    def came(self, arrival: Arrival) -> bool:
        """Whether any of its dice came in this way."""
        return any(d.arrival is arrival and d.number in self.numbers for d in self.arrivals)

    def stories(self) -> list["Landing"]:
        """Itself, and then itself as each rival would have it."""
        return [
            replace(self, numbers=numbers, rivals=()) for numbers in (self.numbers, *self.rivals)
        ]

    def joined(self, rest: Rest) -> "Landing":
        """With the dice that are new at this rest, and without those that have gone."""
        more = Landing.at(rest)
        stories = dict.fromkeys(
            (mine & rest.numbers) | theirs
            for mine in (self.numbers, *self.rivals)
            for theirs in (more.numbers, *more.rivals)
        )
        numbers, *rivals = stories
        time = rest.time if more.numbers else self.time
        return Landing(
            self.first, rest, numbers, tuple(rivals), self.arrivals + more.arrivals, time
        )


def first_landing(rests: Sequence[Rest], is_short: Callable[[Landing], bool]) -> Landing | None:
    """`is_short` says whether a landing is waiting for more dice, however late they come."""
    start = next((n for n, rest in enumerate(rests) if rest.new or rest.rivals), None)
    if start is None:
        return None
    landing, handled = Landing.at(rests[start]), False
    for rest in rests[start + 1 :]:
        unfinished = landing.rest.partial or landing.rest.doubt
        handled |= rest.handled and not landing.rest.partial
        gone = landing.numbers - rest.numbers
        if gone and not (rest.new and _is_thrown_again(landing, gone, rest)):
            if all(each.die.doubt for each in landing.dice if each.number in gone):
                continue  # a cocked die is in the hand, to be thrown again
            if not (landing.rest.partial and _came_with(landing, rest, handled)):
                break
        elif rest.new:
            if not (gone or _came_with(landing, rest, handled) or is_short(landing)):
                break
        elif not unfinished and (handled or rest.time > landing.time + LATE_SECONDS):
            continue  # what is done to the dice after they have landed does not change the throw
        elif rest.partial and not landing.rest.partial:
            continue
        landing, handled = landing.joined(rest), False
    return landing


def _came_with(landing: Landing, rest: Rest, handled: bool) -> bool:
    apart = _HANDLED_SECONDS if handled or landing.rest.partial else LATE_SECONDS
    return any(each.earliest <= landing.time + apart for each in rest.dice if each.arrival.is_new)


def _is_thrown_again(landing: Landing, gone: frozenset[int], rest: Rest) -> bool:
    doubted = all(each.die.doubt for each in landing.dice if each.number in gone)
    return doubted and len(rest.new) == len(gone)
