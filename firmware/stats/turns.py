"""A stored game, turn by turn."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from firmware.table.record import GameRecord
from rules import (
    AddPlayer,
    Bank,
    Counters,
    EndTurn,
    Game,
    Move,
    Outcome,
    Phase,
    Player,
    RemovePlayer,
    SetScore,
    Throw,
)

Change = tuple[Game, Move, Game]  # before, the move, after


@dataclass(frozen=True)
class PlayedThrow:
    dice: tuple[int, ...]
    kept: Counters | None = None  # None for the throw that a turn was lost on


@dataclass(frozen=True)
class PlayedTurn:
    round: int  # from 1; a new one starts when somebody's turn comes again
    player: Player  # as the turn began
    throws: tuple[PlayedThrow, ...]
    outcome: Outcome
    points: int  # banked, or lost
    penalty: int
    score: int  # after the turn
    changes: tuple[Change, ...]  # its throws, and what ended it
    corrections: tuple[str, ...]  # to seats and scores, since the turn before

    @property
    def taken_over(self) -> int:
        """The last player's points, if the turn began on them by piggyback."""
        before, move, _ = self.changes[0]
        count, points = before.piggyback or (0, 0)
        return points if isinstance(move, Throw) and len(move.dice) == count else 0

    @property
    def gain(self) -> int:
        return self.points if self.outcome is Outcome.BANK else -self.penalty


def played_turns(record: GameRecord) -> Iterator[PlayedTurn]:
    """The turns that have ended. Undone and corrected throws are not among them."""
    round_, have_played = 1, set[str]()
    changes: list[Change] = []
    corrections: list[str] = []
    for before, move, after in _changes(record):
        if isinstance(move, RemovePlayer) and move.seat == before.seat:
            changes = []
        if correction := _correction(before, move):
            corrections.append(correction)
        if not isinstance(move, Throw | Bank | EndTurn) or before.phase is Phase.ORDER:
            continue
        changes.append((before, move, after))
        if ending := after.ending:
            player = changes[0][0].player
            if player.name in have_played:
                round_, have_played = round_ + 1, set()
            have_played.add(player.name)
            yield PlayedTurn(
                round_,
                player,
                _throws(changes),
                ending.outcome,
                ending.points,
                ending.penalty,
                after.scores[ending.seat],
                tuple(changes),
                tuple(corrections),
            )
            changes, corrections = [], []


def last_corrections(record: GameRecord) -> list[str]:
    """The corrections made since the last turn ended."""
    corrections = []
    for before, move, after in reversed(_changes(record)):
        if correction := _correction(before, move):
            corrections.append(correction)
        elif after.ending and after.ending is not before.ending:
            break
    return corrections[::-1]


def _changes(record: GameRecord) -> list[Change]:
    moments = list(record.now.backward())[::-1]
    return [(old.game, new.move, new.game) for old, new in pairwise(moments) if new.move]


def _throws(changes: list[Change]) -> tuple[PlayedThrow, ...]:
    throws: list[PlayedThrow] = []
    for before, move, after in changes:
        if throws:
            kept = after.kept if isinstance(move, Throw) else before.counters
            throws[-1] = replace(throws[-1], kept=kept)
        if isinstance(move, Throw):
            throws.append(PlayedThrow(after.dice))
    return tuple(throws)


def _correction(before: Game, move: Move) -> str | None:
    match move:
        case SetScore(seat, score):
            return f"{before.players[seat].name}'s score was set to {score:,}"
        case AddPlayer(_, name):
            return f"{name} joined"
        case RemovePlayer(seat):
            return f"{before.players[seat].name} left"
    return None
