"""A video file's frames, for the virtual camera."""

import os
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from firmware.errors import InputError
from hardware.opencv_log import quietly
from vision import Picture

_USUAL_RATE = 30.0


class Video:
    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise InputError(f"{path}: no such file")
        # Or FFmpeg would add its own lines to ours.
        os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
        with quietly():
            self._capture = cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG)
        if not self._capture.grab():
            raise InputError(f"{path}: not a video, or cut short")
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self.frame_seconds = 1 / (rate if 0 < rate <= 1000 else _USUAL_RATE)

    def frames(self) -> Iterator[Picture]:
        found, frame = self._capture.retrieve()
        while found:
            yield np.asarray(frame, np.uint8)
            found, frame = self._capture.read()

    def close(self) -> None:
        self._capture.release()
