"""Reads pictures and follows their dice, on the reader's worker."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol

from firmware.calibration import Calibration
from vision import Die, Doubt, EmptyTray, Picture, Reading, Tray
from vision.tracking import Observation, Shot, Tracker


class Reads(Protocol):
    def read(self, picture: Picture, empty: EmptyTray | None = None) -> Reading: ...


MakeReader = Callable[[Tray | None], Reads]


class Read(NamedTuple):
    shot: Shot
    reading: Reading
    observation: Observation
    knocked: bool  # the camera has been


class TrayReader:
    """Reads within the calibrated outline, for as long as the camera has not been knocked."""

    def __init__(self, make_reader: MakeReader, remembered: Iterable[Die]) -> None:
        self._make_reader, self._tracker = make_reader, Tracker(remembered)
        self._calibration: Calibration | None = None
        self._knocked = False
        self._reader: Reads | None = None
        self._empty = EmptyTray()

    def read(self, shot: Shot, calibration: Calibration | None) -> Read:
        picture = shot.picture
        if calibration is not self._calibration:
            self._calibration, self._knocked, self._reader = calibration, False, None
        reading = self._read(picture)
        # A hand can hide the landmarks, and look like a knock.
        if calibration and reading.doubt is not Doubt.HAND:
            moved = calibration.camera_moved(picture)
            if moved is not None and moved != self._knocked:
                self._knocked, self._reader = moved, None
                reading = self._read(picture)
        return Read(shot, reading, self._tracker.follow(shot, reading), self._knocked)

    def _read(self, picture: Picture) -> Reading:
        if not self._reader:
            self._reader = self._make_reader(outline(self._calibration, self._knocked))
            self._empty = EmptyTray()
        return self._reader.read(picture, self._empty)


def outline(calibration: Calibration | None, knocked: bool) -> Tray | None:
    """After a knock the outline could hide dice that are in the tray."""
    return calibration.tray if calibration and not knocked else None
