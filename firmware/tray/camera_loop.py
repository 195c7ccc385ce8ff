"""Keeps the camera and the reader at work, and gathers what they find. It never waits for them."""

import logging
import math
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from firmware.table.record import Place
from firmware.tray.calibration_file import CalibrationFile
from firmware.tray.evidence import Evidence
from firmware.tray.kept_pictures import keep_picture
from firmware.tray.reading import MakeReader, TrayReader, outline
from firmware.tray.watch import Orders, Report, Watch
from firmware.workers import Worker
from hardware import Camera, Tuning
from vision import Die, Picture, Reading
from vision.tracking import Activity, Arrival, Rest, Shot

log = logging.getLogger(__name__)

FRAME_SECONDS = 1 / 15
# In a lull, fewer frames will do: the hand that ends it is in view for longer than one.
_LULL_SECONDS, _LULL_FRAME_SECONDS = 3.0, 1 / 4
_RETRY_SECONDS = 3.0  # for a camera that has failed
_HUNG_SECONDS = 10.0
_HAND_SHOT_SECONDS = 1.0
_RESTS = 200  # that are remembered: several turns' worth
_WAITING_SHOTS = 3  # a Zero 2 W has little memory for them


class CameraLoop:
    """`on_picture` gets each picture that was read, with its rest, and those of `peek`."""

    def __init__(
        self,
        camera: Camera,
        make_reader: MakeReader,
        workers: tuple[Worker, Worker],
        now: Callable[[], float],
        calibration_file: Path,
        state_dir: Path,
        remembered: Iterable[Place],
    ) -> None:
        dice = [Die(p.misread_as or p.face, p.x, p.y, p.size) for p in remembered]
        self._watch, self._reader = Watch(camera, now, dice), TrayReader(make_reader)
        self.workers = self._camera_worker, self._reader_worker = workers
        self._now, self._state_dir = now, state_dir
        self.calibration_file = CalibrationFile(calibration_file)
        self.knocked = False
        self.empty_since_knock: tuple[Picture, Reading] | None = None  # to find the tray in
        self._rests: tuple[Rest, ...] = (self._watch.remembered,)
        self._report: Report | None = None  # none while the camera rests
        self._orders: Orders | None = None  # that the camera's worker has in hand
        self._fault: str | None = None
        self._failed_at: float | None = None
        self._frame_at = self._last_frame = self._hurried_at = -math.inf
        self._framed_at = -math.inf  # when the last frame that has been reported was asked for
        self._read_again = False
        self._shots: deque[Shot] = deque()  # waiting for the reader
        self._being_read: Shot | None = None
        self._readings: list[tuple[Shot, Reading]] = []  # waiting for the tracker
        self._picture: Picture | None = None  # the latest with new dice or a doubt
        self._scored: Picture | None = None
        self._to_keep: tuple[str, Picture] | None = None
        self._laid_at: float | None = None  # while dice are overlooked
        self.picture_size = (1, 1)  # of the latest rest's picture, in whose pixels its dice lie
        self._peek = False
        self.on_picture: Callable[[Picture, Rest | None], None] = lambda _picture, _rest: None
        self.reads = 0

    @property
    def latest_rest(self) -> int:
        return self._rests[-1].number

    @property
    def has_failed(self) -> bool:
        started = self._camera_worker.started
        return bool(self._fault) or (started is not None and self._now() > started + _HUNG_SECONDS)

    @property
    def activity(self) -> Activity | None:
        return self._report.activity if self._report and not self._fault else None

    @property
    def is_busy(self) -> bool:
        """Whether a picture has been taken that is not yet among the evidence."""
        following = self._orders is not None and bool(self._orders.readings)
        return bool(self._shots or self._being_read or self._readings or following)

    @property
    def is_overlooking(self) -> bool:
        return self._laid_at is not None

    @property
    def is_resting(self) -> bool:
        """Whether the camera is free for another use."""
        return self._report is None and self._camera_worker.started is None and not self.is_busy

    def evidence(self) -> Evidence:
        report, now, reading = self._report, self._now(), self.is_busy
        return Evidence(
            self._rests,
            self._watch.remembered,
            now,
            self.activity,
            settled=bool(report and report.settled and not reading),
            reading=reading,
            fresh=self._is_fresh,
            still_seconds=report.still_seconds if report else 0.0,
            failed_at=(self._failed_at if self._fault else now) if self.has_failed else None,
        )

    def deadline(self, wanted: bool) -> float:
        """When `poll` next has something to do, unless a worker wakes the loop first."""
        due = self._frame_at if wanted and self._camera_worker.started is None else math.inf
        read = self._read_at if self._reader_worker.started is None else math.inf
        return min(due, read, *(worker.deadline for worker in self.workers))

    def poll(self, wanted: bool) -> None:
        """Without `wanted` the camera rests. Raises what a worker raised."""
        while self._collect() or self._start(wanted):
            pass

    def look_now(self) -> None:
        """A finger is on a button, so what is known of the tray had better be fresh."""
        self._hurried_at = self._now()
        self._frame_at = min(self._frame_at, self._last_frame + FRAME_SECONDS)

    def read_again(self) -> None:
        """Read the tray even if it has not changed, and try a camera that has failed."""
        self._read_again, self._frame_at = True, -math.inf

    def overlook(self, after: int, until: float) -> None:
        """Dice are being moved by a hand that the camera cannot see: the virtual table's.

        No die is new after the rest of this number, up to the first clear one from this time on.
        """
        self._rests = tuple(_as_laid(r) if r.number > after else r for r in self._rests)
        self._laid_at = max(until, self._laid_at or until)

    def peek(self) -> None:
        """Take a picture just to be looked at, once the tray is still. Any thread may ask."""
        self._peek = True

    def reload_calibration(self) -> None:
        if self.calibration_file.reload():
            self.knocked, self.empty_since_knock = False, None

    def note_scored(self) -> None:
        self._scored = self._picture

    def note_doubted(self) -> None:
        self._to_keep = None if self._picture is None else ("doubted", self._picture)

    def note_corrected(self) -> None:
        self._to_keep = None if self._scored is None else ("corrected", self._scored)

    def close(self) -> None:
        """Waits for the camera to be let go. `poll` takes it up again."""
        self._report = self._orders = None
        self._camera_worker.finish(self._watch.stop)

    @property
    def _is_fresh(self) -> bool:
        """Whether a frame has been taken since `look_now`."""
        return self._framed_at >= self._hurried_at

    @property
    def _in_lull(self) -> bool:
        return self._report is not None and self._report.still_seconds > _LULL_SECONDS

    @property
    def _read_at(self) -> float:
        """A shot with a hand in it waits a little, since a better one may take its place."""
        if not self._shots:
            return math.inf
        first = self._shots[0]
        hurry = self._hurried_at > first.time - _HAND_SHOT_SECONDS or not self._shots[-1].can_wait
        return -math.inf if hurry else first.time + _HAND_SHOT_SECONDS

    def _collect(self) -> bool:
        if done := self._reader_worker.collect():
            shot, self._being_read = self._being_read, None
            if result := done.result():
                assert shot
                reading, self.knocked = result
                self._readings.append((shot, reading))
                if self.knocked and not reading.dice and not reading.doubt:
                    self.empty_since_knock = shot.picture, reading
            return True
        if done := self._camera_worker.collect():
            orders, self._orders = self._orders, None
            if report := done.result():
                self._take(report, framed=bool(orders and orders.take_frame))
            return True
        return False

    def _start(self, wanted: bool) -> bool:
        calibration, now = self.calibration_file.calibration, self._now()
        if self._reader_worker.started is None and now >= self._read_at:
            self._being_read = self._shots.popleft()
            self.reads += 1
            self._reader_worker.start(
                partial(self._reader.read, self._being_read.picture, calibration)
            )
        elif self._reader_worker.started is None and self._to_keep:
            job, self._to_keep = partial(keep_picture, self._state_dir, *self._to_keep), None
            self._reader_worker.start(job)
        elif self._camera_worker.started is not None:
            return False
        elif (take_frame := wanted and now >= self._frame_at) or self._readings:
            tuning = calibration.tuning if calibration else Tuning()
            tray, readings = outline(calibration, self.knocked), tuple(self._readings)
            peek = self._peek and take_frame
            self._orders = Orders(readings, tray, tuning, take_frame, self._read_again, peek)
            self._readings, self._read_again = [], False
            if take_frame:
                self._last_frame, self._frame_at = now, now + FRAME_SECONDS
            self._camera_worker.start(partial(self._watch.carry_out, self._orders))
        elif self._report and not wanted:
            self._report = None
            self._camera_worker.start(self._watch.stop)
        else:
            return False
        return True

    def _take(self, report: Report, framed: bool) -> None:
        self._report = report
        for rest, picture in report.rests:
            self.picture_size = picture.shape[1], picture.shape[0]
            if self._laid_at is not None:
                rest = _as_laid(rest)
                if rest.time >= self._laid_at and not rest.partial:
                    self._laid_at = None
            self._rests = (*self._rests[1 - _RESTS :], rest)
            if rest.new or rest.doubt or rest.partial:
                self._picture = picture
            self.on_picture(picture, rest)
        if report.peeked is not None:
            self._peek = False
            self.on_picture(report.peeked, None)
        if report.shot:
            self._queue(report.shot)
        if not framed:
            return
        self._framed_at = self._last_frame
        if report.fault != self._fault:
            log.log(
                logging.ERROR if report.fault else logging.INFO,
                "%s",
                report.fault or "the camera works again",
            )
        self._fault, now = report.fault, self._now()
        if report.fault:
            self._failed_at = now
            self._frame_at = -math.inf if self._read_again else now + _RETRY_SECONDS
        elif self._in_lull and self._is_fresh and not self._read_again:
            self._frame_at = self._last_frame + _LULL_FRAME_SECONDS

    def _queue(self, shot: Shot) -> None:
        while self._shots and shot.replaces(self._shots[-1]):
            self._shots.pop()
        if len(self._shots) >= _WAITING_SHOTS:
            # The reader cannot keep up. A picture with a hand in it has the least to tell.
            with_hand = next((each for each in self._shots if each.can_wait and each.watched), None)
            if with_hand:
                self._shots.remove(with_hand)
            else:
                self._shots.popleft()
                self._shots[0] = replace(self._shots[0], watched=False)
        self._shots.append(shot)


def _as_laid(rest: Rest) -> Rest:
    stayed, pushed = Arrival.STAYED, Arrival.PUSHED
    dice = (each if each.arrival is stayed else replace(each, arrival=pushed) for each in rest.dice)
    return replace(rest, dice=tuple(dice), rivals=())
