"""The menu's "fix this throw": the eraser."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from firmware.table import words
from firmware.table.judge import Verdict, moves_since_open_throw
from firmware.table.messages import Action, Answer, Question, ask
from firmware.table.record import Place, Step
from firmware.table.referee import Referee, Sight, handed_on, passing_on
from firmware.table.scorekeeper import Scorekeeper
from rules import DICE, FACES, EndTurn, Game, Keep, Move, Throw, without

Faces = tuple[int, ...]

_DOUBTS_OF_A_NEW_THROW = (
    Verdict.NOT_THROWN,
    Verdict.EXTRA_DIE,
    Verdict.SAME_FACES,
    Verdict.COUNTER_IN_TRAY,
)


class Fixes:
    def __init__(self, keeper: Scorekeeper, referee: Referee, sight: Sight) -> None:
        self._keeper = keeper
        self._referee = referee
        self._sight = sight

    def answers(self) -> Iterator[Answer]:
        """The fixes that make sense now."""
        now, game = self._keeper.now, self._keeper.game
        throw = now.last_real_throw() if moves_since_open_throw(now) is not None else None
        if throw and throw.step:
            yield Answer(
                "face", "Change a face", partial(self._which_die, throw.game.dice, throw.step)
            )
        if len(game.choices) > 1 and not game.player.computer:
            yield Answer("counters", "Other counters", self._which_counters)
        if game.dice_to_throw and not game.player.computer:
            yield Answer("enter", "Enter the next throw", self.enter)
            recount = partial(self._referee.roll, _DOUBTS_OF_A_NEW_THROW)
            yield Answer("new_throw", "Tray is a new throw", recount)
        if throw and throw.step and throw.before:
            before, dice = throw.before.game, throw.game.dice
            retype = partial(_by_hand, before, partial(self._retyped, throw.step))
            yield Answer("retype", "Retype this throw", retype)
            if len(dice) == DICE:
                give = partial(self._give_on, before, dice, throw.step)
                yield Answer("next_player", "Next player threw it", give)

    def enter(self) -> Question:
        """The next throw, with no camera."""
        return _by_hand(self._keeper.game, self._keeper.move)

    def _which_die(self, dice: Faces, step: Step) -> Question:
        places = sorted(step.places, key=lambda place: place.confidence)
        faces = dict.fromkeys([*(place.face for place in places), *dice])
        answers = [
            _face_answer(face, partial(self._which_face, dice, step, face)) for face in faces
        ]
        return ask("which_die", "Which one is wrong?", answers, dice=dice)

    def _which_face(self, dice: Faces, step: Step, wrong: int) -> Question:
        alike = [place for place in step.places if place.face == wrong]
        least_sure = min(alike, key=lambda place: place.confidence, default=None)

        def change(face: int) -> None:
            changed = tuple(sorted((*without(dice, (wrong,)), face)))
            places = [_corrected(p, face) if p is least_sure else p for p in step.places]
            self._keeper.amend([Throw(changed)], places, step.source)
            if least_sure:
                self._sight.note_corrected()

        likeliest = dict.fromkeys((*(least_sure.other_faces if least_sure else ()), *FACES))
        answers = [_face_answer(f, partial(change, f)) for f in likeliest if f != wrong]
        return ask("which_face", "What is it really?", answers, "is wrong", [wrong])

    def _retyped(self, step: Step, throw: Throw) -> None:
        # The dice still lie there, and must not pass for a new throw at the next press.
        misread = sorted(step.places, key=lambda place: -place.confidence)
        places = []
        for face in throw.dice:
            if place := next((place for place in misread if place.face == face), None):
                misread.remove(place)
                places.append(place)
        faces = without(throw.dice, tuple(place.face for place in places))
        self._keeper.amend([throw], [*places, *map(_corrected, misread, faces)], step.source)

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

    def _give_on(self, before: Game, dice: Faces, step: Step) -> Question | None:
        def amend(*moves: Move) -> None:
            self._keeper.amend(moves, step.places, step.source)

        if before.mid_turn:
            return handed_on(before, Throw(dice), amend)
        amend(*passing_on(before, EndTurn(), Throw(dice)))
        return None


def _by_hand(game: Game, play: Callable[[Throw], None]) -> Question:
    """Asks how many dice, if that is open, and then for each face."""

    def next_face(count: int, entered: Faces) -> Question:
        def add(face: int) -> Question | None:
            if len(entered) + 1 < count:
                return next_face(count, (*entered, face))
            play(Throw(tuple(sorted((*entered, face)))))
            return None

        # From the last face upward, so that dice entered lowest first take the fewest presses.
        start = FACES.index(entered[-1]) if entered else 0
        answers = [_face_answer(face, partial(add, face)) for face in FACES[start:] + FACES[:start]]
        title = f"Die {len(entered) + 1} of {count}: {game.player.name}"
        return ask(
            "enter_face", title, answers, "" if entered else "Lowest first is quickest", entered
        )

    likeliest = game.dice_left(game.counters) if game.counters else DICE
    counts = sorted(game.dice_to_throw, key=lambda count: count != likeliest)
    if len(counts) == 1:
        return next_face(counts[0], ())
    answers = [Answer(str(n), words.dice_count(n), partial(next_face, n, ())) for n in counts]
    return ask("how_many", f"How many, {game.player.name}?", answers)


def _face_answer(face: int, action: Action) -> Answer:
    return Answer(str(face), str(face), action, (face,))


def _corrected(place: Place, face: int) -> Place:
    seen = place.misread_as or place.face
    return replace(place, face=face, confidence=1.0, misread_as=None if seen == face else seen)
