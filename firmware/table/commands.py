"""Everything that can be asked of the table, as plain values."""

from dataclasses import dataclass
from datetime import date, time
from typing import Literal

from firmware.config.preferences import Choice, Preference
from firmware.table.events import Refused
from firmware.table.record import Mark, Place, Step
from rules import Edit, EndGame, Move, Player, RuleSet, SetTarget

Faces = tuple[int, ...]
PhonesAction = Literal["show", "forget", "off"]


@dataclass(frozen=True)
class Roll:
    """ROLL: "that is a throw". With `recount`, all that lies there is one."""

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
class Amend:
    """The table asks first if this would change more than a total."""

    move: Edit | SetTarget | EndGame
    confirmed: bool = False
    rules: RuleSet | None = None  # for the next games


@dataclass(frozen=True)
class Undo:
    confirmed: bool = False  # even if it reopens a game that was won before this start


@dataclass(frozen=True)
class Redo:
    pass


@dataclass(frozen=True)
class NewGame:
    players: tuple[Player, ...]
    confirmed: bool = True  # or it comes from the command line, with no look at the last game
    rules: RuleSet | None = None  # for this game and the next ones, in place of those preferred


@dataclass(frozen=True)
class ListUnfinished:
    """Ask which unfinished game to take up."""

    below: int | None = None  # only those with a lower number


@dataclass(frozen=True)
class TakeUp:
    number: int  # of an unfinished game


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


# These are the referee's decisions, and the answers to its questions.


@dataclass(frozen=True)
class Score:
    """The best account of the dice: these steps, in place of those from `start` on."""

    start: int
    steps: tuple[Step, ...]
    marks: tuple[Mark, ...]  # all that the game has then
    tray: tuple[Place, ...] = ()  # all the dice that lie there
    ends_press: bool = False


@dataclass(frozen=True)
class Refuse:
    refusal: Refused


@dataclass(frozen=True)
class Repeat:
    """Show and say the last throw again."""


@dataclass(frozen=True)
class Settle:
    """A player says that these steps happened, where the game has this mark."""

    mark: Mark
    steps: tuple[Step, ...]
    others: tuple[tuple[Step, ...], ...] = ()  # that begin alike, and so remain in doubt
    switch_on: Preference | None = None


@dataclass(frozen=True)
class Answer:
    """One account, with its dice and what it leaves to the player whose turn it was."""

    code: str
    command: "Command"
    dice: Faces = ()
    player: str = ""
    points: int = 0


@dataclass(frozen=True)
class Question:
    """Its first answer is `cancel`, which leaves the game as it is."""

    code: str
    answers: tuple[Answer, ...]
    dice: Faces = ()
    player: str = ""
    mark: Mark | None = None  # that it is about
    consequences: tuple[str, ...] = ()  # of `yes`


@dataclass(frozen=True)
class Ask:
    question: Question | None  # none takes the open question away


CANCEL = Answer("cancel", Ask(None))

Command = (
    Roll
    | BankTurn
    | Play
    | ChangeFace
    | Retype
    | ChangeKept
    | GiveToNext
    | Amend
    | Undo
    | Redo
    | NewGame
    | ListUnfinished
    | TakeUp
    | SetPreference
    | SetDate
    | SetPhones
    | ComputersMove
    | Calibrate
    | Wake
    | PowerOff
    | Score
    | Refuse
    | Repeat
    | Settle
    | Ask
)


@dataclass(frozen=True)
class Request:
    """A command, and the revision of the game that its sender was looking at."""

    command: Command
    revision: int
