"""A small frame, and how it differs from another.

Frames are compared by their local contrast, on a log scale, so that a step in exposure or a soft
shadow is no change; and each pixel may match any neighbour, so that a swaying mast is none either.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.pictures import in_colour
from vision.reading import Picture

Mask = NDArray[np.uint8]  # 255 or 0

_LOG = np.rint(64 * np.log1p(np.arange(256) / 16)).astype(np.uint8)
_NOISE = 10  # grey levels within which two frames are plainly the same
_CONTRAST_STEP = 11  # on the log scale: about a fifth


@dataclass(frozen=True, eq=False)
class Frame:
    pixels: Picture

    @cached_property
    def smooth(self) -> Picture:
        # Pips are about a pixel wide, and would flicker at the least shift.
        return as_bytes(cv2.GaussianBlur(in_colour(self.pixels), (3, 3), 0))

    @cached_property
    def log(self) -> Picture:
        return on_log_scale(self.smooth)

    @cached_property
    def light(self) -> NDArray[np.float32]:
        """The sum of the colours, which is never 0."""
        blue, green, red = cv2.split(self.smooth.astype(np.float32))
        return np.asarray(blue + green + red + 1, np.float32)

    @cached_property
    def contrast(self) -> Picture:
        return as_bytes(cv2.addWeighted(self.log, 1, cv2.blur(self.log, (9, 9)), -1, 128))

    @cached_property
    def detail(self) -> Mask:
        """Where there is something other than a plain surface."""
        return above(cv2.absdiff(self.contrast, np.full_like(self.contrast, 128)), _CONTRAST_STEP)

    @cached_property
    def _bounds(self) -> tuple[Picture, Picture]:
        """The least and the most contrast that each pixel could have after a slight shift."""
        least, most = cv2.erode(self.contrast, square(3)), cv2.dilate(self.contrast, square(3))
        # A thin line also grows fainter or stronger as it moves between two pixels.
        slack = cv2.addWeighted(most, 1 / 6, least, -1 / 6, 0)
        return as_bytes(cv2.subtract(least, slack)), as_bytes(cv2.add(most, slack))

    def is_like(self, other: "Frame") -> bool:
        """The quick test, which most frames of a still tray pass."""
        return cv2.norm(self.pixels, other.pixels, cv2.NORM_INF) <= _NOISE

    def beyond(self, other: "Frame") -> Mask:
        """Where this frame shows what no slight shift of the other could."""
        least, most = other._bounds
        excess = cv2.max(cv2.subtract(self.contrast, most), cv2.subtract(least, self.contrast))
        return above(excess, _CONTRAST_STEP)

    def differences(self, other: "Frame") -> Mask:
        return self.beyond(other) | other.beyond(self)


def on_log_scale(values: NDArray[Any]) -> Picture:
    return as_bytes(cv2.LUT(values, _LOG))


def off_log_scale(values: NDArray[Any]) -> NDArray[Any]:
    """Grey levels again, and a little more, so that black is not 0."""
    return np.asarray(16 * np.exp(values / 64) - 12)


def above(values: NDArray[Any], limit: int) -> Mask:
    """Where any colour is above the limit."""
    blue, green, red = cv2.split(values)
    highest = cv2.max(cv2.max(blue, green), red)
    return as_bytes(cv2.threshold(highest, limit, 255, cv2.THRESH_BINARY)[1])


def grown(mask: Mask, by: int) -> Mask:
    return as_bytes(cv2.dilate(mask, square(2 * by + 1)))


def square(side: int) -> Mask:
    return np.ones((side, side), np.uint8)


def as_bytes(values: NDArray[Any]) -> NDArray[np.uint8]:
    return np.asarray(values, np.uint8)
