"""Mismatched dice: how each one looks, and where it lies or flies."""

import math
from dataclasses import dataclass, replace
from random import Random

Colour = tuple[int, int, int]  # blue, green, red

_WHITE, _BLACK, _GOLD = (240, 242, 244), (28, 26, 26), (110, 205, 240)
_BODIES_AND_PIPS: tuple[tuple[Colour, Colour], ...] = (
    (_WHITE, _BLACK),
    ((196, 224, 238), (30, 38, 52)),  # ivory
    ((44, 40, 200), _WHITE),
    ((178, 92, 30), _WHITE),
    ((48, 200, 240), _BLACK),
    ((38, 35, 36), _WHITE),
    ((116, 168, 210), (26, 40, 70)),  # beech
    ((36, 124, 240), _WHITE),
    ((140, 52, 104), _GOLD),
    ((190, 160, 244), _BLACK),
    ((226, 232, 232), (150, 70, 24)),
    ((170, 168, 40), _WHITE),
)
MOST_DICE = len(_BODIES_AND_PIPS)


@dataclass(frozen=True)
class Make:
    """One die from the drawer."""

    size: float  # millimetres
    body: Colour
    pips: Colour
    rounding: float  # of the edges, as a share of the size
    pip_size: float  # likewise
    big_red_one: bool = False


@dataclass(frozen=True)
class VirtualDie:
    make: Make
    face: int
    x: float  # millimetres from the middle of the tray
    y: float
    heading: float  # radians about the vertical
    lift: float = 0.0  # millimetres above the felt
    tumble: tuple[float, float] = (0.0, 0.0)  # a rotation vector, away from lying flat


@dataclass(frozen=True)
class Flight:
    """A die's way to where it comes to rest."""

    die: VirtualDie
    start: tuple[float, float]
    leaves: float
    lands: float
    bouncing: bool = True  # or sliding

    def at(self, now: float) -> VirtualDie | None:
        """Where the die is; None while it is still in the hand."""
        if now >= self.lands:
            return self.die
        if now < self.leaves:
            return None
        left = (self.lands - now) / (self.lands - self.leaves)
        dx, dy = self.start[0] - self.die.x, self.start[1] - self.die.y
        way = left**1.6
        moved = replace(self.die, x=self.die.x + dx * way, y=self.die.y + dy * way)
        if not self.bouncing:
            return moved
        roll = 9 * left**1.2 / max(math.hypot(dx, dy), 1)
        return replace(
            moved,
            heading=self.die.heading + 3 * way,
            lift=45 * way * abs(math.sin(8 * left)),
            tumble=(-dy * roll, dx * roll),
        )


def drawer_of_dice(random: Random) -> list[Make]:
    """Dice from a dozen games, no two alike."""
    return [
        Make(
            size=random.uniform(13, 19),
            body=body,
            pips=pips,
            rounding=random.uniform(0.07, 0.16),
            pip_size=random.uniform(0.165, 0.2),
            big_red_one=min(body) > 190 and random.random() < 0.5,
        )
        for body, pips in random.sample(_BODIES_AND_PIPS, MOST_DICE)
    ]
