"""The 128 x 64 OLED, through luma.oled."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Literal, Protocol

import luma.core.error
import luma.oled.device
from PIL import Image

from hardware.errors import DeviceError, DisplayError

Driver = Literal["ssd1306", "sh1106", "ssd1309"]

_NO_OPERATION = 0xE3
_BUS_ERRORS = (OSError, luma.core.error.Error, DeviceError)


class Bus(Protocol):
    """What luma's drivers write to."""

    def command(self, *values: int) -> None: ...
    def data(self, values: Sequence[int]) -> None: ...
    def cleanup(self) -> None: ...


class Display:
    """Raises `DisplayError` when the panel does not answer; the next call sets it up anew."""

    def __init__(self, driver: Driver, open_bus: Callable[[], Bus], upside_down: bool = False):
        self._open_bus = open_bus
        self._line = _Line()
        self._device = getattr(luma.oled.device, driver)(self._line, rotate=2 * upside_down)
        self._device.persist = True  # blanking is up to `close`, not to luma's exit hook

    def show(self, screen: Image.Image, brightness: int = 255) -> None:
        """Light the panel with this 128 x 64 image of mode "1"; brightness is 0 to 255."""
        with self._connected():
            self._device.display(screen)
            self._device.contrast(brightness)
            self._device.show()

    def check(self) -> None:
        """Raise if the panel has gone. One that came back unnoticed would stay dark."""
        with self._connected():
            self._device.command(_NO_OPERATION)

    def sleep(self) -> None:
        with self._connected():
            self._device.hide()

    def close(self, blank: bool = True) -> None:
        if blank and self._line.bus:
            with suppress(DisplayError):
                self.sleep()
        self._line.cleanup()

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            if not self._line.bus:
                self._line.connect(self._open_bus())
            yield
        except _BUS_ERRORS as error:
            self._line.cleanup()
            raise DisplayError(f"the display does not answer: {error}") from error


class _Line:
    """Stands between luma and the bus, and replays luma's set-up on each new connection.

    Making a new luma device would do that too, but each one is kept for ever by an exit hook,
    and a loose wire can mean thousands.
    """

    def __init__(self) -> None:
        self.bus: Bus | None = None
        self._setup: list[Callable[[Bus], None]] = []

    def connect(self, bus: Bus) -> None:
        self.bus = bus
        for write in self._setup:
            write(bus)

    def command(self, *values: int) -> None:
        self._write(lambda bus: bus.command(*values))

    def data(self, values: Sequence[int]) -> None:
        self._write(lambda bus: bus.data(values))

    def cleanup(self) -> None:
        bus, self.bus = self.bus, None
        if bus:
            with suppress(*_BUS_ERRORS):
                bus.cleanup()

    def _write(self, write: Callable[[Bus], None]) -> None:
        if self.bus:
            write(self.bus)
        else:
            self._setup.append(write)
