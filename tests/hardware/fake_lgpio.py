"""Enough of lgpio for gpiozero's real pins. The GPIO rig runs the real one."""

from pathlib import Path
from types import SimpleNamespace

BOTH_EDGES, RISING_EDGE, FALLING_EDGE = 3, 1, 2
SET_PULL_UP, SET_PULL_DOWN, SET_PULL_NONE = 32, 64, 128

Path(".lgd-nfy0").touch()
labels, opened, claimed, callbacks = [], set(), set(), []
pulls = {}  # a pin keeps its pull when its line is freed


def gpiochip_open(chip):
    opened.add(chip)
    return chip


def gpiochip_close(handle):
    opened.remove(handle)


def gpio_get_chip_info(handle):
    return [0, 54, f"gpiochip{handle}", labels[handle]]


def gpio_claim_input(handle, line, flags=0):
    claimed.add((handle, line))
    pulls[line] = flags or pulls.get(line, 0)


def gpio_claim_alert(handle, line, _edges=None, flags=0):
    gpio_claim_input(handle, line, flags)


def gpio_get_mode(_handle, line):
    return pulls[line]


def gpio_read(_handle, line):
    return pulls[line] == SET_PULL_UP


def gpio_free(handle, line):
    claimed.remove((handle, line))


def callback(_handle, _line, _edge, function):
    callbacks.append(function)
    return SimpleNamespace(cancel=lambda: callbacks.remove(function))


def _answer_zero(*_arguments):
    return 0


gpio_claim_output = gpio_claim_input
gpio_set_debounce_micros = _answer_zero
