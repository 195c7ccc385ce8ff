"""The steps of calibration, in the OLED's words."""

from firmware.panel.dialogs import Dialog, Option
from firmware.table.commands import Calibrate
from firmware.table.snapshot import Prompt

START = Option("calibrate", "Calibrate", Calibrate("start"))

_STEPS = 4
# The title, the text, and the label of `yes`.
_PROMPTS = {
    "working": ("Calibrating", "Hands away, please", ""),
    "empty": ("Empty the tray", "Take your hands away", "Done"),
    "outline": ("Tray in the line?", "", "Yes"),
    "six_dice": ("Put 6 dice in", "Lay them well apart", "Done"),
    "focus": ("Turn the lens", "", "The bar is longest"),
    "no_dice": ("I see no dice", "Put them in, well lit", "Done"),
    "throw": ("Trial throw", "Throw all the dice", "Done"),
    "outside": ("Outside the tray?", "is ignored", "Yes"),
    "read": ("Is this right?", "", "Yes"),
    "unread": ("Not read", "That throw was unclear", "Go on"),
    "save_anyway": ("Save anyway?", "Not all were read right", "Yes"),
    "not_saved": ("Not saved", "Nothing has changed", "Go on"),
    "saved": ("Calibrated", "Take the dice out", "Done"),
    "clear": ("Empty the tray", "Then the game goes on", "Done"),
}
_ADVICE = {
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
    "no_camera": ("No camera", "Is its cable in?"),
}


def worded(prompt: Prompt) -> Dialog:
    title, text, yes = (*_ADVICE[prompt.cause], "Go on") if prompt.cause else _PROMPTS[prompt.code]
    labels = {"cancel": "Stop", "yes": yes, "no": "No"}
    options = [Option(code, labels[code], Calibrate(code)) for code in prompt.answers]
    return Dialog(
        f"calibrate_{prompt.code}",
        f"{prompt.step}/{_STEPS} {title}",
        tuple(options),
        text,
        prompt.dice,
        prompt.answers.index(prompt.likeliest) if options else 0,
        sketch=prompt.sketch,
        meter=prompt.sharpness,
    )
