"""A die that lay in the tray at the last reading, and whether it still does."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from vision.reading import Die, Reading
from vision.tracking.history import SURELY_BARE, Passage, Spot
from vision.tracking.moves import Colour, is_same_spot, widths_apart
from vision.tracking.shot import Shot

_SHORTEST_FLIGHT, _LONG_BARE = 0.3, 1.5  # seconds
_EXACT, _UNMOVED, _TOUCHING = 0.06, 0.1, 0.8  # in widths of a die
_EXACTLY_BACK = 2.5  # the cost of a throw that does so
_FEWEST_FOR_A_PATTERN = 3  # dice


@dataclass(frozen=True)
class Lying:
    number: int
    die: Die
    spot: Spot | None = None  # none for a die that is only remembered
    colour: Colour | None = None
    seen: float = -math.inf
    pushed: bool = False  # to where it lies


def shifted_together(before: list[Lying], dice: Sequence[Die]) -> list[Lying] | None:
    """The dice as they now lie, if they kept their faces and pattern: the camera was knocked."""
    if not _FEWEST_FOR_A_PATTERN <= len(dice) == len(before):
        return None
    right = fmean(die.x for die in dice) - fmean(old.die.x for old in before)
    down = fmean(die.y for die in dice) - fmean(old.die.y for old in before)
    shifted = []
    for old in before:
        due = replace(old.die, x=old.die.x + right, y=old.die.y + down)
        there = next((d for d in dice if d.face == due.face and is_same_spot(due, d)), None)
        if not there:
            return None
        shifted.append(old if is_same_spot(old.die, there) else replace(old, die=there))
    return shifted


def going(old: Lying, shot: Shot, blind: bool) -> Passage:
    if blind or not old.spot:
        return Passage(old.seen, math.inf, by_hand=True)
    return shot.motion.history.going(old.spot, old.seen, shot.moment)


def is_back(old: Lying, shot: Shot, reading: Reading) -> bool:
    """Whether it lies as it did, and was not long enough away to have been thrown."""
    alike = (die for die in reading.dice if die.face == old.die.face and not die.doubt)
    if not (there := next((die for die in alike if is_same_spot(old.die, die)), None)):
        return False
    bare = going(old, shot, blind=False).bare_seconds
    return not bare or (bare < _LONG_BARE and _is_exactly(old.die, there))


def still_there(old: Lying, went: Passage, shot: Shot, reading: Reading) -> Lying | None:
    """The die as it is now, if it is where it was and was never seen to be away."""
    there = min(reading.dice, key=lambda die: widths_apart(old.die, die), default=None)
    apart = widths_apart(old.die, there) if there else math.inf
    in_the_frames = went.after >= shot.time
    # No throw puts a die back exactly, so it takes more to show that such a die was away.
    exact = there and _is_exactly(old.die, there)
    if went.bare_seconds >= (_LONG_BARE if exact else SURELY_BARE):
        return None
    if not (there and is_same_spot(old.die, there)):
        # A shadow can look like a die in a small frame, so a sure reading counts for more.
        return (
            old
            if in_the_frames and apart > _TOUCHING and (shot.shows_hand or reading.doubt)
            else None
        )
    if there.face != old.die.face and not (there.doubt or old.die.doubt):
        return None
    spot = shot.spot(there)
    if old.spot and spot.is_beside(shot.moment.hand) and apart < _UNMOVED and not old.die.doubt:
        return old  # a hand must not become part of its looks
    read_better_before = there.doubt and (
        there.face == old.die.face or in_the_frames or shot.shows_hand
    )
    die = old.die if read_better_before else there
    return replace(old, die=die, spot=spot, colour=shot.colour(there), seen=shot.time)


def cost_of_landing_there(stayer: Lying, went: Passage, before: list[Lying], shot: Shot) -> float:
    """For a die whose spot seemed bare, and which was next seen a flight later, as dice tumbled."""
    if not (stayer.spot and went.bare_seconds):
        return math.inf
    came = shot.motion.history.coming(stayer.spot, shot.moment)
    if not came.tumbled or max(went.bare_seconds / 2, came.before - came.after) < _SHORTEST_FLIGHT:
        return math.inf
    # A glove of the felt's colour makes a spot seem bare, and then the die lies just as it did.
    exact = any(_is_exactly(old.die, stayer.die) for old in before)
    return _EXACTLY_BACK if exact and went.bare_seconds < _LONG_BARE / 2 else 0.0


def _is_exactly(old: Die, new: Die) -> bool:
    if old.face != new.face or widths_apart(old, new) >= _EXACT:
        return False
    near = _UNMOVED * old.size
    return all(any(math.dist(pip, other) < near for other in old.pips) for pip in new.pips)
