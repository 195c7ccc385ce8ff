"""A game, turn by turn."""

from dataclasses import dataclass, replace
from itertools import pairwise

from firmware.table.record import GameRecord, Moment
from rules import (
    AddPlayer,
    Bank,
    CorrectTurn,
    Counters,
    EndTurn,
    Game,
    Move,
    MovePlayer,
    Outcome,
    Phase,
    Player,
    RemovePlayer,
    Rename,
    SetDice,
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
    corrections: tuple[str, ...]  # to seats, scores and dice, since the turn before
    is_corrected: bool = False  # its points were changed later, and are not its throws'

    @property
    def taken_over(self) -> int:
        """The last player's points, if the turn began on them by piggyback."""
        before, move, _ = self.changes[0]
        count, points = before.piggyback or (0, 0)
        return points if isinstance(move, Throw) and len(move.dice) == count else 0

    @property
    def gain(self) -> int:
        return self.points if self.outcome is Outcome.BANK else -self.penalty


def played_turns(record: GameRecord) -> list[PlayedTurn]:
    """The turns that have ended. Undone and corrected throws are not among them."""
    return turns_until(record.now)


def turns_until(now: Moment) -> list[PlayedTurn]:
    turns: list[PlayedTurn] = []
    round_, have_played = 1, set[str]()
    changes: list[Change] = []
    corrections: list[str] = []
    for before, move, after in changes_until(now):
        if isinstance(move, CorrectTurn) and 0 <= move.turn < len(turns):
            _correct(turns, move)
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
            turn = PlayedTurn(
                round_,
                player,
                throws_of(changes),
                ending.outcome,
                ending.points,
                ending.penalty,
                after.scores[ending.seat],
                tuple(changes),
                tuple(corrections),
            )
            turns.append(turn)
            changes, corrections = [], []
    return turns


def changes_in_play(now: Moment) -> list[Change]:
    """The throws of the turn that has not ended yet."""
    changes = list[Change]()
    for new, old in pairwise(now.backward()):
        if not new.game.mid_turn:
            break
        if isinstance(new.move, Throw):
            changes.append((old.game, new.move, new.game))
    return changes[::-1]


def _correct(turns: list[PlayedTurn], move: CorrectTurn) -> None:
    turn = turns[move.turn]
    if (gain := turn.gain + move.change) > 0:
        turn = replace(turn, outcome=Outcome.BANK, points=gain, penalty=0)
    elif turn.outcome is Outcome.BANK:
        turn = replace(turn, outcome=Outcome.PASS, points=0, penalty=-gain)
    else:
        turn = replace(turn, penalty=-gain)
    turns[move.turn] = replace(turn, is_corrected=True)
    for number, later in enumerate(turns[move.turn :], move.turn):
        if later.player.name == turn.player.name:
            turns[number] = replace(later, score=later.score + move.change)


def last_corrections(record: GameRecord) -> list[str]:
    """The corrections made since the last turn ended."""
    corrections = []
    for before, move, after in reversed(changes_until(record.now)):
        if correction := _correction(before, move):
            corrections.append(correction)
        elif after.ending and after.ending is not before.ending:
            break
    return corrections[::-1]


def changes_until(now: Moment) -> list[Change]:
    """Oldest first, with everyone under the name that they have now."""
    changes, names, after = list[Change](), dict[str, str](), now.game
    for new, old in pairwise(now.backward()):
        assert new.move
        if isinstance(new.move, Rename):
            names[old.game.players[new.move.seat].name] = names.pop(new.move.name, new.move.name)
        before = old.game
        if names:
            players = (replace(p, name=names.get(p.name, p.name)) for p in before.players)
            before = replace(before, players=tuple(players))
        changes.append((before, new.move, after))
        after = before
    return changes[::-1]


def throws_of(changes: list[Change]) -> tuple[PlayedThrow, ...]:
    throws: list[PlayedThrow] = []
    for before, move, after in changes:
        if throws:
            kept = after.kept if isinstance(move, Throw) else before.counters
            throws[-1] = replace(throws[-1], kept=kept)
        if isinstance(move, Throw):
            # Only six 1s that win at once are counters as they land.
            throws.append(PlayedThrow(after.dice, after.ending.counters if after.ending else None))
    return tuple(throws)


def _correction(before: Game, move: Move) -> str | None:
    match move:
        case SetScore(seat, score):
            return f"{before.players[seat].name}'s score was set to {score:,}"
        case AddPlayer(_, name):
            return f"{name} joined"
        case RemovePlayer(seat):
            return f"{before.players[seat].name} left"
        case MovePlayer(seat):
            return f"{before.players[seat].name} changed seats"
        case CorrectTurn(seat, _, change):
            return f"an earlier turn of {before.players[seat].name}'s was changed by {change:+,}"
        case SetDice(count):
            return "a die was lost" if count < before.rules.dice else "the die was found"
    return None
