"""The camera and the reader together: patient with dice that roll, and with a camera that fails."""

import logging
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from firmware.calibration import Calibration, load_calibration
from firmware.errors import InputError
from firmware.runtime.clock import Clock
from firmware.tray.doubted import Album
from hardware import Camera, CameraError, Tuning
from vision import Doubt, Picture, Reader, Reading, Tray
from vision.motion import MotionWatch

log = logging.getLogger(__name__)

FRAME_SECONDS = 1 / 15
PATIENCE_SECONDS = 2.0
_PAUSE_SECONDS = 0.2  # between looks
_RETRY_SECONDS = 3.0  # for a camera that has failed
_SLOW_FAILURE_SECONDS = 0.5
_BLACK = 4  # no lit scene is this dark everywhere


class Eye:
    def __init__(
        self,
        camera: Camera,
        clock: Clock,
        calibration_file: Path,
        album: Album,
        make_reader: Callable[[Tray | None], Reader] = Reader,
    ) -> None:
        self._camera = camera
        self._clock = clock
        self._album = album
        self._make_reader = make_reader
        self.calibration_file = calibration_file
        self._file_version: object = None
        self._calibration: Calibration | None = None
        self._latest: Picture | None = None
        self._accepted: Picture | None = None
        self._slow_to_fail = False
        self._reader, self.watch = make_reader(None), MotionWatch()
        self.fault: str | None = None  # why there are no pictures
        self.retry_at = 0.0
        self.bad_calibration: str | None = None
        self.knocked = False
        self.looks = 0
        self.reload_calibration()

    def look(self) -> Reading:
        """Look until sure, or out of patience. Raises `CameraError`."""
        deadline = self._clock.now() + PATIENCE_SECONDS
        seen: set[tuple[object, ...]] = set()
        while True:
            reading, steady = self._look_once()
            if reading.sure and steady:
                return reading
            seen.add((reading.faces, reading.doubt))
            if self._clock.now() + _PAUSE_SECONDS > deadline:
                # If the dice read the same all along, what moves is a shadow or beside the tray.
                return reading if steady or len(seen) == 1 else _moving(reading)
            self._clock.sleep(_PAUSE_SECONDS)

    def peek(self) -> Reading | None:
        if self.fault and self._slow_to_fail:
            return None
        try:
            reading, steady = self._look_once()
        except CameraError:
            return None
        return reading if steady else _moving(reading)

    def note_accepted(self) -> None:
        self._accepted = self._latest

    def note_doubted(self) -> None:
        self._album.add("doubted", self._latest)

    def note_corrected(self) -> None:
        self._album.add("corrected", self._accepted)

    def glance(self) -> Picture:
        return self._take(self._camera.glance)

    def read(self) -> Reading:
        picture = self._latest = self._take(self._camera.picture)
        reading = self._reader.read(picture)
        # A hand can hide the landmarks, and look like a knock.
        if self._calibration and reading.doubt is not Doubt.HAND:
            moved = self._calibration.camera_moved(picture)
            if moved is not None and moved != self.knocked:
                self.knocked = moved
                self._aim()
                reading = self._reader.read(picture)
        if reading.doubt is Doubt.DARK and picture[::16, ::16].max() <= _BLACK:
            self._camera.close()  # it may be the camera, not the night: start it afresh
        return reading

    def confirm(self, reading: Reading) -> None:
        """Tell the watch what the latest picture surely held."""
        height, width = self._latest.shape[:2] if self._latest is not None else (1, 1)
        self.watch.confirm([(die.x / width, die.y / height) for die in reading.dice])

    def rest(self) -> None:
        self._camera.close()
        self._latest = None

    def reload_calibration(self) -> None:
        """Take up the calibration file if it has changed. The table plays without a good one."""
        version = file_version(self.calibration_file)
        if version == self._file_version:
            return
        self._file_version, self.knocked = version, False
        self._calibration = self.bad_calibration = None
        try:
            self._calibration = load_calibration(self.calibration_file) if version else None
        except InputError as error:
            self.bad_calibration = str(error)
            log.error("playing without calibration: %s", error)
        self._camera.tune(self._calibration.tuning if self._calibration else Tuning())
        self._aim()

    def _aim(self) -> None:
        # After a knock the outline could hide dice that are in the tray.
        tray = self._calibration.tray if self._calibration and not self.knocked else None
        self._reader, self.watch = self._make_reader(tray), MotionWatch(tray)

    def _look_once(self) -> tuple[Reading, bool]:
        """A reading, and whether the tray was still while it was made."""
        self.looks += 1
        before, start = self.glance(), self._clock.now()
        reading = self.read()
        self._clock.sleep(start + FRAME_SECONDS - self._clock.now())
        return reading, not self.watch.moved(before, self.glance())

    def _take(self, take: Callable[[], Picture]) -> Picture:
        start = self._clock.now()
        try:
            picture = take()
        except CameraError as error:
            if str(error) != self.fault:
                log.error("%s", error)
            spent = self._clock.now() - start
            self.fault, self._slow_to_fail = str(error), spent > _SLOW_FAILURE_SECONDS
            # A camera that hangs before it fails must not take the buttons' time.
            self.retry_at = self._clock.now() + max(_RETRY_SECONDS, 10 * spent)
            raise
        if self.fault:
            log.info("the camera works again")
        self.fault = None
        return picture


def file_version(path: Path) -> object:
    """Something that changes whenever the file does; None if there is no file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_ctime_ns, status.st_size


def _moving(reading: Reading) -> Reading:
    return reading if reading.doubt is Doubt.HAND else replace(reading, doubt=Doubt.MOVING)
