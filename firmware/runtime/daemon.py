"""The one loop that owns the game: press, picture, reading, move, saved, screen."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from queue import Empty, SimpleQueue
from random import Random
from typing import Any

from PIL import Image

from firmware.config.preferences import Preferences
from firmware.config.settings import Settings
from firmware.panel import screens
from firmware.panel.oled import Oled
from firmware.panel.presses import Press, PressDecoder
from firmware.runtime.clock import Clock
from firmware.runtime.devices import Devices
from firmware.runtime.faults import Fault, faults
from firmware.runtime.locks import Lender
from firmware.storage import Store
from firmware.table.computer import Computer
from firmware.table.table import Table
from firmware.tray.doubted import Album
from firmware.tray.eye import Eye
from firmware.tray.lookout import Lookout
from hardware import Button, CameraError
from rules import Player
from vision import Reader, Tray

log = logging.getLogger(__name__)

_CHORES_SECONDS = 1.0
_CAMERA_CHECK_SECONDS = 5.0


class Daemon:
    """`flags` are preferences from the command line; `random` throws the computer's dice."""

    def __init__(
        self,
        settings: Settings,
        devices: Devices,
        clock: Clock,
        flags: dict[str, Any],
        random: Random,
        make_reader: Callable[[Tray | None], Reader] = Reader,
    ) -> None:
        self._devices, self._clock = devices, clock
        self._changes: SimpleQueue[tuple[Button, bool, float] | None] = SimpleQueue()
        self.oled = Oled(devices.display, settings.display, clock)
        self._album = Album(settings.state_dir)
        self._chores_at = clock.now()
        self._stopping = False
        self._lent = True  # until the devices are ours
        self.faults: list[Fault] = []
        with ExitStack() as stack:
            self._lender = Lender(settings.state_dir)
            stack.callback(self._lender.close)
            self._store = Store(settings.state_dir)
            stack.callback(self._store.close)
            stack.callback(self._let_go)
            self._eye = Eye(
                devices.camera, clock, settings.calibration_file, self._album, make_reader
            )
            self._lookout = Lookout(self._eye, clock)
            self.preferences = Preferences(self._store, settings.game, flags)
            computer = Computer(settings.state_dir, random)
            self.table = Table(
                self._store, self.preferences, self._eye, computer, clock, devices.power_off
            )
            self._take_devices()
            self._resources = stack.pop_all()
        self._show()

    def begin(self, players: Sequence[Player]) -> None:
        """Start a new game, at the throw for order."""
        self.table.begin(players, self.preferences.current.rules)
        self._show()

    def run(self, alive: Callable[[], None] = lambda: None) -> None:
        """Play on the real clock until `stop`. `alive` is called about once a second."""
        while not self._stopping:
            chores_at = self._chores_at
            self.poll(wait=max(0.0, self.deadline - self._clock.now()))
            if self._chores_at != chores_at:
                alive()

    def stop(self) -> None:
        """Safe from a signal handler or another thread: the press in hand is finished first."""
        self._stopping = True
        self._changes.put(None)

    def close(self) -> None:
        self._resources.close()

    @property
    def deadline(self) -> float:
        """When `poll` next has something to do, unless a button changes first."""
        if self._lent:
            return self._chores_at
        frame = [self._lookout.deadline] if self._watching else []
        own = [] if self._presses.pushed else [self.table.deadline]
        return min(self._chores_at, self._presses.deadline, *own, *frame)

    def poll(self, wait: float = 0.0) -> None:
        """Do whatever is due, after waiting this long at most for a button."""
        with suppress(Empty):
            change = self._changes.get(timeout=wait)
            while change:
                button, down, time = change
                self._press(self._presses.hold(time))
                self._press(self._presses.change(button, down, time))
                change = self._changes.get_nowait()
        if not self._lent:
            self._press(self._presses.hold(self._clock.now()))
            with self._guarded():
                self._announce_faults()  # a stuck button's undo is put back before play goes on
                self._play_by_itself()
            self._show()
        if self._clock.now() >= self._chores_at:
            self._chores_at = self._clock.now() + _CHORES_SECONDS
            with self._guarded():
                self._chores()

    @property
    def _watching(self) -> bool:
        return self.table.hands_free and not (self.oled.asleep or self._eye.fault)

    def _press(self, press: Press | None) -> None:
        if not press:
            return
        self.oled.wake()
        table, looks = self.table, self._eye.looks
        throw = table.last_throw
        with self._guarded():
            if self.oled.asleep:
                table.wake()
            else:
                table.press(press)
        looked, latest = self._eye.looks != looks, table.last_throw
        if latest is not throw:
            self._store.set_aside = None  # playing on says that the scores are right
            # An answer or a fix is about dice that were read earlier; others may have landed since.
            if looked or not (latest and latest.step and latest.step.places):
                self._lookout.forget()
        if looked:
            self._presses.ignore_until(self._clock.now())
        self._show()

    def _play_by_itself(self) -> None:
        if not self._watching:
            self._lookout.look_away()
        elif self._clock.now() >= self._lookout.deadline:
            with suppress(CameraError):
                self._lookout.watch(most_dice=max(self.table.keeper.game.dice_to_throw, default=0))
        if self._presses.pushed:
            return  # what the press is meant for must not change under the finger
        before = self.table.game
        self.table.tick()
        if self._watching and (sighting := self._lookout.sighting):
            self._lookout.sighting = None
            if not self.table.see(sighting):
                self._lookout.sighting = sighting
        if self.table.game is not before:
            self.oled.wake()

    def _chores(self) -> None:
        if self._lender.is_asked():
            if not self._lent:
                why = "The camera is being calibrated or checked. The game is safe."
                self._let_go(leaving=screens.message("Back in a moment", why))
            return
        if self._lent:
            self._take_devices()
        self._album.write()
        self._eye.reload_calibration()
        self.oled.check()
        if self._store.trouble:
            self._store.catch_up()
            if not self._store.trouble:
                self.table.resume()
        if self.oled.asleep:
            self._eye.rest()
        elif not self._watching and self._clock.now() >= self._eye.retry_at:
            # This opens the camera ahead of the first throw, and notices one that has gone.
            self._eye.retry_at = self._clock.now() + _CAMERA_CHECK_SECONDS
            with suppress(CameraError):
                self._eye.glance()
        self._show()

    def _take_devices(self) -> None:
        self._presses = PressDecoder()
        if not self._lender.devices.take():
            return
        buttons, now = self._devices.buttons, self._clock.now
        buttons.open(lambda button, down: self._changes.put((button, down, now())))
        for button in filter(buttons.is_down, Button):
            self._presses.change(button, True, now())
        self._presses.ignore_until(now())
        self._lookout.look_away()
        self.oled.wake()
        self._lent = False

    def _let_go(self, leaving: Image.Image | None = None) -> None:
        self._lent = True
        self._devices.buttons.close()
        self._devices.camera.close()
        self.oled.close(leaving)
        self._lender.devices.close()

    def _show(self) -> None:
        if self._lent:
            return
        with self._guarded():
            self._announce_faults()
            warning = self.faults[0].warning if self.faults else ""
            activity = self._lookout.activity if self._watching else None
            self.oled.show(replace(self.table.view(), warning=warning, activity=activity))

    def _announce_faults(self) -> None:
        known = {fault.code for fault in self.faults}
        self.faults = list(faults(self._store, self._eye, self._presses.stuck))
        for fault in reversed(self.faults):
            if fault.code not in known:
                if fault.stuck:
                    self.table.take_back_hold(fault.stuck)
                self.table.announce(fault.notice)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """A bug in one press must not end the evening."""
        try:
            yield
        except Exception:
            log.exception("an unexpected error was survived")
            self.table.recover()
