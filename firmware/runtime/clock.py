"""Time is passed in, so that a script can play an evening in a moment."""

import time
from typing import Protocol


class Clock(Protocol):
    def now(self) -> float:
        """Seconds from some start. It never jumps, as the date does on a Pi with no battery."""

    def sleep(self, seconds: float) -> None: ...


class RealClock:
    def now(self) -> float:
        return time.monotonic()

    def sleep(self, seconds: float) -> None:
        time.sleep(max(0.0, seconds))


class VirtualClock:
    """Moves only when something sleeps."""

    def __init__(self) -> None:
        self._now = 0.0

    def now(self) -> float:
        return self._now

    def sleep(self, seconds: float) -> None:
        self._now += max(0.0, seconds)
