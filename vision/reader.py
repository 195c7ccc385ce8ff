"""Reads dice from round spots and how they cluster."""

import cv2
import numpy as np

from vision.pictures import in_colour
from vision.reading import Die, Doubt, Picture, Reading
from vision.tray import Tray


class Reader:
    """Reads the dice in pictures. With a tray, only those inside its outline."""

    def __init__(self, tray: Tray | None = None) -> None:
        self._tray = tray

    def read(self, picture: Picture) -> Reading:
        grey = cv2.cvtColor(in_colour(picture), cv2.COLOR_BGR2GRAY)
        height, width = grey.shape
        if min(height, width) < 32:
            return Reading(doubt=Doubt.UNREADABLE)
        if grey.max() < 20:
            return Reading(doubt=Doubt.DARK)
        groups: list[list[cv2.KeyPoint]] = []
        for colour in (0, 255):
            wanted = cv2.SimpleBlobDetector.Params()
            wanted.blobColor, wanted.minInertiaRatio = colour, 0.6
            wanted.maxArea = (max(height, width) / 40) ** 2
            for spot in cv2.SimpleBlobDetector.create(wanted).detect(grey):
                near = [
                    group
                    for group in groups
                    if any(np.hypot(*np.subtract(spot.pt, o.pt)) < 4.2 * spot.size for o in group)
                ]
                groups = [group for group in groups if group not in near]
                groups.append([spot, *(other for group in near for other in group)])
        dice = []
        for group in groups:
            x, y = np.mean([spot.pt for spot in group], axis=0).tolist()
            face = min(len(group), 6)
            others = tuple(other for other in range(1, 7) if other != face)
            if not self._tray or self._tray.depth(x, y, width, height) >= 0:
                dice.append(Die(face, x, y, 5 * group[0].size, 0.5, others))
        crowded = any(len(group) > 6 for group in groups)
        return Reading(tuple(dice), Doubt.UNREADABLE if crowded else None)
