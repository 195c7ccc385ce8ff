"""Acts on what is in the tray: scores it, refuses it or asks."""

from collections.abc import Callable, Collection
from typing import Protocol

from firmware.record import Place, Source, Step
from firmware.table import words
from firmware.table.judge import UNMOVED, Verdict, counters_left_in, judge, lying_within
from firmware.table.messages import Answer, Question, Refusal, ask
from firmware.table.scorekeeper import Scorekeeper
from hardware import CameraError
from rules import Bank, EndTurn, Move, Throw, play
from vision import Reading


class Sight(Protocol):
    """The camera and the reader, as the table needs them."""

    def look(self) -> Reading:
        """Look until sure, for a few seconds at most. Raises `CameraError`."""

    def peek(self) -> Reading | None:
        """Look once, if that is quick."""

    def note(self, why: str) -> None:
        """The latest picture was `accepted` or `doubted`, or the accepted one was `corrected`."""


class Referee:
    def __init__(self, keeper: Scorekeeper, sight: Sight) -> None:
        self._keeper = keeper
        self.sight = sight
        self._unclear_at: object = None  # the moment at which a throw was refused as unclear
        self._taken_back: list[tuple[Place, ...]] = []
        self.remember_undone()

    def roll(self, ruled_out: Collection[Verdict] = ()) -> Question | None:
        try:
            reading = self.sight.look()
        except CameraError as error:
            raise Refusal("no_camera", "No camera") from error
        return self.decide(reading, ruled_out)

    def bank(self) -> Question | None:
        keeper = self._keeper
        reading = self.sight.peek()
        if (
            reading
            and not self.was_undone(reading)
            and judge(keeper.now, reading) is Verdict.SCORED
        ):
            return self.decide(reading)
        banked = play(keeper.game, Bank()).ending
        if banked and self._unclear_at is keeper.now:
            yes = Answer("yes", f"Bank {banked.points}", lambda: keeper.move(Bank()))
            return ask("bank_unread", "Bank anyway?", [yes], "A throw was not read")
        keeper.move(Bank())
        return None

    def forget_unclear(self) -> None:
        self._unclear_at = None

    def remember_undone(self) -> None:
        if self._keeper.record:
            self._taken_back = [step.places for step in self._keeper.record.undone if step.places]

    def was_undone(self, reading: Reading) -> bool:
        """Whether this is a throw that was undone. Only a press of ROLL may score it again."""
        return any(
            len(lying_within(UNMOVED, places, reading.dice)) == len(reading.dice)
            for places in self._taken_back
        )

    def decide(self, reading: Reading, ruled_out: Collection[Verdict] = ()) -> Question | None:
        return self.act_on(judge(self._keeper.now, reading, ruled_out), reading, ruled_out)

    def act_on(
        self, verdict: Verdict, reading: Reading, ruled_out: Collection[Verdict] = ()
    ) -> Question | None:
        keeper, game = self._keeper, self._keeper.game
        self._unclear_at = keeper.now if verdict is Verdict.UNCLEAR else None
        throw = Throw(reading.faces)

        def yes(label: str) -> list[Answer]:
            return [Answer("yes", label, lambda: self.decide(reading, {*ruled_out, verdict}))]

        def score(*before: Move) -> None:
            keeper.play(Step((*before, throw), Source.CAMERA, _places(reading)))
            self.sight.note("accepted")

        def add_die() -> None:
            keeper.amend([throw], _places(reading), Source.CAMERA)
            self.sight.note("accepted")

        match verdict:
            case Verdict.UNCLEAR:
                self.sight.note("doubted")
                keeper.count_doubt()
                raise words.unclear(reading.doubt)
            case Verdict.NO_DICE:
                advice = f"Throw {words.either(game.dice_to_throw)}, then ROLL"
                raise Refusal(verdict, "No dice in the tray", advice)
            case Verdict.NOT_THROWN:
                raise words.not_thrown(game, len(reading.dice))
            case Verdict.WRONG_COUNT:
                raise words.wrong_count(len(reading.dice), game.dice_to_throw)
            case Verdict.EXTRA_DIE:
                add = Answer("yes", "Add it to the throw", add_die)
                return ask(verdict, "A die came back?", [add], dice=reading.faces, cancel="No")
            case Verdict.SAME_FACES:
                new = yes("Yes, a new throw")
                return ask(verdict, "Same faces. Thrown?", new, dice=reading.faces, cancel="No")
            case Verdict.COUNTER_IN_TRAY:
                left, thrown = counters_left_in(keeper.now, reading), yes("It was thrown")
                title, lift = "Counter left in?", "I'll lift it out"
                return ask(verdict, title, thrown, "did not move", left, cancel=lift)
            case Verdict.HANDED_ON:
                return handed_on(game.player.name, game.turn_points, score)
            case Verdict.SCORED:
                score()
                return None


def handed_on(name: str, points: int, end_turn_with: Callable[[Move], None]) -> Question:
    """Asks how a turn ended that nobody pressed for."""
    banked = Answer("banked", f"Banked {points}", lambda: end_turn_with(Bank()))
    bust = Answer("bust", "Bust", lambda: end_turn_with(EndTurn(bust=True)))
    return ask(Verdict.HANDED_ON, "Dice handed on?", [banked, bust], f"What did {name} do?")


def _places(reading: Reading) -> tuple[Place, ...]:
    return tuple(
        Place(
            int(die.face),
            round(float(die.x), 1),
            round(float(die.y), 1),
            round(float(die.size), 1),
            round(float(die.confidence), 4),
            tuple(map(int, die.other_faces)),
        )
        for die in reading.dice
    )
