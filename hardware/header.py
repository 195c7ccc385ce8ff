"""gpiozero's lgpio pins, mended. Use `hardware.pins`, which prepares the import of lgpio."""

import os
import time
from pathlib import Path

import lgpio
from gpiozero.pins.lgpio import LGPIOFactory, LGPIOPin
from gpiozero.pins.local import LocalPiFactory

from hardware.errors import ButtonError

DEVICES = Path("/dev")
# The header's chip on a Pi 5, a Pi 4, and the rest. Its number changes from kernel to kernel.
_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")


class HeaderFactory(LGPIOFactory):
    def __init__(self) -> None:
        # In gpiozero 2.0.1, LGPIOFactory's constructor ignores the chip that it is given.
        LocalPiFactory.__init__(self)
        self._handle = None
        self._chip, self._handle = _open_header()
        self.pin_class = _HeaderPin

    def close(self) -> None:
        for pin in list(self.pins.values()):  # each takes itself off the list
            pin.close()
        super().close()


class _HeaderPin(LGPIOPin):
    def close(self) -> None:
        """Give the line back. gpiozero keeps it claimed, so no other program could borrow it."""
        if self.factory.pins.pop(self.info, None) is self:
            self.when_changed = None
            if self.pull != "up":  # gpiozero would leave it floating
                super().close()
            lgpio.gpio_free(self.factory._handle, self._number)

    def _call_when_changed(self, chip: int, gpio: int, level: int, ticks: int) -> None:
        """lgpio counts from the boot or from 1970, and gpiozero takes it to be from the boot."""
        since_boot = ticks - time.time_ns() + time.monotonic_ns()
        ticks = min(ticks, since_boot, key=lambda each: abs(each - time.monotonic_ns()))
        super()._call_when_changed(chip, gpio, level, ticks)


def _open_header() -> tuple[int, int]:
    """The number of the header's chip, and a handle on it."""
    chips = sorted(DEVICES.glob("gpiochip[0-9]*"))
    allowed = [path for path in chips if os.access(path, os.R_OK | os.W_OK)]
    for path in allowed:
        number = int(path.name.removeprefix("gpiochip"))
        handle = lgpio.gpiochip_open(number)
        *_, label = lgpio.gpio_get_chip_info(handle)
        if label in _LABELS:
            return number, handle
        lgpio.gpiochip_close(handle)
    if denied := [path for path in chips if path not in allowed]:
        raise ButtonError(f"no permission to use {denied[0]}: it takes the group gpio")
    raise ButtonError("no Raspberry Pi GPIO header found; on another computer, use tenk play")
