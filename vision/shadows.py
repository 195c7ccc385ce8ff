"""Knows a die's shadow, which has a die's size and shape but nothing on it."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from vision.networks import Square
from vision.pyramid import Pyramid

_REACH = 2.2  # In die widths, from a die to the middle of its shadow.
_CELLS = 10
_MOST_DETAIL = 0.07  # Of its brightness. A pip is several times this.


def is_shadow(pyramid: Pyramid, square: Square, dice: Sequence[Square]) -> bool:
    """Whether it lies beside one of these dice, and is smooth and no brighter than its surround."""
    if not any(math.dist(square[:2], die[:2]) < _REACH * die.size for die in dice):
        return False
    inner, outer = (_grey(pyramid, square, widths) for widths in (0.7, 2.5))
    detail = np.abs(inner - cv2.medianBlur(inner, 5))[1:-1, 1:-1].max()
    level = float(np.median(inner))
    return level < np.median(outer) and bool(detail < _MOST_DETAIL * (level + 50))


def _grey(pyramid: Pyramid, square: Square, widths: float) -> np.ndarray:
    crop, _ = pyramid.crop(square._replace(size=widths * square.size), 2 * _CELLS)
    grey = cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY).astype(np.float32)
    return cv2.resize(grey, (_CELLS, _CELLS), interpolation=cv2.INTER_AREA)
