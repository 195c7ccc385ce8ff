"""Keeps the OLED showing what it should, through sleep and loose wires."""

import logging
from collections.abc import Callable

from PIL import Image

from hardware import Display, DisplayError

log = logging.getLogger(__name__)


class Oled:
    def __init__(self, display: Display) -> None:
        self._display = display
        self._wanted: tuple[Image.Image, int] | None = None
        self._fault: str | None = None

    def show(self, screen: Image.Image, brightness: int) -> None:
        """A brightness of 0 puts the panel to sleep."""
        if (screen, brightness) != self._wanted:
            self._wanted = screen, brightness
            self._attempt(self._send)

    def check(self) -> None:
        """Notice a panel that has gone, and draw again on one that has come back."""
        self._attempt(self._send if self._fault else self._display.check)

    def close(self, blank: bool = True) -> None:
        self._wanted = None
        self._display.close(blank)

    def _send(self) -> None:
        if self._wanted and self._wanted[1]:
            self._display.show(*self._wanted)
        else:
            self._display.sleep()

    def _attempt(self, write: Callable[[], None]) -> None:
        try:
            write()
        except DisplayError as error:
            if not self._fault:
                log.error("%s", error)
            self._fault = str(error)
        else:
            if self._fault:
                log.info("the display works again")
            self._fault = None
