"""Watches the tray for hands-free play, and has it read each time that it comes to rest."""

import math
from dataclasses import replace

from firmware.runtime.clock import Clock
from firmware.table.hands_free import Sighting
from firmware.table.judge import SLID
from firmware.tray.eye import FRAME_SECONDS, Eye
from vision import Doubt, Reading
from vision.motion import Activity

_LATE_DIE_SECONDS = 0.55  # more to wait, when more dice than have landed would be legal too
_UNREADABLE_SECONDS = 3.0  # before a still tray's doubt is named
_RESTLESS_SECONDS = 10.0  # and one that never comes to rest
_RETRY_SECONDS = 1.0  # at most, between readings of a tray that is still but unclear
# In a lull, fewer frames will do: the hand that ends it is in view for longer than one.
_LULL_SECONDS, _LULL_FRAME_SECONDS = 5.0, 1 / 6
# A late die that flies in over the edge looks like a small hand, for a few frames.
_LARGE_HAND = 0.12  # of the frame
_LARGE_HAND_FRAMES, _SMALL_HAND_FRAMES = 2, 4
_NOTHING = Sighting(Reading())
_UNWATCHED = Sighting(Reading(), unwatched=True)


class Lookout:
    def __init__(self, eye: Eye, clock: Clock) -> None:
        self._eye = eye
        self._clock = clock
        self.activity = Activity.STILL
        self.deadline = 0.0  # for the next frame
        self.sighting: Sighting | None = None  # for the table to take, until the tray is read anew
        self._forming = _UNWATCHED  # what has been seen since; more dice may yet land
        self._hand_frames = 0
        self._still_since = self._next_reading = self._unread_since = math.inf
        self._doubt: Doubt | None = None
        self._doubt_named = False

    def forget(self) -> None:
        """A press has dealt with the tray."""
        self.sighting, self._forming, self._unread_since = None, _NOTHING, math.inf
        if self.activity is Activity.EMPTY:
            self._next_reading = 0.0  # if it still is, the next dice are surely a throw

    def look_away(self) -> None:
        """Nobody is watching, so anything may happen to the dice."""
        self.forget()
        self._forming = _UNWATCHED

    def watch(self, most_dice: int) -> None:
        """Take one frame. Raises `CameraError`."""
        now = self._clock.now()
        self.deadline = now + FRAME_SECONDS
        self.activity = self._eye.watch.update(self._eye.glance())
        self._hand_frames = self._hand_frames + 1 if self.activity is Activity.HAND else 0
        large = self._eye.watch.hand_share > _LARGE_HAND
        if self._hand_frames >= (_LARGE_HAND_FRAMES if large else _SMALL_HAND_FRAMES):
            self._report_dice()  # nobody reaches in before a throw is over
        if self.activity in (Activity.MOVING, Activity.HAND):
            self._while_moving(now)
        else:
            self._while_still(now, most_dice)
            if now > self._still_since + _LULL_SECONDS:
                self.deadline = now + _LULL_FRAME_SECONDS

    def _while_moving(self, now: float) -> None:
        self._still_since, self._next_reading, self._doubt = math.inf, now, None
        self._unread_since = min(self._unread_since, now)
        if now > self._unread_since + _RESTLESS_SECONDS:
            self._name(Doubt.HAND if self.activity is Activity.HAND else Doubt.MOVING)

    def _while_still(self, now: float, most_dice: int) -> None:
        self._still_since = min(self._still_since, now)
        if now >= self._next_reading:
            self._read(now)
        elif not self._doubt:
            complete = len(self._forming.reading.dice) >= most_dice
            if complete or now >= self._still_since + _LATE_DIE_SECONDS:
                self._report_dice()
        if self._doubt is Doubt.HAND:
            self.activity = Activity.HAND

    def _read(self, now: float) -> None:
        reading, rested = self._eye.read(), now - self._still_since
        self._doubt = reading.doubt
        if reading.doubt:
            self._next_reading = now + min(rested / 2, _RETRY_SECONDS)
            if rested >= _UNREADABLE_SECONDS:
                self._name(reading.doubt)
            return
        self._next_reading = self._unread_since = math.inf
        self.sighting, self._doubt_named = None, False
        if not _still_landing(self._forming.reading, reading):
            self._report_dice()
        seen, watch = self._forming, self._eye.watch
        self._forming = replace(
            seen,
            reading=reading,
            emptied=seen.emptied or not reading.dice,
            handled=seen.handled or watch.handled,
            tumbled=seen.tumbled or watch.tumbled,
        )
        self._eye.confirm(reading)
        self.activity = Activity.STILL if reading.dice else Activity.EMPTY

    def _report_dice(self) -> None:
        if self._forming.reading.dice:
            self.sighting, self._forming = self._forming, _NOTHING

    def _name(self, doubt: Doubt) -> None:
        if not self._doubt_named:
            self._report_dice()
            self.sighting = self.sighting or Sighting(Reading(doubt=doubt))
            self._doubt_named = not self.sighting.reading.sure


def _still_landing(first: Reading, then: Reading) -> bool:
    """Whether the second is the same throw, with a die toppled or more dice added."""
    return len(then.dice) >= len(first.dice) and all(
        any(math.hypot(new.x - old.x, new.y - old.y) < SLID * old.size for new in then.dice)
        for old in first.dice
    )
