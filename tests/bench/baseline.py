"""OpenCV's usual recipe for reading dice, to measure the reader against."""

import cv2
import numpy as np

from vision import Die, Reading

LONG_SIDE = 640
# Pips nearer than this many of their own widths are taken for one die's.
REACH = 2.6


class Baseline:
    """Reduce by area, median blur in colour, find blobs, cluster by distance. It is always sure."""

    def __init__(self):
        wanted = cv2.SimpleBlobDetector.Params()
        wanted.filterByInertia, wanted.minInertiaRatio = True, 0.6
        self._detector = cv2.SimpleBlobDetector.create(wanted)

    def read(self, picture):
        scale = LONG_SIDE / max(picture.shape)
        reduced = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        grey = cv2.cvtColor(cv2.medianBlur(reduced, 7), cv2.COLOR_BGR2GRAY)
        dice = []
        for pips in _clusters(self._detector.detect(grey)):
            x, y = np.mean([pip.pt for pip in pips], axis=0) / scale
            dice.append(Die(len(pips), x, y, 5 * pips[0].size / scale))
        return Reading(tuple(dice))


def _clusters(blobs):
    clusters = []
    for blob in blobs:
        near = [pips for pips in clusters if any(_is_near(blob, pip) for pip in pips)]
        clusters = [pips for pips in clusters if pips not in near]
        clusters.append([blob, *(pip for pips in near for pip in pips)])
    return clusters


def _is_near(one, other):
    return np.hypot(*np.subtract(one.pt, other.pt)) < REACH * max(one.size, other.size)
