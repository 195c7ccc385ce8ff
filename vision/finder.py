"""Asks the finder network where in a reduced picture there may be dice, or a hand."""

import math
from dataclasses import dataclass

from vision.networks import BLOCK, USUAL_SIZE, Floats, Network, Square, peaks, sigmoid, unfold
from vision.pyramid import Pyramid

# Far below any real die: a die that is missed here is the likeliest way to be sure and wrong.
_FAINTEST = 0.15


@dataclass(frozen=True)
class Candidate:
    square: Square
    strength: float


@dataclass(frozen=True)
class Search:
    candidates: list[Candidate]  # strongest first
    hand: Floats  # a small map of the whole picture


class Finder:
    def __init__(self) -> None:
        self._network = Network("finder", "maps")

    def search(self, pyramid: Pyramid, scale: float) -> Search:
        """Searches the picture at about this scale."""
        # Halves round down, so that a picture of 4 by 3 takes no more blocks than it must.
        width, height = (
            BLOCK * max(1, int(side * scale / BLOCK + 0.4))
            for side in (pyramid.width, pyramid.height)
        )
        [planes] = self._network.run([pyramid.reduced(width, height)])
        die, dx, dy, sizes, hand = unfold(planes)
        across, down = pyramid.width / width, pyramid.height / height
        cell = width / die.shape[1]
        heat = sigmoid(die)
        candidates = []
        rows, columns = peaks(heat, _FAINTEST)
        for at in zip(rows.tolist(), columns.tolist(), strict=True):
            size = USUAL_SIZE * math.exp(min(max(sizes[at], -2), 2))
            x = (at[1] + 0.5) * cell + float(dx[at]) * size
            y = (at[0] + 0.5) * cell + float(dy[at]) * size
            square = Square(x * across, y * down, size * math.sqrt(across * down))
            candidates.append(Candidate(square, float(heat[at])))
        return Search(candidates, sigmoid(hand))
