"""The camera and the tracker, on the camera's worker."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from hardware import Camera, CameraError, Tuning
from vision import Die, Doubt, Picture, Reading, Tray
from vision.tracking import Activity, Rest, Shot, Tracker

_BLACK = 4  # no lit scene is this dark everywhere


@dataclass(frozen=True)
class Orders:
    """What the watch is to do next."""

    readings: tuple[tuple[Shot, Reading], ...]
    tray: Tray | None
    tuning: Tuning
    take_frame: bool
    read_again: bool


@dataclass(frozen=True)
class Report:
    rests: tuple[tuple[Rest, Picture], ...]
    shot: Shot | None  # to be read
    activity: Activity
    settled: bool
    still_seconds: float
    fault: str | None  # why there was no frame


class Watch:
    def __init__(self, camera: Camera, now: Callable[[], float], remembered: Iterable[Die]) -> None:
        self._camera, self._now = camera, now
        self._tracker = Tracker(remembered)
        self._tray: Tray | None = None
        self._tuning: Tuning | None = None
        self.remembered = self._tracker.rest

    def carry_out(self, orders: Orders) -> Report:
        tracker, rests, shot, fault = self._tracker, [], None, None
        for taken, reading in orders.readings:
            if rest := tracker.follow(taken, reading):
                rests.append((rest, taken.picture))
            if reading.doubt is Doubt.DARK and taken.picture[::16, ::16].max() <= _BLACK:
                self._camera.close()  # a camera that has failed gives black frames too
        if orders.tray is not self._tray:
            self._tray = orders.tray
            tracker.aim(orders.tray)
        if orders.tuning != self._tuning:
            self._tuning = orders.tuning
            self._camera.tune(orders.tuning)
        if orders.read_again:
            tracker.read_again()
        try:
            if orders.take_frame and tracker.update(self._camera.glance(), self._now()):
                shot = tracker.shoot(self._camera.picture())
        except CameraError as error:
            fault = str(error)
            tracker.interrupt()
        settled = tracker.is_settled
        return Report(tuple(rests), shot, tracker.activity, settled, tracker.still_seconds, fault)

    def stop(self) -> None:
        """Let the camera rest, or another program use it."""
        self._tracker.interrupt()
        self._tuning = None  # calibration may try others
        self._camera.close()
