"""A reading drawn on its picture, for a person to check."""

import cv2

from vision.pictures import in_colour
from vision.reading import Picture, Reading

_SURE = (60, 220, 60)
_UNSURE = (0, 160, 255)
_PIP = (255, 80, 255)
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def annotate(picture: Picture, reading: Reading) -> Picture:
    """A copy of the picture with each die ringed and named, its pips marked, and the verdict."""
    drawn = in_colour(picture).copy()
    line = max(1, round(max(drawn.shape) / 600))
    for die in reading.dice + reading.suspects:
        colour = _UNSURE if die.doubt else _SURE
        radius = round(0.72 * die.size)
        cv2.circle(drawn, (round(die.x), round(die.y)), radius, colour, line, cv2.LINE_AA)
        for x, y in die.pips:
            dot = max(1, round(die.size / 28))
            cv2.circle(drawn, (round(x), round(y)), dot, _PIP, cv2.FILLED, cv2.LINE_AA)
    for die in reading.dice + reading.suspects:
        text = f"{die.face if die in reading.dice else '?'} {die.doubt or ''}".strip()
        corner = (round(die.x + 0.5 * die.size), round(die.y - 0.5 * die.size))
        _label(drawn, text, corner, _UNSURE if die.doubt else _SURE, line)
    faces = " ".join(map(str, reading.faces)) or "no dice"
    verdict = "sure" if reading.sure else f"not sure: {reading.doubt}"
    _label(drawn, f"{faces} ({verdict})", (0, 0), _SURE if reading.sure else _UNSURE, line)
    return drawn


def _label(
    drawn: Picture, text: str, corner: tuple[int, int], colour: tuple[int, int, int], line: int
) -> None:
    """Text on black, with its lower left near the corner but inside the picture."""
    scale, pad = 0.45 * line, 3 * line
    (width, height), _ = cv2.getTextSize(text, _FONT, scale, line)
    x = max(pad, min(corner[0], drawn.shape[1] - width - pad))
    y = max(height + pad, min(corner[1], drawn.shape[0] - pad))
    cv2.rectangle(drawn, (x - pad, y - height - pad), (x + width + pad, y + pad), (0, 0, 0), -1)
    cv2.putText(drawn, text, (x, y), _FONT, scale, colour, line, cv2.LINE_AA)
