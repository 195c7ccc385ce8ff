"""Keeps the game: each change passes the rules, is saved, and only then can be shown."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import rules
from firmware.table.events import Event, GameBegun, Redone, Refusal, Undone, events_of_step
from firmware.table.record import GameRecord, Place, Step
from rules import Player, RuleSet


class GameStore(Protocol):
    def game(self, key: str | None = None) -> GameRecord | None: ...

    def save(self, record: GameRecord) -> None: ...


class Scorekeeper:
    """Its methods raise `Refusal` or `IllegalMove`, and then nothing has changed."""

    def __init__(self, store: GameStore) -> None:
        self._store = store
        self.record = store.game()

    @property
    def current(self) -> GameRecord:
        if self.record is None:
            raise Refusal("no_game")
        return self.record

    def resume(self) -> None:
        """Take up the stored game, if the disk was unreadable at the start."""
        self.record = self.record or self._store.game()

    def begin(self, players: Sequence[Player], rule_set: RuleSet, undoable: bool) -> Event:
        game = rules.new_game([Player(p.name, p.computer) for p in players], rule_set)
        record = GameRecord.begin(game)
        if self.record and undoable:
            record = replace(record, previous=self.record.key, tray=self.record.tray)
        self._keep(record)
        return GameBegun()

    def play(self, step: Step, tray: tuple[Place, ...] = ()) -> list[Event]:
        record = self.current.after(step)
        self._keep(replace(record, tray=tray or self.current.tray))
        return list(events_of_step(record.now))

    def undo(self) -> Event:
        record = self.record
        if record and record.position:
            back = replace(record, position=record.position - 1)
            self._keep(back)
            return Undone(back.undone[0], back.now)
        if record and record.previous and (previous := self._store.game(record.previous)):
            # Starting a game was a step like any other, so it ended what could be redone there.
            kept = previous.position
            steps, moments = previous.steps[:kept], previous.moments[: kept + 1]
            self._keep(
                replace(
                    previous, steps=steps, moments=moments, following=record.key, tray=record.tray
                )
            )
            return Undone()
        raise Refusal("nothing_to_undo")

    def redo(self) -> Event:
        record = self.current
        if record.undone:
            self._keep(replace(record, position=record.position + 1))
            return Redone(record.undone[0], record.now)
        if record.following and (following := self._store.game(record.following)):
            self._keep(following)
            return Redone()
        raise Refusal("nothing_to_redo")

    def mark_unread(self, unread: bool) -> None:
        """Whether the tray holds a throw that was refused as unclear."""
        record = self.current
        if unread or record.unread:
            self._keep(replace(record, unread=unread, doubts=record.doubts + unread))

    def _keep(self, record: GameRecord) -> None:
        self._store.save(record)
        self.record = record
