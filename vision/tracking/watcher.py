"""The first network: it maps the hands, the cup and the dice in each small frame."""

from dataclasses import dataclass
from importlib import resources

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.networks import sigmoid
from vision.reading import Picture

MAPS = HAND, CUP, RESTING, ROLLING, PUSHED = range(5)
CELL = 4  # pixels to a cell of the maps
BLOCK = 16  # the network takes sides that are multiples of this
INPUTS = 5

# On a logarithmic scale, dice have the same contrast in any light.
_LOGARITHM = np.rint(90 * np.log1p(np.arange(256) / 16)).astype(np.uint8)
_ANY_COLOUR = np.full((1, 3), 0.7)
_NOISE = 8  # grey levels within which two halved frames are the same


@dataclass(frozen=True, eq=False)
class Frame:
    """A frame in which something changed."""

    time: float
    maps: NDArray[np.uint8]  # probabilities, from 0 to 255
    colours: Picture  # on the logarithmic scale, at half the size


class Inputs:
    """What the network is given: a frame, and how it differs from the last and from the scenery.

    The scenery moves one level towards each frame, so it is close to the median of recent ones.
    """

    def __init__(self, first: Picture) -> None:
        self.last = logarithm(first)
        self.scenery = self.last.copy()

    def planes(self, picture: Picture) -> Picture:
        frame, scenery = logarithm(picture), self.scenery
        changes = [
            cv2.transform(cv2.absdiff(frame, old), _ANY_COLOUR) for old in (self.last, scenery)
        ]
        scenery += frame > scenery
        scenery -= frame < scenery
        self.last = frame
        padding = (0, -len(frame) % BLOCK, 0, -frame.shape[1] % BLOCK, cv2.BORDER_REPLICATE)
        return np.array([cv2.copyMakeBorder(p, *padding) for p in (*cv2.split(frame), *changes)])


class Watcher:
    def __init__(self) -> None:
        weights = resources.files("vision").joinpath("weights", "watcher.onnx").read_bytes()
        self._net = cv2.dnn.readNetFromONNX(np.frombuffer(weights, np.uint8))
        self._inputs: Inputs | None = None
        self._halved: Picture = np.zeros(0, np.uint8)
        self._was_changing = False

    def forget(self) -> None:
        self._inputs = None

    def watch(self, picture: Picture, time: float) -> Frame | None:
        """None while nothing changes, which costs next to nothing."""
        halved = _halve(picture)
        if not self._inputs:
            self._inputs, changed = Inputs(picture), True
        else:
            changed = cv2.norm(halved, self._halved, cv2.NORM_INF) > _NOISE
        # The first frame after a change is mapped too, since it shows that the dice rest.
        if not (changed or self._was_changing):
            return None
        self._halved, self._was_changing = halved, changed
        self._net.setInput(self._inputs.planes(picture)[None].astype(np.float32))
        rows, columns = (-(-side // CELL) for side in picture.shape[:2])
        maps = sigmoid(np.asarray(self._net.forward(), np.float32)[0, :, :rows, :columns])
        return Frame(time, (255 * maps).astype(np.uint8), logarithm(halved))


def logarithm(picture: Picture) -> Picture:
    return np.asarray(cv2.LUT(picture, _LOGARITHM), np.uint8)


def _halve(picture: Picture) -> Picture:
    even = picture[: len(picture) // 2 * 2, : picture.shape[1] // 2 * 2]
    return np.asarray(
        cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.uint8
    )
