"""The table's questions, in the OLED's words."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from firmware.panel import fixes, words
from firmware.panel.dialogs import Dialog, Option, dialog
from firmware.panel.sheet import sheet
from firmware.table.commands import Answer, BankTurn, Faces, Question
from firmware.table.passing import after_bank
from firmware.table.questions import ABOUT_ONE_THROW, with_faces
from firmware.table.record import GameRecord
from rules import DICE, FACES, Game, without

BANK = "bank"  # the option that does what BANK does in play
_TITLES = {
    "best_guess": "Is this right?",
    "same_faces": "Were these thrown?",
    "which_thrown": "Which were thrown?",
    "which_kept": "Which were kept?",
    "whose_throw": "Whose throw?",
    "handed_on": "Dice handed on?",
    "lost_die": "A die is lost?",
    "bank_unread": "Bank anyway?",
    "who_starts": "Who starts?",
    "edit": "Change it?",
    "end_game": "End the game now?",
    "undo_win": "Undo the win?",
    "take_up": "Take up which?",
}


def worded(question: Question) -> Dialog:
    """Each account with its dice, and with the points that it gives the player."""
    code, title = question.code, _TITLES[question.code]
    if code == "lost_die" and len(question.dice) == DICE:
        title = "The die is found?"
    texts = {
        "handed_on": words.what_happened(question.player),
        "bank_unread": "A throw was not read",
    }
    options = tuple(
        Option(each.code, _label(question, each), each.command, each.dice, _note(question, each))
        for each in question.answers
    )
    dice = () if code in ("handed_on", "which_kept") else question.dice
    return Dialog(
        code, title, options, texts.get(code, question.player), dice, lines=question.consequences
    )


def at_the_box(question: Question, record: GameRecord) -> Dialog:
    """With ways to enter another account. A BANK that was meant for play still banks."""
    asked, game = worded(question), record.game
    if not question.mark:
        return asked
    options = [*asked.options]
    if question.code in ABOUT_ONE_THROW:
        options += _changes(question, question.dice)
    else:
        other = [*fixes.fixes(record.now), Option("sheet", "Score sheet", partial(sheet, record))]
        options.append(
            Option("other", "Something else", partial(dialog, "fix", "Fix what?", other))
        )
    if not after_bank(game) or game.player.computer:
        return replace(asked, options=tuple(options))
    bank = Option(BANK, f"Later. Bank {game.turn_points}", BankTurn())
    return replace(asked, options=(bank, *options))


def no_camera(game: Game) -> Dialog:
    enter = Option("enter", "Enter it by hand", partial(fixes.enter, game))
    return dialog("no_camera", "No camera", [enter], "Is its cable in?")


def _label(question: Question, answer: Answer) -> str:
    match question.code, answer.code.rstrip("+"):
        case _, "cancel":
            return "Later" if question.mark else "Cancel"
        case "handed_on", code:
            labels = {"banked": "Banked", "bust": "No points", "always": "Banked. Never ask"}
            return labels.get(code, "Is still playing")
        case "lost_die", code:
            return f"Yes, play with {len(question.dice)}" if code == "yes" else "No"
        case "take_up", code:
            return f"{code}: {answer.player}" if answer.player else "Older games"
        case "bank_unread", _:
            return "Bank"
        case _, "yes":
            return "Yes"
        case _, "no":
            return "No throw"
        case "whose_throw", _:
            return f"{answer.player} threw it"
        case _, code:
            return "" if answer.dice else code


def _note(question: Question, answer: Answer) -> str:
    """The points, where they tell one account from another."""
    has_points = question.mark or question.code == "bank_unread"
    plain = answer.code == "cancel" or question.code in ("whose_throw", "lost_die")
    return str(answer.points) if has_points and not plain else ""


def _changes(question: Question, dice: Faces) -> list[Option]:
    """The throw can be put right one die at a time, before it is confirmed."""

    def changed(out: Faces, into: Faces) -> Callable[[], Dialog]:
        return partial(_changed, question, tuple(sorted((*without(dice, out), *into))))

    which = partial(fixes.which_die, dice, (), lambda wrong, right: changed((wrong,), (right,)))
    options = [Option("face", "Change a face", which)]
    if len(dice) < DICE:
        more = [fixes.face_option(face, changed((), (face,))) for face in FACES]
        options.append(Option("add", "One die more", partial(dialog, "which_face", "Which?", more)))
    if len(dice) > 1:
        fewer = [fixes.face_option(face, changed((face,), ())) for face in dict.fromkeys(dice)]
        options.append(
            Option("remove", "One die less", partial(dialog, "which_die", "Which?", fewer))
        )
    return options


def _changed(question: Question, dice: Faces) -> Dialog:
    options = [
        Option("yes", "Yes, score it", with_faces(question, dice)),
        *_changes(question, dice),
    ]
    return dialog("best_guess", _TITLES["best_guess"], options, dice=dice)
