"""Time is passed in, so that a script can play an evening in a moment."""

import time
from collections.abc import Callable
from typing import Protocol

from firmware.workers import ThreadWorker, VirtualWorker, Worker


class Clock(Protocol):
    def now(self) -> float:
        """Seconds from some start. It never jumps, as the date does on a Pi with no battery."""

    def sleep(self, seconds: float) -> None: ...

    def worker(self, name: str, wake: Callable[[], None]) -> Worker:
        """Somewhere to do slow jobs, which take their time on this clock."""


class RealClock:
    def now(self) -> float:
        return time.monotonic()

    def sleep(self, seconds: float) -> None:
        time.sleep(max(0.0, seconds))

    def worker(self, name: str, wake: Callable[[], None]) -> Worker:
        return ThreadWorker(name, wake)


class VirtualClock:
    """Moves only when something sleeps."""

    def __init__(self) -> None:
        self._now = 0.0

    def now(self) -> float:
        return self._now

    def sleep(self, seconds: float) -> None:
        self._now += max(0.0, seconds)

    def worker(self, name: str, wake: Callable[[], None]) -> Worker:
        return VirtualWorker(self.now, self._set)

    def _set(self, now: float) -> None:
        self._now = now
