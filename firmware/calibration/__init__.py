"""The calibration and its file. The guided run is left out, so that the daemon starts quickly."""

from firmware.calibration.file import Calibration, load_calibration

__all__ = ["Calibration", "load_calibration"]
