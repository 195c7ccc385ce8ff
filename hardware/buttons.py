"""ROLL and BANK, each wired between a GPIO pin and ground."""

from collections.abc import Callable
from enum import StrEnum

import gpiozero

from hardware.errors import ButtonError

# With lgpio this is how long a level must stay steady, so a longer time would lose quick taps.
BOUNCE_SECONDS = 0.02


class Button(StrEnum):
    ROLL = "roll"
    BANK = "bank"


OnEdge = Callable[[Button, bool, float], None]


class Buttons:
    """Reports each change of the two buttons, by BCM pin number, while it is open."""

    def __init__(self, roll: int, bank: int, pins: Callable[[], gpiozero.Factory]) -> None:
        self._numbers = {Button.ROLL: roll, Button.BANK: bank}
        self._pins = pins
        self._switches: dict[Button, _Switch] = {}

    def open(self, on_change: Callable[[Button, bool], None]) -> None:
        """Like `watch`, for `on_change(button, down)`."""
        self.watch(lambda button, down, _age: on_change(button, down))

    def watch(self, on_edge: OnEdge) -> None:
        """Call `on_edge(button, down, seconds_ago)` from now on.

        The kernel times each edge, so its age is right even if the program stood still. The call
        is made in lgpio's only callback thread, which one exception would end for good, so it
        should do nothing but put the edge on a queue.
        """
        for button, number in self._numbers.items():
            try:
                self._switches[button] = _Switch(button, number, self._pins(), on_edge)
            except ButtonError:
                raise
            except Exception as error:  # lgpio's own errors have no narrower base
                self.close()
                raise ButtonError(f"cannot use GPIO{number} for {button.name}: {error}") from error

    def is_down(self, button: Button) -> bool:
        return button in self._switches and bool(self._switches[button].input.is_active)

    def close(self) -> None:
        while self._switches:
            self._switches.popitem()[1].input.close()


class _Switch:
    """Listens to the pin itself, since `gpiozero.Button` does not pass an edge's time on."""

    def __init__(
        self, button: Button, number: int, pins: gpiozero.Factory, on_edge: OnEdge
    ) -> None:
        self._button, self._pins, self._on_edge = button, pins, on_edge
        self.input = gpiozero.InputDevice(number, pull_up=True, pin_factory=pins)
        try:
            self._down = bool(self.input.is_active)
            self.input.pin.bounce, self.input.pin.edges = BOUNCE_SECONDS, "both"
            self.input.pin.when_changed = self._changed
        except Exception:
            self.input.close()
            raise

    def _changed(self, ticks: float, level: int) -> None:
        if self._down != (not level):
            self._down = not level
            age = self._pins.ticks_diff(self._pins.ticks(), ticks)
            self._on_edge(self._button, self._down, max(0.0, age))
