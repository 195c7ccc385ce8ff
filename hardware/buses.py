"""The two ways to wire the OLED."""

from typing import Any, cast

import gpiozero
from luma.core.interface import serial

from hardware.display import Bus
from hardware.errors import DisplayError

_RESET_SECONDS = 0.01


def i2c_bus(port: int, address: int) -> Bus:
    return cast(Bus, serial.i2c(port=port, address=address))


def spi_bus(port: int, device: int, dc: int, reset: int, pins: gpiozero.Factory) -> Bus:
    """SPI, with data/command and reset on these BCM pins."""
    outputs = _Outputs(pins, reset)
    try:
        return cast(
            Bus,
            _Spi(
                gpio=outputs,
                port=port,
                device=device,
                gpio_DC=dc,
                gpio_RST=reset,
                reset_hold_time=_RESET_SECONDS,
                reset_release_time=_RESET_SECONDS,
            ),
        )
    except Exception as error:  # neither lgpio's errors nor a missing spidev have a narrower base
        outputs.close()
        raise DisplayError(f"cannot open SPI {port}.{device}: {error}") from error


class _Outputs:
    """The corner of RPi.GPIO that luma uses, on gpiozero: RPi.GPIO does not work on a Pi 5."""

    LOW, HIGH, OUT = 0, 1, "out"

    def __init__(self, pins: gpiozero.Factory, reset: int) -> None:
        self._pins, self._reset = pins, reset
        self._outputs: dict[int, Any] = {}

    def setup(self, number: int, _direction: str) -> None:
        self._outputs[number] = gpiozero.OutputDevice(number, pin_factory=self._pins)

    def output(self, number: int, level: int) -> None:
        self._outputs[number].value = level

    def close(self) -> None:
        while self._outputs:
            number, output = self._outputs.popitem()
            if number == self._reset:  # left floating, it could wipe a parting message
                output.pin.input_with_pull("up")
            output.close()


class _Spi(serial.spi):
    def cleanup(self) -> None:
        # luma frees only the pins that it opened itself.
        super().cleanup()
        self._gpio.close()
