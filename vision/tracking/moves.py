"""How likely it is that a die which went from one spot is the die which came to another.

A cost is about the natural logarithm of how unlikely a thing is.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from vision.reading import Die
from vision.tracking.history import Passage

Colour = tuple[float, float, float]  # of a die's body, on a log scale

_SAME_SPOT = 1 / 3  # of a die's width
_ALIKE, _NOTHING_ALIKE = 3.0, 14.5

_PUSHED, _SLOW_PUSH, _TUMBLED_BY_A_PUSH, _TIPPED_BY_A_PUSH = 4.7, 2.0, 2.0, 5.3
_PUSHED_TO_THE_OTHERS, _BESIDE = 2.7, 2.0  # within these widths of a die that was pushed there
_PUSHED_THEN_KNOCKED, _KNOCKED_FROM_AFAR = 8.5, 2.5
# It was seen to be neither here nor there, nor in between.
_KNOCKED_OFF_ITS_WAY, _PUSHED_OFF_ITS_WAY = 7.0, 1.5
_KNOCKED_OUT_OF_SIGHT = 2.0  # when it could as well have been picked up
# By the widths that a knocked die has moved. Few go far, and few of the others tip over.
_KNOCK_WIDTHS = (0.0, 0.5, 1.0, 1.5, 2.2, 3.5, 5.0, 15.0)
_KNOCKED = (0.0, 1.2, 2.6, 3.9, 5.7, 7.7, 9.2, 16.0)
_KNOCKED_OVER = (8.0, 7.0, 6.5, 6.7, 7.6, 8.8, 10.2, 16.0)
# The usual seconds from a knock until a die is at rest.
_THROWN_ROLLS, _KNOCKED_ROLLS, _ROLLS_PER_WIDTH, _ROLLS_TO_TIP = 0.27, 0.02, 0.06, 0.08
_ROLL_SPREAD, _ODD_ROLLS = 0.6, 0.05  # of their logarithm, and the share that fits no pattern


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


@dataclass(frozen=True)
class Surroundings:
    """What else is known of the tray in which some dice went and came."""

    stayed: int  # dice
    aside: tuple[Die, ...]  # those of them that a hand had pushed to where they lie
    hand: bool  # one is in view, and may hide more dice
    was_bare: Callable[[Way], bool]


def widths_apart(one: Die, other: Die) -> float:
    return math.hypot(one.x - other.x, one.y - other.y) / one.size


def is_same_spot(old: Die, new: Die) -> bool:
    return widths_apart(old, new) <= _SAME_SPOT


def look_alike(old: Move, new: Move) -> bool:
    return _cost_of_looks(old, new) < _ALIKE


def cost_of_moving(
    old: Move, new: Move, thrown_at: float, with_throw: bool, around: Surroundings
) -> float:
    """Dice that lay there at `thrown_at` were not in the hand for the throw, if there was one."""
    went, came = old.passage, new.passage
    distance, tipped = widths_apart(old.die, new.die), old.die.face != new.die.face
    looks = _cost_of_looks(old, new)
    if (distance > 1 and came.before <= went.after) or looks > _NOTHING_ALIKE:
        return math.inf  # both were in view at once, or they are nothing alike
    # The time for which it was surely in neither place.
    away = max(0.0, came.after - went.before)
    if distance <= _SAME_SPOT and came.after < went.after:
        # Its new spot never looked bare, and the old one may go on looking so once it is there.
        between = came.before - went.after
        away = min(went.bare_seconds, between) if between > 0 else went.bare_seconds
    knocked = float(np.interp(distance, _KNOCK_WIDTHS, _KNOCKED_OVER if tipped else _KNOCKED))
    knocked += 10 * max(0.0, away - 0.25 - distance / 12)
    if with_throw:
        usual = _KNOCKED_ROLLS + _ROLLS_PER_WIDTH * distance + _ROLLS_TO_TIP * tipped
        knocked += math.log(_rolls(went, came, _THROWN_ROLLS) / _rolls(went, came, usual))
    elif not (tipped or went.by_hand):
        knocked = min(knocked, distance / 2 + 2 * away)  # the table tilted
    if not went.by_hand:
        return knocked + looks
    off_its_way = around.was_bare(Way(old.die, new.die, 1, went.before, came.after))
    knocked += _KNOCKED_OFF_ITS_WAY * off_its_way
    if went.after <= thrown_at:
        knocked += min(_KNOCKED_OUT_OF_SIGHT, 4 * distance)
    pushed = math.inf
    if came.hand_in_view and not (with_throw and came.after > thrown_at):
        # It may have been pushed more than once, by way of spots where it was never read.
        slow = 4 * max(0.0, away - 0.4) + max(0.0, came.before - went.after - 1.5)
        pushed = _PUSHED + min(slow, _SLOW_PUSH) + _PUSHED_OFF_ITS_WAY * off_its_way
        pushed += _TUMBLED_BY_A_PUSH * (came.tumbled + (not came.by_hand))
        beside = any(widths_apart(die, new.die) < _BESIDE for die in around.aside)
        if beside and came.by_hand and not away:
            pushed = _PUSHED_TO_THE_OTHERS
    elif with_throw:
        near = Way(new.die, new.die, 2, max(went.before, thrown_at - 0.3), came.after)
        pushed = _PUSHED_THEN_KNOCKED + min(distance / 2, 1)
        pushed += _KNOCKED_FROM_AFAR * around.was_bare(near)
    return min(knocked, pushed + tipped * _TIPPED_BY_A_PUSH) + looks


def _rolls(went: Passage, came: Passage, usual: float) -> float:
    """The chance that a die which usually rolls for so long stops when this one was seen to."""
    spread = NormalDist(math.log(usual), _ROLL_SPREAD)
    least, most = (
        spread.cdf(math.log(seconds)) if seconds > 0 else 0.0
        for seconds in (came.after - went.before, came.before - went.after)
    )
    return most - least + _ODD_ROLLS


def _cost_of_looks(old: Move, new: Move) -> float:
    """Nothing for dice that match, and a lot for a die that would have changed size or colour."""
    perspective = 0.01 * widths_apart(old.die, new.die)  # of a camera that looks in aslant
    cost = 30 * max(0.0, abs(math.log(new.die.size / old.die.size)) - 0.06 - perspective)
    if old.colour and new.colour:
        change = [after - before for before, after in zip(old.colour, new.colour, strict=True)]
        cost += 15 * max(0.0, max(change) - min(change) - 0.25)
        cost += 8 * max(0.0, abs(sum(change) / 3) - 0.7)
    return cost
