"""Slow jobs are done away from the loop, one at a time for each device."""

import atexit
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from queue import SimpleQueue
from typing import Any, Protocol

Job = Callable[[], Any]
_PATIENCE_SECONDS = 5.0


class Worker(Protocol):
    @property
    def started(self) -> float | None:
        """When the job in hand began; None if it is free for the next."""

    @property
    def deadline(self) -> float:
        """When that job will be done, if the loop must wake by itself for it."""

    def start(self, job: Job) -> None: ...

    def collect(self) -> "Future[Any] | None":
        """The job, once it is done. Its `result` raises what the job raised."""

    def finish(self, last: Job) -> None:
        """Drop the job in hand, do this one, and wait for it for a few seconds at most."""


class ThreadWorker:
    """Calls `wake` when a job is done. A device that hangs does not keep the process alive."""

    deadline = math.inf

    def __init__(self, name: str, wake: Callable[[], None]) -> None:
        self.started: float | None = None
        self._name, self._wake = name, wake
        self._jobs: SimpleQueue[tuple[Job, Future[Any]]] | None = None
        self._outcome: Future[Any] = Future()

    def start(self, job: Job) -> None:
        if not self._jobs:
            self._jobs = SimpleQueue()
            threading.Thread(target=self._work, name=self._name, daemon=True).start()
            atexit.register(self._let_job_end)
        self.started, self._outcome = time.monotonic(), Future()
        self._jobs.put((job, self._outcome))

    def collect(self) -> "Future[Any] | None":
        if self.started is None or not self._outcome.done():
            return None
        done, self._outcome, self.started = self._outcome, Future(), None  # it may hold a picture
        return done

    def finish(self, last: Job) -> None:
        self.start(last)
        wait([self._outcome], _PATIENCE_SECONDS)
        if done := self.collect():
            done.result()
        self.started = None

    def _let_job_end(self) -> None:
        """A thread that comes back from OpenCV while Python is ending aborts the process."""
        if self.started is not None:
            wait([self._outcome], _PATIENCE_SECONDS)

    def _work(self) -> None:
        while self._jobs:
            _do(*self._jobs.get())
            self._wake()


class VirtualWorker:
    """Does a job at once, and hands it over when the time that it slept has passed."""

    def __init__(self, now: Callable[[], float], set_time: Callable[[float], None]) -> None:
        self.started: float | None = None
        self.deadline = math.inf
        self._now, self._set_time = now, set_time
        self._outcome: Future[Any] = Future()

    def start(self, job: Job) -> None:
        self.started, self._outcome = self._now(), Future()
        _do(job, self._outcome)
        self.deadline = self._now()
        self._set_time(self.started)

    def collect(self) -> "Future[Any] | None":
        if self._now() < self.deadline:
            return None
        self.started, self.deadline = None, math.inf
        return self._outcome

    def finish(self, last: Job) -> None:
        self.started, self.deadline = None, math.inf
        last()


def _do(job: Job, outcome: "Future[Any]") -> None:
    try:
        outcome.set_result(job())
    except Exception as error:
        outcome.set_exception(error)
