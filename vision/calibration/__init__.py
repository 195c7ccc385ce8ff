"""The maths of calibration: pictures in, measurements out."""

from vision.calibration.landmarks import Landmarks
from vision.calibration.quality import SHARP_ENOUGH, sharpness

__all__ = ["SHARP_ENOUGH", "Landmarks", "sharpness"]
