"""Which of the dice that lie in new places are old ones that moved, and which came from outside.

Each way to pair them is a story. A cost is about the natural logarithm of how unlikely a thing is.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count

from vision.reading import Die
from vision.tracking.history import Passage

Colour = tuple[float, float, float]  # of a die's body, on a log scale
Story = tuple[int | None, ...]  # for each arrival, the departure that is the same die

_RIVAL = 5.5  # a story that costs no more than this above the best may be the true one
_MOST_STEPS = 5000  # of the search, which a tray full of matching dice could make long
_FLIGHT_SECONDS = 0.75  # a die that lay so shortly before a throw came to rest was not thrown
_SAME_SPOT = 1 / 3  # of a die's width

_THROWN = 6.5  # for showing this face of the six, on this spot of the many
_THROWN_UNDER_A_HAND = 2.0
_STRAY = 8.0  # it was put there before the throw, yet is none of the dice that went
_PUSHED, _SLOW_PUSH, _TUMBLED_BY_A_PUSH = 4.7, 2.0, 2.0
_PUSHED_THEN_KNOCKED = 8.5
_VANISHED = 6.0  # with no hand near
_LIFTED_IN_MID_THROW = 6.0
_KNOCKED_OUT_OF_SIGHT = 2.0  # when it could as well have been picked up
_TIPPED, _TIPPED_ON_A_LONG_WAY = 5.3, 3.0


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
    return _cost_of_looks(old, new) < 3


def before_the_throw(arrivals: Sequence[Move]) -> list[Move]:
    """Those that lay under a hand well before the spots of the last two to come were last bare."""
    bare = min(sorted(new.passage.after for new in arrivals)[-2:], default=0.0)
    return [n for n in arrivals if n.passage.by_hand and n.passage.before < bare - _FLIGHT_SECONDS]


def likely_stories(departures: Sequence[Move], arrivals: Sequence[Move], hand: bool) -> dict[Story, float]:
    """The best story and then its rivals, with their costs above it. A `hand` may hide more dice."""
    if not departures or not arrivals:
        return {(None,) * len(arrivals): 0.0}
    last = max(arrivals, key=lambda new: new.passage.before).passage
    bare, early = max(new.passage.after for new in arrivals), before_the_throw(arrivals)
    # Dice that lay there at this time were not in the hand for the throw.
    thrown_at = (max(bare, last.before - 2) + last.before) / 2 - _FLIGHT_SECONDS
    found: dict[Story, float] = {}
    for with_throw in True, False:
        options = [
            [
                *(
                    (_cost_of_moving(old, new, thrown_at, with_throw), index)
                    for index, old in enumerate(departures)
                ),
                *[(_THROWN + _STRAY * (new in early), None)] * with_throw,
            ]
            for new in arrivals
        ]
        rest = partial(_cost_of_the_rest, departures, arrivals, thrown_at, hand)
        for story, cost in _cheapest(options, rest).items():
            found[story] = min(cost, found.get(story, math.inf))
    best = min(found.values())
    near = sorted((s for s in found if found[s] <= best + _RIVAL), key=found.__getitem__)
    return {story: found[story] - best for story in near}


def _cheapest(
    options: list[list[tuple[float, int | None]]], cost_of_rest: Callable[[Story], float]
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
            if old is None or (old not in story and next(steps) < _MOST_STEPS):
                extend((*story, old), cost + each)

    extend((), 0.0)
    return found


def _cost_of_the_rest(
    departures: Sequence[Move], arrivals: Sequence[Move], thrown_at: float, hand: bool, story: Story
) -> float:
    """Of the dice that this story does not pair."""
    new = story.count(None)
    left = [move.passage for index, move in enumerate(departures) if index not in story]
    if hand:
        left = []
    vanished = sum(not went.by_hand and went.before > thrown_at for went in left)
    tumbled = any(move.passage.tumbled for move in arrivals)
    if not new:
        return _VANISHED * bool(vanished)
    if not (tumbled or any(move.passage.hand_in_view for move in arrivals)):
        # Nothing flew that could have knocked a die, so they were all swapped between two frames.
        return _VANISHED * bool(vanished) if new == len(arrivals) else math.inf
    late = sum(went.by_hand and went.after > thrown_at for went in left)
    lost = _VANISHED * vanished + _LIFTED_IN_MID_THROW * late
    return lost + _THROWN_UNDER_A_HAND * (not tumbled)


def _cost_of_moving(old: Move, new: Move, thrown_at: float, with_throw: bool) -> float:
    went, came = old.passage, new.passage
    distance, tipped = widths_apart(old.die, new.die), old.die.face != new.die.face
    if distance > 1 and came.before <= went.after:
        return math.inf  # both were in view at once
    # The time for which it was surely in neither place.
    away = went.bare_seconds if distance <= _SAME_SPOT else max(0.0, came.after - went.before)
    cost = min(2 * distance, 1 + 1.2 * distance) + 10 * max(0.0, away - 0.25 - distance / 12)
    if not (with_throw or went.by_hand or tipped):
        cost = min(cost, distance / 2 + 2 * away)  # the table tilted
    if went.by_hand and went.after <= thrown_at:
        cost += min(_KNOCKED_OUT_OF_SIGHT, 4 * distance)
    cost += tipped * (_TIPPED if distance < 1 else _TIPPED_ON_A_LONG_WAY)
    if went.by_hand and came.hand_in_view and not (with_throw and came.after > thrown_at):
        # It may have been pushed more than once, by way of spots where it was never read.
        slow = 4 * max(0.0, away - 0.4) + max(0.0, came.before - went.after - 1.5)
        pushed = _PUSHED + min(slow, _SLOW_PUSH) + _TUMBLED_BY_A_PUSH * (came.tumbled + (not came.by_hand))
        cost = min(cost, pushed + tipped * _TIPPED)
    elif went.by_hand and with_throw:
        cost = min(cost, _PUSHED_THEN_KNOCKED + distance / 2 + tipped * _TIPPED)
    return cost + _cost_of_looks(old, new)


def _cost_of_looks(old: Move, new: Move) -> float:
    """Nothing for dice that match, and a lot for a die that would have changed size or colour."""
    cost = 25 * max(0.0, abs(math.log(new.die.size / old.die.size)) - 0.1)
    if old.colour and new.colour:
        change = [after - before for before, after in zip(old.colour, new.colour, strict=True)]
        cost += 15 * max(0.0, max(change) - min(change) - 0.25)
        cost += 8 * max(0.0, abs(sum(change) / 3) - 0.7)
    return cost
