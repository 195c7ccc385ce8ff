"""Perspective: from millimetres in the box to pixels of the picture."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hardware.geometry import LENS_HEIGHT, CameraModule

Floats = NDArray[np.float64]
# cv2's drawing functions take points as integers with this many bits of fraction.
SUBPIXEL_BITS = 4


@dataclass(frozen=True)
class Lens:
    """A pinhole on the mast. x runs right in the picture, y down, and z up from the felt."""

    module: CameraModule
    width: int

    @property
    def height(self) -> int:
        length, width = self.module.view_at(1.0)
        return self.width * round(160 * width / length) // 160

    def scale(self, z: float = 0.0) -> float:
        """Pixels to the millimetre at this height above the felt."""
        return self.width / self.module.view_at(LENS_HEIGHT - z)[0]

    def project(self, points: ArrayLike) -> Floats:
        """Points of shape (..., 3) to pixels of shape (..., 2)."""
        xyz = np.asarray(points, np.float64)
        scale = self.scale() * LENS_HEIGHT / (LENS_HEIGHT - xyz[..., 2:])
        return np.asarray(xyz[..., :2] * scale + (self.width / 2, self.height / 2))


def subpixels(points: Floats) -> NDArray[np.int32]:
    return np.asarray(np.rint(points * (1 << SUBPIXEL_BITS)), np.int32)
