"""A full picture, and where its dice are in the small frame that was taken with it."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from vision.pictures import in_colour
from vision.reading import Die, Picture
from vision.tracking.frames import Frame, Mask
from vision.tracking.hands import Disc
from vision.tracking.history import Moment, Spot
from vision.tracking.motion import Motion
from vision.tracking.moves import Colour, Way

# What seems a hand, but lies so still and is none to the reader, is a change in the scenery.
SCENERY_SECONDS = 0.7
_FEWEST_GONE = 4  # pixels


@dataclass(frozen=True, eq=False)
class Shot:
    """A picture that is to be read, and what the tracker knew as it was taken."""

    picture: Picture
    time: float
    frame: Frame
    moment: Moment
    motion: Motion
    new_things: Mask
    watched: bool  # all the time since the shot before
    hand_has_left: bool  # so what seems one is the place where it passed for scenery
    hand_may_be_dice: bool

    @property
    def shows_hand(self) -> bool:
        return self.moment.hand is not None and not self.hand_has_left

    @property
    def can_wait(self) -> bool:
        """For a better one, which may take its place."""
        return self.shows_hand and not self.hand_may_be_dice

    def replaces(self, older: "Shot") -> bool:
        """Whether all that the older one has to tell can be read in this one."""
        if not (older.can_wait and older.watched and older.motion is self.motion):
            return False
        if older.time - older.moment.start >= SCENERY_SECONDS:
            return False  # it may show no hand after all
        return cv2.countNonZero(older.new_things & older.frame.beyond(self.frame)) < _FEWEST_GONE

    def disc(self, die: Die) -> Disc:
        """Covers the die in the frame, with its sides and its shadow."""
        scale = self.frame.pixels.shape[1] / self.picture.shape[1]
        return die.x * scale, die.y * scale, 1.1 * die.size * scale

    def spot(self, die: Die) -> Spot:
        x, y, radius = self.disc(die)
        return Spot(self.moment, x, y, radius / 1.1)

    def was_bare(self, way: Way, but_for: Iterable[Die]) -> bool:
        """Whether no die but these was on this way at some time while one would have had to be."""
        area = np.zeros_like(self.new_things)
        (x0, y0, _), (x1, y1, radius) = self.disc(way.start), self.disc(way.end)
        cv2.circle(area, (round(x1), round(y1)), round(radius / 2), (255,), cv2.FILLED)
        if self.motion.history.was_bare(area, self.time, self.time):
            return False  # the die is too faint to be missed
        ends = (round(x0), round(y0)), (round(x1), round(y1))
        cv2.line(area, *ends, (255,), max(1, round(2 * way.margin * radius)))
        for x, y, radius in map(self.disc, but_for):
            cv2.circle(area, (round(x), round(y)), round(radius), (0,), cv2.FILLED)
        return self.motion.history.was_bare(area, way.first, way.last)

    def colour(self, die: Die) -> Colour | None:
        reach = 0.42 * die.size
        top, left = max(0, round(die.y - reach)), max(0, round(die.x - reach))
        step = max(1, round(reach / 6))
        face = self.picture[top : round(die.y + reach) : step, left : round(die.x + reach) : step]
        if not face.size:
            return None
        body = np.median(in_colour(np.ascontiguousarray(face)).reshape(-1, 3), axis=0)
        blue, green, red = np.log(body + 16).tolist()
        return blue, green, red
