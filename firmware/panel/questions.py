"""The table's questions, in the OLED's words."""

from functools import partial

from firmware.panel import fixes, words
from firmware.panel.dialogs import Dialog, Option, dialog, withholding
from firmware.table.commands import Faces, Question, Vouch
from firmware.table.record import Moment
from rules import FACES, Game, without


def worded(question: Question, now: Moment) -> Dialog:
    game, dice = now.game, question.dice
    title, text, labels = _words(question, now)
    options = [
        Option(
            each.code,
            labels.get(each.code, "" if each.dice else each.code),
            each.command,
            each.dice,
        )
        for each in question.answers
    ]
    options[0] = Option("cancel", labels.get("cancel", "Cancel"), question.answers[0].command)
    if question.code == "best_guess":
        return _best_guess(game, dice, options[0])
    impossible = [each.code for each in question.answers if not each.possible]
    return withholding(Dialog(question.code, title, tuple(options), text, dice), *impossible)


def no_camera(game: Game) -> Dialog:
    enter = Option("enter", "Enter it by hand", partial(fixes.enter, game))
    return dialog("no_camera", "No camera", [enter], "Is its cable in?")


def _words(question: Question, now: Moment) -> tuple[str, str, dict[str, str]]:
    """The title, the text and each answer's label."""
    game = question.game_at(now)
    points = game.turn_points
    stay = {"counters": "Counters stay in"}
    match question.code:
        case "extra_die":
            return "A die came back?", "", {"cancel": "No", "yes": "Add it to the throw"}
        case "same_faces":
            last = now.last_real_throw()
            same = last and not without(question.dice, last.game.dice)
            title = "Same faces. Thrown?" if same else "Were these thrown?"
            return title, "", {"cancel": "No", "yes": "Yes, a new throw"}
        case "counter_in_tray":
            scoring = {1, 5, *(face for choice in game.choices for face in choice.dice)}
            counter = game.mid_turn and scoring.issuperset(question.dice)
            title = "Counter left in?" if counter else "Left in the tray?"
            return (
                title,
                "not thrown",
                {"cancel": "I'll lift it out", "yes": "It was thrown"} | stay,
            )
        case "handed_on":
            labels = {"banked": f"Banked {points}", "bust": "Bust", "always": "Bank, and never ask"}
            return "Dice handed on?", words.what_happened(game), labels | stay
        case "missed_throw":
            labels = {"yes": "Yes, count it", "no": "No, drop it", "none": "Drop all but the last"}
            return "Count this throw?", "was missed", labels
        case "which_thrown":
            return "Which were thrown?", "", {"no": "None: no throw"}
        case "which_kept":
            return "Which were kept?", "", {}
        case "whose_throw":
            names = {answer.code: f"{answer.code} threw it" for answer in question.answers[1:]}
            return "Whose throw?", "", names
        case "bank_unread":
            return "Bank anyway?", "A throw was not read", {"yes": f"Bank {points}"}
        case "who_starts":
            return "Who starts?", "", {}
        case _:
            return "", "", {}


def _best_guess(game: Game, dice: Faces, cancel: Option) -> Dialog:
    """The reader's guess, which can be put right one die at a time before it is scored."""

    def changed(out: Faces, into: Faces) -> partial[Dialog]:
        return partial(_best_guess, game, tuple(sorted((*without(dice, out), *into))), cancel)

    options = [cancel]
    if len(dice) in (*game.dice_to_throw, game.rules.dice):
        options.append(Option("yes", "Yes, score it", Vouch(faces=dice)))
    if dice:
        which = partial(fixes.which_die, dice, (), lambda wrong, right: changed((wrong,), (right,)))
        options.append(Option("face", "Change a face", which))
    if len(dice) < game.rules.dice:
        more = [fixes.face_option(face, changed((), (face,))) for face in FACES]
        options.append(Option("add", "One die more", partial(dialog, "which_face", "Which?", more)))
    if len(dice) > 1:
        fewer = [fixes.face_option(face, changed((face,), ())) for face in dict.fromkeys(dice)]
        options.append(
            Option("remove", "One die less", partial(dialog, "which_die", "Which?", fewer))
        )
    return Dialog("best_guess", "Is this right?", tuple(options), dice=dice)
