"""What the real dice say: how well they were read, and whether they look fair."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from firmware.table.record import GameRecord, Source, Step
from rules import FACES, Throw

SIGNIFICANCE = 0.01
# With five degrees of freedom, a test at that level finds a bias four times in five once the
# chi-square distribution's noncentrality is this.
NONCENTRALITY = 17.87
FEWEST_DICE = 360  # enough to find a face that comes up 1.5 times as often as it should


@dataclass
class ReaderTally:
    read: int = 0  # throws that came through the camera
    doubted: int = 0  # presses that were refused as unclear
    corrected: int = 0  # throws in which a player changed a face
    by_hand: int = 0  # throws entered face by face

    def add(self, record: GameRecord) -> None:
        self.doubted += record.doubts
        for _, step in _real_throws(record):
            seen = step.source is Source.CAMERA or bool(step.places)
            self.read += seen
            self.by_hand += not seen
            self.corrected += step.misread


@dataclass
class Fairness:
    """Pearson's chi-square test that all six faces are equally likely."""

    faces: Counter[int] = field(default_factory=Counter)

    def add(self, record: GameRecord) -> None:
        for throw, _ in _real_throws(record):
            self.faces.update(throw.dice)

    @property
    def dice(self) -> int:
        return self.faces.total()

    @property
    def chi_square(self) -> float | None:
        if self.dice < FEWEST_DICE:
            return None
        expected = self.dice / len(FACES)
        return sum((self.faces[face] - expected) ** 2 / expected for face in FACES)

    @property
    def p_value(self) -> float | None:
        """How often fair dice come out at least this unevenly; None with too few dice."""
        if (x := self.chi_square) is None:
            return None
        # The tail of the chi-square distribution has a closed form for five degrees of freedom.
        density = math.sqrt(2 * x / math.pi) * math.exp(-x / 2)
        return math.erfc(math.sqrt(x / 2)) + density * (1 + x / 3)

    @property
    def verdict(self) -> str:
        if self.p_value is None:
            return "too_few"
        return "uneven" if self.p_value < SIGNIFICANCE else "fair"

    @property
    def would_show(self) -> float | None:
        """How much too often one face would have to come up for the test to find it, as a share."""
        return math.sqrt((len(FACES) - 1) * NONCENTRALITY / self.dice) if self.dice else None


def _real_throws(record: GameRecord) -> Iterator[tuple[Throw, Step]]:
    """Undone throws are left out, since they may have been misread, or read twice."""
    for moment in record.now.backward():
        step = moment.step
        if isinstance(moment.move, Throw) and step and step.source is not Source.COMPUTER:
            yield moment.move, step
