"""A cheap watch on small frames, which tells when the tray is worth reading.

Frames are compared by their local contrast, on a log scale, so that a step in exposure or a soft
shadow is no motion; and each pixel may match any neighbour, so that a swaying mast is none either.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.reading import Picture
from vision.tray import Tray

Spot = tuple[float, float]  # in fractions of the picture's width and height
Mask = NDArray[np.bool_]

_LOG = np.rint(64 * np.log1p(np.arange(256) / 16)).astype(np.uint8)
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_NOISE = 10  # grey levels within which two frames are plainly the same
_CONTRAST_STEP = 11  # on the log scale: about a fifth
_COLOUR_STEP = 18
_FEWEST_PIXELS = 3  # a die is 6 to 12 pixels wide
_SMALLEST_HAND = 0.015  # of the frame
_PALM_WIDTH = 0.12  # of the frame's long side
_PALM_AREA = 0.06  # of the frame: a large die in the air is as wide, but covers less
_STILL_FRAMES = 2  # after the first of a run
_TUMBLE_FRAMES = 3


class Activity(StrEnum):
    EMPTY = "empty"
    MOVING = "moving"
    HAND = "hand"
    STILL = "still"


@dataclass(frozen=True, eq=False)
class _Frame:
    pixels: Picture

    @cached_property
    def smooth(self) -> Picture:
        # Pips are about a pixel wide, and would flicker at the least shift.
        return np.atleast_3d(np.asarray(cv2.GaussianBlur(self.pixels, (3, 3), 0), np.uint8))

    @cached_property
    def light(self) -> NDArray[np.float32]:
        channels = np.ones((self.smooth.shape[2], 1), np.float32)
        return self.smooth @ channels + np.float32(1)

    @cached_property
    def log(self) -> Picture:
        return np.asarray(cv2.LUT(self.smooth, _LOG), np.uint8)

    @cached_property
    def contrast(self) -> Picture:
        around = cv2.blur(self.log, (9, 9))
        return np.asarray(cv2.addWeighted(self.log, 1, around, -1, 128), np.uint8)

    @cached_property
    def bounds(self) -> tuple[Picture, Picture]:
        """The least and the most contrast that each pixel could have after a slight shift."""
        least, most = cv2.erode(self.contrast, _NEIGHBOURS), cv2.dilate(self.contrast, _NEIGHBOURS)
        # A thin line also grows fainter or stronger as it moves between two pixels.
        slack = cv2.subtract(most, least) // 6
        least, most = cv2.subtract(least, slack), cv2.add(most, slack)
        return np.asarray(least, np.uint8), np.asarray(most, np.uint8)

    def is_bare_at(self, spot: Spot, hand: Mask | None) -> bool:
        height, width = self.pixels.shape[:2]
        x, y = spot[0] * (width - 1), spot[1] * (height - 1)
        if hand is not None and hand[round(y), round(x)]:
            return False  # skin is as plain as felt
        around = cv2.getRectSubPix(self.contrast, (5, 5), (x, y))
        return bool(np.abs(around.astype(int) - 128).max() < _CONTRAST_STEP)

    def beyond(self, other: "_Frame") -> Mask:
        least, most = other.bounds
        excess = cv2.max(cv2.subtract(self.contrast, most), cv2.subtract(least, self.contrast))
        return _any_channel(excess > _CONTRAST_STEP)


class MotionWatch:
    """Feed it small frames at a steady rate. With a `tray`, it ignores what happens around it."""

    def __init__(self, tray: Tray | None = None) -> None:
        self._tray = tray
        self._inside: Mask | None = None
        self._rest: _Frame | None = None  # the first frame since anything moved
        self._still_frames = 0
        self._clear: _Frame | None = None  # the latest that is known to hold no hand
        self._dice_lie_at: Sequence[Spot] = ()  # less those that a hand was seen to take
        self._frames_since_hand = 0
        self._activity = Activity.MOVING
        self.hand_share = 0.0  # of the latest frame that differed
        self.handled = False  # since `confirm`, a hand has been in

    @property
    def tumbled(self) -> bool:
        """Since `confirm`, a hand took the dice, and dice kept moving once it had left."""
        return self.handled and not self._dice_lie_at and self._frames_since_hand > _TUMBLE_FRAMES

    def update(self, small: Picture) -> Activity:
        frame = _Frame(small)
        if self._rest and self._rest.pixels.shape != small.shape:
            self._rest = self._clear = None
        if self._rest and not self._differs(self._rest, frame):
            self._still_frames += 1
            if self._still_frames == _STILL_FRAMES:
                self._activity = Activity.STILL
            return self._activity

        self._rest, self._still_frames = frame, 0
        hand = _hand_in(frame, self._clear) if self._clear else None
        self._activity = Activity.MOVING if hand is None else Activity.HAND
        self.hand_share = 0.0 if hand is None else float(hand.mean())
        if hand is not None:
            self.handled, self._frames_since_hand = True, 0
        elif self.handled:
            self._frames_since_hand += 1
        # A die that leaves its spot any later was not taken: it slid.
        if self.handled and self._frames_since_hand <= 1:
            self._dice_lie_at = [s for s in self._dice_lie_at if not frame.is_bare_at(s, hand)]
        return self._activity

    def confirm(self, dice: Sequence[Spot]) -> None:
        """A sure reading shows that the still tray holds no hand, and dice at these spots."""
        self._clear, self._dice_lie_at = self._rest, dice
        self.handled = False
        self._activity = Activity.STILL if dice else Activity.EMPTY

    def moved(self, before: Picture, after: Picture) -> bool:
        """Whether anything in the tray moved between two small frames."""
        return before.shape != after.shape or self._differs(_Frame(before), _Frame(after))

    def _differs(self, before: _Frame, after: _Frame) -> bool:
        if cv2.norm(before.pixels, after.pixels, cv2.NORM_INF) <= _NOISE:
            return False
        changed = (after.beyond(before) | before.beyond(after)) & self._mask(after)
        return int(np.count_nonzero(changed)) >= _FEWEST_PIXELS

    def _mask(self, frame: _Frame) -> Mask:
        height, width = frame.pixels.shape[:2]
        if self._inside is None or self._inside.shape != (height, width):
            inside = np.full((height, width), self._tray is None, np.uint8)
            if self._tray:
                outline = np.array(self._tray.outline) * (width, height)
                cv2.fillConvexPoly(inside, outline.round().astype(np.int32), (1,))
            self._inside = inside > 0
        return self._inside


def _hand_in(frame: _Frame, clear: _Frame) -> Mask | None:
    """Where a hand may be, if something large reaches in. Dice are small, and lie apart."""
    # A shadow dims every colour alike, but near black the log scale does not show it so.
    relit = cv2.LUT(cv2.convertScaleAbs(clear.smooth * (frame.light / clear.light)), _LOG)
    shift = np.atleast_3d(frame.log.astype(np.int16) - relit)
    recoloured = _any_channel(np.abs(shift - np.roll(shift, 1, axis=2)) > _COLOUR_STEP)
    solid = cv2.medianBlur((recoloured | frame.beyond(clear)).astype(np.uint8), 3)
    _, labels, parts, _ = cv2.connectedComponentsWithStats(cv2.dilate(solid, _NEIGHBOURS))
    is_large = parts[:, cv2.CC_STAT_AREA] > _SMALLEST_HAND * solid.size
    is_large[0] = False  # what has not changed
    large: Mask = is_large[labels.astype(int)]
    reaches_in = large[[0, -1]].any() or large[:, [0, -1]].any()
    # An arm may be the colour of the table, so a palm counts without being seen to reach in.
    width = 2 * cv2.distanceTransform(solid, cv2.DIST_L2, 3).max() / max(solid.shape)
    palm = width > _PALM_WIDTH and large.mean() > _PALM_AREA
    return large if reaches_in or palm else None


def _any_channel(flags: Mask) -> Mask:
    # Many times quicker than any(axis=2).
    return np.asarray(np.logical_or.reduce(np.moveaxis(np.atleast_3d(flags), 2, 0).copy()))
