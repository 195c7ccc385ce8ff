"""Keeps the OLED showing what it should, through idle hours and loose wires."""

import logging
from collections.abc import Callable

from PIL import Image

from firmware.config.settings import DisplaySettings
from firmware.panel import screens
from firmware.runtime.clock import Clock
from firmware.table.view import View
from hardware import Display, DisplayError

log = logging.getLogger(__name__)

_DIMMED = 1


class Oled:
    def __init__(self, display: Display, settings: DisplaySettings, clock: Clock) -> None:
        self._display, self._settings, self._clock = display, settings, clock
        self._screen = self._apology = screens.message(
            "Screen error", "The game is safe. Hold BANK to undo, or hold ROLL for the menu."
        )
        self._sent: tuple[Image.Image, int] | None = None
        self._fault: str | None = None
        self._active_at = clock.now()
        self.view: View | None = None

    @property
    def asleep(self) -> bool:
        return self._sent is not None and not self._sent[1]

    def wake(self) -> None:
        """Start the idle time afresh."""
        self._active_at = self._clock.now()

    def show(self, view: View) -> None:
        """Cheap, unless the view or the brightness has changed."""
        try:
            if view != self.view:
                # If drawing fails, the last screen must not stand as though it were true.
                self.view, self._screen = view, self._apology
                self._screen = screens.draw(view)
        finally:
            self._light(self._screen)

    def check(self) -> None:
        """Notice a panel that has gone, and draw again on one that has come back."""
        self._attempt(self._send if self._fault else self._display.check)

    def close(self, leaving: Image.Image | None = None) -> None:
        """Blank the panel, or leave it showing this."""
        if leaving:
            self.wake()
            self._light(leaving)
        self._sent = None
        self._display.close(blank=not leaving)

    def _light(self, screen: Image.Image) -> None:
        settings, idle = self._settings, self._clock.now() - self._active_at
        brightness = _DIMMED if idle >= settings.dim_after else settings.brightness
        wanted = screen, 0 if idle >= settings.sleep_after else brightness
        if wanted != self._sent:
            self._sent = wanted
            self._attempt(self._send)

    def _send(self) -> None:
        if self._sent and not self.asleep:
            self._display.show(*self._sent)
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
