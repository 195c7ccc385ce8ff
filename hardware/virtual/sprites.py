"""Draws one die, a rounded cube of lit facets, and its shadow."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import ArrayLike

from hardware.camera import Picture
from hardware.geometry import LENS_HEIGHT
from hardware.virtual.dice import VirtualDie
from hardware.virtual.lens import SUBPIXEL_BITS, Floats, Lens, subpixels

TOWARD_LIGHT = np.array([-0.36, -0.42, 0.83])
_OVERSAMPLING = 2
_RED = (40, 36, 205)

_CORNERS, _MIDDLE = [(-1, -1), (1, 1), (-1, 1), (1, -1)], [(0, 0)]
_PIPS = {
    1: _MIDDLE,
    2: _CORNERS[:2],
    3: _CORNERS[:2] + _MIDDLE,
    4: _CORNERS,
    5: _CORNERS + _MIDDLE,
    6: [*_CORNERS, (-1, 0), (1, 0)],
}
# Each side's outward direction and the two along it: up, down, then the opposite pairs around.
_SIDES = np.array([np.roll(np.eye(3), -axis, axis=0) * s for axis in (2, 0, 1) for s in (1, -1)])
_CIRCLE = np.array([(np.cos(a), np.sin(a)) for a in np.linspace(0, 2 * np.pi, 16, endpoint=False)])


@dataclass(frozen=True)
class Sprite:
    """Something to lay over a picture, with its top left corner at (left, top)."""

    left: int
    top: int
    colours: Picture  # added to what shows through
    through: Picture  # how much of what is under it shows, of 255

    @classmethod
    def of(cls, origin: Sequence[float], layers: ArrayLike) -> "Sprite":
        """From blue, green and red, each already multiplied by the fourth layer: the cover."""
        bgra = np.asarray(layers, np.uint8)
        colours = cv2.cvtColor(bgra, cv2.COLOR_BGRA2BGR)
        through = cv2.cvtColor(255 - bgra[..., 3], cv2.COLOR_GRAY2BGR)
        return cls(int(origin[0]), int(origin[1]), np.asarray(colours), np.asarray(through))

    def paint(self, picture: Picture) -> None:
        height, width = self.through.shape[:2]
        top, left = max(self.top, 0), max(self.left, 0)
        under = picture[top : max(self.top + height, 0), left : max(self.left + width, 0)]
        if under.size:
            part = np.s_[top - self.top :, left - self.left :]
            seen = np.s_[: under.shape[0], : under.shape[1]]
            dimmed = cv2.multiply(under, self.through[part][seen], scale=1 / 255)
            under[:] = cv2.add(dimmed, self.colours[part][seen])


@lru_cache(maxsize=32)
def die_sprites(die: VirtualDie, lens: Lens) -> tuple[Sprite, Sprite]:
    """The die's shadow, and the die."""
    turn = cv2.Rodrigues(np.array([*die.tumble, 0.0]))[0]
    turn = turn @ cv2.Rodrigues(np.array([0.0, 0.0, die.heading]))[0]
    corners, normals = _rounded_cube(die.make.rounding)
    corners = (corners.reshape(-1, 3) @ turn.T * die.make.size).reshape(corners.shape)
    normals = normals @ turn.T
    centre = np.array([die.x, die.y, die.lift - corners[..., 2].min()])
    corners = corners + centre

    pixels = lens.project(corners)
    origin, (width, height) = _bounds(pixels, margin=2)
    canvas = np.zeros((height * _OVERSAMPLING, width * _OVERSAMPLING, 4), np.uint8)

    def fill(outlines: Floats, colours: Floats) -> None:
        points = subpixels((lens.project(outlines) - origin) * _OVERSAMPLING)
        for outline, colour in zip(points, colours.clip(0, 255).tolist(), strict=True):
            cv2.fillConvexPoly(canvas, outline, (*colour, 255), cv2.LINE_8, SUBPIXEL_BITS)

    toward_lens = _unit(np.array([0, 0, LENS_HEIGHT]) - centre)
    seen = normals @ toward_lens > -0.05
    fill(corners[seen], _lit(np.array(die.make.body), normals[seen], toward_lens))
    around = [n for n in (1, 2, 3) if n not in (die.face, 7 - die.face)]
    faces = [side for face in (die.face, *around) for side in (face, 7 - face)]
    for face, axes in zip(faces, _SIDES @ turn.T, strict=True):
        middle = centre + axes[0] * die.make.size / 2
        if axes[0] @ (np.array([0, 0, LENS_HEIGHT]) - middle) > 0:
            outlines, colours = _pips(die, face, axes, toward_lens)
            fill(outlines + middle, colours)

    reduced = cv2.resize(canvas, (width, height), interpolation=cv2.INTER_AREA)
    return _shadow(corners.reshape(-1, 3), lens), Sprite.of(origin.tolist(), reduced)


def _pips(die: VirtualDie, face: int, axes: Floats, toward_lens: Floats) -> tuple[Floats, Floats]:
    """Each pip as a dimple: a disc, and a smaller one where the light reaches into it."""
    red = die.make.big_red_one and face == 1
    radius = die.make.pip_size / 2 * (1.8 if red else 1)
    paint = _lit(np.array(_RED if red else die.make.pips), axes[:1], toward_lens)[0]
    away = -axes[1:] @ TOWARD_LIGHT
    discs = np.array([_CIRCLE, _CIRCLE * 0.72 + away * 0.4]) * radius
    outlines = (np.array(_PIPS[face])[:, None, None] * 0.245 + discs).reshape(-1, len(_CIRCLE), 2)
    colours = [paint * 0.8, paint + 8] * len(_PIPS[face])
    return outlines @ axes[1:] * die.make.size, np.array(colours)


def _lit(colour: Floats, normals: Floats, toward_lens: Floats) -> Floats:
    diffuse = 0.42 + 0.66 * (normals @ TOWARD_LIGHT).clip(0)
    gloss = 70 * (normals @ _unit(TOWARD_LIGHT + toward_lens)).clip(0) ** 60
    return np.asarray(colour * diffuse[:, None] + gloss[:, None] * (normals[:, 2:] < 0.999))


def _shadow(points: Floats, lens: Lens) -> Sprite:
    on_felt = lens.project(points - TOWARD_LIGHT * points[:, 2:] / TOWARD_LIGHT[2])
    softness = 1.3 * lens.scale()
    origin, (width, height) = _bounds(on_felt, margin=2 * softness + 1)
    layers = np.zeros((height, width, 4), np.uint8)
    mask = np.zeros((height, width), np.uint8)
    cv2.fillConvexPoly(mask, cv2.convexHull(np.asarray(on_felt - origin, np.int32)), (115,))
    box = (int(softness) * 2 + 1,) * 2
    layers[..., 3] = cv2.blur(cv2.blur(mask, box), box)
    return Sprite.of(origin.tolist(), layers)


@lru_cache(maxsize=32)
def _rounded_cube(rounding: float) -> tuple[Floats, Floats]:
    """The four corners and the normal of each facet of a cube of size 1."""
    flat = 0.5 - rounding
    edge = flat + rounding * np.tan(np.radians([0, 22.5, 45]))
    u, v = np.meshgrid(*[np.concatenate([-edge[::-1], edge])] * 2)
    grids = np.stack([np.full_like(u, 0.5), u, v], axis=-1) @ _SIDES[:, None]
    core = grids.clip(-flat, flat)
    outward = _unit(grids - core)

    def facets(grid: Floats) -> Floats:
        corners = [grid[:, :-1, :-1], grid[:, :-1, 1:], grid[:, 1:, 1:], grid[:, 1:, :-1]]
        return np.stack(corners, axis=-2).reshape(-1, 4, 3)

    return facets(core + outward * rounding), _unit(facets(outward).mean(axis=1))


def _bounds(pixels: Floats, margin: float) -> tuple[Floats, list[int]]:
    left, top, width, height = cv2.boundingRect(pixels.reshape(-1, 2).astype(np.float32))
    room = math.ceil(margin)
    return np.array([left - room, top - room], np.float64), [width + 2 * room, height + 2 * room]


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))
