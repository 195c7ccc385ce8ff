"""Most tests begin with the same dice and screens, so each result of these is worked out once.

The real code makes every result, which is given again only for the very same input.
"""

import threading
from contextlib import contextmanager
from functools import cache, lru_cache
from unittest.mock import patch

import cv2
import numpy as np
from luma.oled.device import ssd1306
from PIL import Image

from firmware.tray.clips import as_jpeg
from hardware.camera import GLANCE_WIDTH
from hardware.virtual.sprites import die_sprites

_MOST_ANSWERS = 3000  # of a network, at up to 100 kB each
_read_network, _display = cv2.dnn.readNetFromONNX, ssd1306.display
_last_jpegs = {}
_small_sprites = lru_cache(maxsize=20_000)(die_sprites)


def _sprites(die, lens):
    return (_small_sprites if lens.width == GLANCE_WIDTH else die_sprites)(die, lens)


def _jpeg_again(picture, *arguments, **options):
    """Where a stand-in does the reading, every picture is the same blank one."""
    key = picture.shape, arguments, *options.items()
    last = _last_jpegs.get(key)
    if not last or cv2.norm(last[0], picture, cv2.NORM_INF):
        last = _last_jpegs[key] = picture.copy(), as_jpeg(picture, *arguments, **options)
    return last[1]


@cache
def _loaded(weights):
    return _read_network(np.frombuffer(weights, np.uint8)), threading.Lock(), {}


class _Network:
    """One user's handle on a network that is loaded once."""

    def __init__(self, weights):
        self._net, self._lock, self._answers = _loaded(weights.tobytes())

    def setInput(self, planes):  # noqa: N802
        self._planes = planes

    def forward(self, *outputs):
        key = hash(self._planes.tobytes()), self._planes.shape, outputs
        with self._lock:
            if (answer := self._answers.pop(key, None)) is None:
                self._net.setInput(self._planes)
                answer = self._net.forward(*outputs)
            self._answers[key] = answer
            if len(self._answers) > _MOST_ANSWERS:
                del self._answers[next(iter(self._answers))]
        return answer


class _Tape:
    """A bus that keeps what it is sent."""

    def __init__(self):
        self.writes = []

    def command(self, *values):
        self.writes.append(("command", values))

    def data(self, values):
        self.writes.append(("data", (values,)))

    def cleanup(self):
        pass


@cache
def _taped_driver(rotate):
    return ssd1306(tape := _Tape(), rotate=rotate), tape, threading.Lock()


@lru_cache(maxsize=4096)
def _writes(mode, size, pixels, rotate):
    driver, tape, lock = _taped_driver(rotate)
    with lock:
        tape.writes = []
        _display(driver, Image.frombytes(mode, size, pixels))
        return tape.writes


def _display_again(driver, screen):
    for write, values in _writes(screen.mode, screen.size, screen.tobytes(), driver.rotate):
        getattr(driver, write)(*values)


@contextmanager
def remembering():
    _taped_driver(0), _taped_driver(2)  # their set-up clears the screen, by luma's own code
    with (
        patch("hardware.virtual.tray.die_sprites", _sprites),
        patch("firmware.tray.recorder.as_jpeg", _jpeg_again),
        patch.object(cv2.dnn, "readNetFromONNX", _Network),
        patch.object(ssd1306, "display", _display_again),
    ):
        yield
