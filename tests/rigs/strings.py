"""Strings by which a rig works the daemon, which loads this as its `sitecustomize`.

A line like `roll 0.1` in the pipe /run/tenk/fingers pushes a virtual button for so many seconds.
SIGUSR1 hangs the main loop, and leaves the other threads running.
"""

import os
import signal
import threading
import time
from pathlib import Path

import memfd_camera  # noqa: F401

from hardware import Button
from hardware.virtual import VirtualFingers

FINGERS = Path("/run/tenk/fingers")


def obey(fingers):
    with os.fdopen(os.open(FINGERS, os.O_RDWR)) as pipe:  # so that it never ends
        for name, seconds in map(str.split, pipe):
            fingers.push(Button(name))
            time.sleep(float(seconds))
            fingers.release(Button(name))
            time.sleep(0.2)


def attach(fingers, *pins, make=VirtualFingers.__init__):
    make(fingers, *pins)
    os.mkfifo(FINGERS)
    threading.Thread(target=obey, args=[fingers], daemon=True).start()


VirtualFingers.__init__ = attach
signal.signal(signal.SIGUSR1, lambda *_: time.sleep(3600))
