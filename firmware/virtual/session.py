"""`tenk play` at work: the box's loop and the stage on one thread, and the page's view of both."""

import logging
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

from firmware.panel.dialogs import Option
from firmware.panel.seating import same_players
from firmware.table.events import Event, PoweringOff
from firmware.table.snapshot import Snapshot
from firmware.virtual.box import VirtualBox
from firmware.virtual.page_state import page_state, when_off
from firmware.virtual.stage import Offer, Stage

log = logging.getLogger(__name__)

_OFF_SECONDS = 0.1  # between looks for the wish to switch on


class Session:
    """Other threads may call `wish` and `stop`, and read `state`."""

    def __init__(self, box: VirtualBox, stage: Stage) -> None:
        self.box, self.stage = box, stage
        self.is_off = False
        self.state = self._state()
        self.on_state: Callable[[dict[str, Any]], None] = lambda _state: None
        self._wishes: deque[tuple[Callable[[], Any], Future[Any]]] = deque()
        self._granted: tuple[Future[Any], Any] | None = None  # with its result
        self._stopping = False
        box.loop.listen(self._follow)

    def wish(self, job: Callable[[], Any]) -> Future[Any]:
        """It is done once no press waits, and it ends when the stage is no longer busy with it."""
        self._wishes.append((job, outcome := Future[Any]()))
        self.box.loop.wake()
        return outcome

    def run(self) -> None:
        while not self._stopping:
            self.poll(wait=max(0.0, self.box.loop.deadline - self.box.clock.now()))

    def stop(self) -> None:
        self._stopping = True
        self.box.loop.wake()

    def poll(self, wait: float = 0.0) -> None:
        if self.is_off:
            self.box.clock.sleep(_OFF_SECONDS)
        else:
            self.box.loop.poll(wait)
        try:
            self._grant()
            self.stage.poll()
            self._publish()
        except Exception:
            log.exception("an unexpected error was survived")
        if self._granted and not self.stage.is_busy:
            (outcome, result), self._granted = self._granted, None
            outcome.set_result(result)
            if self._wishes:
                self.box.loop.wake()

    def throw(self, aside: bool = False) -> None:
        """The green button."""
        if self.is_off:
            self.is_off = False
            self.box.loop.oled.wake()
        elif rematch := self._rematch:
            self._choose(rematch)
        else:
            self.stage.throw(aside)

    def answer(self, dialog: str, index: int) -> None:
        """Choose in the dialog that the page was showing, as ROLL and BANK would."""
        loop, asked = self.box.loop, self.state["dialog"]
        if asked and asked["id"] == dialog and loop.panel.dialog and index < len(asked["answers"]):
            self._choose(loop.panel.dialog.options[index])

    @property
    def _rematch(self) -> Option | None:
        """What the green button offers after a win, unless the stage has a use for it."""
        game = self.box.loop.snapshot.game
        if not game or not game.winners or self.box.loop.panel.dialog:
            return None
        return None if self.stage.scene().throw.enabled else same_players(game, "Play again")

    def _choose(self, option: Option) -> None:
        loop = self.box.loop
        loop.oled.wake()
        loop.panel.choose(option, loop.snapshot.revision)

    def _grant(self) -> None:
        if self._granted or not self._wishes or self.box.loop.is_deciding:
            return
        job, outcome = self._wishes.popleft()
        if outcome.set_running_or_notify_cancel():
            self._granted = outcome, None
            self._publish()  # which `answer` compares with
            self._granted = outcome, job()
            if not self.is_off:
                self.box.loop.poll()  # so that the state that follows shows what it sent

    def _state(self) -> dict[str, Any]:
        scene = self.stage.scene()
        if rematch := self._rematch:
            scene = replace(scene, throw=Offer(rematch.label, enabled=True))
        state = page_state(self.box, scene)
        return when_off(state) if self.is_off else state

    def _publish(self) -> None:
        if (state := self._state()) != self.state:
            self.state = state
            self.on_state(state)

    def _follow(self, _snapshot: Snapshot, events: Sequence[Event]) -> None:
        self.is_off |= PoweringOff() in events
