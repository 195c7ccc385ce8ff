"""Which face a set of pips is, by geometry alone. Places are complex numbers inside."""

import cmath
from collections.abc import Sequence

Point = tuple[float, float]

# Pips on a grid of steps, in order round the centre. A six can be begun at three places.
_SIX = (1 + 1j, -1 + 1j, -1 + 0j, -1 - 1j, 1 - 1j, 1 + 0j)
_RINGS: dict[int, list[tuple[complex, ...]]] = {
    4: [(1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j)],
    6: [_SIX[first:] + _SIX[:first] for first in range(3)],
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
    places = [complex(*pip) for pip in pips]
    middle = sum(places) / len(places)
    if abs(middle) > _OFF_CENTRE:
        return None
    ring = sorted((place - middle for place in places), key=abs)
    if len(ring) % 2 and abs(ring.pop(0)) > _OFF_PLACE:
        return None
    if len(ring) == 2:
        return len(pips) if _ARM[0] < abs(ring[0] - ring[1]) / 2 < _ARM[1] else None
    ring.sort(key=cmath.phase)
    fits = not ring or any(_is_view_of(layout, ring) for layout in _RINGS[len(ring)])
    return len(pips) if fits else None


def _is_view_of(layout: Sequence[complex], ring: list[complex]) -> bool:
    pairs = list(zip(layout, ring, strict=True))
    # A layout's two axes are orthogonal, so these are the least-squares fits of its two steps.
    across = sum(at.real * pip for at, pip in pairs) / sum(at.real**2 for at in layout)
    down = sum(at.imag * pip for at, pip in pairs) / sum(at.imag**2 for at in layout)
    off = max(abs(at.real * across + at.imag * down - pip) for at, pip in pairs)
    # The view makes an ellipse of a circle of one step. These are its half axes.
    turning, mirroring = abs(across - 1j * down) / 2, abs(across + 1j * down) / 2
    longest, shortest = turning + mirroring, abs(turning - mirroring)
    return off < _OFF_PLACE and _STEP[0] < shortest and longest < min(_STEP[1], 2 * shortest)
