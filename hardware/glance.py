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


def from_yuv420(planes: Picture, width: int) -> Picture:
    """At half the size, which the colour planes have already. Rows may be padded past `width`."""
    height = len(planes) * 2 // 3
    blue, red = planes[height:].reshape(2, height // 2, -1)[:, :, : width // 2]
    grey = cv2.resize(planes[:height, :width], blue.shape[::-1], interpolation=cv2.INTER_AREA)
    # OpenCV's own conversion of YUV420 is for video's narrower range, and would crush dark felt.
    return np.asarray(cv2.cvtColor(cv2.merge([grey, red, blue]), cv2.COLOR_YCrCb2BGR), np.uint8)
