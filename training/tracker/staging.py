"""Puts a film on some table, in some light, before some camera. No two showings are alike."""

import csv
from collections import defaultdict
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from training.reader.chance import Chance
from training.reader.textures import texture
from training.tracker.film import COLOURS, FPS, HAND, HEIGHT, OPACITY, SHADOW, WIDTH, Array, Film
from vision import load_picture

_SIZE = WIDTH, HEIGHT
_Y, _X = np.mgrid[-0.75 : 0.75 : HEIGHT * 1j, -1 : 1 : WIDTH * 1j].astype(np.float32)


class Surfaces:
    """Painted textures, and the bare parts of a folder's real photos."""

    def __init__(self, photos: Path) -> None:
        self._textures = [cv2.resize(texture(n, 7), (256, 256)) for n in range(1, 140)]
        self._photos = _without_dice(photos)

    def any(self, chance: Chance, plain: float) -> Array:
        """With this probability it is all of one colour, like felt."""
        if chance.happens(plain):
            colour = chance.shade_of((0, 1), (0, 0.85), (0.12, 0.75))
            grain = chance.arrays().normal(1, chance.scale(0.003, 0.04), (HEIGHT, WIDTH, 1))
            return np.asarray(255 * colour * grain, np.float32)
        real = chance.happens(0.45)
        source = chance.choice(self._photos if real else self._textures)
        turn = cv2.getRotationMatrix2D((128, 128), chance.uniform(0, 360), chance.scale(0.6, 2))
        part = cv2.warpAffine(source, turn, _SIZE, borderMode=cv2.BORDER_REFLECT).astype("f4")
        if real:
            return part
        one, other = chance.any_colour(), chance.any_colour()
        return np.asarray(255 * one + (other - one) * part * chance.scale(0.1, 1), np.float32)


def _without_dice(folder: Path) -> list[Array]:
    boxes, photos = defaultdict(list), []
    with (folder / "boxes.csv").open() as file:
        for row in csv.DictReader(file):
            boxes[row["file"]].append([256 * float(row[key]) for key in ("x", "y", "width")])
    for name in list(boxes)[::3]:
        photo = cv2.resize(load_picture(folder / name), (256, 256), interpolation=cv2.INTER_AREA)
        dice = np.zeros((256, 256), np.uint8)
        for x, y, width in boxes[name]:
            cv2.circle(dice, (int(x), int(y)), int(0.95 * width), (1,), -1)
        photos.append(cv2.inpaint(photo, dice, 2, cv2.INPAINT_TELEA))
    return photos


@cache
def _grain() -> Array:
    return np.random.default_rng(0).standard_normal((HEIGHT + 64, WIDTH + 64, 3), np.float32)


def _blotches(chance: Chance, cells: int) -> Array:
    coarse = chance.arrays().standard_normal((cells, cells), np.float32)
    return cv2.resize(coarse, _SIZE, interpolation=cv2.INTER_CUBIC)


class Showing:
    """Give it the film's frames in order, since the exposure follows the picture."""

    def __init__(self, film: Film, surfaces: Surfaces, chance: Chance) -> None:
        self._film, self._chance = film, chance
        boat, virtual = "boat" in film.traits, "virtual" in film.traits
        mild = virtual and chance.happens(0.7)

        def maybe(probability: float, low: float, high: float) -> float:
            return chance.uniform(low, high) * chance.happens(probability * (not mild))

        self._ground = self._tray(surfaces)
        self._shadow = chance.uniform(0.05, 0.6) / 255, chance.choice([1, 3, 3, 5, 9, 15])
        self._mottle = 1 + maybe(0.5, 0, 0.15) * _blotches(chance, chance.randint(8, 40))
        self._lamp = 1 - maybe(0.9, 0, 0.3) * (_X**2 + _Y**2)
        self._lamp *= np.exp(maybe(0.4, 0, 0.25) * _blotches(chance, 3))
        self._tint = np.exp(chance.arrays().normal(0, 0.07 * (not mild), 3)).astype(np.float32)
        self._tint *= chance.scale(0.3, 1.6) if maybe(0.5, 1, 1) else chance.uniform(0.85, 1.15)
        self._period, self._passer = chance.uniform(2, 7), maybe(0.35, 0.15, 0.55)
        angle = chance.angle()
        self._along = (_X * np.cos(angle) + _Y * np.sin(angle)).astype(np.float32)
        self._across = (_Y * np.cos(angle) - _X * np.sin(angle)).astype(np.float32)
        self._sun = maybe(0.5 if boat else 0.08, 0.4, 1.3)
        self._glitter = maybe(0.4 if boat else 0.03, 0.3, 0.8)
        self._ripples = [_blotches(chance, chance.randint(7, 14)) for _ in range(3)]
        self._flicker = maybe(0.12, 0.03, 0.16), chance.uniform(1, 4), chance.scale(0.2, 12)
        self._sway = maybe(0.9 if boat else 0.1, 0.1, 1.2)
        self._sway += maybe(0.05, 2, 6)  # a camera that is held in the hand
        self._auto, self._gain, self._metered = maybe(0.4, 0.1, 0.5), 1.0, 0.0
        self._hunts, self._blur = maybe(0.12, 0.6, 1.4), maybe(0.25, 0.3, 0.8)
        self._noise = chance.scale(0.4, 2 if mild else 5)
        self._steps = maybe(0.1, 0.01, 0.04)  # somebody switches a light, or jolts the mast
        self._shift = self._offset = np.zeros(2)
        self._mask = np.full((HEIGHT, WIDTH), 255 * (not chance.happens(0.2)), np.uint8)
        left, top = chance.randint(-4, 20), chance.randint(-4, 12)  # as calibration masks it
        cv2.rectangle(self._mask, (left, top), (WIDTH - left, HEIGHT - top), (255,), -1)
        cv2.fillConvexPoly(self._mask, film.outlines[0].astype(np.int32), (255,))

    def frame(self, number: int, planes: Array) -> Array:
        seconds, chance, (depth, softness) = number / FPS, self._chance, self._shadow
        through = 1 - planes[OPACITY] * np.float32(1 / 255)
        shadow = cv2.blur(planes[SHADOW], (softness, softness))
        things = cv2.merge(list(planes[COLOURS])).astype(np.float32)
        things *= np.where(planes[HAND], self._mottle, np.float32(1))[..., None]
        picture = things + self._ground * (through * (1 - shadow * np.float32(depth)))[..., None]
        picture *= self._light(seconds, 1 - shadow * through / 255)[..., None]
        if chance.happens(self._steps):
            self._tint = self._tint * np.float32(chance.scale(0.7, 1.4))
            self._shift = chance.arrays().normal(0, chance.choice([1, 1, 1, 7]), 2)
        level = float(picture[::8, ::8].mean()) + 1
        self._metered = self._metered or level
        top, left = chance.randrange(64), chance.randrange(64)
        picture *= self._tint * np.float32(self._gain)
        self._gain *= (self._metered / level / self._gain) ** self._auto
        hunt = self._hunts * max(0, np.sin(2 * seconds)) * abs(np.sin(8 * seconds))
        if (blur := self._blur + hunt) > 0.25:
            picture = cv2.GaussianBlur(picture, (0, 0), blur)
        swing = np.sin(np.array([1, 1.7]) * 6 * seconds / self._period)
        self._offset = self._shift + self._sway * (swing + [chance.gauss(0, 0.1) for _ in "xy"])
        picture = self.moved(picture)
        grain = _grain()[top : top + HEIGHT, left : left + WIDTH]
        picture = cv2.addWeighted(picture, 1, grain, self._noise, 0, dtype=cv2.CV_8U)
        return np.asarray(cv2.copyTo(picture, self._mask))

    def moved(self, picture: Array) -> Array:
        """As the camera had moved in the latest frame."""
        if not self._offset.any():
            return picture
        move = np.c_[np.eye(2), self._offset]
        return cv2.warpAffine(picture, move, _SIZE, borderMode=cv2.BORDER_REPLICATE)

    def as_seen(self, dice: Array) -> Array:
        """Likewise, for the truth."""
        dice = dice.copy()
        dice["x"] += self._offset[0]
        dice["y"] += self._offset[1]
        return dice

    def _light(self, seconds: float, unshaded: Array) -> Array:
        light, wave = self._lamp, np.float32(np.sin(2 * np.pi * seconds / self._period))
        if self._passer:
            light = light * (1 - self._passer * (4 + 7 * (wave - self._along - 0.6)).clip(0, 1))
        if self._sun:
            inside = 0.55 - np.maximum(abs(self._along - 0.6 * wave), abs(self._across) / 1.5)
            shroud = (30 * abs(self._across - 1.2 * wave)).clip(0.3, 1)
            light = light * (0.85 + self._sun * (25 * inside).clip(0, 1) * shroud * unshaded)
        if self._glitter:
            phases = np.sin(np.array([4, 6.5, 9]) * seconds + (0, 1, 2)).astype(np.float32)
            water = np.tensordot(phases, self._ripples, 1)
            light = light * (0.85 + self._glitter * np.exp(-4 * water**2) * unshaded)
        depth, bands, drift = self._flicker
        rows = np.sin(2 * np.pi * (bands * _Y[:, :1] + drift * seconds))
        return np.asarray(light * (1 + depth * rows), np.float32)

    def _tray(self, surfaces: Surfaces) -> Array:
        chance, (floor, inner, outer) = self._chance, self._film.outlines
        felt, table = surfaces.any(chance, plain=0.6), surfaces.any(chance, plain=0.4)
        if chance.happens(0.25):  # dice on the bare table
            return surfaces.any(chance, plain=0.2)

        def lay(corners: Array, surface: Array) -> None:
            mask = np.zeros((HEIGHT, WIDTH), np.uint8)
            cv2.fillConvexPoly(mask, (16 * corners).astype(np.int32), (255,), cv2.LINE_AA, 4)
            table[:] += (surface - table) * (mask[..., None] / np.float32(255))

        table *= chance.uniform(1, 1.6)
        for _ in range(chance.choice([0, 0, 1, 3])):  # a glass or a pencil beside the tray
            x, y = chance.choice([4, WIDTH - 4]), chance.randrange(HEIGHT)
            end = x + chance.randint(-25, 25), y + chance.randint(-40, 40)
            colour, width = (255 * chance.any_colour()).tolist(), chance.choice([3, 4, 30])
            cv2.line(table, (x, y), end, colour, width)
        lay(outer, 255 * chance.any_colour())
        lining = felt if chance.happens(0.7) else 255 * chance.any_colour()
        for side in range(4):
            ends = [side, (side + 1) % 4]
            lay(np.vstack([floor[ends], inner[ends[::-1]]]), lining * chance.uniform(0.35, 1.05))
        lay(floor, felt)
        sunlit = floor + chance.arrays().normal(0, 8, 2)  # beyond this the walls shade the floor
        shade = np.full((HEIGHT, WIDTH), chance.uniform(0.55, 1), np.float32)
        cv2.fillConvexPoly(shade, sunlit.astype(np.int32), (1,))
        lay(floor, felt * cv2.blur(shade, (3, 3))[..., None])
        return table
