"""Just enough of a stroke font to name the two buttons."""

from itertools import pairwise

from manifold3d import CrossSection

from hardware.box.shapes import Point, circle

_STROKE = 1.3
_ADVANCE = 6.6
_WIDTH, _HEIGHT = 4, 6
_BOWL: list[Point] = [(0, 0), (0, 6), (3, 6), (4, 5), (4, 4), (3, 3), (0, 3)]
_LETTERS: dict[str, list[list[Point]]] = {
    "A": [[(0, 0), (0, 5), (1, 6), (3, 6), (4, 5), (4, 0)], [(0, 2.5), (4, 2.5)]],
    "B": [_BOWL, [(3, 3), (4, 2), (4, 1), (3, 0), (0, 0)]],
    "K": [[(0, 0), (0, 6)], [(4, 6), (0.5, 3), (4, 0)]],
    "L": [[(0, 6), (0, 0), (4, 0)]],
    "N": [[(0, 0), (0, 6), (4, 0), (4, 6)]],
    "O": [[(1, 0), (0, 1), (0, 5), (1, 6), (3, 6), (4, 5), (4, 1), (3, 0), (1, 0)]],
    "R": [_BOWL, [(2, 3), (4, 0)]],
}


def word(text: str, centre: Point) -> CrossSection:
    left = centre[0] - ((len(text) - 1) * _ADVANCE + _WIDTH) / 2
    outline = CrossSection()
    for index, letter in enumerate(text):
        for stroke in _LETTERS[letter]:
            for start, end in pairwise(stroke):
                line = (circle(start, _STROKE, 8) + circle(end, _STROKE, 8)).hull()
                outline += line.translate((left + index * _ADVANCE, centre[1] - _HEIGHT / 2))
    return outline.simplify(0.01)
