"""Small copies of a picture, and the edges in them."""

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.pictures import in_colour
from vision.reading import Picture

Floats = NDArray[np.float64]


def shrunk(picture: Picture, long_side: int) -> Picture:
    """A colour copy with this long side. Each pixel averages 16 samples, and reads no others."""
    height, width = picture.shape[:2]
    scale = long_side / max(width, height)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    double = cv2.resize(picture, (2 * size[0], 2 * size[1]), interpolation=cv2.INTER_LINEAR)
    return in_colour(np.asarray(cv2.resize(double, size, interpolation=cv2.INTER_AREA), np.uint8))


def gradients(small: Picture) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The step across each pixel, in x and in y, in whichever colour steps most there.

    The levels are square roots of the picture's, stretched to 255, so that an edge is as strong in
    dim light as in bright, and nearly so in a shadow.
    """
    levels = np.sqrt(small * np.float32(255**2 / max(white_level(small), 1)))
    dx, dy = (cv2.Sobel(levels, cv2.CV_32F, x, 1 - x, scale=0.25) for x in (1, 0))
    power = dx * dx + dy * dy
    best_x, best_y, best = dx[..., 0], dy[..., 0], power[..., 0]
    for colour in (1, 2):
        wins = power[..., colour] > best
        best_x = np.where(wins, dx[..., colour], best_x)
        best_y = np.where(wins, dy[..., colour], best_y)
        best = np.maximum(best, power[..., colour])
    return best_x, best_y


def white_level(small: Picture) -> int:
    """The level of the brightest things in the picture, glints aside."""
    counts = np.bincount(small[::2, ::2].ravel(), minlength=256).cumsum()
    return int(np.searchsorted(counts, 0.98 * counts[-1]))
