"""Draws what is in the picture besides dice: table, tray, a hand, shade and the sensor's noise."""

import math
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from hardware.camera import Picture
from hardware.geometry import TRAY_LENGTH, TRAY_WIDTH, WALL_HEIGHT, WALL_THICKNESS
from hardware.virtual.dice import Colour
from hardware.virtual.lens import SUBPIXEL_BITS, Floats, Lens, subpixels
from hardware.virtual.sprites import TOWARD_LIGHT, Sprite

FELT: Colour = (62, 108, 34)
_OAK: Colour = (84, 126, 172)
_RIM: Colour = (58, 52, 50)
_NOISE = 2.5  # grey levels, on a full picture
_FULL_WIDTH = 1280

# From the middle of the palm, with the fingers pointing up the picture: two ends and a thickness.
_HAND = (
    ((0, 300), (0, 60), 58),
    ((-14, 34), (-16, -16), 50),
    ((12, 34), (16, -12), 50),
    ((-30, -34), (-42, -102), 18),
    ((-9, -38), (-13, -116), 19),
    ((12, -36), (16, -108), 18),
    ((32, -26), (44, -84), 16),
    ((-30, 28), (-72, -20), 22),
)


@dataclass(frozen=True)
class Hand:
    """A hand over the tray; x and y are its palm, in millimetres from the middle."""

    x: float = 30.0
    y: float = 55.0
    heading: float = -0.35
    height: float = 50.0
    skin: Colour = (132, 164, 222)


@lru_cache(maxsize=4)
def empty_tray(lens: Lens) -> Picture:
    """The tray on a kitchen table. Copy it before drawing on it."""
    random = np.random.default_rng(0)
    size = (lens.width, lens.height)

    def mottle(columns: int, rows: int, strength: float) -> NDArray[np.float32]:
        coarse = random.normal(0, strength, (rows, columns)).astype(np.float32)
        shrinks = columns > lens.width
        method = cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC
        return np.asarray(cv2.resize(coarse, size, interpolation=method), np.float32)[..., None]

    def ring(grow: float, z: float) -> Floats:
        x, y = TRAY_LENGTH / 2 + grow, TRAY_WIDTH / 2 + grow
        return lens.project([(-x, -y, z), (x, -y, z), (x, y, z), (-x, y, z)])

    def fill(outline: Floats, colour: Colour, shade: float = 1.0) -> None:
        lit = [channel * shade for channel in colour]
        cv2.fillConvexPoly(picture, subpixels(outline), lit, cv2.LINE_AA, SUBPIXEL_BITS)

    grain = 1 + mottle(5, 150, 0.05) + mottle(16, 420, 0.03)
    picture = _times(np.full((lens.height, lens.width, 3), _OAK, np.uint8), grain)
    floor, top = ring(0, 0), ring(0, WALL_HEIGHT)
    fill(ring(WALL_THICKNESS, WALL_HEIGHT), _RIM)
    for side, shade in enumerate((0.55, 0.86, 0.92, 0.6)):
        ends = [side, (side + 1) % 4]
        fill(np.concatenate([floor[ends], top[ends[::-1]]]), FELT, shade)
    fill(floor, FELT)

    x = np.linspace(-1, 1, lens.width, dtype=np.float32)[None, :, None]
    y = np.linspace(-1, 1, lens.height, dtype=np.float32)[:, None, None]
    light = 1.06 - 0.12 * (x * x + y * y) - 0.05 * (x + y)
    return _times(picture, light * (1 + mottle(640, 480, 0.03) + mottle(24, 18, 0.012)))


def _times(picture: Picture, brightness: NDArray[np.floating[Any]]) -> Picture:
    # One colour at a time, so that the virtual camera fits in a small Pi's memory too.
    for colour in range(3):
        picture[..., colour] = (picture[..., colour] * brightness[..., 0]).clip(0, 255)
    return picture


@lru_cache(maxsize=2)
def hand_sprite(hand: Hand, lens: Lens) -> Sprite:
    """The hand and its shadow. They are soft, so they are drawn small and enlarged."""
    small = Lens(lens.module, min(lens.width, 320))
    cos, sin = math.cos(hand.heading), math.sin(hand.heading)
    bulge = np.zeros((small.height, small.width), np.float32)
    for *ends, thickness in _HAND:
        points = [(hand.x + x * cos - y * sin, hand.y + x * sin + y * cos) for x, y in ends]
        start, end = small.project([(*point, hand.height) for point in points]).round().astype(int)
        limb = np.zeros(bulge.shape, np.uint8)
        cv2.line(limb, start, end, (1,), max(1, round(thickness * small.scale(hand.height))))
        depth = cv2.distanceTransform(limb, cv2.DIST_L2, 3) / small.scale(hand.height)
        bulge = np.maximum(bulge, np.sqrt(np.minimum(depth, 14) / 14))
    cover = cv2.GaussianBlur((bulge > 0).astype(np.float32), (3, 3), 0.7)
    shading = 0.55 + 0.45 * cv2.GaussianBlur(bulge, (0, 0), 1.5 * small.scale())
    dx, dy = -TOWARD_LIGHT[:2] * hand.height * small.scale() / 2
    shadow = cv2.warpAffine(cover, np.array([[1, 0, dx], [0, 1, dy]]), cover.shape[::-1])
    shadow = 0.45 * cv2.GaussianBlur(shadow, (0, 0), 5 * small.scale())
    opacity = 255 * (cover + shadow * (1 - cover))
    layers = np.dstack([(shading * cover)[..., None] * hand.skin, opacity]).round().astype(np.uint8)
    return Sprite.of((0, 0), cv2.resize(layers, (lens.width, lens.height)))


def shade(picture: Picture, middle: float, lens: Lens) -> None:
    """The broad shadow of someone walking past, `middle` millimetres along the tray."""
    along = (np.arange(lens.width) - lens.width / 2) / lens.scale() - middle
    picture[:] = picture * (1 - 0.5 * np.exp(-((along / 55) ** 4)))[:, None].astype(np.float32)


def expose(picture: Picture, light: float, random: Random) -> Picture:
    """Turns the picture into what the sensor gives, at this multiple of the usual light."""
    height, width = picture.shape[:2]
    top, left = random.randrange(32), random.randrange(32)
    noise = _noise(height + 32, width + 32)[top : top + height, left : left + width]
    return np.asarray(cv2.addWeighted(picture, light, noise, 1, -128, dst=picture), np.uint8)


@lru_cache(maxsize=4)
def _noise(height: int, width: int) -> NDArray[np.uint8]:
    # A small picture is a large one averaged, so it is quieter.
    strength = _NOISE * max(0.4, width / _FULL_WIDTH)
    random, noise = np.random.default_rng(0), np.empty((height, width, 3), np.uint8)
    for row in noise:  # all at once would take more memory than the rest of the table
        row[:] = np.rint(random.standard_normal((width, 3), np.float32) * strength + 128)
    return noise
