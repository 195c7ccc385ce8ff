"""Which face a set of pips is, by geometry alone."""

import math
from collections.abc import Sequence

import numpy as np

Point = tuple[float, float]

# Pips on a grid of steps, in order round the centre. Six can be begun at either kind of side.
_RINGS = {
    4: [[(1, 1), (-1, 1), (-1, -1), (1, -1)]],
    6: [
        [(1, 1), (-1, 1), (-1, 0), (-1, -1), (1, -1), (1, 0)],
        [(-1, 1), (-1, 0), (-1, -1), (1, -1), (1, 0), (1, 1)],
        [(-1, 0), (-1, -1), (1, -1), (1, 0), (1, 1), (-1, 1)],
    ],
}
# In die widths.
_OFF_CENTRE = 0.13
_OFF_PLACE = 0.07
_STEP = 0.1, 0.4
_ARM = 0.11, 0.52


def face_of(pips: Sequence[Point]) -> int | None:
    """The face whose layout these pips have, from any likely angle, or None.

    They are given in die widths from the middle of the face.
    """
    if not 1 <= len(pips) <= 6:
        return None
    points = np.array(pips)
    middle = points.mean(axis=0)
    if math.hypot(*middle) > _OFF_CENTRE:
        return None
    ring = sorted((points - middle).tolist(), key=lambda point: math.hypot(*point))
    if len(ring) % 2 and math.hypot(*ring.pop(0)) > _OFF_PLACE:
        return None
    if len(ring) == 2:
        return len(pips) if _ARM[0] < math.dist(*ring) / 2 < _ARM[1] else None
    ring.sort(key=lambda point: math.atan2(point[1], point[0]))
    fits = not ring or any(_is_view_of(layout, ring) for layout in _RINGS[len(ring)])
    return len(pips) if fits else None


def _is_view_of(layout: list[tuple[int, int]], ring: list[list[float]]) -> bool:
    grid, points = np.array(layout), np.array(ring)
    # A layout's two columns are orthogonal, so this is the least-squares fit of its two steps.
    steps = grid.T @ points / (grid**2).sum(axis=0)[:, None]
    longest, shortest = np.linalg.svd(steps, compute_uv=False)
    off = np.hypot(*(grid @ steps - points).T).max()
    return bool(off < _OFF_PLACE and _STEP[0] < shortest and longest < min(_STEP[1], 2 * shortest))
