"""Gives each die an identity and a history, from small frames and from readings of a few."""

import math
from collections.abc import Iterable

from vision.reading import Die, Doubt, Picture, Reading
from vision.tracking.identities import Found, Identities
from vision.tracking.motion import REST_SECONDS, Motion
from vision.tracking.rest import Activity, Rest
from vision.tracking.shot import SCENERY_SECONDS, Shot
from vision.tray import Tray

_NEW_SCENE = 0.25  # of the frame: after such a change, nothing is known of how the dice got there
_SOONEST_RETRY, _LATEST_RETRY = 0.25, 8.0  # of a still tray that is in doubt


class Tracker:
    """Give it a frame about 15 times a second, and a picture whenever it wants one.

    Pictures may be read elsewhere while frames keep coming, but `follow` takes them in order.
    """

    def __init__(self, remembered: Iterable[Die] = ()) -> None:
        """`remembered` are the dice that lay there when the tray was last watched."""
        self._identities = Identities(remembered)
        self._tray: Tray | None = None
        self._motion: Motion | None = None
        self._watched = False  # since the last shot
        self._blind = True  # at some time since the last rest without a hand
        self._found_at = -math.inf  # the last rest with new dice, or with no hand
        self._retry_at = math.inf
        self._shot_still = 0.0  # for how long the tray had been still at the last shot
        self.rest = Rest(0, -math.inf, self._identities.unchanged().dice, watched=False)

    @property
    def activity(self) -> Activity:
        if not self._motion:
            return Activity.STILL
        still = self._motion.still_seconds >= REST_SECONDS
        if self._motion.history.latest.hand is not None or (still and self.rest.partial):
            return Activity.HAND
        if not still:
            return Activity.MOVING
        return Activity.STILL if self.rest.dice else Activity.EMPTY

    @property
    def still_seconds(self) -> float:
        return self._motion.still_seconds if self._motion else 0.0

    @property
    def is_settled(self) -> bool:
        """Whether no dice are on their way, nor hidden as they landed, and only a hand moves."""
        motion = self._motion
        if not motion or motion.is_tumbling:
            return False
        if motion.history.latest.hand is None:
            return motion.still_seconds >= REST_SECONDS
        return motion.thrown_at <= self._found_at

    def aim(self, tray: Tray | None) -> None:
        """From now on, ignore what happens outside this outline."""
        self._tray = tray
        self.interrupt()

    def interrupt(self) -> None:
        """Frames have stopped for a while, so anything may happen to the dice."""
        self._motion, self._watched = None, False

    def read_again(self) -> None:
        """Want a picture as soon as the tray is still, whether it has changed or not."""
        if self._motion:
            self._motion.forget_picture()

    def update(self, small: Picture, time: float) -> bool:
        """Take a frame, and say whether a picture is wanted now."""
        if self._motion and self._motion.frame.pixels.shape == small.shape:
            self._motion.update(small, time)
        else:
            self._motion, self._watched = Motion(small, time, self._tray), False
        motion = self._motion
        long_still = motion.still_seconds >= SCENERY_SECONDS
        unjudged = motion.history.latest.hand is not None and self._shot_still < SCENERY_SECONDS
        if motion.still_seconds < REST_SECONDS:
            self._retry_at, self._shot_still = math.inf, 0.0
        elif time >= self._retry_at or (long_still and unjudged):
            return True
        return motion.wants_picture()

    def shoot(self, picture: Picture) -> Shot:
        """The picture that was wanted."""
        assert self._motion
        motion, watched = self._motion, self._watched
        moment, new = motion.history.latest, motion.new_things()
        hand = motion.hand_has_left, motion.hand_may_be_dice
        motion.note_picture()
        self._watched, self._retry_at, self._shot_still = True, math.inf, motion.still_seconds
        return Shot(picture, moment.end, motion.frame, moment, motion, new, watched, *hand)

    def follow(self, shot: Shot, reading: Reading) -> Rest | None:
        """What has become of each die by this shot; None if one of them was still moving."""
        self._blind |= not shot.watched or reading.doubt is Doubt.DARK
        if reading.doubt is Doubt.DARK:
            shot.moment.hand = None
            return self._report(shot, self._identities.unchanged(), Doubt.DARK, partial=False)
        partial = self._shows_hand(shot, reading)
        found = self._identities.follow(shot, reading, partial, self._blind)
        if not found:
            shot.motion.forget_picture()
            return None
        rest = self._report(shot, found, _doubt(reading, found), partial)
        if rest.new or not partial:
            self._found_at = shot.time
        if not partial:
            shot.motion.note_clear(shot.frame, [shot.disc(die) for die in reading.dice])
            self._blind = False
        return rest

    def _shows_hand(self, shot: Shot, reading: Reading) -> bool:
        """If the frames showed a hand that is none after all, their history is put right."""
        moment = shot.moment
        if moment.hand is not None:
            discs = [shot.disc(die) for die in reading.dice]
            moment.hand = shot.motion.hand_in(shot.frame, discs, moment.hand)
        if reading.doubt is Doubt.HAND or moment.hand is None:
            return reading.doubt is Doubt.HAND
        self._blind |= shot.hand_has_left
        if shot.time - moment.start < SCENERY_SECONDS and not self._blind:
            return True
        self._blind |= bool(moment.hand.mean() > 255 * _NEW_SCENE)
        moment.hand = None
        return False

    def _report(self, shot: Shot, found: Found, doubt: Doubt | None, partial: bool) -> Rest:
        since = shot.motion.history.between(self.rest.time, shot.moment)
        self.rest = Rest(
            self.rest.number + 1,
            shot.time,
            found.dice,
            doubt,
            partial,
            watched=not self._blind,
            handled=partial or any(moment.hand is not None for moment in since),
            rivals=found.rivals,
            retold=found.retold,
            departures=found.departures,
            suspects=len(found.suspects),
        )
        if (doubt or partial) and shot.moment is shot.motion.history.latest:
            still = shot.time - shot.moment.start
            wait = max(still, SCENERY_SECONDS if partial else _SOONEST_RETRY)
            self._retry_at = shot.time + min(wait, _LATEST_RETRY)
        return self.rest


def _doubt(reading: Reading, found: Found) -> Doubt | None:
    """The reader's doubt, unless it is only about a hand or about dice that are known."""
    about = [each.die for each in found.dice if not each.hidden]
    doubts = [die.doubt for die in (*about, *found.suspects) if die.doubt]
    about_no_die = not any(die.doubt for die in (*reading.dice, *reading.suspects))
    if reading.doubt is not Doubt.HAND and (about_no_die or reading.doubt in doubts):
        return reading.doubt
    return next(iter(doubts), None)
