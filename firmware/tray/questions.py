"""The questions about a landing. Each answer is the command that carries it out."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from firmware.config.preferences import Preference
from firmware.table.commands import (
    Answer,
    Ask,
    Claim,
    Command,
    Dismiss,
    Faces,
    PutOff,
    Question,
    Score,
    Vouch,
)
from firmware.table.passing import after_bank, passing_on
from firmware.tray.case import Case
from firmware.tray.evidence import faces_shown
from rules import Bank, Counters, EndTurn, Game, Move, Throw
from vision.tracking import TrackedDie


def ask(code: str, cancel: Command, *answers: Answer, dice: Faces = ()) -> Ask:
    return Ask(Question(code, (Answer("cancel", cancel), *answers), dice))


def no(case: Case) -> Dismiss:
    """It was no throw."""
    return Dismiss(case.end, ends_press=True)


def not_now(case: Case) -> Command:
    """A player who pressed has seen the question. One who did not may have missed it."""
    if case.snapshot.press:
        return Dismiss(case.end, was_throw=True, ends_press=True)
    return PutOff(case.end)


def same_faces(case: Case) -> Ask:
    yes = Answer("yes", Vouch(Claim.THROWN, case.landing.numbers))
    return ask("same_faces", no(case), yes, dice=case.landing.faces)


def missed_throw(case: Case, faces: Faces) -> Ask:
    yes = Answer("yes", Vouch(Claim.COUNTS, faces=faces))
    answers = [yes, Answer("no", Dismiss(case.end, was_throw=True))]
    if case.last_throw is not case.next_throw and case.last_throw:
        answers.append(Answer("none", Dismiss(case.last_throw.number - 1, was_throw=True)))
    return ask("missed_throw", PutOff(case.evidence.latest.number), *answers, dice=faces)


def code_of(faces: Faces) -> str:
    return "".join(map(str, faces))


def which_thrown(case: Case, stories: list[Case]) -> Ask:
    answers = {code_of(story.landing.faces): story.landing for story in reversed(stories)}
    return ask(
        "which_thrown",
        PutOff(case.evidence.latest.number),
        *(
            Answer(code, Vouch(Claim.THROWN, landing.numbers), landing.faces)
            for code, landing in reversed(answers.items())
        ),
        Answer("no", no(case)),
    )


def which_faces(case: Case, choices: dict[Faces, Command], *more: Answer) -> Ask:
    """The same question, where the answers are not all stories of this landing."""
    answers = (Answer(code_of(dice), then, dice) for dice, then in choices.items())
    return ask("which_thrown", PutOff(case.end), *answers, *more)


def which_kept(case: Case, scores: Iterable[tuple[Counters, Score]]) -> Ask:
    answers = (Answer(code_of(kept.dice), score, kept.dice) for kept, score in scores)
    return ask("which_kept", PutOff(case.evidence.latest.number), *answers)


def whose_throw(
    game: Game, following: Game, own: Command, theirs: Command, dice: Faces, told: int = 0
) -> Ask:
    answers = Answer(game.player.name, own), Answer(following.player.name, theirs)
    return ask("whose_throw", PutOff(told), *answers, dice=dice)


def counter_in_tray(case: Case, *more: Answer) -> Ask:
    yes = Answer("yes", Vouch(Claim.ALL_THROWN))
    dice = faces_shown(case.landing.others)
    return ask("counter_in_tray", PutOff(case.end), yes, *more, dice=dice)


def left_in_tray(case: Case, dice: Sequence[TrackedDie]) -> Ask:
    """Like `counter_in_tray`, but about these dice alone."""
    thrown = Vouch(Claim.THROWN, case.landing.numbers.union(each.number for each in dice))
    return ask("counter_in_tray", PutOff(case.end), Answer("yes", thrown), dice=faces_shown(dice))


def handed_on(case: Case, score: Score, *more: Answer) -> Ask:
    """`score` is that of the next player's dice alone."""
    answers = [
        Answer("banked", after_ending(case, score, Bank()), possible=bool(after_bank(case.game))),
        Answer("bust", after_ending(case, score, EndTurn(bust=True))),
    ]
    if after_bank(case.game) and not case.snapshot.preferences.auto_bank:
        answers.append(Answer("always", after_ending(case, score, Bank(), "auto_bank")))
    return ask("handed_on", not_now(case), *answers, *more)


def after_ending(
    case: Case, score: Score, ending: Move, switch_on: Preference | None = None
) -> Score:
    """The score of a throw, as the next player's."""
    throw = score.moves[-1]
    assert isinstance(throw, Throw)
    # An illegal bank is for the table to refuse.
    legal = not isinstance(ending, Bank) or after_bank(case.game)
    moves = passing_on(case.game, ending, throw) if legal else (ending,)
    places = score.places if throw in moves else ()
    return replace(score, moves=moves, places=places, switch_on=switch_on)
