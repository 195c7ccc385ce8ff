"""The part of a picture that matters: all of it, or the tray with a margin."""

import cv2
import numpy as np

from vision.networks import Floats, Square
from vision.pictures import in_colour
from vision.pyramid import Pyramid
from vision.reading import Picture
from vision.tray import Tray

SMALLEST_PICTURE = 24
_MARGIN = 0.06  # Of the picture's long side: room for half of a die that lies on the outline.


class Region:
    """Its own pixels count from (`left`, `top`) of the picture."""

    def __init__(self, picture: Picture, tray: Tray | None) -> None:
        height, width = picture.shape[:2]
        self.long_side = max(height, width)
        self.left = self.top = 0
        self.die_sizes: tuple[float, float] | None = None
        self._area = height * width
        self._outline: Floats | None = None
        if tray:
            corners = tray.corners(width, height)
            margin = max(SMALLEST_PICTURE, _MARGIN * self.long_side)
            inside = corners.clip(0, (width, height))
            self.left, self.top = (inside.min(axis=0) - margin).clip(0).astype(int).tolist()
            right, bottom = (inside.max(axis=0) + margin).astype(int).tolist()
            picture = picture[self.top : bottom, self.left : right]
            self._outline = corners - np.array([self.left, self.top], np.float32)
        if tray and tray.die_sizes:
            least, greatest = tray.die_sizes
            self.die_sizes = least * self.long_side, greatest * self.long_side
        self.pyramid = Pyramid(in_colour(picture))

    def holds(self, square: Square, slack: float = 0) -> bool:
        """Whether its middle is in the tray, or within `slack` of its own widths from it."""
        if self._outline is None:
            return True
        depth = cv2.pointPolygonTest(self._outline, (square.x, square.y), measureDist=True)
        return depth >= -slack * square.size

    def share(self, marks: Picture) -> float:
        """The part of the picture that is in the tray and marked 1 on this map of the region."""
        cell = self.pyramid.width / marks.shape[1], self.pyramid.height / marks.shape[0]
        if self._outline is not None:
            inside = np.zeros_like(marks)
            cv2.fillConvexPoly(inside, (self._outline / cell).astype(np.int32), (1,))
            marks = marks & inside
        return float(marks.sum() * cell[0] * cell[1] / self._area)

    def brightest(self) -> int:
        """The brightest patch, which a few hot pixels do not make."""
        return int(cv2.blur(self.pyramid.reduced(128, 128), (2, 2)).max())
