"""A film to learn from: what moves in each frame, apart from its background, and the truth."""

import pickle
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

WIDTH, HEIGHT, FPS = 160, 120, 15
# The planes of a frame. The first three are the colours of the dice, the hands and the cup.
COLOURS, OPACITY, SHADOW, HAND, CUP = slice(0, 3), 3, 4, 5, 6
PLANES = 7


class State(IntEnum):
    AWAY = 0
    RESTING = 1
    ROLLING = 2  # by itself: it was thrown or knocked, or it topples
    HANDLED = 3  # a hand pushes it
    HELD = 4  # in a hand or a cup


# One die in one frame, in pixels. The two counts tell what happened to it between any two frames.
TRUTH = np.dtype(
    [(name, "f4") for name in ("x", "y", "size", "visible")]
    + [(name, "i2") for name in ("face", "state", "throws", "touches")]
)


@dataclass(frozen=True)
class Film:
    traits: frozenset[str]
    frames: list[bytes]  # each as `packed` gives it
    dice: Array  # of TRUTH, by frame and die
    outlines: Array  # the corners of the floor, and of the inner and the outer edge of the rim

    def planes(self, frame: int) -> Array:
        sheet = cv2.imdecode(np.frombuffer(self.frames[frame], np.uint8), cv2.IMREAD_GRAYSCALE)
        return np.asarray(sheet).reshape(PLANES, HEIGHT, WIDTH)

    def save(self, path: Path) -> None:
        path.with_suffix(".part").write_bytes(pickle.dumps(self))
        path.with_suffix(".part").rename(path)


def packed(planes: Array) -> bytes:
    return cv2.imencode(".png", planes.reshape(-1, WIDTH))[1].tobytes()


def load_films(folder: Path, without: frozenset[str] = frozenset()) -> dict[int, Film]:
    """By their seeds, but for those with any of these traits, and any that was cut short."""
    films = {int(f.stem): pickle.loads(f.read_bytes()) for f in sorted(folder.glob("*.film"))}
    long = {seed: film for seed, film in films.items() if len(film.frames) > 4 * FPS}
    return {seed: film for seed, film in long.items() if film.traits.isdisjoint(without)}


def is_held_out(seed: int) -> bool:
    """Whether the film is for measuring, and is never learnt from."""
    return seed % 10 == 0
