"""Weighs the opinions of one candidate: is it a die, which face, and can that be trusted?"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from vision.faces import Opinion
from vision.layouts import Point
from vision.networks import NO_DIE, OTHER_FACE, Square
from vision.reading import Doubt

# Odds that a candidate is a die. Between the last two it is in doubt.
_PLAINLY_NOTHING = 0.02
_SURELY_NOTHING, _SURELY_NOTHING_ALONE = 0.1, 0.04
SURELY_A_DIE = 10
# When the finder is this strong, the face network cannot overrule it.
_STRONG = 0.7
_OTHER_FACES = 0.3  # Training shows faces without pips more often than life does.
_PIPS_AGREE = 10  # times the odds of a doubt, where most opinions find the named face's pips

# One opinion settles a die only with this belief in its face, this strength and no greater flaw.
_PLAIN_FACE = 0.995
_PLAIN_STRENGTH = 0.4
_PLAIN_FLAW = 0.25
# Several opinions need this mean belief, and in this part of them pips that make the same face.
_SURE_FACE = 0.95
_SURE_DIE = 0.5
_SURE_LAYOUTS = 0.75
_BEYOND_PIPS = 0.99  # With this belief, half may find pips that make no face at all.
# Where three pips or more all agree, this much belief in an emblem is put down to a glint.
_MOST_OTHER_FACE = 0.2
# Beliefs in a face without pips: enough alone, and enough if its picture is unlike pips too.
SURE_OTHER_FACE, HINT_OF_OTHER_FACE = 0.5, 0.01
_FEWEST_PIXELS = 11

# Each flaw, the belief at which it spoils a die, and its name. The first that fits is given.
_FLAWS = (
    ("cut_off", 0.5, Doubt.CUT_OFF),
    ("moving", 0.6, Doubt.MOVING),
    ("blurred", 0.6, Doubt.BLURRED),
    ("stacked", 0.35, Doubt.STACKED),
    ("cocked", 0.6, Doubt.COCKED),
    ("covered", 0.5, Doubt.STACKED),
)


@dataclass(frozen=True)
class Evidence:
    strength: float  # the finder's
    opinions: tuple[Opinion, ...]
    askew: bool = False  # whether it leans unlike the other dice
    alone: bool = False  # whether no die was found, though most pictures are taken to show some
    missed: bool = False  # whether the two networks did not both find it where it is
    place: Square | None = None  # where it is, if the face network cannot say
    emblem: bytes = b""  # a picture of its face, if that has no pips
    taught: int | None = None  # the face that this emblem is known to be

    @cached_property
    def kinds(self) -> list[float]:
        return _means(opinion.kinds for opinion in self.opinions)

    @cached_property
    def square(self) -> Square:
        return self.place or Square(*_means(opinion.square for opinion in self.opinions))

    @property
    def lean(self) -> Point:
        x, y = _means(opinion.lean for opinion in self.opinions)
        return x, y

    @cached_property
    def faces(self) -> list[int]:
        """All six, likeliest first."""
        return sorted(range(1, 7), key=lambda face: (face != self.taught, -self.kinds[face]))

    @cached_property
    def confidence(self) -> float:
        return 1.0 if self.taught else self.kinds[self.faces[0]]

    @cached_property
    def odds(self) -> float:
        """That this is a die at all, on the word of both networks."""
        nothing = min(max(self.kinds[NO_DIE], 1e-6), 1 - 1e-6)
        strength = min(self.strength, 0.95)
        die = max(1 - nothing - (1 - _OTHER_FACES) * self.kinds[OTHER_FACE], 1e-6)
        # The finder's focal loss draws its strengths towards a half, which the power undoes.
        return float(0.3 * (strength / (1 - strength)) ** 2.5 * die / nothing)

    @cached_property
    def is_die(self) -> bool:
        """The best guess, which `doubt` may not trust."""
        return (self.odds > 1 and self.confidence > 0.35) or bool(self.emblem)

    @property
    def other_face(self) -> float:
        """The belief that it shows something other than pips; 0 unless it is surely a die."""
        return self.kinds[OTHER_FACE] if self.odds > SURELY_A_DIE else 0.0

    @property
    def is_evident(self) -> bool:
        """Whether it is surely a die of this game, though perhaps not one that can be read."""
        return bool(self.taught) or (self.odds > SURELY_A_DIE and self.other_face < SURE_OTHER_FACE)

    @property
    def has_pips(self) -> bool:
        """Whether any opinion found a face's pips on it. One spot could be anything."""
        return any((opinion.layout or 0) > 1 for opinion in self.opinions)

    @property
    def is_sure_die(self) -> bool:
        return self.is_die and not self.doubt

    @cached_property
    def is_plain(self) -> bool:
        """Whether everything agrees so well that more opinions would be a waste of time."""
        if not self.is_die:
            return self.odds < _PLAINLY_NOTHING
        return (
            self.confidence > _PLAIN_FACE
            and self.strength > _PLAIN_STRENGTH
            and all(
                opinion.well_aimed and opinion.layout == self.faces[0] for opinion in self.opinions
            )
            and all(max(opinion.flaws.values()) < _PLAIN_FLAW for opinion in self.opinions)
        )

    @cached_property
    def doubt(self) -> Doubt | None:
        least = _SURELY_NOTHING_ALONE if self.alone else _SURELY_NOTHING
        has_whole_face = len(self.opinions) > 1 and self.flaw("cut_off") < 0.5
        if has_whole_face and self.faces[0] > 1 and self._agreed >= _SURE_LAYOUTS:
            least /= _PIPS_AGREE
        if self.odds < least and self.strength < _STRONG:
            return Doubt.UNREADABLE if self.missed else None
        for flaw, limit, doubt in _FLAWS:
            if self.flaw(flaw) > limit:
                return doubt
        if self.askew:
            return Doubt.COCKED
        if self.square.size < _FEWEST_PIXELS:
            return Doubt.BLURRED
        sure = self.odds > SURELY_A_DIE and self.confidence > _SURE_DIE and self._has_clear_face
        is_read = sure and not (self.missed or self.emblem)
        return None if self.taught or is_read else Doubt.UNREADABLE

    @property
    def _agreed(self) -> float:
        """The part of the opinions whose pips make the likeliest face."""
        return sum(each.layout == self.faces[0] for each in self.opinions) / len(self.opinions)

    @property
    def _has_clear_face(self) -> bool:
        """If this is a die, whether the network and the pips leave no doubt of its face."""
        layouts = [opinion.layout for opinion in self.opinions]
        agreed = self._agreed
        if self.confidence > _BEYOND_PIPS and set(layouts) <= {self.faces[0], None}:
            return agreed >= 0.5
        rivals = 1 - self.kinds[NO_DIE]
        is_glint = self.faces[0] > 2 and self.kinds[OTHER_FACE] < _MOST_OTHER_FACE
        if agreed == 1 and len(layouts) > 1 and is_glint:
            rivals -= self.kinds[OTHER_FACE]
        return self.confidence > _SURE_FACE * rivals and agreed >= _SURE_LAYOUTS

    def flaw(self, name: str) -> float:
        return sum(opinion.flaws[name] for opinion in self.opinions) / len(self.opinions)


def _means(rows: Iterable[Sequence[float]]) -> list[float]:
    first, *others = rows
    if not others:
        return list(first)
    return [sum(column) / len(column) for column in zip(first, *others, strict=True)]
