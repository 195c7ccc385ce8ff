"""A game as it is kept: its first state and every step since, with a place for undo and redo."""

import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from enum import StrEnum
from functools import reduce
from itertools import islice

from rules import (
    AddTurn,
    Bank,
    EndTurn,
    Game,
    Keep,
    Move,
    RemoveTurn,
    SetPoints,
    Start,
    Throw,
    play,
)

PlayingOn = Throw | Bank | EndTurn | Start  # after one of these the last throw cannot be fixed


class Source(StrEnum):
    """Where a step's moves came from."""

    CAMERA = "camera"  # real dice, as the reader saw them
    HAND = "hand"  # the buttons: a bank, a correction, or real dice entered face by face
    COMPUTER = "computer"


@dataclass(frozen=True)
class Place:
    """Where a die lay, in pixels."""

    face: int
    x: float
    y: float
    size: float
    confidence: float = 1.0
    other_faces: tuple[int, ...] = ()  # likeliest first
    misread_as: int | None = None  # what the reader said, if a player corrected it

    @property
    def spot(self) -> tuple[float, float]:
        """The die's position, which identifies it even after a restart or a correction."""
        return self.x, self.y


@dataclass(frozen=True)
class Step:
    """What one press did, and one undo takes back."""

    moves: tuple[Move, ...]
    source: Source = Source.HAND
    places: tuple[Place, ...] = ()  # where the dice of the step's throw lay
    replaces: int = 0  # how many of the latest moves these stand in for

    @property
    def is_written_turn(self) -> bool:
        """Whether it ended the turn in play with points that were written in."""
        return [*map(type, self.moves)] == [EndTurn, SetPoints] and not self.replaces

    @property
    def misread(self) -> bool:
        """Whether a player corrected a face of this step's throw."""
        return any(place.misread_as for place in self.places)


def through_first_throw(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    """The steps up to the first that has a throw, or all of them if none has."""
    throws = (n for n, step in enumerate(steps, 1) if Throw in map(type, step.moves))
    return steps[: next(throws, None)]


@dataclass(frozen=True)
class Mark:
    """A `?` on the steps from `start` up to `end`, which may be none.

    `others` are what may have happened in their place, likeliest first. With no others, the table
    cannot say what else happened.
    """

    start: int
    end: int
    others: tuple[tuple[Step, ...], ...] = ()


@dataclass(frozen=True, eq=False)
class Moment:
    """A game, and the way that it came about. The first moment has only the game."""

    game: Game
    move: Move | None = None
    step: Step | None = None
    before: "Moment | None" = field(default=None, repr=False)

    def backward(self) -> Iterator["Moment"]:
        """This moment and each one before it. Replaced and undone moves are not among them."""
        moment: Moment | None = self
        while moment:
            yield moment
            moment = moment.before

    def after(self, step: Step) -> "Moment":
        """Raises `IllegalMove` if the rules refuse any of the step's moves."""
        moment = next(islice(self.backward(), step.replaces, None))
        for move in step.moves:
            moment = Moment(play(moment.game, move), move, step, moment)
        return moment

    def last_real_throw(self) -> "Moment | None":
        """The latest throw of dice into the tray, whoever threw them."""
        real = (m for m in self.backward() if m.step and m.step.source is not Source.COMPUTER)
        return next((moment for moment in real if isinstance(moment.move, Throw)), None)

    def throws(self) -> "list[Moment]":
        """The moment after each throw, indexed by the `number` that the sheet has for it."""
        return [moment for moment in self.backward() if isinstance(moment.move, Throw)][::-1]

    def since_open_throw(self) -> "list[Moment] | None":
        """What has happened since the last real throw, oldest first; None if it is past fixing."""
        throw, since = self.last_real_throw(), list[Moment]()
        for moment in self.backward():
            if moment is throw:
                return since[::-1]
            moves_turns = isinstance(moment.move, AddTurn | RemoveTurn) and not moment.game.mid_turn
            if isinstance(moment.move, PlayingOn) or moves_turns:
                break
            since.append(moment)
        return None

    def open_throw(self) -> "Moment | None":
        """The last real throw, while it can still be fixed."""
        return None if self.since_open_throw() is None else self.last_real_throw()

    def before_computer(self) -> "Moment":
        """The moment before the moves that the computer has made since a person's last."""
        made = (m for m in self.backward() if not m.step or m.step.source is not Source.COMPUTER)
        return next(made)

    def before_throw(self) -> "Moment":
        """For a throw: the moment before it, and before the counters that went with it."""
        before = self.before
        assert before
        went_with = isinstance(before.move, Keep) and before.step is self.step
        return before.before if went_with and before.before else before

    def bank_before_throw(self) -> "Moment | None":
        """For a throw that was handed on: the bank that it made."""
        before = self.before
        is_bank = before and isinstance(before.move, Bank) and before.step is self.step
        return before if is_bank else None

    @property
    def places(self) -> tuple[Place, ...]:
        return self.step.places if self.step else ()


@dataclass(frozen=True, eq=False)
class GameRecord:
    key: str
    started: datetime  # by a clock that may be wrong, so never used for order
    moments: tuple[Moment, ...]  # the first, then the one after each step
    steps: tuple[Step, ...] = ()
    position: int = 0  # the steps before it stand; the rest were undone, and can be redone
    doubts: int = 0  # how often a throw was refused as unclear
    marks: tuple[Mark, ...] = ()  # also those of undone or corrected steps
    tray: tuple[Place, ...] = ()  # all that lay there at the last throw, even an undone one
    previous: str | None = None  # the game that was on the table before this one
    taken_up_at: int = 0  # the position from which undo leads back to `previous`
    following: str | None = None  # the game that redo leads on to, after such an undo
    dated: bool = True  # whether `started` can be trusted

    @classmethod
    def begin(cls, game: Game) -> "GameRecord":
        started = datetime.now(UTC).replace(microsecond=0)
        return cls(uuid.uuid4().hex, started, (Moment(game),))

    @property
    def now(self) -> Moment:
        return self.moments[self.position]

    @property
    def game(self) -> Game:
        return self.now.game

    @property
    def undone(self) -> tuple[Step, ...]:
        return self.steps[self.position :]

    def after(self, step: Step) -> "GameRecord":
        """The record with this step played. Whatever was undone can no longer be redone."""
        return replace(
            self,
            moments=(*self.moments[: self.position + 1], self.now.after(step)),
            steps=(*self.steps[: self.position], step),
            position=self.position + 1,
            marks=tuple(mark for mark in self.marks if mark.end <= self.position),
            taken_up_at=min(self.taken_up_at, self.position),
            following=None,
        )

    def rewritten(self, start: int, steps: Sequence[Step]) -> "GameRecord":
        """The record with these in place of the steps from `start` on. Raises `IllegalMove`."""
        if start == self.position and not steps:
            return self
        earlier = replace(
            self, moments=self.moments[: start + 1], steps=self.steps[:start], position=start
        )
        return reduce(GameRecord.after, steps, earlier)
