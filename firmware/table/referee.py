"""Acts on what is in the tray: scores it, refuses it or asks."""

from collections.abc import Callable, Collection
from typing import Protocol

from firmware.table import words
from firmware.table.judge import (
    SLID,
    UNMOVED,
    LastThrow,
    Verdict,
    counters_left_in,
    judge,
    moves_since_open_throw,
    pair_up,
    places_of,
)
from firmware.table.messages import Answer, Question, Refusal, ask
from firmware.table.record import Place, Source, Step
from firmware.table.scorekeeper import Scorekeeper
from hardware import CameraError
from rules import Bank, EndTurn, Game, Move, Phase, Throw, play
from vision import Reading


class Sight(Protocol):
    """The camera and the reader, as the table needs them."""

    def look(self) -> Reading:
        """Look until sure, for a few seconds at most. Raises `CameraError`."""

    def peek(self) -> Reading | None:
        """Look once, if that is quick."""

    def note_accepted(self) -> None:
        """The latest picture was scored."""

    def note_doubted(self) -> None:
        """The latest picture was refused as unclear."""

    def note_corrected(self) -> None:
        """A player changed a face in the picture that was scored last."""


class Referee:
    def __init__(self, keeper: Scorekeeper, sight: Sight) -> None:
        self._keeper = keeper
        self._sight = sight
        # Dice that the watch lets lie, where they last lay: they may slide on, wave by wave.
        self.idle: tuple[Place, ...] = ()

    def roll(self, ruled_out: Collection[Verdict] = ()) -> Question | None:
        try:
            reading = self._sight.look()
        except CameraError as error:
            raise Refusal("no_camera", "No camera") from error
        return self.decide(reading, ruled_out)

    def roll_for_lost_die(self) -> Question | None:
        """A die that had jumped out can undo a bust even when no person is next to throw."""
        if moves_since_open_throw(self._keeper.now) is None:
            return None
        reading = self._sight.peek()
        if reading and judge(self._keeper.now, reading) is Verdict.EXTRA_DIE:
            return self.act_on(Verdict.EXTRA_DIE, reading)
        return None

    def bank(self) -> Question | None:
        keeper, reading = self._keeper, self._sight.peek()
        unread = bool(keeper.record and keeper.record.unread)
        if reading and self._looks_like_a_throw(reading):
            last = LastThrow.before(keeper.now)
            if last.places or not last.has_faces_of(reading):
                return self.decide(reading)
            unread = True  # or these are the dice that were entered by hand
        banked = play(keeper.game, Bank()).ending
        if banked and unread:
            yes = Answer("yes", f"Bank {banked.points}", lambda: keeper.move(Bank()))
            return ask("bank_unread", "Bank anyway?", [yes], "A throw was not read")
        keeper.move(Bank())
        return None

    def is_stale(self, reading: Reading, seen_thrown: bool = False) -> bool:
        """Whether these dice were scored before, though perhaps undone or in another game.

        Only a press of ROLL may score them again.
        """
        near = pair_up(UNMOVED if seen_thrown else SLID, self._keeper.tray, reading.dice)
        return len(near) == len(reading.dice)

    def decide(self, reading: Reading, ruled_out: Collection[Verdict] = ()) -> Question | None:
        return self.act_on(judge(self._keeper.now, reading, ruled_out), reading, ruled_out)

    def act_on(
        self, verdict: Verdict, reading: Reading, ruled_out: Collection[Verdict] = ()
    ) -> Question | None:
        keeper, game = self._keeper, self._keeper.game
        keeper.mark_unread(verdict is Verdict.UNCLEAR)
        places = places_of(reading)

        def yes(label: str) -> list[Answer]:
            return [Answer("yes", label, lambda: self.decide(reading, {*ruled_out, verdict}))]

        def score(*moves: Move) -> None:
            keeper.play(Step(moves, Source.CAMERA, places))
            self.idle = ()
            self._sight.note_accepted()

        match verdict:
            case Verdict.UNCLEAR:
                self._sight.note_doubted()
                raise words.unclear(reading.doubt)
            case Verdict.NO_DICE:
                advice = f"Throw {words.either(game.dice_to_throw)}, then ROLL"
                raise Refusal(verdict, "No dice in the tray", advice)
            case Verdict.NOT_THROWN:
                raise words.not_thrown(game, len(reading.dice))
            case Verdict.WRONG_COUNT:
                raise words.wrong_count(len(reading.dice), game.dice_to_throw)
            case Verdict.EXTRA_DIE:
                return self._extra_die(reading)
            case Verdict.SAME_FACES:
                new = yes("Yes, a new throw")
                same = LastThrow.before(keeper.now).has_faces_of(reading)
                title = "Same faces. Thrown?" if same else "Were these thrown?"
                return ask(verdict, title, new, dice=reading.faces, cancel="No")
            case Verdict.COUNTER_IN_TRAY:
                left, thrown = counters_left_in(keeper.now, reading), yes("It was thrown")
                title, lift = "Counter left in?", "I'll lift it out"
                return ask(verdict, title, thrown, "did not move", left, cancel=lift)
            case Verdict.HANDED_ON:
                return handed_on(game, Throw(reading.faces), score)
            case Verdict.SCORED:
                score(Throw(reading.faces))
                return None

    def _looks_like_a_throw(self, reading: Reading) -> bool:
        now = self._keeper.now
        return judge(now, reading) is Verdict.SCORED and not (
            self.is_stale(reading)
            or LastThrow.at(self.idle).slid_to(reading.dice)
            or LastThrow.before(now).lying_within(UNMOVED, reading.dice)
        )

    def _extra_die(self, reading: Reading) -> Question:
        # The dice that were there keep their faces, which a player may have corrected.
        known = pair_up(UNMOVED, LastThrow.before(self._keeper.now).places, reading.dice)
        places = [known.get(index, place) for index, place in enumerate(places_of(reading))]
        faces = tuple(sorted(place.face for place in places))

        def add() -> None:
            self._keeper.amend([Throw(faces)], places, Source.CAMERA)
            self._sight.note_accepted()

        yes = Answer("yes", "Add it to the throw", add)
        return ask(Verdict.EXTRA_DIE, "A die came back?", [yes], dice=faces, cancel="No")


def handed_on(game: Game, throw: Throw, carry_out: Callable[..., None]) -> Question:
    """Asks how a turn ended that nobody pressed for, before the next player's throw."""

    def end_with(ending: Move) -> None:
        carry_out(*passing_on(game, ending, throw))

    banked = Answer("banked", f"Banked {game.turn_points}", lambda: end_with(Bank()))
    bust = Answer("bust", "Bust", lambda: end_with(EndTurn(bust=True)))
    text = f"What did {game.player.name} do?"
    return ask(Verdict.HANDED_ON, "Dice handed on?", [banked, bust], text)


def passing_on(game: Game, ending: Move, throw: Throw) -> tuple[Move, ...]:
    """The end of a turn, and these real dice as the next throw if a person is next."""
    after = play(game, ending)
    return (ending,) if after.phase is Phase.OVER or after.player.computer else (ending, throw)
