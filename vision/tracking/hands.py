"""Tells a hand from loose dice by its size and by its reaching in, whatever its colour."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from vision.reading import Picture
from vision.tracking.frames import Frame, Mask, above, as_bytes, grown, on_log_scale, square

Disc = tuple[float, float, float]  # x, y and radius, in pixels of a frame

# On the log scale. No shadow changes a colour so much, or the light so much either way.
_COLOUR_STEP = 12
_LIGHT_STEP = 48
# In parts of the frame.
_SMALLEST_HAND = 0.012
_SMALLEST_PALM = 0.07  # for an arm of the table's colour, which is not seen to reach in


@dataclass(frozen=True, eq=False)
class Foreground:
    """What a frame shows that a frame with no hand did not."""

    hand: Mask | None
    loose: Mask  # things of about a die's size, clear of the hand
    unlike: Mask  # every difference in contrast


def foreground(frame: Frame, clear: Frame, dice: Iterable[Disc] = ()) -> Foreground:
    """Whatever lies within the discs of these dice is neither a hand nor loose."""
    solid, unlike = _solid(frame, clear), frame.beyond(clear)
    changed = as_bytes(cv2.medianBlur(solid | unlike, 3))
    for x, y, radius in dice:
        for mask in solid, changed:
            cv2.circle(mask, (round(x), round(y)), round(radius), (0,), cv2.FILLED)
    height, width = changed.shape
    hand = np.zeros_like(changed)
    for outline in _outlines(grown(changed, 1)):
        left, top, across, down = cv2.boundingRect(outline)
        reaches_in = min(left, top, width - left - across, height - top - down) == 0
        least = _SMALLEST_HAND if reaches_in else _SMALLEST_PALM
        if cv2.contourArea(outline) > least * changed.size:
            cv2.drawContours(hand, [outline], -1, (255,), cv2.FILLED)
    if not hand.any():
        return Foreground(None, _without_specks(solid), unlike)
    hand = as_bytes(cv2.morphologyEx(hand, cv2.MORPH_CLOSE, square(5)))
    return Foreground(hand, _without_specks(solid & ~hand), unlike)


def _solid(frame: Frame, clear: Frame) -> Mask:
    """Where the colour or the light has changed by more than a shadow can change it."""
    # A shadow dims every colour alike, but near black the log scale does not show it so.
    gain = cv2.merge([frame.light / clear.light] * 3)
    relit = on_log_scale(cv2.multiply(clear.smooth, gain, dtype=cv2.CV_8U))
    return _unusual(frame.log, relit, _COLOUR_STEP) | _unusual(frame.log, clear.log, _LIGHT_STEP)


def _unusual(now: Picture, before: Picture, step: int) -> Mask:
    """Where the change is not the frame's usual one, which is that of exposure or white balance."""
    change = cv2.addWeighted(now, 1, before, -1, 128)
    sample = np.sort(change[::8, ::8].reshape(-1, 3), axis=0)
    usual = np.tile(sample[len(sample) // 2], (1, now.shape[1], 1))
    return above(cv2.absdiff(change, cv2.repeat(usual, len(now), 1)), step)


def _without_specks(mask: Mask) -> Mask:
    return as_bytes(cv2.morphologyEx(mask, cv2.MORPH_OPEN, square(3)))


def _outlines(mask: Mask) -> list[cv2.typing.MatLike]:
    return list(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])
