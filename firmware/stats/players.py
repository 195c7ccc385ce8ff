"""Each player's figures over many games, with their points split into luck and choice."""

from dataclasses import dataclass

from firmware.config.text import plain
from firmware.stats.turns import PlayedTurn, played_turns
from firmware.table.record import GameRecord
from rules import EndTurn, Outcome, Phase, Player, Strength, Throw
from rules.strategy import legal_plays

# Once anybody has this share of the target, playing for points is no longer the way to win.
ENDGAME = 0.75


@dataclass
class PlayerTally:
    name: str
    computer: Strength | None
    games: int = 0  # finished ones
    wins: int = 0
    turns: int = 0
    points: int = 0  # banked, less penalties
    busts: int = 0
    best_turn: int = 0
    # Over the judged turns, points = par + luck + choice.
    judged_turns: int = 0
    par: float = 0.0  # what best play for points gets on average
    luck: float = 0.0
    choice: float = 0.0  # never above 0

    def add(self, turn: PlayedTurn) -> None:
        self.turns += 1
        self.points += turn.gain
        self.busts += turn.outcome is Outcome.BUST
        self.best_turn = max(self.best_turn, turn.gain)
        if _can_be_judged(turn):
            par = max(play.expected for play in legal_plays(turn.changes[0][0]))
            choice = _choice(turn)
            self.judged_turns += 1
            self.par += par
            self.choice += choice
            self.luck += turn.gain - par - choice


class Standings:
    """Players are the same from game to game if their names are, in any case."""

    def __init__(self) -> None:
        self._tallies: dict[tuple[str, Strength | None], PlayerTally] = {}

    def add(self, record: GameRecord) -> None:
        for turn in played_turns(record):
            self._tally(turn.player).add(turn)
        if record.game.phase is Phase.OVER:
            for seat, player in enumerate(record.game.players):
                self._tally(player).games += 1
                self._tally(player).wins += seat in record.game.winners

    @property
    def players(self) -> list[PlayerTally]:
        """Most wins first."""
        return sorted(self._tallies.values(), key=lambda tally: (-tally.wins, -tally.points))

    def _tally(self, player: Player) -> PlayerTally:
        key = plain(player.name), player.computer
        return self._tallies.setdefault(key, PlayerTally(player.name, player.computer))


def _can_be_judged(turn: PlayedTurn) -> bool:
    """Whether the turn counts toward luck and choice.

    That depends on how the turn began: choosing turns by their result would bias the luck.
    The exception is a turn that was ended by hand: what was thrown in it is not known.
    """
    start, last_move = turn.changes[0][0], turn.changes[-1][1]
    return max(start.scores) < ENDGAME * start.rules.target and not isinstance(last_move, EndTurn)


def _choice(turn: PlayedTurn) -> float:
    """The expected points that this turn's plays gave up against the best ones."""
    given_up = 0.0
    for before, move, after in turn.changes:
        expected = {(play.throw, play.points): play.expected for play in legal_plays(before)}
        throw = len(move.dice) if isinstance(move, Throw) else 0
        points = after.ending.points if after.ending else after.set_aside
        given_up += expected[throw, points] - max(expected.values())
    return given_up
