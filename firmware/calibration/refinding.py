"""Finds the tray again after a knock, with nobody there to say whether the line is right."""

from dataclasses import replace

from firmware.calibration.file import Calibration, same_shape
from vision import Picture
from vision.calibration import Outline, find_outline

# Of the old outline's area. Anything smaller could be a shadow that cuts off dice, and anything
# larger could take in the rail.
_LEAST, _MOST = 0.8, 1.3


def refound(old: Calibration, picture: Picture) -> tuple[Calibration, Outline] | None:
    """The calibration with the tray where it is now; None unless that is plainly the same tray."""
    if not same_shape(old.size, picture):
        return None
    found, share = find_outline(picture), Outline(old.tray.outline).share
    if not (found.walls and _LEAST <= found.share / share <= _MOST):
        return None
    if found.moved(picture) is not False:
        return None
    tray = replace(old.tray, outline=found.corners)
    return replace(old, tray=tray, landmarks=found.landmarks), found
