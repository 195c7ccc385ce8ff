"""Asks the face network what a candidate is, from the picture at full resolution."""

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

_LEAST_PIP = 0.35
_AROUND = np.array([-1, 0, 1])


@dataclass(frozen=True)
class Angle:
    """A way to mirror and scale a crop. The network makes different mistakes from each."""

    flip_x: bool = False
    flip_y: bool = False
    transpose: bool = False
    zoom: float = 1.0

    def undo(self, x: float, y: float) -> Point:
        x, y = (y, x) if self.transpose else (x, y)
        return -x if self.flip_x else x, -y if self.flip_y else y


STRAIGHT = Angle()


@dataclass(frozen=True)
class Opinion:
    """What the face network makes of one crop."""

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

    def opinions(self, pyramid: Pyramid, aims: Sequence[tuple[Square, Angle]]) -> list[Opinion]:
        """One for each aim. The crops go through the network together."""
        if not aims:
            return []
        crops, cuts = zip(*(_crop(pyramid, at, angle) for at, angle in aims), strict=True)
        rows, planes = self._network.run(crops)
        odds = np.exp(rows[:, :KINDS] - rows[:, :KINDS].max(axis=1, keepdims=True))
        answers = zip(
            cuts,
            (angle for _, angle in aims),
            (odds / odds.sum(axis=1, keepdims=True)).tolist(),
            rows[:, KINDS : KINDS + len(GEOMETRY)].clip(-0.8, 0.8).tolist(),
            sigmoid(rows[:, -len(FLAWS) :]).tolist(),
            _pips(sigmoid(unfold(planes))),
            strict=True,
        )
        return [_opinion(*answer) for answer in answers]


def _crop(pyramid: Pyramid, at: Square, angle: Angle) -> tuple[Picture, Square]:
    crop, cut = pyramid.crop(Square(at.x, at.y, CROP_SPAN * at.size / angle.zoom), CROP)
    if angle.flip_x:
        crop = np.asarray(cv2.flip(crop, 1), np.uint8)
    if angle.flip_y:
        crop = np.asarray(cv2.flip(crop, 0), np.uint8)
    return np.asarray(cv2.transpose(crop), np.uint8) if angle.transpose else crop, cut


def _opinion(
    cut: Square,
    angle: Angle,
    kinds: list[float],
    geometry: list[float],
    flaws: list[float],
    marks: list[Point],
) -> Opinion:
    unit = cut.size / CROP_SPAN

    def place(x: float, y: float) -> Point:
        x, y = angle.undo(x, y)
        return cut.x + x * unit, cut.y + y * unit

    dx, dy, growth, *lean = geometry
    square = Square(*place(dx, dy), unit * math.exp(growth))
    pips = tuple(place(*mark) for mark in marks)
    on_face = [((x - square.x) / square.size, (y - square.y) / square.size) for x, y in pips]
    return Opinion(
        square,
        well_aimed=math.hypot(dx, dy) < 0.18 and abs(growth) < 0.25,
        kinds=kinds,
        flaws=dict(zip(FLAWS, flaws, strict=True)),
        lean=angle.undo(*lean),
        pips=pips,
        layout=face_of(on_face),
    )


def _pips(maps: Floats) -> list[list[Point]]:
    """The peaks of each map, between its cells, in die widths from the middle of its crop."""
    count, cells, _ = maps.shape
    # One tall map, with a border round each crop's part, is searched at once.
    framed = np.zeros((count, cells + 2, cells + 2), np.float32)
    framed[:, 1:-1, 1:-1] = maps
    heat = framed.reshape(-1, cells + 2)
    rows, columns = peaks(heat, _LEAST_PIP)
    near = heat[rows[:, None, None] + _AROUND[:, None], columns[:, None, None] + _AROUND]
    near /= near.sum(axis=(1, 2), keepdims=True)
    crops, rows = np.divmod(rows, cells + 2)
    places = np.array([columns + near.sum(axis=1) @ _AROUND, rows + near.sum(axis=2) @ _AROUND])
    xs, ys = (((places - 0.5) / cells - 0.5) * CROP_SPAN).tolist()
    pips: list[list[Point]] = [[] for _ in range(count)]
    for crop, x, y in zip(crops.tolist(), xs, ys, strict=True):
        if all(math.dist((x, y), other) > 0.1 for other in pips[crop]):
            pips[crop].append((x, y))
    return pips
