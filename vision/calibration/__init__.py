"""The maths of calibration: pictures in, measurements out."""

from vision.calibration.landmarks import Landmarks
from vision.calibration.outline import Outline, find_outline, given_outline, joined
from vision.calibration.quality import (
    SHARP_ENOUGH,
    Light,
    banding,
    die_sizes,
    measure_light,
    sharpness,
)

__all__ = [
    "SHARP_ENOUGH",
    "Landmarks",
    "Light",
    "Outline",
    "banding",
    "die_sizes",
    "find_outline",
    "given_outline",
    "joined",
    "measure_light",
    "sharpness",
]
