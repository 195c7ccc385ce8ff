"""The steps of calibration, and its advice."""

from firmware.table.snapshot import Prompt
from firmware.words import Chime, Words, spoken_faces

STEPS = 4

# Each with the label of its `yes`.
PROMPTS = {
    "working": ("", Words("Calibrating", "Hands away, please", "Keep your hands out of the tray.")),
    "empty": (
        "Done",
        Words(
            "Empty the tray",
            "Take your hands away",
            "Take all the dice out of the tray, and then your hands.",
            "Empty the tray, and press bank.",
        ),
    ),
    "outline": (
        "Yes",
        Words(
            "Tray in the line?",
            "",
            "Is all of the tray inside the yellow line?",
            "Is all of the tray inside the line?",
        ),
    ),
    "six_dice": (
        "Done",
        Words(
            "Put 6 dice in",
            "Lay them well apart",
            "Lay six dice in the tray, well apart.",
            "Put 6 dice in, well apart, and press bank.",
        ),
    ),
    "focus": (
        "The bar is longest",
        Words(
            "Turn the lens",
            "",
            "Turn the lens slowly, until the bar is at its longest.",
            "Turn the lens until the bar is longest.",
        ),
    ),
    "no_dice": (
        "Done",
        Words(
            "I see no dice",
            "Put them in, well lit",
            "The camera sees no dice. Put them in the tray, in good light.",
            "I see no dice.",
        ),
    ),
    "throw": (
        "Done",
        Words(
            "Trial throw",
            "Throw all the dice",
            "Throw all the dice, as a trial. It does not count in the game.",
            "Throw the dice, and press bank.",
        ),
    ),
    "outside": (
        "Yes",
        Words(
            "Outside the tray?",
            "is ignored",
            "Does this die lie outside the tray? If so, it will be ignored.",
            "Is the {dice} outside the tray?",
        ),
    ),
    "read": (
        "Yes",
        Words("Is this right?", "", "Are these the dice in the tray?", "Is this right: {dice}?"),
    ),
    "unread": (
        "Go on",
        Words(
            "Not read",
            "That throw was unclear",
            "The camera could not read that throw.",
            "I could not read that.",
        ),
    ),
    "save_anyway": (
        "Yes",
        Words(
            "Save anyway?",
            "Not all were read right",
            "Some of the trial throws were misread. Save this calibration all the same?",
            "Some throws were misread. Save anyway?",
        ),
    ),
    "not_saved": (
        "Go on",
        Words(
            "Not saved",
            "Nothing has changed",
            "The calibration was not saved, so nothing has changed.",
            "The calibration was not saved.",
        ),
    ),
    "saved": (
        "Done",
        Words(
            "Calibrated",
            "Take the dice out",
            "The calibration is saved. Take the dice out of the tray.",
            "Calibrated. Take the dice out, and press bank.",
        ),
    ),
    "clear": (
        "Done",
        Words(
            "Empty the tray",
            "Then the game goes on",
            "Take the dice out of the tray, and the game goes on.",
            "Take the dice out, and press bank.",
        ),
    ),
}
# What is wrong, and what to do. The page and the voice have the two as sentences.
ADVICE = {
    "no_outline": ("No tray found", "All dice in view will count"),
    "views_differ": ("The view moved", "Keep the camera still"),
    "cut_off": ("Tray is cut off", "Aim or raise the camera"),
    "no_walls": ("No walls found", "Look well at the line"),
    "dice_outside": ("Dice outside", "They will be ignored"),
    "camera_low": ("Camera too low", "Raise it"),
    "camera_high": ("Camera too high", "Lower it"),
    "too_dark": ("Too dark", "Put a lamp beside the tray"),
    "too_bright": ("Too bright", "Shade the tray"),
    "glare": ("Glare", "Move the lamp aside"),
    "flicker": ("The light flickers", "Use another lamp"),
    "blurred": ("Out of focus", "Clean and turn the lens"),
    "no_camera": ("No camera", "Check its cable"),
}


def prompt(asked: Prompt) -> Words:
    if asked.cause:
        title, detail = ADVICE[asked.cause]
        return Words(title, detail, f"{detail}.", f"{title}. {detail}.", Chime.QUESTION)
    return PROMPTS[asked.code][1].filled(Chime.QUESTION, dice=spoken_faces(asked.dice))


def label(asked: Prompt, answer: str) -> str:
    yes = "Go on" if asked.cause else PROMPTS[asked.code][0]
    return {"cancel": "Stop", "yes": yes, "no": "No"}[answer]
