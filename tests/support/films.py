"""A little video, as a user might give to `tenk play --camera`."""

import cv2

from firmware.clock import VirtualClock
from hardware.virtual import VirtualTray


def film_a_throw(path, codec):
    """Three seconds, in which 1 1 1 2 3 4 land in an empty tray."""
    clock = VirtualClock()
    tray = VirtualTray(3, now=clock.now)
    film = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), 15, (640, 480))
    for frame in range(45):
        if frame == 15:
            tray.toss([1, 1, 1, 2, 3, 4], seconds=0.6)
        film.write(tray.picture(640))
        clock.sleep(1 / 15)
    film.release()
