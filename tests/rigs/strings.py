"""Strings by which a rig works the daemon, which loads this as its `sitecustomize`.

A line like `roll 0.1` or `roll+bank 0.1` in /run/tenk/fingers pushes buttons for so many seconds.
The line `look 0` saves the OLED's pixels in /run/tenk/screen.png.
SIGUSR1 hangs the main loop, and leaves the other threads running.
"""

import os
import signal
import threading
import time
from pathlib import Path

from hardware import Button
from hardware.virtual import VirtualFingers, VirtualPanel

FINGERS = Path("/run/tenk/fingers")
panels = []


def obey(fingers):
    with os.fdopen(os.open(FINGERS, os.O_RDWR)) as pipe:  # so that it never ends
        for name, seconds in map(str.split, pipe):
            if name == "look":
                panels[-1].screen().save("/run/tenk/draft.png")
                Path("/run/tenk/draft.png").rename("/run/tenk/screen.png")
                continue
            buttons = [Button(each) for each in name.split("+")]
            for button in buttons:
                fingers.push(button)
            time.sleep(float(seconds))
            for button in buttons:
                fingers.release(button)
            time.sleep(0.2)


def attach(fingers, *pins, make=VirtualFingers.__init__):
    make(fingers, *pins)
    os.mkfifo(FINGERS)
    threading.Thread(target=obey, args=[fingers], daemon=True).start()


def watch(panel, *chip, make=VirtualPanel.__init__):
    make(panel, *chip)
    panels.append(panel)


VirtualFingers.__init__, VirtualPanel.__init__ = attach, watch
signal.signal(signal.SIGUSR1, lambda *_: time.sleep(3600))
