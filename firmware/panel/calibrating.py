"""The steps of calibration, as the OLED's dialogs."""

from firmware.panel.dialogs import Dialog, Option
from firmware.table.commands import Calibrate
from firmware.table.snapshot import Prompt
from firmware.words import calibration

START = Option("calibrate", "Calibrate", Calibrate("start"))


def worded(prompt: Prompt) -> Dialog:
    words = calibration.prompt(prompt)
    options = [
        Option(code, calibration.label(prompt, code), Calibrate(code, prompt.code))
        for code in prompt.answers
    ]
    return Dialog(
        f"calibrate_{prompt.code}",
        f"{prompt.step}/{calibration.STEPS} {words.title}",
        tuple(options),
        words.detail,
        prompt.dice,
        prompt.answers.index(prompt.likeliest) if options else 0,
        sketch=prompt.sketch,
        meter=prompt.sharpness,
    )
