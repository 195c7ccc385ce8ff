"""Knows a face that has an emblem in place of pips, from one picture of it.

A taught picture is laid on the die's at every angle, and then stretched to fit. The two must
agree in every part, since emblems that differ in one stroke may be different faces.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.networks import Floats, Square
from vision.pyramid import Pyramid

_PIXELS, _SPAN = 56, 1.4  # of an emblem's picture; the span is in die widths
_MIDDLE = (_PIXELS - 1) / 2
# Further out than this part of a die's width are its edges, which look different in every light.
_OUT = np.hypot(*(np.mgrid[:_PIXELS, :_PIXELS] - _MIDDLE)) * _SPAN / _PIXELS
_FACE = _OUT < 0.41
_RIM = _FACE & (_OUT > 0.37)  # where even a large emblem leaves most of the die bare
_FAINTEST = 8  # levels of spread. A face with less is blank, and could be any.
_TURNS = [cv2.getRotationMatrix2D((_MIDDLE, _MIDDLE), angle, 1) for angle in range(0, 360, 8)]
_SHIFTS = [(x, y) for x in (-2, 0, 2) for y in (-2, 0, 2)]
_TRIES = 4  # of the best angles. A skull or a star nearly fits in several ways.
_WORTH_FITTING = 0.6
_MOST_STRETCH = 1.35
_MOST_MISFIT = 0.95  # in the worst patch, as a part of the face's spread of shades
_MOST_TINT = 0.2  # between the two faces' shares of a colour
_LARGE_PIP = 0.14  # a radius, in die widths
_MOST_UNEVEN = 0.14  # of a pip's radius
_LEAST_FILLED = 0.85  # which leaves room for a glint
_FINER = 3  # times the pixels, for tracing a mark


@dataclass(frozen=True)
class Emblem:
    """What a player has said that a face is."""

    face: int
    picture: bytes  # as `picture_of` gives it


def picture_of(pyramid: Pyramid, square: Square) -> bytes:
    """A small PNG of a die's top, or nothing if that is blank."""
    crop, _ = pyramid.crop(square._replace(size=_SPAN * square.size), _PIXELS)
    if _Pattern(crop).ink[_FACE].std() < _FAINTEST:
        return b""
    return cv2.imencode(".png", crop)[1].tobytes()


def is_unlike_pips(picture: bytes) -> bool:
    """Whether its largest mark is too large for most pips, and is not a plain disc."""
    ink = _Pattern(_decoded(picture)).marks
    ink = np.asarray(cv2.resize(ink, None, fx=_FINER, fy=_FINER, interpolation=cv2.INTER_CUBIC))
    marks = (ink > 0.4 * ink.max()).view(np.uint8)
    outlines, _ = cv2.findContours(marks, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    outline = max(outlines, key=cv2.contourArea)
    m = cv2.moments(outline)
    if m["m00"] < np.pi * (_LARGE_PIP * _FINER * _PIXELS / _SPAN) ** 2:
        return False
    # Each point's distance from the middle, in radii of the ellipse that is most like the mark.
    points = outline[:, 0] - np.array([m["m10"], m["m01"]]) / m["m00"]
    ellipse = 4 * np.array([[m["mu20"], m["mu11"]], [m["mu11"], m["mu02"]]]) / m["m00"]
    radii = np.sqrt((points @ np.linalg.inv(ellipse) * points).sum(axis=1))
    inside = cv2.fillPoly(np.zeros_like(marks), [outline], (1,))
    return bool(np.ptp(radii) > _MOST_UNEVEN or cv2.mean(marks, inside)[0] < _LEAST_FILLED)


def is_picture(data: bytes) -> bool:
    decoded = _decoded(data) if data else None
    return decoded is not None and decoded.shape == (_PIXELS, _PIXELS, 3)


def sketch(picture: bytes, side: int = 36) -> tuple[str, ...]:
    """Rows of `#` for the emblem and `.` for the die, for a screen with no shades."""
    ink = _Pattern(_decoded(picture)).marks
    ink = np.abs(ink[_FACE.any(axis=1)][:, _FACE.any(axis=0)])
    marks = cv2.resize(ink, (side, side), interpolation=cv2.INTER_AREA) > 0.4 * ink.max()
    return tuple("".join(".#"[mark] for mark in row) for row in marks.tolist())


class Emblems:
    """Those that have been taught."""

    def __init__(self, taught: Iterable[Emblem] = ()) -> None:
        self._taught = [(each.face, _Pattern(_decoded(each.picture))) for each in taught]

    def face_of(self, picture: bytes) -> int | None:
        """None if it is like none of them, or like two that are different faces."""
        seen = _Pattern(_decoded(picture))
        faces = {face for face, known in self._taught if known.misfit(seen) < _MOST_MISFIT}
        return faces.pop() if len(faces) == 1 else None


class _Pattern:
    def __init__(self, crop: NDArray[np.uint8]) -> None:
        self._colours = np.asarray(cv2.GaussianBlur(crop.astype(np.float32), (0, 0), 0.8), "f")
        mean = self._colours[_FACE].mean(axis=0) + 10
        self._tint = mean / mean.sum()

    @cached_property
    def ink(self) -> Floats:
        return np.asarray(self._colours @ self._contrast, np.float32)

    @property
    def marks(self) -> Floats:
        """The ink, with the bare die at 0 and the strongest mark above that."""
        marks = (self.ink - np.median(self.ink[_RIM])) * _FACE
        return np.asarray(marks * np.sign(marks.flat[np.abs(marks).argmax()]), np.float32)

    def misfit(self, seen: "_Pattern") -> float:
        """How much the two differ where they differ most, once they are laid on each other."""
        if np.abs(self._tint - seen._tint).sum() > _MOST_TINT:
            return np.inf
        ink = seen._colours @ self._contrast
        blurred = cv2.blur(ink, (3, 3))
        shifted = _standard([np.roll(blurred, (-y, -x), (0, 1))[_FACE] for x, y in _SHIFTS])
        likeness = self._turned @ shifted.T / _FACE.sum()
        best = likeness.max(axis=1)
        is_peak = (best >= np.roll(best, 1)) & (best >= np.roll(best, -1)) & (best > _WORTH_FITTING)
        least = np.inf
        for turn in [turn for turn in np.argsort(-best) if is_peak[turn]][:_TRIES]:
            move = _TURNS[turn].astype(np.float32)
            move[:, 2] += _SHIFTS[likeness[turn].argmax()]
            least = min(least, self._misfit_near(ink, move))
        return least

    @cached_property
    def _contrast(self) -> Floats:
        """The mixture of colours in which the emblem stands out most."""
        _, axes = np.linalg.eigh(np.cov(self._colours[_FACE].T))
        return np.asarray(axes[:, -1], np.float32)

    @cached_property
    def _turned(self) -> Floats:
        blurred = cv2.blur(self.ink, (3, 3))
        return _standard([cv2.warpAffine(blurred, turn, blurred.shape)[_FACE] for turn in _TURNS])

    def _misfit_near(self, ink: Floats, move: Floats) -> float:
        enough = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 1e-3
        back = np.asarray(cv2.invertAffineTransform(move), np.float32)
        try:
            cv2.findTransformECC(
                ink, self.ink, back, cv2.MOTION_AFFINE, enough, _FACE.view(np.uint8), 1
            )
        except cv2.error:  # which is how it says that they are not alike
            return np.inf
        stretches = np.log(np.linalg.svd(back[:, :2], compute_uv=False))
        if np.abs(stretches).max() > np.log(_MOST_STRETCH):
            return np.inf
        laid = cv2.warpAffine(ink, back, ink.shape, borderMode=cv2.BORDER_REPLICATE)
        ours, theirs = _standard([self.ink[_FACE], laid[_FACE]])
        difference = np.zeros_like(ink)
        difference[_FACE] = ours - theirs
        # Enough squeezing makes any two signs alike, so that counts against the fit.
        return float(np.abs(cv2.blur(difference, (3, 3))).max() + np.ptp(stretches))


def _standard(rows: list[np.ndarray]) -> Floats:
    """Each with a mean of 0 and a spread of 1, so that the light does not matter."""
    centred = np.array(rows, np.float32)
    centred -= centred.mean(axis=1, keepdims=True)
    return np.asarray(centred / (centred.std(axis=1, keepdims=True) + 1e-6), np.float32)


def _decoded(picture: bytes) -> NDArray[np.uint8]:
    return cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_COLOR)  # type: ignore[return-value]
