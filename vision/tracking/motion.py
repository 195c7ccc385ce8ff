"""Watches each frame as it comes, and says when a picture is worth reading."""

import math

import cv2
import numpy as np

from vision.reading import Picture
from vision.tracking.frames import Frame, Mask, grown
from vision.tracking.hands import Disc, foreground, has_left, reaches_in
from vision.tracking.history import History, Moment
from vision.tray import Tray

REST_SECONDS = 0.12  # two frames after the one in which a die stopped
_FEWEST_PIXELS = 3  # of a motion; a die is 6 to 12 pixels wide
_FEWEST_NEW_PIXELS = 10
_WIDEST_DIE_IN_MOTION = 36  # pixels, from where it was to where it is
_FRAMES_OF_A_THROW = 3  # fingertips at the edge look like a tumble for fewer
_LARGEST_HEAP = 0.16  # of the frame
_LONGEST_TUMBLE = 1.5  # whatever moves for longer must not hide the dice that lie still


class Motion:
    """Frames must all be of one size. With a `tray`, what happens around it is no motion."""

    def __init__(self, small: Picture, time: float, tray: Tray | None) -> None:
        self.frame = Frame(small)  # the latest that differed
        self.history = History()
        self.history.add(Moment(time, time, self.frame.log, None, False))
        self.inside = _inside(small, tray)
        self._clear, self._clear_dice = self.frame, list[Disc]()
        self._new = np.zeros_like(self.inside)
        self._pictured: Frame | None = None
        self._pictured_at = -math.inf
        self._changed = True  # since the last picture
        self._motions: list[tuple[float, Mask]] = []
        self._tumbling_since = self.tumbled_at = -math.inf
        self._free_tumbles = 0  # frames in a row, with no hand in view
        self.thrown_at = -math.inf  # when dice last tumbled for long with no hand in view

    @property
    def still_seconds(self) -> float:
        return self.history.latest.end - self.history.latest.start

    @property
    def is_tumbling(self) -> bool:
        return self.history.latest.end - self.tumbled_at < REST_SECONDS

    @property
    def hand_has_left(self) -> bool:
        """Whether the hand that the latest frame seems to show is in the clear frame instead."""
        hand = self.history.latest.hand
        if hand is None or cv2.countNonZero(hand & self._moving()) >= _FEWEST_PIXELS:
            return False  # one that moves hides the edges of the tray's wall in just this way
        return has_left(hand, self.frame, self._clear, self._clear_dice)

    @property
    def hand_may_be_dice(self) -> bool:
        """Whether it lies still, and could be a throw that has landed in a heap."""
        hand = self.history.latest.hand
        if hand is None or self.still_seconds < REST_SECONDS or hand.mean() > 255 * _LARGEST_HEAP:
            return False
        return self.tumbled_at > self._pictured_at or not reaches_in(hand)

    def update(self, small: Picture, time: float) -> None:
        frame = Frame(small)
        moved = None if frame.is_like(self.frame) else frame.differences(self.frame) & self.inside
        if moved is None or cv2.countNonZero(moved) < _FEWEST_PIXELS:
            self.history.latest.end = time
            return
        seen = foreground(frame, self._clear, self._clear_dice, self.history.latest.hand)
        hand = self._within_reach(seen.hand)
        tumbling = cv2.countNonZero(seen.loose & moved) >= _FEWEST_PIXELS
        if tumbling:
            if time - self.tumbled_at > 2 * REST_SECONDS:
                self._tumbling_since = time
            self.tumbled_at = time
        self._free_tumbles = self._free_tumbles + 1 if tumbling and hand is None else 0
        if self._free_tumbles >= _FRAMES_OF_A_THROW:
            self.thrown_at = time
        # A die that rolls on beneath a still hand shows between the fingers.
        beneath = hand is not None and max(cv2.boundingRect(moved)[2:]) <= _WIDEST_DIE_IN_MOTION
        self.history.add(Moment(time, time, frame.log, hand, tumbling or beneath, seen.taken))
        self.frame, self._new, self._changed = frame, seen.loose | seen.at_dice, True
        self._motions = [(time, moved), *self._motions[:2]]

    def wants_picture(self) -> bool:
        """Whether the tray has changed and is still, or new dice lie still while more goes on."""
        now, hand = self.history.latest.end, self.history.latest.hand
        if not self._changed:
            return False
        if self.still_seconds >= REST_SECONDS and (
            hand is None or self._pictured is None or self.hand_has_left or self.hand_may_be_dice
        ):
            return True
        if self.is_tumbling and now - self._tumbling_since < _LONGEST_TUMBLE:
            return False
        new = self.new_things()
        if cv2.countNonZero(new) < _FEWEST_NEW_PIXELS:
            return False
        if self._pictured:
            new = new & self.frame.beyond(self._pictured)
        return cv2.countNonZero(new & ~grown(self._moving(), 4)) >= _FEWEST_NEW_PIXELS

    def new_things(self) -> Mask:
        """What the latest frame shows clear of any hand, and the last clear one did not."""
        return self.frame.detail & self._new & self.inside

    def note_picture(self) -> None:
        self._pictured, self._changed = self.frame, False
        self._pictured_at = self.history.latest.end

    def forget_picture(self) -> None:
        self._pictured, self._changed = None, True

    def hand_in(self, frame: Frame, dice: list[Disc], seemed: Mask) -> Mask | None:
        """Once a frame's dice are known, a cluster of them at the edge is no hand."""
        return self._within_reach(
            foreground(frame, self._clear, self._clear_dice + dice, seemed).hand
        )

    def note_clear(self, frame: Frame, dice: list[Disc]) -> None:
        """This frame is known to show no hand, and these dice."""
        self._clear, self._clear_dice = frame, dice

    def _moving(self) -> Mask:
        """Where things have not yet come to rest."""
        now, moving = self.history.latest.end, np.zeros_like(self.inside)
        for time, moved in self._motions:
            if now - time < REST_SECONDS:
                moving |= moved
        return moving

    def _within_reach(self, hand: Mask | None) -> Mask | None:
        return hand if hand is not None and (hand & self.inside).any() else None


def _inside(small: Picture, tray: Tray | None) -> Mask:
    height, width = small.shape[:2]
    inside = np.full((height, width), 0 if tray else 255, np.uint8)
    if tray:
        cv2.fillConvexPoly(inside, tray.corners(width, height).round().astype(np.int32), (255,))
    return inside
