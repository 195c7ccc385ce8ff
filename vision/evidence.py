"""Weighs the looks at one candidate: is it a die, which face, and can that be trusted?"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from vision.faces import NO_DIE, Look
from vision.layouts import Point
from vision.networks import Square
from vision.reading import Doubt

# Odds that a candidate is a die. Between the last two it is in doubt.
_PLAINLY_NOTHING = 0.02
_SURELY_NOTHING = 0.1
SURELY_A_DIE = 30
# When the finder is this strong, the face network cannot overrule it.
_STRONG = 0.7

# One look settles a die only with this belief in its face, this strength and no greater flaw.
_PLAIN_FACE = 0.995
_PLAIN_STRENGTH = 0.4
_PLAIN_FLAW = 0.25
# Several looks need this mean belief, and in this part of them pips that make the same face.
_SURE_FACE = 0.95
_SURE_LAYOUTS = 0.75
_FEWEST_PIXELS = 11

# Each flaw, the belief at which it spoils a die, and its name. The first that fits is given.
_FLAWS = (
    ("cut_off", 0.5, Doubt.CUT_OFF),
    ("moving", 0.6, Doubt.MOVING),
    ("blurred", 0.6, Doubt.BLURRED),
    ("stacked", 0.5, Doubt.STACKED),
    ("cocked", 0.6, Doubt.COCKED),
    ("covered", 0.5, Doubt.STACKED),
)


@dataclass(frozen=True)
class Evidence:
    strength: float  # the finder's
    looks: tuple[Look, ...]
    askew: bool = False  # whether it leans unlike the other dice

    @cached_property
    def kinds(self) -> list[float]:
        return _means(look.kinds for look in self.looks)

    @cached_property
    def square(self) -> Square:
        return Square(*_means(look.square for look in self.looks))

    @property
    def lean(self) -> Point:
        x, y = _means(look.lean for look in self.looks)
        return x, y

    @cached_property
    def faces(self) -> list[int]:
        """All six, likeliest first."""
        return sorted(range(1, 7), key=lambda face: -self.kinds[face])

    @property
    def confidence(self) -> float:
        return self.kinds[self.faces[0]]

    @cached_property
    def odds(self) -> float:
        """That this is a die at all, on the word of both networks."""
        nothing = min(max(self.kinds[NO_DIE], 1e-6), 1 - 1e-6)
        strength = min(self.strength, 0.95)
        # The finder's focal loss draws its strengths towards a half, which the power undoes.
        return float(0.3 * (strength / (1 - strength)) ** 2.5 * (1 - nothing) / nothing)

    @property
    def is_die(self) -> bool:
        """The best guess, which `doubt` may not trust."""
        return self.odds > 1 and self.confidence > 0.35

    @property
    def is_sure_die(self) -> bool:
        return self.is_die and not self.doubt

    @cached_property
    def is_plain(self) -> bool:
        """Whether everything agrees so well that more looks would be a waste of time."""
        if not self.is_die:
            return self.odds < _PLAINLY_NOTHING
        return (
            self.confidence > _PLAIN_FACE
            and self.strength > _PLAIN_STRENGTH
            and all(look.well_aimed and look.layout == self.faces[0] for look in self.looks)
            and all(max(look.flaws.values()) < _PLAIN_FLAW for look in self.looks)
        )

    @cached_property
    def doubt(self) -> Doubt | None:
        if self.odds < _SURELY_NOTHING and self.strength < _STRONG:
            return None
        for flaw, limit, doubt in _FLAWS:
            if self.flaw(flaw) > limit:
                return doubt
        if self.askew:
            return Doubt.COCKED
        if self.square.size < _FEWEST_PIXELS:
            return Doubt.BLURRED
        layouts = sum(look.layout == self.faces[0] for look in self.looks) / len(self.looks)
        sure = (
            self.odds > SURELY_A_DIE and self.confidence > _SURE_FACE and layouts >= _SURE_LAYOUTS
        )
        return None if sure else Doubt.UNREADABLE

    def flaw(self, name: str) -> float:
        return sum(look.flaws[name] for look in self.looks) / len(self.looks)


def _means(rows: Iterable[Sequence[float]]) -> list[float]:
    return [sum(column) / len(column) for column in zip(*rows, strict=True)]
