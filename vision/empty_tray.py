"""What a fixed camera knows and a lone picture does not: how the tray looks without dice."""

import math
from collections import deque
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.changes import Changes, covering, sketch
from vision.evidence import SURELY_A_DIE, Evidence
from vision.inquiry import Inquiry
from vision.networks import Floats, Square
from vision.reading import Picture
from vision.region import Region

# What stays put while the dice are all changed this many times is part of the tray.
_THROWS_TO_BELONG = 2
_USUAL_DIE = 0.07  # Of the picture's long side, until dice have been seen.
# In die widths: a die with its corners, and a die with its shadow.
_BODY, _SURROUNDINGS = 1.3, 3.0
_FAINT_SKIN = 0.3


@dataclass(frozen=True)
class _Leftover:
    """Something in doubt, which may yet prove to be part of the tray."""

    square: Square
    throws: int  # that it has outlasted


class EmptyTray:
    """One camera's memory of its empty tray, which `Reader.read` both uses and keeps up to date.

    It learns the floor between the dice of every picture, so it needs no empty one, and it starts
    afresh when the scene changes. It is for one thread.
    """

    def __init__(self) -> None:
        self._frame: tuple[int, ...] = ()
        self._sizes: deque[float] = deque(maxlen=24)  # of the latest dice
        self._floor: Picture | None = None
        self._known: Picture = np.zeros(0, np.uint8)
        self._dice: list[Square] = []
        self._leftovers: list[_Leftover] = []
        self._skin: Picture | None = None  # what has looked like skin in every picture
        self._skin_throws = 0

    def compare(self, region: Region, findings: list[Evidence]) -> "Comparison":
        """For the reader, as are the other methods."""
        frame = region.left, region.top, region.pyramid.width, region.pyramid.height
        if frame != self._frame:
            self._frame, self._floor, self._skin = frame, None, None
            self._sizes.clear()
        sizes = [*self._sizes, *(each.square.size for each in findings if each.is_sure_die)]
        sizes = sizes or [*(region.die_sizes or [_USUAL_DIE * region.long_side])]
        return Comparison(region, findings, sizes, self._floor, self._known)

    def without_own_skin(self, skin: Floats) -> Floats:
        """The finder's map of skin, less the parts of the tray that always look like it."""
        if self._skin is None or self._skin.shape != skin.shape:
            self._skin, self._skin_throws = np.ones(skin.shape, np.uint8), 0
        self._skin &= skin > _FAINT_SKIN
        if self._skin_throws < _THROWS_TO_BELONG:
            return skin
        return np.where(cv2.dilate(self._skin, np.ones((5, 5), np.uint8)), 0, skin)

    def count_throws(self, findings: list[Evidence]) -> bool:
        """Whether all the dice have changed since the last picture."""
        dice = [each.square for each in findings if each.odds > SURELY_A_DIE and each.is_die]
        stayed = any(die.is_about(old) for die in dice for old in self._dice)
        thrown = bool(dice or self._dice) and not stayed
        self._dice = dice
        # A hand that hides the dice must not pass for a throw.
        self._skin_throws += thrown and bool(dice)
        return thrown

    def learn(self, comparison: "Comparison", findings: list[Evidence], thrown: bool) -> None:
        """Takes the floor from this picture, except near dice and what may be dice."""
        changes = comparison.changes
        if not changes:
            self._leftovers = []
        # What is there when a scene is first seen without dice is most likely part of it.
        head_start = int(not changes and not any(each.odds > SURELY_A_DIE for each in findings))
        before, self._leftovers = self._leftovers, []
        hidden = []
        for each in findings:
            if each.odds <= SURELY_A_DIE:
                ages = [old.throws + thrown for old in before if old.square.is_about(each.square)]
                self._leftovers.append(_Leftover(each.square, max(ages, default=head_start)))
            if not self._belongs(each):
                hidden.append(comparison.shrunk(each.square, _SURROUNDINGS))
        mask = covering(comparison.now.shape, ((square, square) for square in hidden))
        self._floor = comparison.now.copy()
        if changes:
            cv2.copyTo(changes.relit, mask & self._known, self._floor)
        self._known = ~mask | self._known if changes else ~mask
        self._sizes.extend(each.square.size for each in findings if thrown and each.is_sure_die)

    def without_fixtures(self, findings: list[Evidence]) -> list[Evidence]:
        return [each for each in findings if not self._belongs(each)]

    def _belongs(self, finding: Evidence) -> bool:
        return finding.odds <= SURELY_A_DIE and any(
            each.throws >= _THROWS_TO_BELONG and each.square.is_about(finding.square)
            for each in self._leftovers
        )


class Comparison:
    """One picture beside the empty tray. `changes` is None if that is unknown or another scene."""

    def __init__(
        self,
        region: Region,
        findings: list[Evidence],
        sizes: list[float],
        floor: Picture | None,
        known: Picture,
    ) -> None:
        self._region, self._sizes = region, sorted(sizes)
        self.now = sketch(region.pyramid)
        self._scale = max(self.now.shape) / max(region.pyramid.width, region.pyramid.height)
        self.changes: Changes | None = None
        if floor is not None:
            dice = [each for each in findings if each.odds > SURELY_A_DIE]
            bodies = covering(self.now.shape, (self._body(each) for each in dice))
            changes = Changes(self.now, floor, known, bodies)
            self.changes = changes if changes.same_scene else None

    def shrunk(self, square: Square, widths: float = 1) -> Square:
        """In the pixels of the sketches."""
        x, y, size = (value * self._scale for value in square)
        return Square(x, y, widths * size)

    def settle(self, findings: list[Evidence], inquiry: Inquiry) -> list[Evidence]:
        """The findings, less the tray's own marks and plus whatever has come and was not read."""
        if not (changes := self.changes):
            return findings
        kept = [
            each
            for each in findings
            if each.odds > SURELY_A_DIE or not changes.is_unchanged(self.shrunk(each.square))
        ]
        least, greatest = self._sizes[0], self._sizes[-1]
        for spot in changes.spots(0.8 * least * self._scale, 1.5 * greatest * self._scale):
            x, y, width = (value / self._scale for value in spot)
            square = Square(x, y, min(max(width, least), max(greatest, 0.8 * width)))
            if not self._region.holds(square) or _is_among(square, kept):
                continue
            # Beside a die there are coloured shadows, reflections and its own sides.
            apart = all(_widths_apart(square, each.square) > 2 for each in findings)
            solid = apart and width > 0.6 * least and not changes.could_be_light(spot)
            evidence = inquiry.examine(square)
            if evidence.odds > 1 and self._region.holds(evidence.square):
                kept += [] if _is_among(evidence.square, kept) else [evidence]
            elif solid:
                kept.append(replace(evidence, place=square))
        return kept

    def _body(self, die: Evidence) -> tuple[Square, Square]:
        """From its top to its foot."""
        x, y, size = die.square
        foot = Square(x - die.lean[0] * size, y - die.lean[1] * size, size)
        return self.shrunk(die.square, _BODY), self.shrunk(foot)


def _widths_apart(one: Square, other: Square) -> float:
    return math.dist(one[:2], other[:2]) / max(one.size, other.size)


def _is_among(square: Square, findings: list[Evidence]) -> bool:
    return any(_widths_apart(square, each.square) < 0.6 for each in findings)
