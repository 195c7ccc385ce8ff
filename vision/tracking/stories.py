"""Which of the dice that lie in new places are old ones that moved, and which came from outside.

Each way to pair them is a story. Its cost is the sum of those of its moves and its other dice.
"""

import math
from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import partial
from itertools import count

from vision.tracking.moves import Move, Surroundings, cost_of_moving


class Origin(Enum):
    """Of a die that is none of those that went."""

    OUTSIDE = auto()
    STRAY = auto()  # it was put there before the throw


Story = tuple[int | Origin, ...]  # for each arrival: the departure that is the same die, if any

_RIVAL = 5.5  # a story that costs no more than this above the best may be the true one
_MOST_STEPS = 5000  # of the search, which a tray full of matching dice could make long
_FLIGHT_SECONDS = 0.75  # a die that lay so shortly before a throw came to rest was not thrown
_LONGEST_ROLL = 1.0  # seconds between the first and the last die of a throw coming to rest
_WHOLE_SET = 6  # dice

_THROWN = 6.5  # for showing this face of the six, on this spot of the many
_THROWN_UNDER_A_HAND = 2.0
_STRAY = 8.0
_LATE_DIE = 5.5  # it lands long after the rest of its throw, which had not been read
_VANISHED = 7.5  # with no hand near
_LIFTED_IN_MID_THROW = 7.5
_SEVENTH_DIE = 4.0  # more, for either of these, when a whole set lies in the tray


def likely_stories(
    departures: Sequence[Move], arrivals: Sequence[Move], around: Surroundings
) -> dict[Story, float]:
    """The best story, then its rivals with their costs above it."""
    if not arrivals:
        return {(): 0.0}
    thrown_at, last = _time_of_throw(arrivals), max(new.passage.after for new in arrivals)
    whole_set = around.stayed + len(arrivals) >= _WHOLE_SET
    rest = partial(_cost_of_the_rest, departures, arrivals, thrown_at, around.hand, whole_set)
    found: dict[Story, float] = {}
    for with_throw in (True, False) if departures else (True,):
        options: list[list[tuple[float, int | Origin]]] = [
            [
                *(
                    (cost_of_moving(old, new, thrown_at, with_throw, around), index)
                    for index, old in enumerate(departures)
                ),
                *[(_THROWN, Origin.OUTSIDE)] * with_throw,
                *[(_THROWN + _STRAY, Origin.STRAY)] * (with_throw and _lay_before(new, last)),
            ]
            for new in arrivals
        ]
        for story, cost in _cheapest(options, rest).items():
            found[story] = min(cost, found.get(story, math.inf))
    best = min(found.values())
    near = sorted((s for s in found if found[s] <= best + _RIVAL), key=found.__getitem__)
    return {story: found[story] - best for story in near}


def _lay_before(new: Move, bare: float) -> bool:
    """Whether it lay under a hand well before another die's spot was last bare."""
    return new.passage.by_hand and new.passage.before < bare - _FLIGHT_SECONDS


def _time_of_throw(arrivals: Sequence[Move]) -> float:
    """Dice that lay there at this time were not in the hand for the throw."""
    passages = [new.passage for new in arrivals]
    bare = max(came.after for came in passages)
    # A hand that lingers hides a die for long after it has landed.
    in_view = [c for c in passages if c.tumbled and not c.by_hand and c.before > bare]
    last = max(came.before for came in in_view or passages)
    landed = (max(bare, last - 2) + last) / 2
    earlier = (c.before for c in passages if c.tumbled and not c.by_hand)
    first = min((time for time in earlier if time > landed - _LONGEST_ROLL), default=landed)
    return min(first, landed) - _FLIGHT_SECONDS


def _cheapest(
    options: list[list[tuple[float, int | Origin]]], cost_of_rest: Callable[[Story], float]
) -> dict[Story, float]:
    """At least the stories that are near the best, given each arrival's options and their costs."""
    options = [sorted(row, key=lambda option: option[0]) for row in options]
    least_from = [sum(row[0][0] for row in options[n:]) for n in range(len(options) + 1)]
    found: dict[Story, float] = {}
    steps, best = count(), math.inf

    def extend(story: Story, cost: float) -> None:
        nonlocal best
        if cost + least_from[len(story)] > best + _RIVAL or cost == math.inf:
            return
        if len(story) == len(options):
            found[story] = cost + cost_of_rest(story)
            best = min(best, found[story])
            return
        for each, old in options[len(story)]:
            if isinstance(old, Origin) or (old not in story and next(steps) < _MOST_STEPS):
                extend((*story, old), cost + each)

    extend((), 0.0)
    return found


def _cost_of_the_rest(
    departures: Sequence[Move],
    arrivals: Sequence[Move],
    thrown_at: float,
    hand: bool,
    whole_set: bool,
    story: Story,
) -> float:
    """Of the dice that this story does not pair."""
    new = [move for move, origin in zip(arrivals, story, strict=True) if origin is Origin.OUTSIDE]
    left = [move.passage for index, move in enumerate(departures) if index not in story]
    gathering = hand and any(w.by_hand and thrown_at < w.after < w.before < math.inf for w in left)
    if hand:
        left = []
    vanished = sum(not went.by_hand and went.before > thrown_at for went in left)
    tumbled = any(move.passage.tumbled for move in arrivals)
    if not new:
        return _VANISHED * bool(vanished)
    if not (tumbled or any(move.passage.hand_in_view for move in arrivals)):
        # Nothing flew that could have knocked a die, so they were all swapped between two frames.
        return _VANISHED * bool(vanished) if len(new) == len(arrivals) else math.inf
    late_dice = sum(any(_lay_before(other, each.passage.after) for other in new) for each in new)
    if late_dice > 1:
        return math.inf
    lifted = sum(went.by_hand and went.after > thrown_at for went in left)
    lost = _VANISHED * vanished + _LIFTED_IN_MID_THROW * (lifted + gathering / 2)
    lost += _SEVENTH_DIE * whole_set * (vanished + lifted)
    return lost + _LATE_DIE * late_dice + _THROWN_UNDER_A_HAND * (not tumbled)
