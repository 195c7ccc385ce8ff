"""Gathers the tracker's rests into landings: dice that came into the tray together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

from firmware.table.commands import Faces
from firmware.tray.evidence import faces_shown
from vision.tracking import Arrival, Rest, Rival, TrackedDie

LATE_SECONDS = 1.2  # within which a die belongs to those that landed before it
_HANDLED_SECONDS = 0.3  # and if a hand has been in between them
_MOST_RIVALS = 60
# The costs of taking new dice for counters.
_TIPPED, _TIPPED_AMID_HANDLING, _TUMBLED = 3.5, 1.0, 10.0
# The costs of a story in which some dice land long after the others.
_IN_TWO_PARTS, _ANOTHER_LATE_DIE = 4.5, 2.0


@dataclass(frozen=True)
class Landing:
    """It may be a throw, a part of one, or dice that were put back."""

    first: Rest
    rest: Rest  # at which its dice are taken to show their faces
    numbers: frozenset[int]  # of its dice; none if they were more likely only moved
    rivals: tuple[Rival, ...] = ()
    arrivals: tuple[TrackedDie, ...] = ()  # each die as it was first seen
    time: float = 0.0  # when the last of them was
    moved: frozenset[int] = frozenset()  # old dice that lie there under other numbers
    cost: float = 0.0  # above that of the likeliest story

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

    @property
    def stories(self) -> tuple[Rival, ...]:
        return Rival(self.numbers, 0.0, self.moved), *self.rivals

    def taken_as(self, story: Rival) -> "Landing":
        return replace(self, numbers=story.new, moved=story.moved, cost=story.cost, rivals=())

    def with_all_dice(self) -> "Landing":
        return self.taken_as(Rival(self.rest.numbers, 0))

    def joined(self, rest: Rest, late: bool) -> "Landing":
        """With the dice that are new at this rest, and without those that have gone."""
        more = Landing.at(rest)
        retold = not late and self.first is self.rest and rest.number == self.rest.number + 1
        best, *rivals = (retold and rest.retold) or sorted(
            (
                Rival(
                    (a.new & rest.numbers) | b.new,
                    a.cost + b.cost + (_cost_of_late_dice(b.new) if late and a.new else 0),
                    a.moved | b.moved,
                )
                for a, b in product(self.stories, more.stories)
            ),
            key=lambda story: story.cost,
        )
        time = rest.time if any(story.new for story in more.stories) else self.time
        arrivals = self.arrivals + more.arrivals
        others = tuple(replace(each, cost=each.cost - best.cost) for each in rivals[:_MOST_RIVALS])
        return Landing(self.first, rest, best.new, others, arrivals, time, best.moved)


def first_landing(rests: Sequence[Rest], is_short: Callable[[Landing], bool]) -> Landing | None:
    """`is_short` says whether a landing is waiting for more dice, however late they come."""
    start = next(
        (n for n, rest in enumerate(rests) if rest.new or rest.rivals or rest.toppled), None
    )
    if start is None:
        return None
    landing, handled = Landing.at(rests[start]), False
    for rest in rests[start + 1 :]:
        unfinished = landing.rest.partial or landing.rest.doubt
        handled |= rest.handled and not landing.rest.partial
        gone, late = landing.numbers - rest.numbers, False
        if gone and not (rest.new and _is_thrown_again(landing, gone, rest)):
            if all(each.die.doubt for each in landing.dice if each.number in gone):
                continue  # a cocked die is in the hand, to be thrown again
            if not (landing.rest.partial and _came_with(landing, rest, handled)):
                break
        elif rest.new:
            if not (gone or _came_with(landing, rest, handled)):
                if not is_short(landing):
                    break
                late = True
                landing = replace(landing, rivals=(*landing.rivals, *_as_counters(landing)))
        elif not unfinished and (handled or rest.time > landing.time + LATE_SECONDS):
            continue  # what is done to the dice after they have landed does not change the throw
        elif rest.partial and not landing.rest.partial:
            continue
        landing, handled = landing.joined(rest, late), False
    return landing


def _cost_of_late_dice(numbers: frozenset[int]) -> float:
    return _IN_TWO_PARTS + _ANOTHER_LATE_DIE * (len(numbers) - 1) if numbers else 0.0


def _as_counters(landing: Landing) -> list[Rival]:
    """Its dice may have been counters that tipped over as they were pushed aside."""
    if landing.first.partial:
        return [Rival(frozenset(), _TIPPED_AMID_HANDLING)]
    if not landing.came(Arrival.THROWN):
        return [Rival(frozenset(), _TIPPED)]
    pushed = landing.first.handled and landing.first.departures
    return [Rival(frozenset(), _TUMBLED)] if pushed else []


def _came_with(landing: Landing, rest: Rest, handled: bool) -> bool:
    in_one_throw = landing.came(Arrival.THROWN) and not (handled or landing.rest.partial)
    apart = LATE_SECONDS if in_one_throw else _HANDLED_SECONDS
    times = sorted(each.earliest for each in rest.dice if each.arrival.is_new)
    return bool(times) and times[len(times) // 2] <= landing.time + apart


def _is_thrown_again(landing: Landing, gone: frozenset[int], rest: Rest) -> bool:
    doubted = all(each.die.doubt for each in landing.dice if each.number in gone)
    return doubted and len(rest.new) == len(gone)
