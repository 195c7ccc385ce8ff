"""A picture and its halvings, from which any square or reduction is cheap and free of aliasing."""

import cv2
import numpy as np

from vision.networks import Square
from vision.reading import Picture


class Pyramid:
    def __init__(self, picture: Picture) -> None:
        self.height, self.width = picture.shape[:2]
        self._levels = [picture]

    def reduced(self, width: int, height: int) -> Picture:
        level, _ = self._level(min(self.width / width, self.height / height))
        return np.asarray(cv2.resize(level, (width, height)), np.uint8)

    def crop(self, wanted: Square, pixels: int) -> tuple[Picture, Square]:
        """The nearest square of whole pixels, and where that is. Beyond the edge lies black.

        A warp could cut it exactly, but rounds differently from one OpenCV to the next.
        """
        level, shrink = self._level(wanted.size / pixels)
        side = max(2, round(wanted.size / shrink))
        left, top = (round(at / shrink - side / 2) for at in (wanted.x, wanted.y))
        part = level[max(top, 0) : max(top + side, 0), max(left, 0) : max(left + side, 0)]
        if part.shape[:2] != (side, side):
            inside, part = part, np.zeros((side, side, 3), np.uint8)
            part[max(-top, 0) :, max(-left, 0) :][: len(inside), : inside.shape[1]] = inside
        crop = cv2.resize(part, (pixels, pixels), interpolation=cv2.INTER_LINEAR_EXACT)
        cut = Square((left + side / 2) * shrink, (top + side / 2) * shrink, side * shrink)
        return np.asarray(crop, np.uint8), cut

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
