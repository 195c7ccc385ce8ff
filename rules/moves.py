"""Everything that can happen to a game. A game is its first state and a list of these."""

from dataclasses import dataclass

from rules.game import Strength


@dataclass(frozen=True)
class Throw:
    """Dice land. In mid-turn their number says which counters were set aside."""

    dice: tuple[int, ...]


@dataclass(frozen=True)
class Keep:
    """The player names counters other than the best, for the next bank or throw."""

    dice: tuple[int, ...]


@dataclass(frozen=True)
class Bank:
    """The turn's points go on the board."""


@dataclass(frozen=True)
class EndTurn:
    """The turn ends with no points: given up, or by a bust that nobody entered."""

    bust: bool = False


@dataclass(frozen=True)
class Start:
    """This seat starts, in place of the throw for order."""

    seat: int


@dataclass(frozen=True)
class AddPlayer:
    """Someone sits down in `seat`, and those from there on move up."""

    seat: int
    name: str


@dataclass(frozen=True)
class RemovePlayer:
    seat: int


@dataclass(frozen=True)
class SetScore:
    seat: int
    score: int


@dataclass(frozen=True)
class SetComputer:
    """The computer takes over a seat, or with no strength gives it back."""

    seat: int
    strength: Strength | None


@dataclass(frozen=True)
class SetDice:
    """Play goes on with five dice because one is lost, or with six again.

    A turn keeps as many dice as it had left: a counter stands in for the lost one.
    """

    count: int


@dataclass(frozen=True)
class Rename:
    seat: int
    name: str


@dataclass(frozen=True)
class MovePlayer:
    """Someone changes seats, and those in between move up. Whoever is to throw still is."""

    seat: int
    to: int


@dataclass(frozen=True)
class CorrectTurn:
    """A past turn of this seat was worth so much more, or less. The later turns stand."""

    seat: int
    turn: int  # how many of the game's turns ended before it
    change: int


Move = (
    Throw
    | Keep
    | Bank
    | EndTurn
    | Start
    | AddPlayer
    | RemovePlayer
    | SetScore
    | SetComputer
    | SetDice
    | Rename
    | MovePlayer
    | CorrectTurn
)
