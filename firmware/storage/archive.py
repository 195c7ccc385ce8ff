"""Every stored game, for the history, the statistics and backups. It changes nothing."""

import logging
import os
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TypeVar

from firmware.errors import InputError
from firmware.storage.codec import Head, StoredGame, decode_game
from firmware.storage.database import (
    FAILURES,
    Database,
    Ledger,
    is_damage,
    open_database,
    stored_format,
)
from firmware.storage.files import GAMES, REBUILT, SAFETY_COPY
from firmware.storage.remains import Remains
from firmware.storage.seals import Damaged
from firmware.table.record import GameRecord

log = logging.getLogger(__name__)
T = TypeVar("T")

_PATIENCE_SECONDS = 10.0  # with a table that is saving
_MEMORY = Path("/dev/shm")  # a Pi's usual temporary folder is on the card, which may have failed


class Archive:
    """Works while the table runs, and on a read-only or full disk.

    Where games.db is damaged it reads the safety copy too, and logs a warning for each loss.
    """

    def __init__(self, folder: Path, plain_copy: str | None = None, quiet: bool = False) -> None:
        """`plain_copy` names a copy of games.db in the folder, to be read by itself."""
        alone = plain_copy or (REBUILT if os.access(folder / REBUILT, os.F_OK) else None)
        self._paths = [folder / name for name in ([alone] if alone else [GAMES, SAFETY_COPY])]
        self.is_damaged, self._quiet = False, quiet
        self._source: Database | Remains | None = None
        self._resources = ExitStack()

    def close(self) -> None:
        self._resources.close()

    @property
    def ledger(self) -> Ledger:
        return self._read(lambda source: source.ledger)

    def heads(self) -> list[Head]:
        """Of the games that have a number, in order."""
        return self._read(lambda source: list(source.heads()))

    def numbered(self, number: int) -> Head | None:
        return self._read(lambda source: source.numbered(number))

    def last(self) -> Head | None:
        heads = map(self.numbered, range(self.ledger.last_number, 0, -1))
        return next((head for head in heads if head and head.is_listed), None)

    def stored(self, key: str) -> StoredGame | None:
        def read(source: Database | Remains) -> StoredGame | None:
            if not key or (isinstance(source, Remains) and not source.head(key)):
                return None
            game = source.game(key)
            if isinstance(source, Remains) and key in source.cut_short:
                self._warn(f"game {game.head.number} is damaged, and its last moves are missing")
            return game

        return self._read(read)

    def all_stored(self) -> Iterator[StoredGame]:
        """Forgotten games too, and the one on the table even if nothing was played in it."""
        keys = dict.fromkeys([*(head.key for head in self.heads()), self.ledger.on_table or ""])
        return filter(None, map(self.stored, keys))

    def replay(self, head: Head) -> GameRecord | None:
        stored = self.stored(head.key)
        try:
            return decode_game(stored) if stored else None
        except Damaged as error:
            self._warn(f"game {head.number} is left out, since {error}")
            return None

    def _read(self, read: Callable[[Database | Remains], T]) -> T:
        path = self._paths[0]
        try:
            if not isinstance(self._source, Remains):
                try:
                    return read(self._source or self._open())
                except FAILURES as error:
                    if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_BUSY:
                        raise
                    self._source = self._salvage(error)
            return read(self._source)
        except FAILURES as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"{path} cannot be read: {cause}") from None

    def _open(self) -> Database:
        self._source = open_database(self._paths[0], "ro", patience=_PATIENCE_SECONDS)
        return self._resources.enter_context(closing(self._source))

    def _salvage(self, error: Exception) -> Remains:
        """Also for format 1, and for a journal that only a writer may roll back."""
        scratch = tempfile.TemporaryDirectory(dir=_MEMORY if _MEMORY.is_dir() else None)
        remains = Remains(self._paths, Path(self._resources.enter_context(scratch)))
        self._resources.callback(remains.close)
        if remains.sources:
            unexpected = is_damage(error) and stored_format(self._paths[0]) != 1
            if unexpected or not remains.sources[0].is_sound:
                where = "with its safety copy" if self._paths[-1] != self._paths[0] else "in part"
                self._warn(f"it is damaged, and is read {where}")
        for number in remains.lost:
            self._warn(f"game {number} is lost")
        return remains

    def _warn(self, problem: str) -> None:
        self.is_damaged = True
        if not self._quiet:
            log.warning("%s: %s", self._paths[0], problem)


def check_format(state_dir: Path) -> None:
    """Raise `NewerFormat` if the games there are not ours to touch."""
    stored_format(state_dir / GAMES)


def saved_games(state_dir: Path) -> Iterator[GameRecord]:
    """The games that `tenk history` lists, oldest first."""
    with closing(Archive(state_dir)) as archive:
        yield from filter(None, (archive.replay(h) for h in archive.heads() if h.is_listed))
