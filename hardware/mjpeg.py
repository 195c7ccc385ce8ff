"""Decodes a webcam's frames, and knows one that lost a piece on the bus.

Such a frame still decodes, with everything after the gap shifted: half of one die beside half of
another. OpenCV's decoder only prints a complaint, so simplejpeg is used, which raises it.
"""

import re
from collections.abc import Sequence
from itertools import cycle

import cv2
import numpy as np
import simplejpeg

from hardware.camera import Picture

_RESTART_MARKER = re.compile(rb"\xff([\xd0-\xd7])")
_START_OF_SCAN = b"\xff\xda"
_BLOCK = 8  # pixels
_NOISE = 24  # of 255, in a quarter-size copy
_FILLER = 128  # what libjpeg gives the blocks for which it has no data


def decode(frame: bytes, least_width: int = 0) -> Picture | None:
    """None if it is damaged. With `least_width` it is scaled down, which is quicker."""
    try:
        return _decoded(frame, least_width, strict=True)
    except ValueError as error:
        # Logitech's cameras pad every frame. Only the first complaint is told, so look further.
        if "extraneous bytes" not in str(error):
            return None
    try:
        if _has_every_restart(frame) and not _has_filler(frame):
            return _decoded(frame, least_width, strict=False)
    except ValueError:
        pass
    return None


def differences(one: Picture, other: Picture) -> int:
    """How much of two pictures differs by more than noise; 0 if none does."""
    small = (
        cv2.resize(each, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
        for each in (one, other)
    )
    return int(np.count_nonzero(cv2.absdiff(*small) > _NOISE))


def most_typical(pictures: Sequence[Picture]) -> Picture:
    """The one that is most like the others; of equals, the latest."""
    return min(reversed(pictures), key=lambda one: sum(differences(one, each) for each in pictures))


def _decoded(frame: bytes, least_width: int, strict: bool) -> Picture:
    picture = simplejpeg.decode_jpeg(
        frame, "BGR", min_width=least_width, fastupsample=True, strict=strict
    )
    return np.asarray(picture, np.uint8)


def _has_every_restart(frame: bytes) -> bool:
    markers = _RESTART_MARKER.findall(frame, frame.rfind(_START_OF_SCAN))
    return all(found[0] == due for found, due in zip(markers, cycle(range(0xD0, 0xD8))))


def _has_filler(frame: bytes) -> bool:
    """Whether the data ran out early anywhere, which leaves two blocks or more flat grey."""
    picture = _decoded(frame, 0, strict=False)
    rows, columns = picture.shape[0] // _BLOCK, picture.shape[1] // (2 * _BLOCK)
    pairs = picture[: rows * _BLOCK, : columns * 2 * _BLOCK].reshape(rows, _BLOCK, columns, -1)
    suspects = pairs.transpose(0, 2, 1, 3)[(pairs[:, 0, :, :3] == _FILLER).all(axis=-1)]
    return bool((suspects == _FILLER).all(axis=(1, 2)).any())
