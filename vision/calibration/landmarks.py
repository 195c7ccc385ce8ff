"""Tells whether the tray is still where calibration saw it.

A landmark is a point on one of the tray's edges, with that edge's direction. Light changes how
strong an edge is, and even which side is the brighter, but neither its place nor its direction.
"""

from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from vision.calibration.edges import Floats, gradients, shrunk, white_level
from vision.reading import Picture

_FEWEST = 16
_MOST = 64

_SIDE = 112  # pixels of the copy that is searched
_REACH = 20  # how far the search goes, in those pixels
_DIRECTIONS = 12
_FAINTEST = 5.0
_DARKEST = 16
# A knock also turns the camera and changes its height: degrees, and magnification.
_POSES = np.array(
    sorted(
        product((0, -4, 4, -8, 8), (1, 0.94, 1.06, 1.13)), key=lambda p: abs(p[0]) + abs(p[1] - 1)
    )
)
# Shares of the landmarks that are found.
_CERTAIN, _LIKELY, _GONE = 0.9, 0.65, 0.35


@dataclass(frozen=True)
class Landmarks:
    """Points on the tray's edges, and how far the tray may move before a die could be lost.

    Each point is x, y and the direction across the edge in degrees. Like `slack`, x and y are
    fractions of the picture's long side.
    """

    points: tuple[tuple[float, float, float], ...]
    slack: float

    def moved(self, picture: Picture) -> bool | None:
        """Whether the tray has moved by more than the slack; None if the picture does not tell."""
        small = shrunk(picture, _SIDE)
        if len(self.points) < _FEWEST or white_level(small) < _DARKEST:
            return None
        edges = _edges_by_direction(small)
        points = np.array(self.points[:_MOST]) * (_SIDE, _SIDE, 1)
        poses = _posed(points)
        found = _search(edges, poses[:1])
        if found.max() < _CERTAIN:
            found = _search(edges, poses)
        pose, row, column = np.nonzero(found >= found.max() - 0.04)
        if found.max() < _LIKELY:
            busy = edges.any(axis=0).mean() > 0.15
            return True if busy and found[0, _REACH, _REACH] < _GONE else None
        now = poses[pose, :, :2] + np.column_stack([column, row])[:, None] - _REACH
        across = np.radians(points[:, 2])
        outward = ((now - points[:, :2]) * np.column_stack([np.cos(across), np.sin(across)])).sum(2)
        return bool(np.median(outward.max(axis=1)) > self.slack * _SIDE)


def choose_landmarks(
    picture: Picture, points: Floats, normals: Floats, slack: float
) -> Landmarks | None:
    """Of these points on the tray's edges, some that show in a small copy, spread all around."""
    edges = _edges_by_direction(shrunk(picture, _SIDE))
    degrees = np.degrees(np.arctan2(normals[:, 1], normals[:, 0]))
    x, y = (points * _SIDE).astype(int).clip(0, np.array(edges.shape[:0:-1]) - 1).T
    marks = np.column_stack([points, degrees])[edges[_direction(degrees), y, x] > 0]
    if len(marks) < _FEWEST:
        return None
    chosen: list[Floats] = []
    distances = np.full(len(marks), np.inf)
    while len(chosen) < _MOST and distances.max() > 0.01:
        chosen.append(mark := marks[distances.argmax()])
        distances = np.minimum(distances, np.hypot(*(marks - mark)[:, :2].T))
    return Landmarks(tuple(map(tuple, np.array(chosen).tolist())), float(slack))


def _direction(degrees: Floats) -> NDArray[np.int_]:
    return np.asarray(np.rint(degrees * _DIRECTIONS / 180).astype(int) % _DIRECTIONS)


def _edges_by_direction(small: Picture) -> NDArray[np.uint8]:
    """For each direction, a map that is 1 within a pixel of an edge that faces about that way."""
    dx, dy = gradients(small)
    strength, angle = cv2.cartToPolar(dx, dy, angleInDegrees=True)
    lower = (angle * (_DIRECTIONS / 180)).astype(np.uint16) % _DIRECTIONS
    bits = np.where(strength > _FAINTEST, 1 << lower | 1 << (lower + 1) % _DIRECTIONS, 0)
    return (bits >> np.arange(_DIRECTIONS, dtype=np.uint16)[:, None, None] & 1).astype(np.uint8)


def _posed(points: Floats) -> Floats:
    """The landmarks as they would be in each pose."""
    places = points[:, 0] + 1j * points[:, 1]
    turns = _POSES[:, 1:] * np.exp(1j * np.radians(_POSES[:, :1]))
    posed = places.mean() + (places - places.mean()) * turns
    return np.stack([posed.real, posed.imag, points[:, 2] + _POSES[:, :1]], axis=-1)


def _search(edges: NDArray[np.uint8], poses: Floats) -> Floats:
    """The share of the landmarks that lie on an edge, by pose, shift down and shift right."""
    pad, span = _REACH + 1, 2 * _REACH + 1
    padded = np.pad(edges, ((0, 0), (pad, pad + 1), (pad, pad)))
    _, height, width = padded.shape
    x = poses[..., 0].astype(int).clip(-1, edges.shape[2]) + 1
    y = poses[..., 1].astype(int).clip(-1, edges.shape[1]) + 1
    # All of one landmark's shifts lie in one run of memory, which makes adding them up quick.
    runs = sliding_window_view(padded.ravel(), span * width)
    starts = (_direction(poses[..., 2]) * height + y) * width + x
    counts = np.array([runs[start].sum(axis=0, dtype=np.uint8) for start in starts])
    return np.asarray(counts.reshape(-1, span, width)[..., :span] / poses.shape[1])
