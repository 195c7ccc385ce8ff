"""Sets a damaged database aside, and builds a new one from what can still be read."""

import os
import shutil
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from typing import Any

from firmware.storage import database
from firmware.storage.codec import Damaged, seal, step_slot, unseal, verified

_PAGE = 4096
_LENGTH = slice(28, 32)  # in the header
_SMALLEST_ROW = 64  # bytes: bounds how many rows a damaged stretch of the file can hide


def salvage(path: Path) -> Path:
    """Replace the database at `path`, and return where the damaged one now lies.

    Until the last rename the damaged file stays in place, so a power cut only repeats the work.
    """
    aside = next(p for n in count(1) if not (p := database.beside(path, f".damaged-{n}")).exists())
    fresh = database.beside(path, ".new")
    for suffix in ("", "-wal", "-shm"):
        database.beside(fresh, suffix).unlink(missing_ok=True)
    database.open_for_writing(fresh).close()
    with (
        database.scratch_copy(path) as copy,
        closing(_open_damaged(copy, blank=fresh)) as old,
        closing(database.open_for_writing(fresh)) as new,
        database.transaction(new),
    ):
        _copy_readable(old, new, patience=path.stat().st_size // _SMALLEST_ROW + 1000)
    try:
        _copy_synced(path, aside)
    except OSError:
        aside.unlink(missing_ok=True)  # only half of a copy
        raise
    with suppress(FileNotFoundError):
        database.beside(path, "-wal").replace(database.beside(aside, "-wal"))
    database.beside(path, "-shm").unlink(missing_ok=True)
    fresh.replace(path)
    return aside


def _open_damaged(copy: Path, blank: Path) -> sqlite3.Connection:
    """Open the copy under a blank database's first page, which only says where the tables start.

    With no length in that page, SQLite also reads a file that has been cut short.
    """
    first_page = bytearray(blank.read_bytes()[:_PAGE])
    first_page[_LENGTH] = bytes(4)
    with copy.open("r+b") as file:
        file.write(first_page)
    connection = sqlite3.connect(copy)
    connection.text_factory = lambda data: data.decode(errors="replace")
    with suppress(sqlite3.Error):
        connection.execute("PRAGMA writable_schema = ON")  # the same, for a length in the log
    return connection


def _copy_synced(source: Path, target: Path) -> None:
    with source.open("rb") as old, target.open("wb") as new:
        shutil.copyfileobj(old, new)
        new.flush()
        os.fsync(new.fileno())


def _copy_readable(old: sqlite3.Connection, new: sqlite3.Connection, patience: int) -> None:
    """Rows are judged by their checksums alone: replaying years of games would take minutes."""
    games: dict[int, tuple[int, dict[str, Any]]] = {}
    for game, touched, sealed in _rows(old, "games", "touched, game", patience):
        with suppress(Damaged):
            games[game] = touched if isinstance(touched, int) else 0, unseal(sealed)

    numbers: defaultdict[int, set[int]] = defaultdict(set)
    for _, game, number, sealed in _rows(old, "steps", "game, number, step", patience):
        with suppress(Damaged, KeyError):
            verified(sealed, step_slot(games[game][1]["key"], number))
            new.execute("INSERT OR IGNORE INTO steps VALUES (?, ?, ?)", (game, number, sealed))
            numbers[game].add(number)

    for touched, game in enumerate(sorted(games, key=lambda game: games[game][0]), 1):
        head, whole = games[game][1], next(n for n in count() if n not in numbers[game])
        sealed = seal(head | {"position": min(head["position"], whole)})
        new.execute("DELETE FROM steps WHERE game = ? AND number >= ?", (game, whole))
        new.execute(
            "INSERT OR IGNORE INTO games VALUES (?, ?, ?, ?)", (game, head["key"], touched, sealed)
        )

    for _, name, sealed in _rows(old, "preferences", "name, value", patience):
        with suppress(Damaged):
            verified(sealed)
            database.write_preference(new, str(name), sealed)


def _rows(old: sqlite3.Connection, table: str, columns: str, patience: int) -> Iterator[Any]:
    """Each row that can be read, by itself, so that one bad page hides no others."""
    query = f"SELECT rowid, {columns} FROM {table} WHERE rowid >= ? ORDER BY rowid LIMIT 1"
    wanted = failures = 0
    while failures < patience:
        try:
            row = old.execute(query, (wanted,)).fetchone()
        except (sqlite3.Error, UnicodeError, OverflowError):
            wanted, failures = wanted + 1, failures + 1
            continue
        if row is None:
            return
        if row[0] >= wanted:
            yield row
        else:
            failures += 1
        wanted = max(wanted, row[0]) + 1
