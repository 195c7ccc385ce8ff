"""The loop survives an unexpected error, so a test has to find it in the log."""

import logging
from contextlib import contextmanager

SURVIVED = "an unexpected error was survived"


class _Collector(logging.Handler):
    def __init__(self):
        super().__init__()
        self.errors = []

    def emit(self, record):
        if record.exc_info:
            self.errors.append(record.exc_info[1])


@contextmanager
def survived_errors():
    """A list of them, which grows."""
    collector, log = _Collector(), logging.getLogger("firmware")
    log.addHandler(collector)
    try:
        yield collector.errors
    finally:
        log.removeHandler(collector)


@contextmanager
def failing_on_survived_errors():
    with survived_errors() as errors:
        yield errors
    if errors:
        raise AssertionError(SURVIVED) from errors[0]
