"""Presses on gpiozero's mock pins, under the real driver."""

import time
from collections.abc import Callable

from gpiozero.pins.mock import MockFactory, MockPin

from hardware.buttons import Button, Buttons


class VirtualFingers:
    """Works the pins that its `buttons` listen to. Edges are timed on the clock `now`."""

    def __init__(self, roll: int, bank: int, now: Callable[[], float] = time.monotonic) -> None:
        pins = MockFactory(pin_class=_TimedPin)
        pins.ticks = self._now = now
        self._pins = {Button.ROLL: pins.pin(roll), Button.BANK: pins.pin(bank)}
        self.buttons = Buttons(roll, bank, lambda: pins)

    def push(self, button: Button, at: float | None = None) -> None:
        """`at` is when it happened, for an edge that is reported late."""
        self._pins[button].drive(False, self._now() if at is None else at)

    def release(self, button: Button, at: float | None = None) -> None:
        self._pins[button].drive(True, self._now() if at is None else at)


class _TimedPin(MockPin):
    _edge_at = 0.0

    def drive(self, high: bool, at: float) -> None:
        self._edge_at = at
        (self.drive_high if high else self.drive_low)()
        self.clear_states()  # a mock pin remembers every change for ever

    def _call_when_changed(self) -> None:
        super(MockPin, self)._call_when_changed(self._edge_at, self.state)
