"""A picture and its halvings, from which any square or reduction is cheap and free of aliasing."""

import cv2
import numpy as np

from vision.reading import Picture


class Pyramid:
    def __init__(self, picture: Picture) -> None:
        self.height, self.width = picture.shape[:2]
        self._levels = [picture]

    def reduced(self, width: int, height: int) -> Picture:
        level, _ = self._level(min(self.width / width, self.height / height))
        return np.asarray(cv2.resize(level, (width, height)), np.uint8)

    def square(self, x: float, y: float, span: float, pixels: int) -> Picture:
        """The square of this span around a point. What lies beyond the edge is black."""
        level, shrink = self._level(span / pixels)
        step = span / pixels / shrink
        # OpenCV counts from the middle of the first pixel.
        left, top = (at / shrink - step * (pixels - 1) / 2 - 0.5 for at in (x, y))
        matrix = np.array([[step, 0, left], [0, step, top]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return np.asarray(cv2.warpAffine(level, matrix, (pixels, pixels), flags=flags), np.uint8)

    def _level(self, step: float) -> tuple[Picture, int]:
        """The smallest halving that still has a pixel for each step, and its shrinkage."""
        depth = 0
        while step > 2 ** (depth + 1) and min(self._levels[depth].shape[:2]) >= 2:
            if depth + 1 == len(self._levels):
                last = self._levels[-1]
                height, width = last.shape[0] // 2, last.shape[1] // 2
                even = last[: 2 * height, : 2 * width]
                half = cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA)
                self._levels.append(np.asarray(half, np.uint8))
            depth += 1
        return self._levels[depth], 2**depth
