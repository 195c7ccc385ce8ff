"""OpenCV writes its own complaints to standard error, beside our one line."""

from collections.abc import Iterator
from contextlib import contextmanager

import cv2


@contextmanager
def quietly() -> Iterator[None]:
    # OpenCV 5 moved these functions.
    logging = cv2 if hasattr(cv2, "setLogLevel") else cv2.utils.logging
    level = logging.setLogLevel(0)
    try:
        yield
    finally:
        logging.setLogLevel(level)
