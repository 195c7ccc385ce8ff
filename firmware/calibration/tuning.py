"""Tries the camera's controls against the light: mains flicker and the longest exposure."""

from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

from hardware import Camera, Exposure, Tuning
from vision.calibration import banding

_GLANCES = 6
_SETTLING_GLANCES = 4
_BANDS = 0.01  # of the brightness; a sensor's noise is well under this

_USUAL_LIMIT_US, _UTMOST_LIMIT_US = 66_666, 125_000
_CLEAN_GAIN = 8.0
_HEADROOM = 4  # the light may fall to a quarter


@dataclass(frozen=True)
class Flicker:
    mains_hz: int | None = None  # None if the light did not show it
    cured: bool = True


def find_flicker(camera: Camera, tuning: Tuning) -> Flicker:
    """Set the camera for each mains frequency in turn, and see which leaves no bands."""
    rolling, last = {}, {}
    for hertz in (50, 60):
        camera.tune(replace(tuning, flicker_hz=hertz))
        glances = [camera.glance() for _ in range(_SETTLING_GLANCES + _GLANCES)][-_GLANCES:]
        rolling[hertz] = median(banding(*pair) for pair in pairwise(glances))
        last[hertz] = glances[-1]
    calmer, other = sorted(rolling, key=lambda hertz: rolling[hertz])
    if rolling[other] > _BANDS:
        clear = rolling[other] > 2 * rolling[calmer]
        return Flicker(calmer if clear else None, cured=rolling[calmer] <= _BANDS)
    # At 30 frames a second the bands of 60 Hz stand still, and show only between the two settings.
    return Flicker(60 if banding(last[50], last[60]) > _BANDS else None)


def longest_exposure(exposure: Exposure | None, mains_hz: int | None) -> int | None:
    """In microseconds: enough for a quarter of this light, in whole flickers of the mains.

    Bright light never shortens it, since a calibration made in the sun must work under a lamp.
    """
    if exposure is None:
        return None
    wanted = _HEADROOM * exposure.microseconds * exposure.gain / _CLEAN_GAIN
    limit = min(max(wanted, _USUAL_LIMIT_US), _UTMOST_LIMIT_US)
    if mains_hz:
        period = 1e6 / (2 * mains_hz)
        # A frame is a little longer than its exposure.
        limit = round(limit / period) * period + 1000
    return round(limit)


def is_starved(exposure: Exposure | None) -> bool:
    """Whether the camera makes up for poor light with so much gain that the picture is noisy."""
    return bool(exposure and exposure.microseconds * exposure.gain > _USUAL_LIMIT_US * _CLEAN_GAIN)
