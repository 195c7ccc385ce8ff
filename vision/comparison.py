"""Corrects one picture's findings by how it differs from the empty tray."""

import math
from dataclasses import dataclass, replace

from vision.changes import Changes, covering, sketch
from vision.evidence import Evidence
from vision.inquiry import Inquiry
from vision.networks import Square
from vision.reading import Picture
from vision.region import Region

_BODY = 1.3  # In die widths: a die with its corners.
# Within this many widths of a die are its own sides, its reflections and its coloured shadows.
_BESIDE = 2


@dataclass(frozen=True)
class Floor:
    """A sketch of the empty tray, and a mask of the part of it that has been seen."""

    sketch: Picture
    known: Picture


class Comparison:
    """`changes` is None if the floor is unknown, or belongs to another scene."""

    def __init__(self, region: Region, findings: list[Evidence], floor: Floor | None) -> None:
        self._region, self._findings = region, findings
        self.now = sketch(region.pyramid)
        self._scale = max(self.now.shape) / max(region.pyramid.width, region.pyramid.height)
        self.changes: Changes | None = None
        if floor:
            bodies = (self._body(each) for each in findings if each.is_evident)
            changes = Changes(self.now, floor.sketch, floor.known, covering(self.now, bodies))
            self.changes = changes if changes.same_scene else None

    def shrunk(self, square: Square, widths: float = 1) -> Square:
        """In the pixels of the sketches."""
        x, y, size = (value * self._scale for value in square)
        return Square(x, y, widths * size)

    def corrected(self, inquiry: Inquiry, least: float, greatest: float) -> list[Evidence]:
        """Less the tray's own marks, and plus what has come, of a die's size, and was not read."""
        if not (changes := self.changes):
            return self._findings
        kept = [
            each
            for each in self._findings
            if each.is_evident or not changes.is_unchanged(self.shrunk(each.square))
        ]
        for spot in changes.spots(0.9 * least * self._scale, 1.5 * greatest * self._scale):
            width = spot.size / self._scale
            size = min(max(width, least), max(greatest, 0.8 * width))
            square, sharpest = (
                Square(at.x / self._scale, at.y / self._scale, size)
                for at in (spot, changes.sharpest_part(spot))
            )
            if not self._region.holds(square, slack=0.5) or _is_within(0.6, square, kept):
                continue
            evidence = inquiry.examine([square, sharpest], known=[each.square for each in kept])
            if evidence.odds > 1 and not _is_within(0.6, evidence.square, kept):
                kept.append(evidence)
            elif changes.is_object(spot) and not _is_within(_BESIDE, square, kept):
                kept.append(replace(evidence, place=square))
        return [each for each in kept if self._region.holds(each.square)]

    def _body(self, die: Evidence) -> tuple[Square, Square]:
        """From its top to its foot."""
        x, y, size = die.square
        foot = Square(x - die.lean[0] * size, y - die.lean[1] * size, size)
        return self.shrunk(die.square, _BODY), self.shrunk(foot)


def _is_within(widths: float, square: Square, findings: list[Evidence]) -> bool:
    return any(
        math.dist(square[:2], each.square[:2]) < widths * each.square.size for each in findings
    )
