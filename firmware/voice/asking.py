"""The spoken words for questions, refusals and faults."""

from collections.abc import Sequence

from firmware.table.commands import Question
from firmware.table.events import Refused
from firmware.table.snapshot import Prompt
from vision import Doubt

FAULTS = {
    "not_saved": "The game is not being saved.",
    "damaged": "Check the score.",
    "moves_lost": "Check the score.",
    "roll_stuck": "The roll button is stuck.",
    "bank_stuck": "The bank button is stuck.",
    "no_camera": "No camera.",
    "bad_calibration": "Please calibrate.",
    "camera_moved": "",  # the table mends it by itself, and it would cut the points short
}
_DOUBTS: dict[str, str] = {
    Doubt.HAND: "A hand is in the way.",
    Doubt.MOVING: "The dice are moving.",
    Doubt.BLURRED: "The picture is blurred.",
    Doubt.DARK: "It is too dark.",
    Doubt.STACKED: "Dice are stacked.",
    Doubt.COCKED: "A die is cocked.",
    Doubt.CUT_OFF: "A die is out of view.",
}
_REFUSALS = {
    "no_dice": "No dice in the tray.",
    "not_thrown": "Not thrown yet.",
    "no_camera": "No camera.",
    "nothing_to_bank": "Nothing to bank.",
    "already_banked": "Already banked.",
    "must_roll": "Hot dice must be thrown again.",
    "computers_turn": "It is the computer's turn.",
    "game_over": "The game is over.",
    "no_game": "No game yet.",
    "nothing_to_undo": "Nothing to undo.",
    "nothing_to_redo": "Nothing to redo.",
    "nothing_to_fix": "No throw to fix.",
    "nothing_to_take_up": "No game to take up.",
    "power_off": "I cannot power off.",
    "stale": "The game has moved on. Try again.",
    "error": "Something went wrong. The game is safe.",
}
# {dice} are those that it is about, and {name} is the player's.
_QUESTIONS = {
    "same_faces": "Were these thrown: {dice}?",
    "handed_on": "Did {name} bank?",
    "which_thrown": "Which dice were thrown?",
    "which_kept": "Which counters were kept?",
    "whose_throw": "Whose throw is that?",
    "lost_die": "Are you playing with {count} dice now?",
    "bank_unread": "A throw was not read. Bank anyway?",
    "best_guess": "Is this right: {dice}?",
    "who_starts": "Who starts?",
    "edit": "Change it?",
    "end_game": "End the game now?",
    "undo_win": "Undo the win?",
    "take_up": "Take up which game?",
}
_PROMPTS = {
    "empty": "Empty the tray, and press bank.",
    "outline": "Is all of the tray inside the line?",
    "six_dice": "Put 6 dice in, well apart, and press bank.",
    "focus": "Turn the lens until the bar is longest.",
    "no_dice": "I see no dice.",
    "throw": "Throw the dice, and press bank.",
    "outside": "Is the {dice} outside the tray?",
    "read": "Is this right: {dice}?",
    "unread": "I could not read that.",
    "save_anyway": "Some throws were misread. Save anyway?",
    "advice": "There is advice on the screen.",
    "saved": "Calibrated. Take the dice out, and press bank.",
    "not_saved": "The calibration was not saved.",
    "clear": "Take the dice out, and press bank.",
    "working": "",
}


def question(asked: Question) -> str:
    dice = asked.dice
    text = _QUESTIONS[asked.code].format(dice=_listed(dice), count=len(dice), name=asked.player)
    return ". ".join([*asked.consequences, text])


def prompt(asked: Prompt) -> str:
    return _PROMPTS[asked.code].format(dice=_listed(asked.dice))


def refusal(refused: Refused) -> str:
    match refused.code:
        case "unclear":
            return _DOUBTS.get(refused.cause, "I cannot read a die.")
        case "wrong_count":
            seen = f"{refused.seen} {'die' if refused.seen == 1 else 'dice'}"
            return f"I see {seen}, and expected {' or '.join(map(str, refused.expected))}."
        case "not_on_board":
            return f"{refused.missing} more to get on the board."
        case "too_few_points":
            return f"{refused.missing} more to bank."
        case "illegal":
            return f"Not allowed: {refused.cause}."
        case code:
            return _REFUSALS[code]


def _listed(dice: Sequence[int]) -> str:
    return ", ".join(map(str, dice))
