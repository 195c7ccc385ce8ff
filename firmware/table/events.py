"""What has happened at the table. Each `code` is the one in a script's JSON."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import islice
from typing import ClassVar

import rules
from firmware.config.preferences import Value
from firmware.errors import InputError
from firmware.table.record import Moment, PlayingOn, Step
from rules import Game, Phase


@dataclass(frozen=True)
class Thrown:
    code: ClassVar = "throw"
    seat: int
    dice: tuple[int, ...]
    turn: int  # the turn's points with it


@dataclass(frozen=True)
class Bust:
    code: ClassVar = "bust"
    seat: int
    dice: tuple[int, ...]  # none if the throw was never entered
    lost: int
    penalty: int


@dataclass(frozen=True)
class Banked:
    code: ClassVar = "bank"
    seat: int
    points: int
    score: int


@dataclass(frozen=True)
class Kept:
    code: ClassVar = "keep"
    dice: tuple[int, ...]
    points: int


@dataclass(frozen=True)
class TurnEnded:
    code: ClassVar = "end_turn"
    seat: int


@dataclass(frozen=True)
class Started:
    code: ClassVar = "start"
    seat: int


@dataclass(frozen=True)
class PlayersChanged:
    """The seats, a score or a turn on the sheet."""

    code: ClassVar = "players"


@dataclass(frozen=True)
class GameBegun:
    code: ClassVar = "new_game"
    interrupts: bool = False  # an unfinished game, which nobody was asked about


@dataclass(frozen=True)
class TakenUp:
    code: ClassVar = "take_up"


@dataclass(frozen=True)
class GameEnded:
    code: ClassVar = "end_game"


@dataclass(frozen=True)
class TargetSet:
    code: ClassVar = "rules"
    target: int


@dataclass(frozen=True)
class DiceChanged:
    code: ClassVar = "lost_die"
    count: int  # now in play


@dataclass(frozen=True)
class Undone:
    code: ClassVar = "undo"
    step: Step | None = None  # none for a change of games
    before: Moment | None = None
    is_take_up: bool = False  # that change was to an old game


@dataclass(frozen=True)
class Redone:
    code: ClassVar = "redo"
    step: Step | None = None
    before: Moment | None = None
    is_take_up: bool = False


@dataclass(frozen=True)
class PreferenceSet:
    code: str  # the preference's name
    value: Value
    was: Value


@dataclass(frozen=True)
class RulesDeleted:
    code: ClassVar = "delete_rules"
    name: str


@dataclass(frozen=True)
class Renamed:
    """In the stored games."""

    code: ClassVar = "rename_all"
    old: str
    new: str


@dataclass(frozen=True)
class Forgotten:
    code: ClassVar = "forget"
    game: int
    forgotten: bool  # or brought back


@dataclass(frozen=True)
class PastEdited:
    code: ClassVar = "edit"
    game: int
    undone: bool


@dataclass(frozen=True)
class DateSet:
    code: ClassVar = "date"
    today: date


@dataclass(frozen=True)
class PhonesSet:
    code: ClassVar = "phones"
    action: str
    saved: bool = True  # or it lasts only until the power goes


@dataclass(frozen=True)
class EmblemSet:
    code: str  # emblem_taught or emblem_forgotten
    face: int | None = None  # that it was taught as


@dataclass(frozen=True)
class Repeated:
    """ROLL was pressed for a throw that has been scored."""

    code: ClassVar = "repeat"


@dataclass(frozen=True)
class Revised:
    """What follows stands in for moves that were shown, or a player has said that they stand."""

    code: str  # revised or confirmed


@dataclass(frozen=True)
class Woke:
    code: ClassVar = "wake"


@dataclass(frozen=True)
class PoweringOff:
    code: ClassVar = "power_off"


@dataclass(frozen=True)
class Milestone:
    """Follows the throw or the bank that reached it."""

    code: str  # hot_dice, on_board, final_round or win
    seat: int


@dataclass(frozen=True)
class Refused:
    """A command changed nothing. Which of the details are given depends on the code."""

    code: str
    seen: int = 0  # dice
    expected: tuple[int, ...] = ()  # numbers of dice
    missing: int = 0  # points
    cause: str = ""  # the reader's doubt, or the objection in words


Event = (
    Thrown
    | Bust
    | Banked
    | Kept
    | TurnEnded
    | Started
    | PlayersChanged
    | DiceChanged
    | GameBegun
    | TakenUp
    | GameEnded
    | TargetSet
    | Undone
    | Redone
    | PreferenceSet
    | RulesDeleted
    | Renamed
    | Forgotten
    | PastEdited
    | DateSet
    | PhonesSet
    | EmblemSet
    | Repeated
    | Revised
    | Woke
    | PoweringOff
    | Milestone
    | Refused
)


class Refusal(Exception):
    def __init__(self, code: str, cause: str = "") -> None:
        super().__init__(code)
        self.event = Refused(code, cause=cause)


def as_values(event: Event) -> dict[str, object]:
    """Its code, and those of its fields that JSON can hold."""
    plain = {key: v for key, v in vars(event).items() if isinstance(v, int | str | tuple)}
    return {"code": event.code} | {
        key: list(v) if isinstance(v, tuple) else v for key, v in plain.items()
    }


def refused(error: Refusal | InputError | rules.IllegalMove) -> Refused:
    match error:
        case Refusal():
            return error.event
        case InputError():
            return Refused("invalid", cause=str(error))
        case rules.WrongCount():
            return Refused("wrong_count", seen=error.thrown, expected=error.expected)
        case rules.NothingToBank():
            return Refused("nothing_to_bank")
        case rules.MustRoll():
            return Refused("must_roll")
        case rules.NotOnBoard():
            return Refused("not_on_board", missing=error.missing)
        case rules.TooFewPoints():
            return Refused("too_few_points", missing=error.missing)
        case _:
            return Refused("illegal", cause=str(error))


def events_of_step(now: Moment) -> Iterator[Event]:
    """What the step that led to this moment did, in order."""
    moves = now.step.moves if now.step else ()
    if now.step and now.step.is_written_turn and now.before and now.before.before:
        yield from _events_of_move(rules.Bank(), now.before.before.game, now.game)
        return
    played = any(isinstance(move, PlayingOn) for move in moves)
    for moment in reversed(list(islice(now.backward(), len(moves)))):
        assert moment.before
        assert moment.move
        # Counters that go with a throw, and what a correction plays again, are no news.
        if isinstance(moment.move, PlayingOn) or (moment is now and not played):
            yield from _events_of_move(moment.move, moment.before.game, moment.game)


def _events_of_move(move: rules.Move, before: Game, after: Game) -> Iterator[Event]:
    seat, end = before.seat, after.ending
    match move:
        case rules.Throw() if end and end.outcome is rules.Outcome.BANK:  # six 1s win at once
            yield Thrown(seat, after.dice, end.points)
            yield Banked(seat, end.points, after.scores[seat])
        case rules.Throw() | rules.EndTurn(bust=True) if end:
            dice = after.dice if isinstance(move, rules.Throw) else ()
            yield Bust(seat, dice, end.points, end.penalty)
        case rules.Throw():
            yield Thrown(seat, after.dice, after.turn_points)
            if after.hot_dice:
                yield Milestone("hot_dice", seat)
        case rules.Bank():
            yield Banked(seat, end.points if end else before.turn_points, after.scores[seat])
            if not before.player.on_board:
                yield Milestone("on_board", seat)
        case rules.Keep():
            yield Kept(move.dice, after.turn_points - after.set_aside)
        case rules.EndTurn():
            yield TurnEnded(seat)
        case rules.Start():
            yield Started(after.seat)
        case rules.SetDice(count):
            yield DiceChanged(count)
        case rules.SetTarget(target):
            yield TargetSet(target)
        case rules.EndGame():
            yield GameEnded()
        case _:
            yield PlayersChanged()
    is_news = (after.phase, after.winners) != (before.phase, before.winners)
    if is_news and after.phase in (Phase.FINAL, Phase.OVER):
        yield Milestone("win" if after.winners else "final_round", after.ranking[0])
