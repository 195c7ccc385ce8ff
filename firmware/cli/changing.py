"""What the commands that change the record share."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from firmware.runtime.locks import borrow_devices
from firmware.storage import Store


@contextmanager
def borrowed_store(folder: Path) -> Iterator[Store]:
    """A table that is running pauses until this ends, and then reads its game again."""
    with borrow_devices(folder), closing(Store(folder)) as store:
        yield store
