"""A webcam, through OpenCV: its Video4Linux backend on Linux, and its default one elsewhere."""

import fcntl
import os
import struct
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import cv2
import numpy as np

from hardware import mjpeg
from hardware.camera import GLANCE_WIDTH, Picture, Tuning
from hardware.errors import CameraError
from hardware.glance import shrink
from hardware.opencv_log import quietly

_SIZE = (1280, 720)  # the driver takes the nearest that it has
_MJPEG = cv2.VideoWriter.fourcc(*"MJPG")  # uncompressed, USB 2 carries only 10 such frames a second
_YUYV = cv2.VideoWriter.fourcc(*"YUYV")  # OpenCV's own choice can come back as one row of bytes
_BUFFERS = 2
_FRAME_SECONDS = 2
_SETTLE_FRAMES = 20  # webcams don't say when their exposure has settled
_SETTLE_SECONDS = 1.5
_TRIES = 5  # a frame now and then is damaged on the bus

# From linux/videodev2.h, for a control that OpenCV does not offer.
_VIDIOC_S_CTRL = 0xC008561C
_POWER_LINE_FREQUENCY = 0x00980918
_POWER_LINE_CHOICES = {50: 1, 60: 2}


class Webcam:
    """A `Camera` given by its path or its number. It focuses and exposes itself.

    `latest` is the last frame that was decoded, which is at least `view_width` wide if it can be.
    """

    def __init__(self, device: int | str, view_width: int = 2 * GLANCE_WIDTH) -> None:
        self.latest: Picture | None = None
        self._on_linux, self._view_width = sys.platform == "linux", view_width
        self._device = f"/dev/video{device}" if self._on_linux and type(device) is int else device
        by_path = isinstance(self._device, str)
        self._name = f"webcam at {self._device}" if by_path else f"webcam {self._device}"
        self._capture: cv2.VideoCapture | None = None
        self._compressed = False
        self._flicker_hz: int | None = None
        self._timestamp = 0.0  # of the latest frame, in monotonic seconds

    def picture(self) -> Picture:
        first = self._fresh(0, since=time.monotonic())
        if not self._compressed:
            return first
        # A small gap can leave a frame that decodes with no complaint, so others must bear it out.
        second = self._fresh(0, since=0.0)
        if not mjpeg.differences(first, second):
            return second
        return mjpeg.most_typical([first, second, self._fresh(0, since=0.0)])

    def glance(self) -> Picture:
        # A frame that came in since the last glance will do, and a reduced JPEG decodes quickly.
        return shrink(self._fresh(self._view_width, since=time.monotonic() - 0.1))

    def tune(self, tuning: Tuning) -> None:
        self._flicker_hz = tuning.flicker_hz
        if self._capture:
            self._avoid_flicker()

    def autofocus(self) -> None:
        return None

    def exposure(self) -> None:
        return None

    def close(self) -> None:
        capture, self._capture = self._capture, None
        if capture:
            with suppress(cv2.error):
                capture.release()

    def _fresh(self, least_width: int, since: float) -> Picture:
        with self._streaming() as capture:
            # Video4Linux's buffers fill up and then wait, however long ago that was.
            for _ in range(_BUFFERS + 1 if self._on_linux else 1):
                self._grab(capture)
                if since <= self._timestamp <= time.monotonic():
                    break
            for _ in range(_TRIES):
                if (picture := self._decode(capture, least_width)) is not None:
                    self.latest = picture
                    return picture
                self._grab(capture)
            raise CameraError(f"the {self._name} gives damaged pictures")

    @contextmanager
    def _streaming(self) -> Iterator[cv2.VideoCapture]:
        try:
            yield self._capture or self._open()
        except CameraError:
            self.close()
            raise
        except cv2.error as error:
            self.close()
            raise CameraError(f"the {self._name} failed: {error.err}") from error

    def _open(self) -> cv2.VideoCapture:
        capture = self._open_video4linux() if self._on_linux else self._open_default()
        self._timestamp = 0.0
        deadline = time.monotonic() + _SETTLE_SECONDS
        for _ in range(_SETTLE_FRAMES):
            self._grab(capture)
            if time.monotonic() > deadline:
                break
        return capture

    def _open_video4linux(self) -> cv2.VideoCapture:
        path = str(self._device)
        if not os.access(path, os.F_OK):
            raise CameraError(f"no {self._name}: check its cable")
        if not os.access(path, os.R_OK | os.W_OK):
            raise CameraError(f"no permission to use {path}: it takes the group video")
        # Otherwise OpenCV waits ten seconds for a frame, and prints warnings of its own.
        os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", str(_FRAME_SECONDS))
        with quietly():
            capture = self._capture = cv2.VideoCapture(path, cv2.CAP_V4L2)
        if not capture.isOpened():
            raise CameraError(f"{path} is not a webcam, or another program is using it")
        capture.set(cv2.CAP_PROP_FOURCC, _MJPEG)
        if capture.get(cv2.CAP_PROP_FOURCC) != _MJPEG:
            capture.set(cv2.CAP_PROP_FOURCC, _YUYV)
        _ask_for_size(capture)
        capture.set(cv2.CAP_PROP_BUFFERSIZE, _BUFFERS)
        self._compressed = capture.get(cv2.CAP_PROP_FOURCC) == _MJPEG and capture.set(
            cv2.CAP_PROP_CONVERT_RGB, 0
        )
        self._avoid_flicker()
        return capture

    def _open_default(self) -> cv2.VideoCapture:
        with quietly():
            capture = self._capture = cv2.VideoCapture(self._device, cv2.CAP_ANY)
        if not capture.isOpened():
            raise CameraError(
                f"no {self._name}, or no permission: allow this terminal to use the camera, "
                "and start again"
            )
        _ask_for_size(capture)
        return capture

    def _grab(self, capture: cv2.VideoCapture) -> None:
        if not capture.grab():
            raise CameraError(f"the {self._name} gives no pictures: check its cable")
        if not self._on_linux:
            return  # what the other backends give as a camera's position is not documented
        before, self._timestamp = self._timestamp, capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        if 0 < before == self._timestamp:  # some drivers give no timestamps at all
            raise CameraError("the webcam is frozen: its frames' timestamps have stopped")

    def _decode(self, capture: cv2.VideoCapture, least_width: int) -> Picture | None:
        retrieved, frame = capture.retrieve()
        if not retrieved:
            return None
        decoded = mjpeg.decode(frame.tobytes(), least_width) if self._compressed else frame
        return None if decoded is None or decoded.ndim != 3 else np.asarray(decoded, np.uint8)

    def _avoid_flicker(self) -> None:
        if self._on_linux and (choice := _POWER_LINE_CHOICES.get(self._flicker_hz or 0)):
            with suppress(OSError), Path(str(self._device)).open("r+b", buffering=0) as device:
                control = struct.pack("Ii", _POWER_LINE_FREQUENCY, choice)
                fcntl.ioctl(device, _VIDIOC_S_CTRL, control)


def _ask_for_size(capture: cv2.VideoCapture) -> None:
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, _SIZE[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, _SIZE[1])
