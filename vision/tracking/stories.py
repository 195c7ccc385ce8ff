"""Which of the dice that lie in new places are old ones that moved, and which came from outside.

Each way to pair them is a story. A cost is about the natural logarithm of how unlikely a thing is.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from vision.reading import Die
from vision.tracking.history import Passage

Colour = tuple[float, float, float]  # of a die's body, on a log scale
Story = tuple[int | None, ...]  # for each arrival, the departure that is the same die

_RIVAL = 3.0  # a story that costs no more than this above the best may be the true one
_MOST_STEPS = 5000  # of the search, which a tray full of matching dice could make long
_FLIGHT_SECONDS = 0.75  # a die that lay so shortly before a throw came to rest was not thrown
_SAME_SPOT = 1 / 3  # of a die's width

_THROWN = 4.8  # for showing this face of the six, on this spot of the many
_THROWN_UNDER_A_HAND = 2.0
_PUSHED = 3.0
_VANISHED = 6.0  # with no hand near
_LIFTED_IN_MID_THROW = 5.0
_KNOCKED_OUT_OF_SIGHT = 2.0  # when it could as well have been picked up
_TIPPED = 4.5


@dataclass(frozen=True)
class Move:
    """A die's going from a spot, or its coming to one."""

    die: Die
    colour: Colour | None
    passage: Passage


def widths_apart(one: Die, other: Die) -> float:
    return math.hypot(one.x - other.x, one.y - other.y) / one.size


def is_same_spot(old: Die, new: Die) -> bool:
    return widths_apart(old, new) <= _SAME_SPOT


def look_alike(old: Move, new: Move) -> bool:
    return _cost_of_looks(old, new) < _RIVAL


def likely_stories(departures: Sequence[Move], arrivals: Sequence[Move]) -> list[Story]:
    """The best story, and then its rivals."""
    all_new: Story = (None,) * len(arrivals)
    if not departures or not arrivals:
        return [all_new]
    landed = sorted(new.passage.before for new in arrivals)[len(arrivals) // 2]
    pairs = [[_cost_of_moving(old, new, landed) for old in departures] for new in arrivals]
    found = {all_new: _cost_of_the_rest(all_new, departures, arrivals, landed)}
    found[all_new] += _THROWN * len(arrivals)
    least_from = [sum(min(_THROWN, *row) for row in pairs[n:]) for n in range(len(pairs) + 1)]
    steps, best = count(), found[all_new]

    def extend(story: Story, cost: float) -> None:
        nonlocal best
        if cost + least_from[len(story)] > best + _RIVAL or next(steps) > _MOST_STEPS:
            return
        if len(story) == len(arrivals):
            found[story] = cost + _cost_of_the_rest(story, departures, arrivals, landed)
            best = min(best, found[story])
            return
        free = [(each, old) for old, each in enumerate(pairs[len(story)]) if old not in story]
        for each, old in sorted([*free, (_THROWN, None)], key=lambda option: option[0]):
            extend((*story, old), cost + each)

    extend((), 0.0)
    return sorted((s for s in found if found[s] <= best + _RIVAL), key=found.__getitem__)


def _cost_of_the_rest(
    story: Story, departures: Sequence[Move], arrivals: Sequence[Move], landed: float
) -> float:
    """Of the dice that this story does not pair."""
    new = [move.passage for move, old in zip(arrivals, story, strict=True) if old is None]
    left = [move.passage for index, move in enumerate(departures) if index not in story]
    vanished = sum(not went.by_hand and went.before > landed - _FLIGHT_SECONDS for went in left)
    if not new:
        return _VANISHED * bool(vanished)
    if not any(move.passage.tumbled or move.passage.hand_in_view for move in arrivals):
        # Nothing flew that could have knocked a die, so they were all swapped between two frames.
        return _VANISHED * bool(vanished) if len(new) == len(arrivals) else math.inf
    late = [
        w for w in left if w.by_hand and landed - _FLIGHT_SECONDS < w.after < w.before < math.inf
    ]
    out_of_sight = all(came.hand_in_view and not came.tumbled for came in new)
    return (
        _VANISHED * vanished
        + _LIFTED_IN_MID_THROW * len(late)
        + _THROWN_UNDER_A_HAND * out_of_sight
    )


def _cost_of_moving(old: Move, new: Move, landed: float) -> float:
    went, came = old.passage, new.passage
    distance = widths_apart(old.die, new.die)
    if distance > 1 and came.before <= went.after:
        return math.inf  # both were in view at once
    # The time for which it was surely in neither place.
    away = went.bare_seconds if distance <= _SAME_SPOT else max(0.0, came.after - went.before)
    cost = min(2 * distance, 1.4 + 0.6 * distance) + 8 * max(0.0, away - 0.2 - distance / 4)
    if went.by_hand and went.after <= landed - _FLIGHT_SECONDS:
        cost += min(_KNOCKED_OUT_OF_SIGHT, 4 * distance)
    if went.by_hand and came.by_hand:
        long_hidden = min(1.0, max(0.0, came.before - went.after - 1.5))
        cost = min(cost, _PUSHED + 4 * max(0.0, away - 0.4) + long_hidden + came.tumbled)
    return cost + _TIPPED * (old.die.face != new.die.face) + _cost_of_looks(old, new)


def _cost_of_looks(old: Move, new: Move) -> float:
    """Nothing for dice that match, and a lot for a die that would have changed size or colour."""
    cost = 25 * max(0.0, abs(math.log(new.die.size / old.die.size)) - 0.1)
    if old.colour and new.colour:
        change = [after - before for before, after in zip(old.colour, new.colour, strict=True)]
        cost += 15 * max(0.0, max(change) - min(change) - 0.2)
        cost += 8 * max(0.0, abs(sum(change) / 3) - 0.6)
    return min(cost, 8.0)
