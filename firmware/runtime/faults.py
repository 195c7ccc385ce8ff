"""What is wrong with the box just now, in words for the screen."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from firmware.storage import Store
from firmware.table.messages import Notice
from firmware.tray.eye import Eye
from hardware import Button


class Fault(NamedTuple):
    code: str  # in the JSON
    warning: str  # stays in the corner of the screen
    notice: Notice  # shown when it begins
    stuck: Button | None = None


def faults(store: Store, eye: Eye, stuck: Sequence[Button]) -> Iterator[Fault]:
    """The gravest first."""
    if store.trouble:
        yield Fault("not_saved", "NOT SAVED", Notice("Not being saved", store.trouble.capitalize()))
    elif store.set_aside:
        yield Fault(
            "damaged", "CHECK SCORE", Notice("Saved games damaged", "Last moves may be lost")
        )
    for button in stuck:
        notice = Notice(f"{button.name} is stuck", "Work it loose")
        yield Fault(f"{button}_stuck", f"{button.name} STUCK", notice, button)
    if eye.fault:
        yield Fault("no_camera", "NO CAMERA", Notice("No camera", "ROLL enters dice by hand"))
    if eye.bad_calibration:
        notice = Notice("Damaged, so not used:", eye.calibration_file.name)
        yield Fault("bad_calibration", "CALIBRATE", notice)
    if eye.knocked:
        yield Fault(
            "camera_moved", "CAM MOVED", Notice("The camera has moved", "Run tenk calibrate")
        )
