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
_GLOVE_STEP = 18
# In parts of the frame.
_SMALLEST_HAND = 0.012
_SMALLEST_PALM = 0.07  # for an arm of the table's colour, which is not seen to reach in

_RIM = 4  # pixels, within which a hand's outline lies
_LEAST_OUTLINE = 0.15  # of the rim
_CLEARER = 1.3  # times the edges there with the hand, as without it; the tray's walls have some too


@dataclass(frozen=True, eq=False)
class Foreground:
    """What a frame shows that a frame with no hand did not."""

    hand: Mask | None
    loose: Mask  # things of about a die's size, clear of the hand
    at_dice: Mask  # changes where dice lay
    taken: Mask  # where a die could be: under the hand, among the loose things, or still in place


def foreground(
    frame: Frame, clear: Frame, dice: Iterable[Disc], was_hand: Mask | None
) -> Foreground:
    """What lies within the discs of these dice is neither a hand nor loose.

    `was_hand` is where one was a moment ago, which says nothing about the light.
    """
    # A shadow dims every colour alike, but near black the log scale does not show it so.
    gain = cv2.merge([frame.light / clear.light] * 3)
    relit = on_log_scale(cv2.multiply(clear.smooth, gain, dtype=cv2.CV_8U))
    tint, usual_tint = _change(frame.log, relit, was_hand)
    light, usual_light = _change(frame.log, clear.log, was_hand)
    solid = above(cv2.absdiff(tint, usual_tint), _COLOUR_STEP)
    solid |= above(cv2.absdiff(light, usual_light), _LIGHT_STEP)
    edges = frame.beyond(clear)
    no_dice = _without(np.full_like(edges, 255), dice)
    # A glove may be the felt's colour, only lighter. So is a lifting shadow, but it has no edges.
    lighter = above(cv2.subtract(light, usual_light), _GLOVE_STEP) & grown(edges & no_dice, 8)
    changed = as_bytes(cv2.medianBlur(solid | edges | lighter, 3))
    hand = np.zeros_like(changed)
    for outline in _outlines(grown(changed & no_dice, 1)):
        left, top, across, down = cv2.boundingRect(outline)
        area, box = cv2.contourArea(outline), np.s_[top : top + down, left : left + across]
        # Dice where a shadow has lifted make a patch as large as a palm, but a nearly plain one.
        is_palm = area > _SMALLEST_PALM * changed.size
        is_palm = is_palm and cv2.countNonZero(solid[box] | edges[box]) > area / 3
        if is_palm or (area > _SMALLEST_HAND * changed.size and _is_at_edge(outline, changed)):
            cv2.drawContours(hand, [outline], -1, (255,), cv2.FILLED)
    if hand.any():
        hand |= changed & ~no_dice & grown(hand, 5)  # where it reaches over a die
        hand = as_bytes(cv2.morphologyEx(hand, cv2.MORPH_CLOSE, square(5)))
    loose = _without_specks(solid & no_dice & ~hand)
    taken = hand | loose | (frame.detail & ~no_dice)
    return Foreground(hand if hand.any() else None, loose, edges & ~no_dice & ~hand, taken)


def has_left(seemed: Mask, frame: Frame, clear: Frame, dice: Iterable[Disc]) -> bool:
    """Whether what seems a hand is where one has been: its outline is in the clear frame."""
    rim = _without(seemed & grown(~seemed, _RIM), dice)
    now = cv2.countNonZero(rim & frame.detail & frame.beyond(clear))
    before = cv2.countNonZero(rim & clear.detail & clear.beyond(frame))
    return before > max(_CLEARER * now, _LEAST_OUTLINE * cv2.countNonZero(rim))


def reaches_in(hand: Mask) -> bool:
    return _is_at_edge(hand, hand)


def _is_at_edge(thing: cv2.typing.MatLike, frame: Mask) -> bool:
    """For an outline or a mask."""
    left, top, across, down = cv2.boundingRect(thing)
    return min(left, top, frame.shape[1] - left - across, frame.shape[0] - top - down) == 0


def _without(mask: Mask, dice: Iterable[Disc]) -> Mask:
    for x, y, radius in dice:
        cv2.circle(mask, (round(x), round(y)), round(radius), (0,), cv2.FILLED)
    return mask


def _change(now: Picture, before: Picture, hand: Mask | None) -> tuple[Picture, Picture]:
    """Each pixel's change around 128, and the usual one: that of exposure or white balance."""
    change = as_bytes(cv2.addWeighted(now, 1, before, -1, 128))
    sample = change[::8, ::8].reshape(-1, 3)
    if hand is not None and (bare := hand[::8, ::8].ravel() == 0).mean() > 0.1:
        sample = sample[bare]
    usual = np.tile(np.sort(sample, axis=0)[len(sample) // 2], (1, now.shape[1], 1))
    return change, as_bytes(cv2.repeat(usual, len(now), 1))


def _without_specks(mask: Mask) -> Mask:
    return as_bytes(cv2.morphologyEx(mask, cv2.MORPH_OPEN, square(3)))


def _outlines(mask: Mask) -> list[cv2.typing.MatLike]:
    return list(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])
