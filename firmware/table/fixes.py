"""The menu's "fix this throw": the eraser."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from firmware.record import Moment, Place, Step
from firmware.table import words
from firmware.table.judge import Verdict, moves_since_open_throw
from firmware.table.messages import Action, Answer, Question, ask
from firmware.table.referee import Referee, handed_on
from firmware.table.scorekeeper import Scorekeeper
from rules import DICE, FACES, EndTurn, Keep, Move, Throw, without

_DOUBTS_OF_A_NEW_THROW = (
    Verdict.NOT_THROWN,
    Verdict.EXTRA_DIE,
    Verdict.SAME_FACES,
    Verdict.COUNTER_IN_TRAY,
)


class Fixes:
    def __init__(self, keeper: Scorekeeper, referee: Referee) -> None:
        self._keeper = keeper
        self._referee = referee

    def answers(self) -> Iterator[Answer]:
        """The fixes that make sense now."""
        now, game = self._keeper.now, self._keeper.game
        throw = now.last_real_throw() if moves_since_open_throw(now) is not None else None
        if throw:
            yield Answer("face", "Change a face", partial(self._which_die, throw))
        if len(game.choices) > 1 and not game.player.computer:
            yield Answer("counters", "Other counters", self._which_counters)
        if game.dice_to_throw and not game.player.computer:
            yield Answer("enter", "Enter a throw by hand", self.enter)
            recount = partial(self._referee.roll, _DOUBTS_OF_A_NEW_THROW)
            yield Answer("new_throw", "Tray is a new throw", recount)
        if throw and throw.before and len(throw.game.dice) == DICE:
            yield Answer("next_player", "Next player threw it", partial(self._give_on, throw))

    def enter(self) -> Question:
        """A throw with no camera: how many dice, if that is open, then each face."""
        game = self._keeper.game
        likeliest = game.dice_left(game.counters) if game.counters else DICE
        counts = sorted(game.dice_to_throw, key=lambda count: count != likeliest)
        if len(counts) == 1:
            return self._next_face(counts[0], ())
        answers = [
            Answer(str(count), words.dice_count(count), partial(self._next_face, count, ()))
            for count in counts
        ]
        return ask("how_many", "How many were thrown?", answers)

    def _next_face(self, count: int, entered: tuple[int, ...]) -> Question:
        def add(face: int) -> Question | None:
            if len(entered) + 1 < count:
                return self._next_face(count, (*entered, face))
            self._keeper.play(Step((Throw(tuple(sorted((*entered, face)))),)))
            return None

        # From the last face upward, so that dice entered lowest first take the fewest presses.
        start = FACES.index(entered[-1]) if entered else 0
        answers = [_face_answer(face, partial(add, face)) for face in FACES[start:] + FACES[:start]]
        hint = "" if entered else "Lowest first is quickest"
        return ask("enter_face", f"Die {len(entered) + 1} of {count}", answers, hint, entered)

    def _which_die(self, throw: Moment) -> Question:
        places = sorted(throw.step.places if throw.step else (), key=lambda p: p.confidence)
        faces = dict.fromkeys([place.face for place in places] or throw.game.dice)
        answers = [_face_answer(face, partial(self._which_face, throw, face)) for face in faces]
        return ask("which_die", "Which one is wrong?", answers, dice=throw.game.dice)

    def _which_face(self, throw: Moment, wrong: int) -> Question:
        step = throw.step or Step(())
        alike = [place for place in step.places if place.face == wrong]
        least_sure = min(alike, key=lambda place: place.confidence, default=None)

        def change(face: int) -> None:
            dice = tuple(sorted((*without(throw.game.dice, (wrong,)), face)))
            places = [_corrected(p, face) if p is least_sure else p for p in step.places]
            self._keeper.amend([Throw(dice)], places, step.source)
            if least_sure:
                self._referee.sight.note("corrected")

        likeliest = dict.fromkeys((*(least_sure.other_faces if least_sure else ()), *FACES))
        answers = [_face_answer(f, partial(change, f)) for f in likeliest if f != wrong]
        return ask("which_face", "What is it really?", answers, "is wrong", [wrong])

    def _which_counters(self) -> Question:
        answers = [
            Answer(
                "".join(map(str, choice.dice)),
                f"= {choice.points}",
                partial(self._keeper.move, Keep(choice.dice)),
                choice.dice,
            )
            for choice in self._keeper.game.choices
        ]
        return ask("counters", "Keep which?", answers)

    def _give_on(self, throw: Moment) -> Question | None:
        step = throw.step or Step(())
        before = (throw.before or throw).game

        def end_turn_with(ending: Move) -> None:
            self._keeper.amend([ending, Throw(throw.game.dice)], step.places, step.source)

        if before.mid_turn:
            return handed_on(before.player.name, before.turn_points, end_turn_with)
        end_turn_with(EndTurn())
        return None


def _face_answer(face: int, action: Action) -> Answer:
    return Answer(str(face), str(face), action, (face,))


def _corrected(place: Place, face: int) -> Place:
    seen = place.misread_as or place.face
    return replace(place, face=face, confidence=1.0, misread_as=None if seen == face else seen)
