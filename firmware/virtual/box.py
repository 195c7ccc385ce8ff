"""The loop, wired to the virtual twins of its devices."""

from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Any

from firmware.clock import Clock
from firmware.config.settings import Settings
from firmware.runtime.devices import Devices
from firmware.runtime.loop import Loop
from firmware.table.commands import NewGame, Request
from firmware.tray.reading import MakeReader, Reads
from firmware.virtual.state import StateLine
from hardware import Camera, Display, Speaker
from hardware.virtual import VirtualCamera, VirtualFingers, VirtualPanel, VirtualTray
from rules import Player
from vision import EmptyTray, Picture, Reader, Reading, Tray


class VirtualBox:
    """With a `camera`, the loop watches that and not the virtual tray."""

    def __init__(
        self,
        settings: Settings,
        clock: Clock,
        flags: dict[str, Any] | None = None,
        seed: int | None = None,
        make_reader: MakeReader = Reader,
        speaker: Speaker | None = None,
        camera: Camera | None = None,
    ) -> None:
        self.clock, self.state_dir = clock, settings.state_dir
        self.tray = VirtualTray(seed, now=clock.now)
        self.camera = VirtualCamera(self.tray)
        self.panel = VirtualPanel(settings.display.driver)
        self.fingers = VirtualFingers(settings.buttons.roll, settings.buttons.bank, clock.now)
        self.read_seconds = 0.0  # that each read takes, on top of its own time
        self.online = True  # and so it knows the date
        display = Display(settings.display.driver, lambda: self.panel)
        devices = Devices(
            self.fingers.buttons,
            display,
            camera or self.camera,
            lambda: None,
            speaker,
            lambda: self.online,
        )
        random, chosen = Random(None if seed is None else f"computer {seed}"), flags or {}

        def slow_reader(tray: Tray | None) -> Reads:
            return _SlowReader(make_reader(tray), self)

        self._boot = partial(Loop, settings, devices, clock, chosen, random, slow_reader)
        self._start()

    def begin(self, players: Sequence[Player]) -> None:
        """Start a game. Undo leads back from it only to one that was not over."""
        game = NewGame(tuple(players), confirmed=False)
        self.loop.send(Request(game, self.loop.snapshot.revision))
        self.loop.poll()
        self.line.forget()

    def restart(self) -> None:
        """Closing saves nothing, so this is as good as a power cut."""
        self.loop.close()
        self._start()

    def throw(self, faces: Sequence[int], seconds: float = 0.0) -> None:
        """Also clear of the last accepted throw, which may be from a photo or an earlier run."""
        if record := self.loop.snapshot.record:
            last = record.now.last_real_throw()
            for place in dict.fromkeys((*(last.places if last else ()), *record.tray)):
                self.tray.remember(place.face, place.x, place.y, place.size)
        self.tray.throw(faces, seconds=seconds)

    def close(self) -> None:
        self.loop.close()

    def state(self) -> dict[str, Any]:
        return self.line.state(self.loop.panel.dialog)

    def _start(self) -> None:
        self.loop, self.line = self._boot(), StateLine()
        self.loop.listen(self.line.follow)
        self.loop.voice.on_said = self.line.hear


class _SlowReader:
    def __init__(self, reader: Reads, box: VirtualBox) -> None:
        self._reader, self._box = reader, box

    def read(self, picture: Picture, empty: EmptyTray | None = None) -> Reading:
        self._box.clock.sleep(self._box.read_seconds)
        return self._reader.read(picture, empty)
