"""The table's questions. Each answer is an account, and carries the command that records it."""

from collections import defaultdict
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from firmware.table import commands as do
from firmware.table.commands import CANCEL, Answer, Faces, Question
from firmware.table.corrections import showing
from firmware.table.marks import settled, standing
from firmware.table.record import GameRecord, Mark, Step, through_first_throw
from rules import Bank, EndTurn, Game, IllegalMove, Keep, SetDice, Start, Throw, play

ABOUT_ONE_THROW = "best_guess", "same_faces"  # codes of questions whose faces can be changed


class _Account(NamedTuple):
    """What some steps say, as far as their first throw."""

    ending: str  # of the turn before that throw: banked, bust, or none
    changes_dice: bool
    dice: Faces
    kept: Faces
    thrower: str
    points: int  # that the player whose turn it was has banked, or has in the turn
    is_unclear: bool  # the reader doubted a die of that throw


def who_starts(game: Game) -> Question:
    seats = [Answer(p.name, do.Play((Start(seat),))) for seat, p in enumerate(game.players)]
    return Question("who_starts", (CANCEL, *seats))


def bank_unread(game: Game) -> Question:
    yes = Answer("yes", do.Play((Bank(),)), player=game.player.name, points=game.turn_points)
    return Question("bank_unread", (CANCEL, yes))


def emblem(picture: bytes, sketch: tuple[str, ...]) -> Question:
    """An emblem most often stands for the six or the one."""
    faces = (Answer(str(face), do.Teach(face, picture), (face,)) for face in (6, 1, 2, 3, 4, 5))
    return Question("emblem", (CANCEL, *faces), sketch=sketch)


def oldest(record: GameRecord, auto_bank: bool) -> Question | None:
    """The question about the game's first `?`, if it has any."""
    return next((about(record, mark, auto_bank) for mark in standing(record)), None)


def about(record: GameRecord, mark: Mark, auto_bank: bool = True) -> Question:
    """The question about a mark. It offers only the accounts that the later moves still fit.

    The account that the game shows is first.

    Those that begin alike are one answer, and a further question tells them apart.
    """
    game, shown = record.moments[mark.start].game, record.steps[mark.start : mark.end]
    offered = [steps for steps in (shown, *mark.others) if _fits(record, mark, steps)]
    alike = defaultdict[_Account, list[tuple[Step, ...]]](list)
    for steps in offered:
        alike[_account(game, steps, _lacks_a_throw(steps, offered))].append(steps)
    accounts = list(alike)
    settles = [_settle(mark, *each) for each in alike.values()]
    code, codes = _codes(accounts)
    answers = [
        Answer(
            name + "+" * codes[:number].count(name),
            settles[number],
            {"which_thrown": each.dice, "which_kept": each.kept}.get(code, ()),
            each.thrower if code == "whose_throw" else game.player.name,
            each.points,
            bool(each.dice),
        )
        for number, (name, each) in enumerate(zip(codes, accounts, strict=True))
    ]
    answers.sort(key=lambda answer: answer.code == "no")
    if code == "handed_on" and not auto_bank:
        banks = (settle for settle, name in zip(settles, codes, strict=True) if name == "banked")
        answers += [Answer("always", replace(each, switch_on="auto_bank")) for each in banks]
    throws = {each.dice for each in accounts if each.dice}
    dice = throws.pop() if len(throws) == 1 else ()
    is_unclear = any(each.is_unclear for each in accounts)
    return Question(code, (CANCEL, *answers), dice, game.player.name, mark, is_unclear=is_unclear)


def with_faces(question: Question, dice: Faces) -> do.Settle:
    """The answer `yes` to a question about one throw, with other dice in it."""
    [yes] = (each.command for each in question.answers if each.code == "yes")
    assert isinstance(yes, do.Settle)
    *before, first = through_first_throw(yes.steps)
    moves = [move for move in first.moves[:-1] if len(dice) == len(question.dice) or move == Bank()]
    places = showing(first.places, dice) if len(dice) == len(first.places) else ()
    changed = Step((*moves, Throw(dice)), first.source, places)
    return do.Settle(yes.mark, (*before, changed, *yes.steps[len(before) + 1 :]))


def _settle(mark: Mark, likeliest: tuple[Step, ...], *others: tuple[Step, ...]) -> do.Settle:
    first = [step.moves for step in likeliest[:1]]
    alike = (each for each in others if [step.moves for step in each[:1]] == first)
    return do.Settle(mark, likeliest, tuple(alike))


def _fits(record: GameRecord, mark: Mark, steps: tuple[Step, ...]) -> bool:
    try:
        settled(record, mark, steps)
    except IllegalMove:
        return False
    return True


def _lacks_a_throw(steps: tuple[Step, ...], offered: list[tuple[Step, ...]]) -> bool:
    """Whether another account has one more throw, and then all of this one's."""
    own, *others = (
        [m for s in each for m in s.moves if isinstance(m, Throw)] for each in (steps, *offered)
    )
    return bool(own) and any(other[1:] == own for other in others)


def _account(game: Game, steps: tuple[Step, ...], is_no_throw: bool) -> _Account:
    moves = [] if is_no_throw else [move for step in steps for move in step.moves]
    count = next((n for n, move in enumerate(moves, 1) if isinstance(move, Throw)), len(moves))
    moves, games = moves[:count], list(accumulate(moves[:count], play, initial=game))
    ending = next((m for m in moves if isinstance(m, Bank | EndTurn)), None)
    throw, after = moves[-1] if moves else None, games[-1]
    threw = isinstance(throw, Throw)
    named = next((move.dice for move in moves if isinstance(move, Keep)), ())
    same_turn = after.seat == game.seat and not ending
    return _Account(
        "" if not ending else "banked" if isinstance(ending, Bank) else "bust",
        any(isinstance(move, SetDice) for move in moves),
        after.dice if threw else (),
        after.kept.dice if threw and after.kept else named,
        games[-2].player.name if threw else "",
        after.turn_points if same_turn else max(0, after.scores[game.seat] - game.player.score),
        threw and any(place.confidence <= 0.5 for place in steps[0].places),
    )


def _codes(accounts: list[_Account]) -> tuple[str, list[str]]:
    """The codes of the question and of each answer, which say how the accounts differ."""

    def differ(*values: object) -> bool:
        return len(set(values)) == len(values) > 1

    def digits(dice: Faces) -> str:
        return "".join(map(str, dice)) or "no"

    throws = [each for each in accounts if each.dice]
    if any(each.changes_dice for each in accounts):
        return "lost_die", ["yes" if each.changes_dice else "no" for each in accounts]
    if len(throws) == 1:
        code = "best_guess" if throws[0].is_unclear or len(accounts) == 1 else "same_faces"
        return code, ["yes" if each.dice else "no" for each in accounts]
    if len({each.dice for each in throws}) <= 1:
        if differ(*(each.thrower for each in throws)):
            return "whose_throw", [each.thrower or "no" for each in accounts]
        if not throws or differ(*(each.ending for each in throws)):
            return "handed_on", [each.ending or "no" for each in accounts]
        if differ(*(each.kept for each in throws)):
            return "which_kept", [digits(each.kept) for each in accounts]
    return "which_thrown", [digits(each.dice) for each in accounts]
