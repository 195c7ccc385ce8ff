"""Refusals and faults."""

from firmware.storage.score_warnings import DAMAGED, PUT_BACK
from firmware.table.events import Refused
from firmware.table.passing import after_bank
from firmware.table.snapshot import Fault
from firmware.words import Chime, Words, dice_count, either, sentence
from rules import DICE, Game
from vision import Doubt

REFUSALS = {
    "unclear": Words(
        "Can't read a die",
        "Slide it a little",
        "The camera cannot read one of the dice. Slide it a little.",
        "I cannot read a die.",
    ),
    "no_dice": Words(
        "No dice in the tray",
        "Throw {expected}",
        "There are no dice in the tray. Throw {expected}.",
        "No dice in the tray.",
    ),
    "not_thrown": Words(
        "Not thrown yet", "{throw}", "Those dice have not been thrown. {throw}.", "Not thrown yet."
    ),
    "wrong_count": Words(
        "I see {seen}",
        "Expected {expected}",
        "That is {seen}, but this throw takes {expected}.",
        "I see {seen}, and expected {expected}.",
    ),
    "no_camera": Words(
        "No camera", "", "The camera is not working, so enter the throw by hand.", "No camera."
    ),
    "nothing_to_bank": Words(
        "Nothing to bank",
        "Throw the dice first",
        "There is nothing to bank yet. Throw the dice first.",
        "Nothing to bank.",
    ),
    "already_banked": Words(
        "Already banked",
        "Press again for this turn",
        "The last turn was banked already. Press again to bank this one.",
        "Already banked.",
    ),
    "not_on_board": Words(
        "Not on the board",
        "{missing} more needed",
        "That is too little for a first bank. It takes {missing:,} more to get on the board.",
        "{missing} more to get on the board.",
    ),
    "too_few_points": Words(
        "Too little to bank",
        "{missing} more needed",
        "That is too little to bank. It takes {missing:,} more.",
        "{missing} more to bank.",
    ),
    "must_roll": Words(
        "Hot dice: no banking",
        "Throw all {every} again",
        "Hot dice cannot be banked under these rules. Throw all {every} again.",
        "Hot dice must be thrown again.",
    ),
    "computers_turn": Words(
        "The computer's turn",
        "ROLL hurries it",
        "It is the computer's turn.",
        "It is the computer's turn.",
    ),
    "game_over": Words(
        "The game is over", "Hold ROLL: new game", "The game is over.", "The game is over."
    ),
    "no_game": Words("No game yet", "", "No game has begun yet.", "No game yet."),
    "nothing_to_undo": Words(
        "Nothing to undo", "", "There is nothing to undo.", "Nothing to undo."
    ),
    "nothing_to_redo": Words(
        "Nothing to redo", "", "There is nothing to redo.", "Nothing to redo."
    ),
    "nothing_to_fix": Words(
        "No throw to fix",
        "Use the score sheet",
        "That turn has ended. Change it on the score sheet.",
        "No throw to fix.",
    ),
    "played_on": Words(
        "Later play won't fit",
        "Use the score sheet",
        "The play since that throw does not fit those dice. Change the turn on the score sheet.",
        "Later play does not fit those dice.",
    ),
    "nothing_to_take_up": Words(
        "No game to take up",
        "None is unfinished",
        "There is no such unfinished game to take up.",
        "No game to take up.",
    ),
    "power_off": Words(
        "Cannot power off",
        "See tenk doctor",
        "The box cannot switch itself off. The game is saved, so you can pull the plug.",
        "I cannot power off.",
    ),
    "stale": Words(
        "The game has moved on",
        "Look, and try again",
        "The game has moved on. Look, and try again.",
        "The game has moved on. Try again.",
    ),
    "busy": Words("Busy", "Try again", "The table is busy. Try again in a moment.", "One moment."),
    "illegal": Words("Not allowed", "{Cause}", "{Cause}.", "Not allowed: {cause}."),
    "invalid": Words("Not possible", "{Cause}", "{Cause}.", "Not possible: {cause}."),
    "unconfirmed": Words("Not changed", "{Cause}", "{Cause}.", "Not changed."),
    "error": Words(
        "Something went wrong",
        "The game is safe",
        "Something went wrong, but the game is safe.",
        "Something went wrong. The game is safe.",
    ),
}
# In place of `unclear`, where the reader knows why.
DOUBTS: dict[str, Words] = {
    Doubt.HAND: Words(
        "A hand is in the way",
        "Take it out of the tray",
        "A hand is in the way. Take it out of the tray.",
        "A hand is in the way.",
    ),
    Doubt.MOVING: Words(
        "Dice are moving",
        "Let them come to rest",
        "The dice are still moving. Let them come to rest.",
        "The dice are moving.",
    ),
    Doubt.BLURRED: Words(
        "Picture is blurred",
        "Check the lens and focus",
        "The picture is blurred. Wipe the lens, and check its focus.",
        "The picture is blurred.",
    ),
    Doubt.DARK: Words(
        "Too dark to see",
        "It needs more light",
        "It is too dark for the camera. Put a lamp beside the tray.",
        "It is too dark.",
    ),
    Doubt.STACKED: Words(
        "Dice are stacked",
        "Throw the top one again",
        "One die lies on another. Throw the top one again.",
        "Dice are stacked.",
    ),
    Doubt.COCKED: Words(
        "A die is cocked",
        "Throw that one again",
        "A die is not lying flat. Throw that one again.",
        "A die is cocked.",
    ),
    Doubt.CUT_OFF: Words(
        "A die is out of view",
        "Slide it further in",
        "A die is partly out of the camera's view. Slide it further in.",
        "A die is out of view.",
    ),
}
_CHECK = "Check the sheet, and correct any turn that is wrong. The next throw ends this warning."
_STUCK = "Work it loose, or check its wires. Until then, use the buttons on this page."
# Each with the warning that stays in the OLED's corner.
FAULTS = {
    "not_saved": (
        "NOT SAVED",
        Words(
            "Not being saved",
            "{detail}",
            "The game cannot be written to the memory card ({detail}). Play on, but leave the"
            " power on: it is saved as soon as that works again.",
            "The game is not being saved.",
        ),
    ),
    "damaged": (
        "CHECK SCORE",
        Words(
            "Saved games damaged",
            "Last moves may be lost",
            f"The saved games were damaged, so the last moves may be missing. {_CHECK}",
            "Check the score.",
        ),
    ),
    "moves_lost": (
        "CHECK SCORE",
        Words(
            "This is an older board",
            "Last moves were not saved",
            f"The last moves could not be saved before the power went. {_CHECK}",
            "Check the score.",
        ),
    ),
    "switching_off": (
        "GOING OFF",
        Words(
            "Off in a minute",
            "Press a button to stay on",
            "Nobody has played for a while, so the box will switch off in a minute to spare its"
            " battery. The game is saved. Press a button or throw to keep it on.",
            "I will switch off in a minute. The game is saved. Press a button to keep me on.",
        ),
    ),
    "roll_stuck": (
        "ROLL STUCK",
        Words(
            "ROLL is stuck",
            "Work it loose",
            f"The ROLL button stays down. {_STUCK}",
            "The roll button is stuck.",
        ),
    ),
    "bank_stuck": (
        "BANK STUCK",
        Words(
            "BANK is stuck",
            "Work it loose",
            f"The BANK button stays down. {_STUCK}",
            "The bank button is stuck.",
        ),
    ),
    "no_camera": (
        "NO CAMERA",
        Words(
            "No camera",
            "ROLL enters dice by hand",
            "The camera does not answer. Switch the box off, and push its cable in at both ends."
            " Until then, score each turn by hand on the board.",
            "No camera.",
        ),
    ),
    "bad_calibration": (
        "CALIBRATE",
        Words(
            "Calibration damaged",
            "{detail} is not used",
            "The file {detail} is damaged, so the table does not know where the tray ends."
            " Calibrate again. Until then, keep other dice out of the camera's view.",
            "Please calibrate.",
        ),
    ),
    # Not spoken, since the table mends it by itself and it would cut the points short.
    "camera_moved": (
        "CAM MOVED",
        Words(
            "The camera has moved",
            "Play on, or calibrate",
            "Empty the tray for a moment, and the table finds it again. If this stays, calibrate.",
        ),
    ),
}
_PUT_BACK = Words(
    "An old copy is back",
    "Later moves are merged in",
    "The file of saved games was replaced by a copy that lacked some moves. The table has merged"
    f" the two. {_CHECK}",
    "Check the score.",
)


def refusal(refused: Refused, game: Game | None) -> Words:
    words = DOUBTS.get(refused.cause) if refused.code == "unclear" else None
    return (words or REFUSALS[refused.code]).filled(
        Chime.REFUSAL,
        seen=dice_count(refused.seen),
        expected=either(refused.expected),
        missing=refused.missing,
        cause=refused.cause,
        Cause=sentence(refused.cause).removesuffix("."),
        every="five" if game and game.rules.dice < DICE else "six",
        throw=_what_to_throw(game, refused.seen) if game and game.dice_to_throw else "",
    )


def fault(fault: Fault) -> Words:
    words = _PUT_BACK if fault == Fault(DAMAGED, PUT_BACK) else FAULTS[fault.code][1]
    return words.filled(Chime.REFUSAL, detail=fault.detail)


def warning(fault: Fault) -> str:
    return FAULTS[fault.code][0]


def _what_to_throw(game: Game, lying: int) -> str:
    if game.mid_turn and lying < len(game.dice) and lying in game.dice_to_throw:
        return f"Throw the other {lying}"
    if game.counters and not game.hot_dice:
        bank = ", or BANK" if after_bank(game) else ""
        return f"Throw the other {game.dice_left(game.counters)}{bank}"
    return f"Throw {dice_count(game.dice_to_throw[-1])}"
