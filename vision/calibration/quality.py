"""How good the pictures are: focus, light, glare, flicker and scale."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.calibration.edges import shrunk
from vision.reading import Die, Picture
from vision.tray import Tray

SHARP_ENOUGH = 0.3

_SMALLEST_DIE, _LARGEST_DIE = 10, 25  # millimetres
_LEEWAY = 1.25  # for perspective, and for the error in a die's measured width
_LEAST_GLARE = 0.004  # of the picture: about half of a die's face


@dataclass(frozen=True)
class Light:
    brightest: int  # the level of the brightest things in the picture, up to 255
    burnt_out: float  # the share of the tray that is pure white
    glare: tuple[tuple[float, float], ...]  # the patches' middles, as fractions, largest first


def sharpness(picture: Picture) -> float:
    """From 0 to about 0.75: how much of the strongest edges' steepness a further blur takes away.

    It is a ratio, so neither the light nor the colours of the dice change it.
    """
    grey = cv2.cvtColor(shrunk(picture, 640), cv2.COLOR_BGR2GRAY).astype(np.float32)
    fine, coarse = (
        cv2.magnitude(cv2.Sobel(image, -1, 1, 0), cv2.Sobel(image, -1, 0, 1))
        for image in (grey, cv2.GaussianBlur(grey, (0, 0), 2))
    )
    strongest = coarse >= np.quantile(coarse[::3, ::3], 0.995)
    steepest = cv2.dilate(fine, np.ones((3, 3), np.uint8))[strongest].mean()
    if coarse[strongest].mean() < 8:  # nothing but noise
        return 0.0
    return max(0.0, float(1 - coarse[strongest].mean() / steepest))


def measure_light(picture: Picture, tray: Tray, dice: Sequence[Die]) -> Light:
    """The light on the tray. White dice are not glare, so it has to know where they are."""
    small = cv2.medianBlur(shrunk(picture, 320), 3)
    height, width = small.shape[:2]
    floor = np.zeros((height, width), np.uint8)
    corners = tray.corners(width, height)
    # The outline's fringe is the rim and the table, where glare does no harm.
    corners += 0.15 * (corners.mean(axis=0) - corners)
    cv2.fillConvexPoly(floor, corners.astype(np.int32), 1)
    scale = width / picture.shape[1]
    for die in dice:
        middle = round(die.x * scale), round(die.y * scale)
        cv2.circle(floor, middle, round(1.1 * die.size * scale), 0, cv2.FILLED)
    brightest = int(np.quantile(small.max(axis=2), 0.998))
    if not floor.any():
        return Light(brightest, 0.0, ())

    # Glare has the lamp's colour, so it lifts even the colour that the felt reflects least.
    whiteness = small.min(axis=2)
    shining = (whiteness > max(200, np.median(whiteness[floor > 0]) + 50)) & (floor > 0)
    _, _, sizes, middles = cv2.connectedComponentsWithStats(shining.astype(np.uint8))
    patches = sorted(zip(sizes[1:, cv2.CC_STAT_AREA], middles[1:].tolist(), strict=True))
    least = _LEAST_GLARE * width * height
    glare = tuple((x / width, y / height) for area, (x, y) in patches[::-1] if area > least)
    return Light(brightest, float((whiteness[floor > 0] > 250).mean()), glare)


def banding(first: Picture, second: Picture) -> float:
    """How much two pictures of one scene differ row by row, as a share of their brightness.

    The sensor takes its rows one after another, so a flickering lamp draws bands along them.
    """
    one, other = (np.log(shrunk(picture, 80).mean(axis=2) + 8) for picture in (first, second))
    return float(np.median(one - other, axis=1).std())


def die_sizes(widths: Sequence[float]) -> tuple[float, float]:
    """The least and the greatest width of any die, given those of some dice of unknown size."""
    typical, spread = float(np.median(widths)), _LEEWAY * _LARGEST_DIE / _SMALLEST_DIE
    return typical / spread, typical * spread
