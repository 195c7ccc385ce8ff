"""The daemon, wired to the virtual twins of its devices."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import Any

from firmware.config.settings import Settings
from firmware.runtime.clock import Clock
from firmware.runtime.daemon import Daemon
from firmware.runtime.devices import Devices
from hardware import Display
from hardware.virtual import VirtualCamera, VirtualFingers, VirtualPanel, VirtualTray
from rules import Game, Phase
from vision import Reader, Tray


class VirtualBox:
    def __init__(
        self,
        settings: Settings,
        clock: Clock,
        flags: dict[str, Any] | None = None,
        seed: int | None = None,
        make_reader: Callable[[Tray | None], Reader] = Reader,
    ) -> None:
        self.clock = clock
        self.tray = VirtualTray(seed, now=clock.now)
        self.camera = VirtualCamera(self.tray)
        self.panel = VirtualPanel(settings.display.driver)
        self.fingers = VirtualFingers(settings.buttons.roll, settings.buttons.bank)
        display = Display(settings.display.driver, lambda: self.panel)
        devices = Devices(self.fingers.buttons, display, self.camera, power_off=lambda: None)
        random, chosen = Random(None if seed is None else f"computer {seed}"), flags or {}
        self._boot = partial(Daemon, settings, devices, clock, chosen, random, make_reader)
        self.daemon = self._boot()

    def restart(self) -> None:
        """Closing saves nothing, so this is as good as a power cut."""
        self.daemon.close()
        self.daemon = self._boot()

    def throw(self, faces: Sequence[int], seconds: float = 0.0) -> None:
        """Also clear of the last accepted throw, which may be from a photo or an earlier run."""
        record, last = self.daemon.table.keeper.record, self.daemon.table.last_throw
        places = last.step.places if last and last.step else ()
        for place in dict.fromkeys((*places, *(record.tray if record else ()))):
            self.tray.remember(place.face, place.x, place.y, place.size)
        self.tray.throw(faces, seconds=seconds)

    def close(self) -> None:
        self.daemon.close()

    def state(self) -> dict[str, Any]:
        """The line that scripts print. docs/commands.md explains the keys."""
        table = self.daemon.table
        report, asked = table.keeper.report, table.question
        question = asked and {
            "code": asked.code,
            "answers": [answer.code for answer in asked.answers],
            "selected": asked.selected,
        }
        return (
            _NO_GAME
            | (_game_state(table.game) if table.game else {})
            | {"event": report.event, "refused": report.refused, "question": question}
            | {"faults": [fault.code for fault in self.daemon.faults]}
        )


_NO_GAME: dict[str, Any] = {
    "phase": "setup",
    "player": None,
    "scores": [],
    "turn": 0,
    "kept": [],
    "dice": [],
    "event": None,
    "refused": None,
    "question": None,
    "winner": None,
    "winners": [],
    "names": [],
    "rules": None,
}


def _game_state(game: Game) -> dict[str, Any]:
    return {
        "phase": game.phase.value,
        "player": None if game.phase is Phase.OVER else game.seat,
        "scores": list(game.scores),
        "turn": game.turn_points,
        "kept": list(game.kept.dice if game.kept else ()),
        "dice": list(game.dice),
        "winner": game.winners[0] if game.winners else None,
        "winners": list(game.winners),
        "names": [player.name for player in game.players],
        "rules": game.rules.name,
    }
