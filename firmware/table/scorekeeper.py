"""Keeps the game: each change passes the rules, is saved, and only then can be shown."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import accumulate, islice
from typing import Protocol

import rules
from firmware.table.commands import Score
from firmware.table.events import (
    Event,
    GameBegun,
    Redone,
    Refusal,
    Revised,
    TakenUp,
    Undone,
    events_of_step,
)
from firmware.table.marks import between, settled, standing
from firmware.table.record import GameRecord, Mark, Moment, Step, through_first_throw
from rules import IllegalMove, Phase, Player, RuleSet

_REPLAYS_AT_ONCE = 8  # since the loop waits for them


class GameStore(Protocol):
    def game(self, key: str | None = None) -> GameRecord | None: ...

    def people(self) -> list[str]: ...

    def unfinished(self, below: int | None) -> Iterable[tuple[int, str]]: ...

    def save(self, record: GameRecord) -> None: ...


class Scorekeeper:
    """Its methods raise `Refusal` or `IllegalMove`, and then nothing has changed."""

    def __init__(self, store: GameStore) -> None:
        self._store = store
        self.record = store.game()
        self._people = store.people()
        self._played: set[str] = set()  # the games that have been in play since this start

    @property
    def current(self) -> GameRecord:
        if self.record is None:
            raise Refusal("no_game")
        return self.record

    @property
    def people(self) -> list[str]:
        """Who is playing, and then who has played, the latest first."""
        players = self.record.game.players + self.record.game.gone if self.record else ()
        return [*(player.name for player in players if not player.computer), *self._people]

    def resume(self) -> None:
        """Take up the stored game, if it could not be read before or has been changed since."""
        stored = self._store.game()
        self._people = self._store.people()
        if stored and not (self.record and _is_same(stored, self.record)):
            self.record = stored

    def begin(
        self, players: Sequence[Player], rule_set: RuleSet, confirmed: bool, time: datetime | None
    ) -> Event:
        game = rules.new_game([Player(p.name, p.computer) for p in players], rule_set)
        record, last = GameRecord.begin(game), self.record
        record = replace(record, started=time or record.started, dated=time is not None)
        if not confirmed:
            # Starting again and again must not bury an unfinished game under unplayed ones.
            if last and not last.position and last.previous:
                last = self._store.game(last.previous)
            last = last if last and last.position and not last.game.winners else None
        if last:
            record = replace(record, previous=last.key, tray=last.tray if confirmed else ())
        self._people = list(dict.fromkeys(self.people))
        self._keep(record)
        return GameBegun(interrupts=last is not None and not confirmed)

    def unfinished(self, below: int | None) -> tuple[dict[int, GameRecord], int | None]:
        """The latest few by their numbers, and the `below` for more if there may be any."""
        keys = list(islice(self._store.unfinished(below), _REPLAYS_AT_ONCE + 1))
        records = {n: self._other_unfinished(key) for n, key in keys[:_REPLAYS_AT_ONCE]}
        more = min(records) if keys[_REPLAYS_AT_ONCE:] else None
        return {number: record for number, record in records.items() if record}, more

    def take_up(self, number: int) -> Event:
        found, key = next(iter(self._store.unfinished(number + 1)), (None, ""))
        if not (record := self._other_unfinished(key) if found == number else None):
            raise Refusal("nothing_to_take_up")
        self._people = list(dict.fromkeys(self.people))
        self._change_to(replace(record, following=None, tray=()))
        return TakenUp()

    @property
    def undo_reopens_old_win(self) -> bool:
        record = self.record
        if not (record and record.game.winners) or record.key in self._played:
            return False
        return not record.moments[record.position - 1].game.winners

    def date(self, time: datetime) -> None:
        """Give the game in play the date that it lacked."""
        if self.record and not self.record.dated and not self.record.game.winners:
            self._keep(replace(self.record, started=time, dated=True))

    def take_rules(self, rule_set: RuleSet) -> None:
        """During the throw for order, it is not too late for this game."""
        record = self.record
        if record and record.game.phase is Phase.ORDER:
            first = Moment(replace(record.moments[0].game, rules=rule_set))
            steps = record.steps[: record.position]
            with suppress(IllegalMove):  # a score that was set, and that these rules cannot have
                moments = tuple(accumulate(steps, Moment.after, initial=first))
                self._keep(replace(record, moments=moments, steps=steps))

    def play(self, step: Step) -> list[Event]:
        self._keep(self.current.after(step))
        return list(events_of_step(self.current.now))

    def score(self, score: Score) -> list[Event]:
        was, start = self.current, score.start
        record = was.rewritten(start, score.steps)
        self._keep(replace(record, marks=score.marks, tray=score.tray or was.tray))
        if start < was.position:
            return self._revised(start)
        return [each for now in self._moments_from(start) for each in events_of_step(now)]

    def settle(
        self, mark: Mark, steps: tuple[Step, ...], others: Sequence[tuple[Step, ...]]
    ) -> list[Event]:
        was = self.current
        if mark not in standing(was):
            raise Refusal("stale")
        # A throw that is itself impossible is refused for its own reason.
        was.rewritten(mark.start, through_first_throw(steps))
        try:
            record = settled(was, mark, steps)
        except IllegalMove:
            raise Refusal("played_on") from None
        if others:
            marks = sorted(
                [*record.marks, between(mark.start, steps, others)], key=lambda m: m.start
            )
            record = replace(record, marks=tuple(marks))
        self._keep(record)
        return [Revised("confirmed")] if self.current.now is was.now else self._revised(mark.start)

    def undo(self) -> Event:
        if not (record := self.record):
            raise Refusal("nothing_to_undo")
        leads_back = record.previous and record.position <= record.taken_up_at
        if leads_back and (previous := self._store.game(record.previous)):
            if record.position:  # or two games that were taken up in turn would lead to each other
                self._store.save(replace(record, previous=None, taken_up_at=0))
            # Changing games was a step like any other, so it ended what could be redone there.
            kept = previous.position
            steps, moments = previous.steps[:kept], previous.moments[: kept + 1]
            previous = replace(previous, steps=steps, moments=moments)
            self._keep(replace(previous, following=record.key, tray=record.tray))
            return Undone(is_take_up=bool(record.position))
        if not record.position:
            raise Refusal("nothing_to_undo")
        back = replace(record, position=record.position - 1)
        self._keep(back)
        return Undone(back.undone[0], back.now)

    def redo(self) -> Event:
        record = self.current
        if record.undone:
            self._keep(replace(record, position=record.position + 1))
            return Redone(record.undone[0], record.now)
        if record.following and (following := self._store.game(record.following)):
            self._change_to(following)
            return Redone(is_take_up=bool(following.position))
        raise Refusal("nothing_to_redo")

    def count_doubt(self) -> None:
        """A throw was refused as unclear."""
        self._keep(replace(self.current, doubts=self.current.doubts + 1))

    def _change_to(self, record: GameRecord) -> None:
        """Undo leads back from it to the game that is on the table now."""
        if last := self.record:
            record = replace(record, previous=last.key, taken_up_at=record.position, tray=last.tray)
        self._keep(record)

    def _other_unfinished(self, key: str) -> GameRecord | None:
        record = None if self.record and self.record.key == key else self._store.game(key)
        return record if record and not record.game.winners else None

    def _moments_from(self, start: int) -> tuple[Moment, ...]:
        return self.current.moments[start + 1 : self.current.position + 1]

    def _revised(self, start: int) -> list[Event]:
        """Of the steps that were played anew, only the last is news."""
        last = self._moments_from(start)[-1:]
        return [Revised("revised"), *(each for now in last for each in events_of_step(now))]

    def _keep(self, record: GameRecord) -> None:
        self._store.save(record)
        if self.record and self.record.key == record.key and not self.record.game.winners:
            self._played.add(record.key)
        self.record = record


def _is_same(one: GameRecord, other: GameRecord) -> bool:
    same_steps = (one.key, one.steps, one.position) == (other.key, other.steps, other.position)
    return same_steps and one.game == other.game
