"""Seeded draws of the things that scenes are made of."""

import colorsys
import math
import random

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]


class Chance(random.Random):
    """Colours are blue, green and red from 0 to 1, as they look; `linear` makes light of them."""

    def happens(self, probability: float) -> bool:
        return self.random() < probability

    def scale(self, low: float, high: float) -> float:
        """Between the two, with every doubling equally likely."""
        return low * math.pow(high / low, self.random())

    def angle(self) -> float:
        return self.uniform(0, math.tau)

    def heading(self) -> Vector:
        """A level direction."""
        angle = self.angle()
        return np.array([math.cos(angle), math.sin(angle), 0])

    def shade_of(
        self, hue: tuple[float, float], saturation: tuple[float, float], value: tuple[float, float]
    ) -> Vector:
        drawn = self.uniform(*hue) % 1, self.uniform(*saturation), self.uniform(*value)
        return np.array(colorsys.hsv_to_rgb(*drawn)[::-1])

    def colour(self) -> Vector:
        return self.shade_of((0, 1), (0, 1), (0.1, 1))

    def white(self) -> Vector:
        return self.shade_of((0.05, 0.18), (0, 0.3 * self.random()), (0.8, 0.97))

    def black(self) -> Vector:
        return self.shade_of((0, 1), (0, 0.3), (0.04, 0.22))

    def vivid(self) -> Vector:
        hue = self.choice([(0, 1), (0, 1), (-0.03, 0.02), (0.1, 0.17), (0.55, 0.68)])
        return self.shade_of(hue, (0.6, 0.97), (0.35, 0.95))

    def wooden(self) -> Vector:
        return self.shade_of((0.03, 0.12), (0.2, 0.8), (0.3, 0.92))

    def metal(self) -> Vector:
        """Brass, gold, copper or steel."""
        return self.shade_of((0.05, 0.15), (0.05, 0.65), (0.6, 0.95))

    def skin(self) -> Vector:
        return self.shade_of((-0.01, 0.09), (0.2, 0.6), (0.3, 0.97))

    def any_colour(self) -> Vector:
        return self.choice([self.colour, self.white, self.black, self.vivid, self.wooden])()

    def arrays(self) -> np.random.Generator:
        return np.random.default_rng(self.getrandbits(64))


def linear(colour: Vector) -> Vector:
    return colour * colour


def turn(axis: Vector, angle: float) -> Vector:
    """The matrix that turns about a unit axis."""
    x, y, z = axis
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.asarray(np.eye(3) + math.sin(angle) * cross + (1 - math.cos(angle)) * cross @ cross)


UP = np.array([0.0, 0.0, 1.0])
