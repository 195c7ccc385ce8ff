"""How good the pictures are: focus, light, glare and flicker."""

import cv2
import numpy as np

from vision.calibration.edges import shrunk
from vision.reading import Picture

SHARP_ENOUGH = 0.3


def sharpness(picture: Picture) -> float:
    """From 0 to about 0.7: how much of the strongest edges' steepness a further blur takes away.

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
