"""What a phone may ask of the table, as the JSON of POST /phone/do. docs/phones.md lists them."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from rules import DICE, MOST_PLAYERS, Strength

Face = Annotated[int, Meta(ge=1, le=6)]
Faces = Annotated[tuple[Face, ...], Meta(min_length=1, max_length=DICE)]
Number = Annotated[int, Meta(ge=-(10**9), le=10**9)]
Seat = Annotated[int, Meta(ge=0, lt=MOST_PLAYERS)]
RuleValues = dict[str, str | Number | bool]


class _Order(Struct, tag_field="do", forbid_unknown_fields=True, frozen=True):
    pass


class ForTheGame(_Order, frozen=True):
    revision: str  # of the state that its sender was looking at


class Person(Struct, forbid_unknown_fields=True, frozen=True):
    name: str
    computer: Strength | None = None


class Roll(ForTheGame, tag="roll", frozen=True):
    pass


class Bank(ForTheGame, tag="bank", frozen=True):
    pass


class Undo(ForTheGame, tag="undo", frozen=True):
    pass


class Redo(ForTheGame, tag="redo", frozen=True):
    pass


class EndTurn(ForTheGame, tag="end_turn", frozen=True):
    pass


class Review(ForTheGame, tag="review", frozen=True):
    """Ask about the game's first `?`."""


class Answer(ForTheGame, tag="answer", frozen=True):
    answer: Number  # its place among the question's, since players' names are codes too
    dice: Faces | None = None  # for `best_guess`: what they really show


class Throw(ForTheGame, tag="throw", frozen=True):
    dice: Faces


class Retype(ForTheGame, tag="retype", frozen=True):
    dice: Faces


class Counters(ForTheGame, tag="counters", frozen=True):
    dice: Faces


class Kept(ForTheGame, tag="kept", frozen=True):
    dice: Faces


class NextPlayer(ForTheGame, tag="next_player", frozen=True):
    ending: Literal["bank", "bust", "pass"]


class DiceInPlay(ForTheGame, tag="dice_in_play", frozen=True):
    count: Number


class Weighty(ForTheGame, kw_only=True, frozen=True):
    """The table asks first if it would change more than a total."""

    confirmed: bool = False


class Turn(Weighty, tag="turn", frozen=True):
    number: Number
    points: Number


class TurnFace(Weighty, tag="turn_face", frozen=True):
    number: Number
    throw: Number
    wrong: Face
    right: Face


class TurnCounters(Weighty, tag="turn_counters", frozen=True):
    number: Number
    throw: Number
    dice: Faces


class GiveTurn(Weighty, tag="give_turn", frozen=True):
    number: Number
    seat: Seat


class AddTurn(Weighty, tag="add_turn", frozen=True):
    number: Number
    seat: Seat
    points: Number


class RemoveTurn(Weighty, tag="remove_turn", frozen=True):
    number: Number


class Target(Weighty, tag="target", frozen=True):
    points: Number


class EndGame(Weighty, tag="end_game", frozen=True):
    pass


class TakeUp(ForTheGame, tag="take_up", frozen=True):
    game: Number


class SitOut(ForTheGame, tag="sit_out", frozen=True):
    seat: Seat


class Return(ForTheGame, tag="return", frozen=True):
    seat: Seat


class Score(ForTheGame, tag="score", frozen=True):
    seat: Seat
    score: Number


class Start(ForTheGame, tag="start", frozen=True):
    seat: Seat


class Rename(ForTheGame, tag="rename", frozen=True):
    seat: Seat
    name: str


class Move(ForTheGame, tag="move", frozen=True):
    seat: Seat
    to: Seat


class Join(ForTheGame, tag="join", frozen=True):
    player: Person


class Leave(ForTheGame, tag="leave", frozen=True):
    seat: Seat


class Computer(ForTheGame, tag="computer", frozen=True):
    seat: Seat
    strength: Strength | None


class NewGame(ForTheGame, tag="new_game", frozen=True):
    players: tuple[Person, ...]
    rules: str | None = None  # a set's name


class UseRules(_Order, tag="rules", frozen=True):
    name: str


class SaveRules(_Order, tag="save_rules", frozen=True):
    values: RuleValues


class DeleteRules(_Order, tag="delete_rules", frozen=True):
    name: str


class Switch(_Order, tag="switch", frozen=True):
    name: Literal["coach", "hands_free", "auto_bank", "large_type"]
    on: bool


class Sound(_Order, tag="sound", frozen=True):
    sound: Literal["off", "chimes", "voice"]


class Date(_Order, tag="date", frozen=True):
    now: Annotated[datetime, Meta(tz=False)]  # on the phone's own clock


class Calibrate(_Order, tag="calibrate", frozen=True):
    answer: Literal["start", "yes", "no", "cancel"]
    prompt: str | None = None  # the code of the one that is answered


class ShowCode(_Order, tag="show_code", frozen=True):
    pass


Order = (
    Roll
    | Bank
    | Undo
    | Redo
    | EndTurn
    | Review
    | Answer
    | Throw
    | Retype
    | Counters
    | Kept
    | NextPlayer
    | DiceInPlay
    | Turn
    | TurnFace
    | TurnCounters
    | GiveTurn
    | AddTurn
    | RemoveTurn
    | Target
    | EndGame
    | TakeUp
    | SitOut
    | Return
    | Score
    | Start
    | Rename
    | Move
    | Join
    | Leave
    | Computer
    | NewGame
    | UseRules
    | SaveRules
    | DeleteRules
    | Switch
    | Sound
    | Date
    | Calibrate
    | ShowCode
)
