"""What calibration found, and its file. The run that finds it is imported only when wanted."""

from firmware.calibration.file import Calibration, load_calibration

__all__ = ["Calibration", "load_calibration"]
