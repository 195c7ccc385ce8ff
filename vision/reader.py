"""A picture in, a reading out. docs/reader.md explains the method."""

import math

import cv2
import numpy as np

from vision.evidence import Evidence
from vision.faces import Angle, FaceReader
from vision.finder import Candidate, Finder, Search
from vision.networks import Square
from vision.pictures import in_colour
from vision.pyramid import Pyramid
from vision.reading import Die, Doubt, Picture, Reading
from vision.tray import Tray

# The finder sees the picture's long side at this many pixels, and if need be at the second size.
_FIRST_SEARCH = 384
_SECOND_SEARCH = 576
_SMALL_DIE = 14  # In the first search's pixels. Dice like this may have neighbours that it missed.
_MORE_ANGLES = (
    Angle(),
    Angle(flip_x=True, zoom=1.12),
    Angle(flip_y=True, transpose=True, zoom=0.9),
    Angle(flip_x=True, flip_y=True, transpose=True, zoom=1.04),
)
_MOST_FAILURES = 40  # After so many candidates that are no plain dice, the picture is given up.
_SMALLEST_PICTURE = 24
_DARK = 16
_DIM = 48
_HAND_AREA = 0.015  # Of the picture.
_TRAY_MARGIN = 0.06  # Of the picture's long side.


class Reader:
    """Reads the dice in pictures. With a tray, only those inside its outline."""

    def __init__(self, tray: Tray | None = None) -> None:
        self._tray = tray
        self._finder = Finder()
        self._faces = FaceReader()

    def read(self, picture: Picture) -> Reading:
        """Takes a BGR or grey picture of any size."""
        if min(picture.shape[:2]) < _SMALLEST_PICTURE:
            return Reading(doubt=Doubt.UNREADABLE)
        view = _View(picture, self._tray)
        scale = _FIRST_SEARCH / view.long_side
        search = self._finder.search(view.pyramid, scale)
        found = self._examine(view, search.candidates, [])
        hand = view.hand_area(search) > _HAND_AREA
        dice = [each for each in found if each.is_die]
        small = not dice or min(die.square.size for die in dice) * scale < _SMALL_DIE
        if not hand and (small or any(len(die.looks) > 1 for die in dice)):
            closer = self._finder.search(view.pyramid, _SECOND_SEARCH / view.long_side)
            found = self._examine(view, closer.candidates, found)
        return view.reading(found, hand)

    def _examine(
        self, view: "_View", candidates: list[Candidate], known: list[Evidence]
    ) -> list[Evidence]:
        found = list(known)
        for candidate in candidates:
            if _is_explained(candidate.square, found) or not view.holds(candidate.square, 0.5):
                continue
            evidence = self._study(view.pyramid, candidate, found)
            if evidence and view.holds(evidence.square, 0):
                found.append(evidence)
        return found

    def _study(
        self, pyramid: Pyramid, candidate: Candidate, found: list[Evidence]
    ) -> Evidence | None:
        """Looks until the candidate is settled. None if it turns out to be a die already found."""
        look = self._faces.look(pyramid, candidate.square)
        evidence = Evidence(candidate.strength, (look,))
        if not evidence.is_plain and not look.well_aimed:
            if _is_explained(look.square, found):
                return None
            look = self._faces.look(pyramid, look.square)
            evidence = Evidence(candidate.strength, (look,))
        if not evidence.is_plain:
            looks = (self._faces.look(pyramid, look.square, angle) for angle in _MORE_ANGLES)
            evidence = Evidence(candidate.strength, tuple(looks))
        return None if _is_explained(evidence.square, found) else evidence


def _is_explained(square: Square, found: list[Evidence]) -> bool:
    return any(
        each.is_die and square.distance(each.square) < 0.45 * each.square.size for each in found
    )


class _View:
    """The part of a picture that matters: all of it, or the tray and a margin."""

    def __init__(self, picture: Picture, tray: Tray | None) -> None:
        height, width = picture.shape[:2]
        self.long_side = max(height, width)
        self._area = height * width
        self._outline = None
        self._left = self._top = 0
        if tray:
            corners = tray.corners(width, height)
            margin = max(_SMALLEST_PICTURE, _TRAY_MARGIN * self.long_side)
            inside = corners.clip(0, (width, height))
            self._left, self._top = (inside.min(axis=0) - margin).clip(0).astype(int).tolist()
            right, bottom = (inside.max(axis=0) + margin).astype(int).tolist()
            picture = picture[self._top : bottom, self._left : right]
            self._outline = corners - np.array([self._left, self._top], np.float32)
        self.pyramid = Pyramid(in_colour(picture))

    def holds(self, square: Square, slack: float) -> bool:
        if self._outline is None:
            return True
        return (
            cv2.pointPolygonTest(self._outline, (square.x, square.y), True) >= -slack * square.size
        )

    def hand_area(self, search: Search) -> float:
        hand = (search.hand > 0.8).astype(np.uint8)
        cell = self.pyramid.width / hand.shape[1], self.pyramid.height / hand.shape[0]
        if self._outline is not None:
            inside = np.zeros_like(hand)
            cv2.fillConvexPoly(inside, (self._outline / cell).astype(np.int32), 1)
            hand &= inside
        return int(hand.sum()) * math.prod(cell) / self._area

    def reading(self, found: list[Evidence], hand: bool) -> Reading:
        dice = [self._die(each) for each in found if each.is_die]
        doubts = {each.doubt for each in found} | {Doubt.HAND if hand else None}
        brightest = int(self.pyramid.reduced(96, 96).max())
        if brightest < _DARK or (brightest < _DIM and doubts != {None}):
            doubts = {Doubt.DARK}
        return Reading(tuple(dice), next((doubt for doubt in Doubt if doubt in doubts), None))

    def _die(self, evidence: Evidence) -> Die:
        face, *others = evidence.faces
        square = evidence.square
        look = max(evidence.looks, key=lambda look: look.layout == face)
        pips = tuple((x + self._left, y + self._top) for x, y in look.pips)
        x, y = square.x + self._left, square.y + self._top
        return Die(
            face, x, y, square.size, evidence.confidence, tuple(others), pips, evidence.doubt
        )
