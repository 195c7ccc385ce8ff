"""Corrects one picture's findings by how it differs from the empty tray."""

from dataclasses import dataclass, replace

from vision.changes import Changes, covering, sketch
from vision.evidence import Evidence
from vision.inquiry import Inquiry
from vision.networks import Square
from vision.reading import Picture
from vision.region import Region
from vision.shadows import is_shadow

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
        found = [each.square for each in kept]
        widths = 0.9 * least * self._scale, 1.5 * greatest * self._scale
        for spot in changes.spots(*widths, [self.shrunk(each) for each in found]):
            square, known = self._grown(spot, least, greatest), [each.square for each in kept]
            is_new = self._region.holds(square, slack=0.5) and not square.is_within(0.6, known)
            if not is_new or self._is_shadow(changes, spot, found):
                continue
            sharpest = self._grown(changes.sharpest_part(spot), least, greatest)
            evidence = inquiry.examine([square, sharpest], known)
            if evidence.odds > 1 and not evidence.square.is_within(0.6, known):
                kept.append(evidence)
            elif changes.is_object(spot) and not square.is_within(_BESIDE, known):
                kept.append(replace(evidence, place=square))
        return [each for each in kept if self._region.holds(each.square)]

    def _is_shadow(self, changes: Changes, spot: Square, dice: list[Square]) -> bool:
        """The sketch is too coarse to tell the corner of a shadow from a pip."""
        square = Square(*(value / self._scale for value in spot))
        return changes.could_be_light(spot) and is_shadow(self._region.pyramid, square, dice)

    def _grown(self, spot: Square, least: float, greatest: float) -> Square:
        """In the picture's pixels, and as wide as a die that could have made the spot."""
        x, y, width = (value / self._scale for value in spot)
        return Square(x, y, min(max(width, least), max(greatest, 0.8 * width)))

    def _body(self, die: Evidence) -> tuple[Square, Square]:
        """From its top to its foot."""
        x, y, size = die.square
        foot = Square(x - die.lean[0] * size, y - die.lean[1] * size, size)
        return self.shrunk(die.square, _BODY), self.shrunk(foot)
