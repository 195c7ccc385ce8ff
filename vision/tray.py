"""Where in the picture the dice count."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Tray:
    """What calibration knows of the tray.

    `outline` is a convex polygon, in fractions of the picture's width and height. `die_sizes` are
    the least and the greatest width of a die, as fractions of the picture's long side.
    """

    outline: tuple[tuple[float, float], ...]
    die_sizes: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        if len(self.outline) < 3 or not np.isfinite(self.outline).all():
            raise ValueError("a tray's outline needs three corners or more")
        if self.die_sizes and not 0 < self.die_sizes[0] <= self.die_sizes[1]:
            raise ValueError("a tray's die sizes must be above zero, the least first")

    def corners(self, width: int, height: int) -> NDArray[np.float32]:
        """The outline in the pixels of a picture of this size."""
        return np.array(np.multiply(self.outline, (width, height)), np.float32)

    def depth(self, x: float, y: float, width: int, height: int) -> float:
        """How many pixels inside the outline this pixel lies; negative outside."""
        return cv2.pointPolygonTest(self.corners(width, height), (float(x), float(y)), True)
