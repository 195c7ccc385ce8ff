"""The daemon's games on disk. A disk that fails never stops play: saving catches up later."""

import logging
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from firmware.storage import database
from firmware.storage.codec import Damaged, seal, unseal
from firmware.storage.salvage import salvage
from firmware.table.record import GameRecord

log = logging.getLogger(__name__)
T = TypeVar("T")

_FAILURES = (sqlite3.Error, OSError, Damaged, UnicodeError)


class Store:
    """Raises only `NewerFormat`. Otherwise `trouble` says why things are not being saved."""

    def __init__(self, folder: Path) -> None:
        self.trouble: str | None = None
        self.set_aside: Path | None = None  # the damaged file, once one has been salvaged
        self._path = folder / database.FILE_NAME
        self._connection: sqlite3.Connection | None = None
        self._written: GameRecord | None = None
        self._unsaved: dict[str, GameRecord] = {}  # oldest first
        self._unsaved_preferences: dict[str, object] = {}

    def game(self, key: str | None = None) -> GameRecord | None:
        """The game with this key, or with no key the one that was on the table."""
        if key in self._unsaved:
            return self._unsaved[key]
        self._written = self._read(lambda connection: database.read_game(connection, key))
        return self._written

    def preferences(self) -> dict[str, Any]:
        def read(connection: sqlite3.Connection) -> dict[str, Any]:
            rows = connection.execute("SELECT name, value FROM preferences")
            return {name: unseal(sealed) for name, sealed in rows}

        return self._read(read) or {}

    def save(self, record: GameRecord) -> None:
        """Make this the game on the table. It is on the disk on return, unless there is trouble."""
        self._unsaved.pop(record.key, None)
        self._unsaved[record.key] = record
        self.catch_up()

    def save_preference(self, name: str, value: object) -> None:
        self._unsaved_preferences[name] = value
        self.catch_up()

    def catch_up(self) -> None:
        """Write whatever is not yet saved."""
        try:
            self._mending(self._write)
        except _FAILURES as error:
            self._fail(error)
        else:
            if self.trouble:
                log.info("the game is being saved again")
            self.trouble = None

    def close(self) -> None:
        connection, self._connection, self._written = self._connection, None, None
        if connection:
            with suppress(sqlite3.Error):
                connection.close()

    def _write(self, connection: sqlite3.Connection) -> None:
        with database.transaction(connection):
            for record in self._unsaved.values():
                database.write_game(connection, record, self._steps_stored(record))
            for name, value in self._unsaved_preferences.items():
                database.write_preference(connection, name, seal(value))
        self._written = next(reversed(self._unsaved.values()), self._written)
        self._unsaved.clear()
        self._unsaved_preferences.clear()

    def _steps_stored(self, record: GameRecord) -> int:
        if not self._written or self._written.key != record.key:
            return 0
        pairs = list(zip(self._written.steps, record.steps, strict=False))
        return next((n for n, (old, new) in enumerate(pairs) if old is not new), len(pairs))

    def _read(self, read: Callable[[sqlite3.Connection], T]) -> T | None:
        try:
            return self._mending(read)
        except _FAILURES as error:
            self._fail(error)
        with suppress(*_FAILURES), database.reading(self._path) as connection:
            return read(connection) if connection else None
        return None

    def _mending(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Do some work on the database, which is salvaged first if it proves to be damaged."""
        try:
            return work(self._open())
        except _FAILURES as error:
            # A card that damages each new file too must not be filled with copies.
            if not database.is_damage(error) or (self.set_aside and self.trouble):
                raise
            self.close()
            self.set_aside = salvage(self._path)
            log.error("%s was damaged (%s), and is kept as %s", self._path, error, self.set_aside)
        return work(self._open())

    def _open(self) -> sqlite3.Connection:
        if self._connection and not self._path.exists():
            self.close()  # SQLite would go on writing to a file that has been deleted
        if not self._connection:
            self._written = None
            self._connection = database.open_for_writing(self._path)
        return self._connection

    def _fail(self, error: Exception) -> None:
        self.close()
        if not self.trouble:
            log.error("the game is not being saved in %s: %s", self._path, error)
        self.trouble = getattr(error, "strerror", None) or str(error)
