"""Each player's figures over many games, with their points split into luck and choice."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

from firmware.config.text import plain
from firmware.table.turns import PlayedTurn
from rules import EndTurn, Game, Outcome, Strength, Throw

# Once anybody has this share of the target, playing for points is no longer the way to win.
ENDGAME = 0.75


class Person(NamedTuple):
    """Players are the same from game to game if their names are, in any case."""

    name: str
    computer: Strength | None

    @property
    def key(self) -> tuple[str, Strength | None]:
        return plain(self.name), self.computer

    def __str__(self) -> str:
        return f"{self.name} (computer, {self.computer})" if self.computer else self.name


class PlayerTally(Struct, array_like=True):
    person: Person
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

    def add_turn(self, turn: PlayedTurn) -> None:
        self.turns += 1
        self.points += turn.gain
        self.busts += turn.outcome is Outcome.BUST
        self.best_turn = max(self.best_turn, turn.gain)
        if _can_be_judged(turn):
            par = max(_expected(turn.changes[0][0]).values())
            choice = _choice(turn)
            self.judged_turns += 1
            self.par += par
            self.choice += choice
            self.luck += turn.gain - par - choice

    def add(self, other: "PlayerTally") -> None:
        self.best_turn = max(self.best_turn, other.best_turn)
        for name in set(self.__struct_fields__) - {"person", "best_turn"}:
            setattr(self, name, getattr(self, name) + getattr(other, name))


class Standings:
    def __init__(self, tallies: Iterable[PlayerTally] = ()) -> None:
        self._tallies: dict[object, PlayerTally] = {}
        for tally in tallies:
            self.of(tally.person).add(tally)

    def of(self, person: Person) -> PlayerTally:
        return self._tallies.setdefault(person.key, PlayerTally(person))

    @property
    def players(self) -> list[PlayerTally]:
        """Most wins first."""
        return sorted(self._tallies.values(), key=lambda tally: (-tally.wins, -tally.points))


def _can_be_judged(turn: PlayedTurn) -> bool:
    """Whether the turn counts toward luck and choice.

    That depends on how the turn began: choosing turns by their result would bias the luck.
    The exception is a turn that was ended by hand: what was thrown in it is not known.
    """
    start, last_move = turn.changes[0][0], turn.changes[-1][1]
    rules = start.rules
    near_target = 0 < ENDGAME * rules.target <= max(start.scores)
    last_rounds = 0 < ENDGAME * rules.rounds < start.round
    # Par was for the dice that the turn began with.
    same_dice = turn.changes[-1][0].rules.dice == rules.dice
    return same_dice and not (
        turn.is_corrected or near_target or last_rounds or isinstance(last_move, EndTurn)
    )


def _choice(turn: PlayedTurn) -> float:
    """The expected points that this turn's plays gave up against the best ones."""
    given_up = 0.0
    for before, move, after in turn.changes:
        expected = _expected(before)
        if isinstance(move, Throw):
            played = expected[len(move.dice), _set_aside(before, after, len(move.dice))]
        else:
            played = expected[0, before.turn_points]
        given_up += played - max(expected.values())
    return given_up


def _set_aside(before: Game, after: Game, thrown: int) -> int:
    """The turn's points as these dice were thrown."""
    if after.kept:
        return before.set_aside + after.kept.points
    count, points = before.piggyback or (0, 0)
    return points if count == thrown else 0


def _expected(game: Game) -> dict[tuple[int, int], float]:
    """By the dice to throw, and the points so far."""
    from rules.strategy import legal_plays  # here, since games that were seen before need no numpy

    return {(play.throw, play.points): play.expected for play in legal_plays(game)}
