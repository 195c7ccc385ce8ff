"""Presses on gpiozero's mock pins, under the real `gpiozero.Button`."""

from gpiozero.pins.mock import MockFactory

from hardware.buttons import Button, Buttons


class VirtualFingers:
    """Works the pins that its `buttons` listen to."""

    def __init__(self, roll: int, bank: int) -> None:
        pins = MockFactory()
        self._pins = {Button.ROLL: pins.pin(roll), Button.BANK: pins.pin(bank)}
        self.buttons = Buttons(roll, bank, lambda: pins)

    def push(self, button: Button) -> None:
        self._pins[button].drive_low()
        self._pins[button].clear_states()  # a mock pin remembers every change for ever

    def release(self, button: Button) -> None:
        self._pins[button].drive_high()
