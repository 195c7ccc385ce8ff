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


class Buttons:
    """Reports each change of the two buttons, by BCM pin number, while it is open."""

    def __init__(self, roll: int, bank: int, pins: Callable[[], gpiozero.Factory]) -> None:
        self._numbers = {Button.ROLL: roll, Button.BANK: bank}
        self._pins = pins
        self._switches: dict[Button, gpiozero.Button] = {}

    def open(self, on_change: Callable[[Button, bool], None]) -> None:
        """Call `on_change(button, down)` from now on.

        It runs in lgpio's only callback thread, which one exception would end for good, so it
        should do nothing but put the change on a queue.
        """
        for button, number in self._numbers.items():
            try:
                switch = gpiozero.Button(
                    number, bounce_time=BOUNCE_SECONDS, pin_factory=self._pins()
                )
            except ButtonError:
                raise
            except Exception as error:  # lgpio's own errors have no narrower base
                self.close()
                raise ButtonError(f"cannot use GPIO{number} for {button.name}: {error}") from error
            switch.when_pressed = lambda button=button: on_change(button, True)
            switch.when_released = lambda button=button: on_change(button, False)
            self._switches[button] = switch

    def is_down(self, button: Button) -> bool:
        return button in self._switches and bool(self._switches[button].is_pressed)

    def close(self) -> None:
        while self._switches:
            self._switches.popitem()[1].close()
