"""Everything that can be asked of the table, as plain values."""

from dataclasses import dataclass
from datetime import date, time
from enum import StrEnum
from typing import Literal

from firmware.config.preferences import Choice, Preference
from firmware.table.events import Refused
from firmware.table.record import Moment, Place
from rules import Game, Move, Player, RuleSet

Faces = tuple[int, ...]
PhonesAction = Literal["show", "forget", "off"]


@dataclass(frozen=True)
class Roll:
    """ROLL: score the throw in the tray. With `recount`, all that lies there is one."""

    recount: bool = False


@dataclass(frozen=True)
class BankTurn:
    """BANK: bank, once the tray is accounted for."""


@dataclass(frozen=True)
class Play:
    """Moves made by hand, whatever the tray shows."""

    moves: tuple[Move, ...]


@dataclass(frozen=True)
class ChangeFace:
    wrong: int
    right: int


@dataclass(frozen=True)
class Retype:
    """These dice in place of the last throw."""

    dice: Faces


@dataclass(frozen=True)
class ChangeKept:
    """These were the counters that were kept before the last throw."""

    dice: Faces


@dataclass(frozen=True)
class GiveToNext:
    """The last throw was the next player's, and the turn before it ended with this move."""

    ending: Move


@dataclass(frozen=True)
class Undo:
    pass


@dataclass(frozen=True)
class Redo:
    pass


@dataclass(frozen=True)
class NewGame:
    players: tuple[Player, ...]
    confirmed: bool = True  # or it comes from the command line, with no look at the last game
    rules: RuleSet | None = None  # for this game and the next ones, in place of those preferred


@dataclass(frozen=True)
class SetPreference:
    name: Preference
    value: Choice


@dataclass(frozen=True)
class SetDate:
    today: date
    hour: time = time(12)  # the buttons do not ask for it


@dataclass(frozen=True)
class SetPhones:
    """`show` switches phones on, and shows a new code to pair with."""

    action: PhonesAction


@dataclass(frozen=True)
class ComputersMove:
    pass


@dataclass(frozen=True)
class Calibrate:
    answer: str  # `start`, or an answer to the snapshot's prompt


@dataclass(frozen=True)
class Wake:
    """A press lit the sleeping screen."""


@dataclass(frozen=True)
class PowerOff:
    pass


# These are the tray's decisions, and the answers to its questions. `rest` is the number of the
# tracker's last report that one of them deals with.


@dataclass(frozen=True)
class Score:
    """Moves that follow from what the camera saw."""

    moves: tuple[Move, ...]
    rest: int
    places: tuple[Place, ...] = ()  # of the throw among the moves
    tray: tuple[Place, ...] = ()  # of all the dice that lie there
    amends: bool = False  # in place of the last throw
    ends_press: bool = True  # or the press goes on to the next throw, or to the bank
    switch_on: Preference | None = None
    unbanks: bool = False  # in place of the bank that was the last move


@dataclass(frozen=True)
class Dismiss:
    """Nothing is to be scored up to here."""

    rest: int
    was_throw: bool = False  # and so the table has not seen this turn whole
    ends_press: bool = False


@dataclass(frozen=True)
class PutOff:
    """Leave the throw unscored and say no more, until a press or the next throw."""

    rest: int


@dataclass(frozen=True)
class Refuse:
    refusal: Refused
    rest: int = 0


class Claim(StrEnum):
    """What a player has said of the throw that is next to be scored."""

    THROWN = "thrown"  # the dice were not just put there
    ALL_THROWN = "all_thrown"  # and so were those that seemed to stay
    COUNTS = "counts"  # though another throw has followed it
    OWN = "own"  # it is not the next player's


@dataclass(frozen=True)
class Vouch:
    claim: Claim | None = None
    dice: frozenset[int] = frozenset()  # the numbers of those that were thrown
    faces: Faces = ()  # what they show


@dataclass(frozen=True)
class Answer:
    code: str
    command: "Command"
    dice: Faces = ()
    possible: bool = True  # if not, the rules would refuse it, and it is not to be offered


@dataclass(frozen=True)
class Question:
    """Its first answer is `cancel`, which leaves the game as it is."""

    code: str
    answers: tuple[Answer, ...]
    dice: Faces = ()

    def game_at(self, now: Moment) -> Game:
        """The game that it is about: that before the last throw, if an answer would replace it."""
        amends = any(isinstance(a.command, Score) and a.command.amends for a in self.answers)
        throw = now.open_throw() if amends else None
        return (throw.before_throw() if throw else now).game


@dataclass(frozen=True)
class Ask:
    question: Question


Command = (
    Roll
    | BankTurn
    | Play
    | ChangeFace
    | Retype
    | ChangeKept
    | GiveToNext
    | Undo
    | Redo
    | NewGame
    | SetPreference
    | SetDate
    | SetPhones
    | ComputersMove
    | Calibrate
    | Wake
    | PowerOff
    | Score
    | Dismiss
    | PutOff
    | Refuse
    | Vouch
    | Ask
)


@dataclass(frozen=True)
class Request:
    """A command, and the revision of the game that its sender was looking at."""

    command: Command
    revision: int
