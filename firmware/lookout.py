"""Watches the tray for hands-free play, and has it read each time that it comes to rest."""

import math
from collections import deque

from firmware.clock import Clock
from firmware.eye import FRAME_SECONDS, Eye
from firmware.table import Sighting
from firmware.table.judge import SLID
from vision import Doubt, Reading
from vision.motion import Activity

_LATE_DIE_SECONDS = 0.55  # more to wait, when more dice than have landed would be legal too
_UNREADABLE_SECONDS = 4.0  # before a still tray's doubt is named
_RESTLESS_SECONDS = 10.0  # and one that never comes to rest
_RETRY_SECONDS = 1.0  # at most, between readings of a tray that is still but unclear


class Lookout:
    def __init__(self, eye: Eye, clock: Clock) -> None:
        self._eye = eye
        self._clock = clock
        self.activity = Activity.STILL
        self.deadline = 0.0  # for the next frame
        self.sightings: deque[Sighting] = deque(maxlen=4)  # for the table to take
        self._emptied = self._tumbled = False
        self._landed: Reading | None = None  # read, but more dice may yet follow
        self._still_since = self._next_reading = math.inf
        self._unread_since: float | None = None  # None while the tray is as it was last read
        self._doubt: Doubt | None = None

    def forget(self) -> None:
        """A press has dealt with the tray, or nobody was watching it."""
        self._emptied = self._tumbled = False
        self._landed = self._unread_since = None
        self.sightings.clear()

    def watch(self, most_dice: int) -> None:
        """Take one frame. Raises `CameraError`."""
        now = self._clock.now()
        self.deadline = now + FRAME_SECONDS
        self.activity = self._eye.watch.update(self._eye.glance())
        if self.activity in (Activity.MOVING, Activity.HAND):
            self._while_moving(now)
        else:
            self._while_still(now, most_dice)

    def _while_moving(self, now: float) -> None:
        self._still_since, self._next_reading, self._doubt = math.inf, now, None
        hand = self.activity is Activity.HAND
        if hand:
            self._report_landed()  # nobody reaches in before the throw is over
        if self._unread_since is None:
            self._unread_since = now
        elif now > self._unread_since + _RESTLESS_SECONDS:
            self._name(Doubt.HAND if hand else Doubt.MOVING)

    def _while_still(self, now: float, most_dice: int) -> None:
        self._still_since = min(self._still_since, now)
        if now >= self._next_reading:
            self._read(now)
        elif self._landed and not self._doubt:
            complete = len(self._landed.dice) >= most_dice
            if complete or now >= self._still_since + _LATE_DIE_SECONDS:
                self._report_landed()
        if self._doubt is Doubt.HAND:
            self.activity = Activity.HAND

    def _read(self, now: float) -> None:
        reading, rested = self._eye.read(), now - self._still_since
        self._doubt = reading.doubt
        if reading.doubt:
            self._next_reading = now + min(rested / 2, _RETRY_SECONDS)
            if rested >= _UNREADABLE_SECONDS - _RETRY_SECONDS:
                self._name(reading.doubt)
            return
        self._next_reading, self._unread_since = math.inf, None
        if self._landed and not _still_landing(self._landed, reading):
            self._report_landed()
        if reading.dice:
            self._landed, self._tumbled = reading, self._tumbled or self._eye.watch.tumbled
        else:
            self._emptied, self.activity = True, Activity.EMPTY
        self._eye.watch.confirm(empty=not reading.dice)

    def _report_landed(self) -> None:
        if self._landed:
            self.sightings.append(Sighting(self._landed, self._emptied, self._tumbled))
            self._landed, self._emptied, self._tumbled = None, False, False

    def _name(self, doubt: Doubt) -> None:
        if self._unread_since != math.inf:
            self.sightings.append(Sighting(Reading(doubt=doubt)))
        self._unread_since = math.inf  # once is enough, until the tray has been read again


def _still_landing(first: Reading, then: Reading) -> bool:
    """Whether the second is the same throw, with a die toppled or more dice added."""
    return len(then.dice) >= len(first.dice) and all(
        any(math.hypot(new.x - old.x, new.y - old.y) < SLID * old.size for new in then.dice)
        for old in first.dice
    )
