"""What is wrong with the view, and what to do about it."""

from collections.abc import Iterator
from dataclasses import dataclass

from vision.calibration import SHARP_ENOUGH, Light, Outline

_DARK = 70
_BURNT_OUT = 0.3
# The width of an ordinary die, as a share of the picture's long side.
_SMALL_DICE, _LARGE_DICE = 0.025, 0.16
_CORNERS = "give its corners with --corners"


@dataclass(frozen=True)
class Problem:
    code: str
    text: str


def _whole_picture(code: str, cause: str, remedy: str) -> Problem:
    return Problem(code, f"{cause}, so dice count up to the picture's edge: {remedy}.")


NO_OUTLINE = _whole_picture(
    "no_outline",
    "No outline of a tray was found",
    f"raise the camera until all of it is in view, or {_CORNERS}",
)
WRONG_OUTLINE = _whole_picture(
    "no_outline",
    "The outline that was found left out part of the tray",
    f"keep hard shadows off the tray, or {_CORNERS}",
)
VIEWS_DIFFER = _whole_picture(
    "views_differ",
    "The pictures do not all show the same view",
    "take them without moving the camera or the tray",
)
NO_DICE = Problem("no_dice", "No dice were seen, so the scale and the focus are unknown.")
FLICKER = Problem(
    "flicker", "The light flickers at both 50 and 60 Hz settings: dim it, or use another lamp."
)
TOO_DARK = Problem("too_dark", "Too dark: put a lamp beside the tray.")


def on_outline(outline: Outline) -> Iterator[Problem]:
    sides = outline.cut_off
    if sides:
        where = " and the ".join(sides)
        yield Problem(
            "cut_off",
            f"Tray cut off at the {where}, where the picture's edge is used: "
            "if a die can land beyond it, aim or raise the camera.",
        )
    if {"left", "right"} <= set(sides) or {"top", "bottom"} <= set(sides):
        yield Problem("camera_low", "Camera too low: raise it until the whole tray is in view.")
    if outline.shape and not outline.walls:
        yield Problem(
            "no_walls",
            "One edge was found, but no walls: make sure that no die can land outside the "
            f"outline, or {_CORNERS}.",
        )


def on_ignored(count: int) -> Iterator[Problem]:
    if count:
        dice = "1 die lies" if count == 1 else f"{count} dice lie"
        yield Problem(
            "dice_outside",
            f"{dice} outside the outline, where dice are ignored: if that is still the tray, "
            f"{_CORNERS}.",
        )


def on_light(light: Light) -> Iterator[Problem]:
    if light.brightest < _DARK:
        yield TOO_DARK
    elif light.burnt_out > _BURNT_OUT:
        yield Problem("too_bright", "Too bright: the tray is burnt out to white, so shade it.")
    elif light.glare:
        where = " and ".join(dict.fromkeys(place(x, y) for x, y in light.glare[:3]))
        yield Problem("glare", f"Glare at {where}: move the lamp aside, or shade the tray.")


def on_dice(width: float, sharpness: float, outline: Outline) -> Iterator[Problem]:
    """`width` is that of the dice, as a share of the picture's long side."""
    if sharpness < SHARP_ENOUGH:
        yield Problem("blurred", "Out of focus: peel any film off the lens, and turn it to focus.")
    if width < _SMALL_DICE:
        yield Problem(
            "camera_high", "Camera too high: lower it, or dice smaller than these may be missed."
        )
    elif width > _LARGE_DICE and not outline.shape:
        yield Problem("camera_low", "Camera too low: raise it until six dice have room to roll.")


def place(x: float, y: float) -> str:
    """A point, given in fractions of the picture, in words."""
    column, row = ((share > 0.4) + (share > 0.6) for share in (x, y))
    return (
        ("upper left", "the top", "upper right"),
        ("the left", "the middle", "the right"),
        ("lower left", "the bottom", "lower right"),
    )[row][column]
