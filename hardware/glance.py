"""The small pictures that are watched for motion."""

import cv2
import numpy as np

from hardware.camera import GLANCE_WIDTH, Picture


def shrink(frame: Picture) -> Picture:
    """Average 16 samples for each pixel: enough to calm noise, without reading the whole frame."""
    height = round(GLANCE_WIDTH * frame.shape[0] / frame.shape[1])
    double = cv2.resize(frame, (2 * GLANCE_WIDTH, 2 * height), interpolation=cv2.INTER_LINEAR)
    small = cv2.resize(double, (GLANCE_WIDTH, height), interpolation=cv2.INTER_AREA)
    return np.asarray(small, np.uint8)
