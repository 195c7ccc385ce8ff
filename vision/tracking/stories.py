"""Which of the dice that lie in new places are old ones that moved, and which came from outside.

Each way to pair them is a story. A cost is about the natural logarithm of how unlikely a thing is.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from itertools import count

import numpy as np

from vision.reading import Die
from vision.tracking.history import Passage


class Origin(Enum):
    """Of a die that is none of those that went."""

    OUTSIDE = auto()
    STRAY = auto()  # it was put there before the throw


Colour = tuple[float, float, float]  # of a die's body, on a log scale
Story = tuple[int | Origin, ...]  # for each arrival: the departure that is the same die, if any

_RIVAL = 5.5  # a story that costs no more than this above the best may be the true one
_MOST_STEPS = 5000  # of the search, which a tray full of matching dice could make long
_FLIGHT_SECONDS = 0.75  # a die that lay so shortly before a throw came to rest was not thrown
_SAME_SPOT = 1 / 3  # of a die's width
_WHOLE_SET = 6  # dice

_THROWN = 6.5  # for showing this face of the six, on this spot of the many
_THROWN_UNDER_A_HAND = 2.0
_STRAY = 8.0
_LATE_DIE = 5.5  # it lands long after the rest of its throw, which had not been read
_PUSHED, _SLOW_PUSH, _TUMBLED_BY_A_PUSH = 4.7, 2.0, 2.0
_PUSHED_THEN_KNOCKED, _KNOCKED_FROM_AFAR = 8.5, 2.5
# It was seen to be neither here nor there, nor in between.
_KNOCKED_OFF_ITS_WAY, _PUSHED_OFF_ITS_WAY = 7.0, 1.5
_VANISHED = 6.0  # with no hand near
_LIFTED_IN_MID_THROW = 6.0
_SEVENTH_DIE = 4.0  # more, for either of these, when a whole set lies in the tray
_KNOCKED_OUT_OF_SIGHT = 2.0  # when it could as well have been picked up
_TIPPED = 5.3  # by a push
# A die that is knocked a long way usually tips over, and one that hardly moves cannot.
_KNOCK_WIDTHS, _TIPPED_BY_A_KNOCK, _NOT_TIPPED_BY_A_KNOCK = (
    (0.4, 0.9, 1.5),
    (6.5, 3.8, 2.6),
    (0, 0, 0.8),
)


@dataclass(frozen=True)
class Move:
    """A die's going from a spot, or its coming to one."""

    die: Die
    colour: Colour | None
    passage: Passage


@dataclass(frozen=True)
class Way:
    """Where a die must have been all the time from `first` to `last`, if a story is true."""

    start: Die
    end: Die
    margin: float  # in widths of a die
    first: float
    last: float


WasBare = Callable[[Way], bool]


def widths_apart(one: Die, other: Die) -> float:
    return math.hypot(one.x - other.x, one.y - other.y) / one.size


def is_same_spot(old: Die, new: Die) -> bool:
    return widths_apart(old, new) <= _SAME_SPOT


def look_alike(old: Move, new: Move) -> bool:
    return _cost_of_looks(old, new) < 3


def likely_stories(
    departures: Sequence[Move],
    arrivals: Sequence[Move],
    stayed: int,
    hand: bool,
    was_bare: WasBare,
) -> dict[Story, float]:
    """The best story, then its rivals with their costs above it. A `hand` may hide more dice."""
    if not arrivals:
        return {(): 0.0}
    thrown_at, last = _time_of_throw(arrivals), max(new.passage.after for new in arrivals)
    whole_set = stayed + len(arrivals) >= _WHOLE_SET
    rest = partial(_cost_of_the_rest, departures, arrivals, thrown_at, hand, whole_set)
    found: dict[Story, float] = {}
    for with_throw in (True, False) if departures else (True,):
        options: list[list[tuple[float, int | Origin]]] = [
            [
                *(
                    (_cost_of_moving(old, new, thrown_at, with_throw, was_bare), index)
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
    return (max(bare, last - 2) + last) / 2 - _FLIGHT_SECONDS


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


def _cost_of_moving(
    old: Move, new: Move, thrown_at: float, with_throw: bool, was_bare: WasBare
) -> float:
    went, came = old.passage, new.passage
    distance, tipped = widths_apart(old.die, new.die), old.die.face != new.die.face
    looks = _cost_of_looks(old, new)
    if (distance > 1 and came.before <= went.after) or looks > _THROWN + _STRAY:
        return math.inf  # both were in view at once, or they are nothing alike
    # The time for which it was surely in neither place.
    away = max(0.0, came.after - went.before)
    if distance <= _SAME_SPOT and came.after < went.after:
        # Its new spot never looked bare, and the old one may go on looking so once it is there.
        between = came.before - went.after
        away = min(went.bare_seconds, between) if between > 0 else went.bare_seconds
    knocked = min(2 * distance, 1 + 1.2 * distance) + 10 * max(0.0, away - 0.25 - distance / 12)
    if tipped or with_throw:
        costs = _TIPPED_BY_A_KNOCK if tipped else _NOT_TIPPED_BY_A_KNOCK
        knocked += float(np.interp(distance, _KNOCK_WIDTHS, costs))
    elif not went.by_hand:
        knocked = min(knocked, distance / 2 + 2 * away)  # the table tilted
    if not went.by_hand:
        return knocked + looks
    off_its_way = was_bare(Way(old.die, new.die, 1, went.before, came.after))
    knocked += _KNOCKED_OFF_ITS_WAY * off_its_way
    if went.after <= thrown_at:
        knocked += min(_KNOCKED_OUT_OF_SIGHT, 4 * distance)
    pushed = math.inf
    if came.hand_in_view and not (with_throw and came.after > thrown_at):
        # It may have been pushed more than once, by way of spots where it was never read.
        slow = 4 * max(0.0, away - 0.4) + max(0.0, came.before - went.after - 1.5)
        pushed = _PUSHED + min(slow, _SLOW_PUSH) + _PUSHED_OFF_ITS_WAY * off_its_way
        pushed += _TUMBLED_BY_A_PUSH * (came.tumbled + (not came.by_hand))
    elif with_throw:
        near = Way(new.die, new.die, 2, max(went.before, thrown_at - 0.3), came.after)
        pushed = _PUSHED_THEN_KNOCKED + min(distance / 2, 1) + _KNOCKED_FROM_AFAR * was_bare(near)
    return min(knocked, pushed + tipped * _TIPPED) + looks


def _cost_of_looks(old: Move, new: Move) -> float:
    """Nothing for dice that match, and a lot for a die that would have changed size or colour."""
    perspective = 0.01 * widths_apart(old.die, new.die)  # of a camera that looks in aslant
    cost = 30 * max(0.0, abs(math.log(new.die.size / old.die.size)) - 0.06 - perspective)
    if old.colour and new.colour:
        change = [after - before for before, after in zip(old.colour, new.colour, strict=True)]
        cost += 15 * max(0.0, max(change) - min(change) - 0.25)
        cost += 8 * max(0.0, abs(sum(change) / 3) - 0.7)
    return cost
