"""Keeps the game: each change passes the rules, is saved, and only then can be shown."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import rules
from firmware.storage import Store
from firmware.table import words
from firmware.table.judge import moves_since_open_throw
from firmware.table.messages import Notice, Refusal
from firmware.table.record import GameRecord, Moment, Place, Source, Step
from rules import Game, Move, Player, RuleSet

_EVENTS = {
    rules.Keep: "keep",
    rules.Bank: "bank",
    rules.EndTurn: "end_turn",
    rules.Start: "start",
}


@dataclass(frozen=True)
class Report:
    """What the latest press came to."""

    event: str | None = None
    refused: str | None = None
    notice: Notice | None = None


class Scorekeeper:
    """Its methods raise `Refusal` or `IllegalMove`, and then nothing has changed."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.record = store.game()
        self.report = Report()

    @property
    def now(self) -> Moment:
        return self._current.now

    @property
    def game(self) -> Game:
        return self._current.game

    @property
    def tray(self) -> tuple[Place, ...]:
        return self._current.tray

    @property
    def saved(self) -> bool:
        return not self._store.trouble

    def resume(self) -> None:
        """Take up the stored game, if the disk was unreadable at the start."""
        self.record = self.record or self._store.game()

    def begin(self, players: Sequence[Player], rule_set: RuleSet, undoable: bool = True) -> None:
        game = rules.new_game([Player(p.name, p.computer) for p in players], rule_set)
        record = GameRecord.begin(game)
        if self.record and undoable:
            record = replace(record, previous=self.record.key, tray=self.record.tray)
        self._keep(record, "new_game")

    def move(self, *moves: Move) -> None:
        self.play(Step(moves))

    def play(self, step: Step) -> None:
        record = self._current.after(step)
        played = islice(record.now.backward(), len(step.moves))
        if throw := next((m for m in played if isinstance(m.move, rules.Throw)), None):
            self._keep(record, "bust" if throw.game.ending else "throw")
        else:
            self._keep(record, _EVENTS.get(type(step.moves[-1]), "players"))

    def amend(self, moves: Sequence[Move], places: Sequence[Place], source: Source) -> None:
        """Play these moves in place of the last real throw."""
        since = moves_since_open_throw(self.now)
        if since is None:
            raise Refusal("illegal", "No throw to fix", "Undo the bank first")
        # Counters were named for the dice as they were; changes to the players still hold.
        later = [m.move for m in since if m.move and not isinstance(m.move, rules.Keep)]
        self.play(Step((*moves, *later), source, tuple(places), replaces=len(since) + 1))

    def undo(self) -> None:
        record = self.record
        if record and record.position:
            back = replace(record, position=record.position - 1)
            self._keep(back, "undo", Notice("Undone:", words.step(back.undone[0], back.now)))
        elif record and record.previous and (previous := self._store.game(record.previous)):
            # Starting a game was a step like any other, so it ended what could be redone there.
            kept = previous.position
            steps, moments = previous.steps[:kept], previous.moments[: kept + 1]
            back = replace(
                previous, steps=steps, moments=moments, following=record.key, tray=record.tray
            )
            self._keep(back, "undo", Notice("Undone:", "new game"))
        else:
            raise Refusal("nothing_to_undo", "Nothing to undo")

    def redo(self) -> None:
        record = self._current
        if record.undone:
            notice = Notice("Redone:", words.step(record.undone[0], record.now))
            self._keep(replace(record, position=record.position + 1), "redo", notice)
        elif record.following and (following := self._store.game(record.following)):
            self._keep(following, "redo", Notice("Redone:", "new game"))
        else:
            raise Refusal("nothing_to_redo", "Nothing to redo")

    def tell(
        self, event: str | None = None, refused: str | None = None, notice: Notice | None = None
    ) -> None:
        """Report something that is no move; with no arguments, that nothing has happened."""
        self.report = Report(event, refused, notice)

    def mark_unread(self, unread: bool) -> None:
        """Whether the tray holds a throw that was refused as unclear."""
        record = self._current
        if unread or record.unread:
            self.record = replace(record, unread=unread, doubts=record.doubts + unread)
            self._store.save(self.record)

    @property
    def _current(self) -> GameRecord:
        if self.record is None:
            raise Refusal("no_game", "No game yet")
        return self.record

    def _keep(self, record: GameRecord, event: str | None, notice: Notice | None = None) -> None:
        self._store.save(record)
        self.record, self.report = record, Report(event, notice=notice)
