"""The second look: what one candidate is, from the picture at full resolution."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.layouts import Point, face_of
from vision.networks import (
    CROP,
    CROP_SPAN,
    FLAWS,
    GEOMETRY,
    KINDS,
    Floats,
    Network,
    Square,
    peaks,
    sigmoid,
    unfold,
)
from vision.pyramid import Pyramid
from vision.reading import Picture

NO_DIE = 0
_LEAST_PIP = 0.35


@dataclass(frozen=True)
class Angle:
    """One of the ways to show a square to the network, whose slips differ from one to the next."""

    flip_x: bool = False
    flip_y: bool = False
    transpose: bool = False
    zoom: float = 1.0

    def undo(self, x: float, y: float) -> Point:
        x, y = (y, x) if self.transpose else (x, y)
        return -x if self.flip_x else x, -y if self.flip_y else y


STRAIGHT = Angle()


@dataclass(frozen=True)
class Look:
    """What the face network saw in one crop."""

    square: Square  # where it says that the top face is
    well_aimed: bool  # whether the crop was near enough to that
    kinds: list[float]  # the probabilities of no die, of each face, and of some other face
    flaws: dict[str, float]
    lean: Point
    pips: tuple[Point, ...]
    layout: int | None  # the face that those pips make


class FaceReader:
    def __init__(self) -> None:
        self._network = Network("face", "row", "pips")

    def look(self, pyramid: Pyramid, aims: Sequence[tuple[Square, Angle]]) -> list[Look]:
        """A look for each aim. Doing one stage at a time keeps it in the processor's cache."""
        crops = [_crop(pyramid, at, angle) for at, angle in aims]
        answers = [self._network.run(crop) for crop, _ in crops]
        return [
            _look(cut, angle, *answer)
            for (_, cut), (_, angle), answer in zip(crops, aims, answers, strict=True)
        ]


def _crop(pyramid: Pyramid, at: Square, angle: Angle) -> tuple[Picture, Square]:
    crop, cut = pyramid.crop(at._replace(size=CROP_SPAN * at.size / angle.zoom), CROP)
    crop = crop[:: -1 if angle.flip_y else 1, :: -1 if angle.flip_x else 1]
    return np.ascontiguousarray(crop.swapaxes(0, 1) if angle.transpose else crop), cut


def _look(cut: Square, angle: Angle, row: Floats, planes: Floats) -> Look:
    unit = cut.size / CROP_SPAN

    def place(x: float, y: float) -> Point:
        x, y = angle.undo(x, y)
        return cut.x + x * unit, cut.y + y * unit

    odds = np.exp(row[:KINDS] - row[:KINDS].max())
    dx, dy, growth, *lean = row[KINDS : KINDS + len(GEOMETRY)].clip(-0.8, 0.8).tolist()
    square = Square(*place(dx, dy), unit * math.exp(growth))
    pips = tuple(place(*pip) for pip in _pips(sigmoid(unfold(planes)[0])))
    on_face = [((x - square.x) / square.size, (y - square.y) / square.size) for x, y in pips]
    return Look(
        square,
        well_aimed=math.hypot(dx, dy) < 0.18 and abs(growth) < 0.25,
        kinds=(odds / odds.sum()).tolist(),
        flaws=dict(zip(FLAWS, sigmoid(row[-len(FLAWS) :]).tolist(), strict=True)),
        lean=angle.undo(*lean),
        pips=pips,
        layout=face_of(on_face),
    )


def _pips(heat: Floats) -> list[Point]:
    """The peaks of the map, between its cells, in die widths from the middle of the crop."""
    cells = len(heat)
    padded = cv2.copyMakeBorder(heat, 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    pips: list[Point] = []
    for row, column in peaks(heat, _LEAST_PIP):
        (a, b, c), (d, e, f), (g, h, i) = padded[row : row + 3, column : column + 3].tolist()
        total = a + b + c + d + e + f + g + h + i
        x = column + 0.5 + (c + f + i - a - d - g) / total
        y = row + 0.5 + (g + h + i - a - b - c) / total
        pip = (x / cells - 0.5) * CROP_SPAN, (y / cells - 0.5) * CROP_SPAN
        if all(math.dist(pip, other) > 0.1 for other in pips):
            pips.append(pip)
    return pips
