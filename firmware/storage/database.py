"""The SQLite file: its tables, and how to open, read and write it."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from firmware.errors import InputError
from firmware.storage.codec import Damaged, decode_game, encode_game, encode_step
from firmware.table.record import GameRecord

FILE_NAME = "games.db"
FORMAT = 1

# `touched` is a counter, since the clock cannot be trusted. The highest is the game on the table.
_TABLES = (
    "games (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, touched INTEGER NOT NULL UNIQUE,"
    " game TEXT NOT NULL)",
    "steps (game INTEGER NOT NULL, number INTEGER NOT NULL, step TEXT NOT NULL,"
    " UNIQUE (game, number))",
    "preferences (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
)
_BUSY_SECONDS = 0.5


class NewerFormat(InputError):
    """The games were saved by a later version, and must be left alone."""


def is_damage(error: Exception) -> bool:
    """Whether the file itself is at fault, not the disk or its permissions."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    broken = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CONSTRAINT)
    # SQLITE_ERROR is what a missing table or an unreadable header gives.
    return isinstance(error, Damaged | UnicodeError) or code in (*broken, sqlite3.SQLITE_ERROR)


def open_for_writing(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists() and not path.stat().st_size and _size(beside(path, "-wal")):
        raise Damaged("the file is empty, but its log is not")  # SQLite would delete the log
    if path.exists():
        # Closing a connection that may write would fold the log into a newer version's file.
        with reading(path):
            pass
    else:
        path.touch()  # SQLite would withhold the group's right to write, and lock the service out
    connection = _connect(path, "rwc")
    try:
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")
        if not _format(connection, path):
            with transaction(connection):
                for table in _TABLES:
                    connection.execute(f"CREATE TABLE IF NOT EXISTS {table}")
                connection.execute(f"PRAGMA user_version = {FORMAT}")
    except BaseException:
        connection.close()
        raise
    return connection


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection | None]:
    """One unchanging view of the file, also on a read-only or full disk; None if it is blank."""
    with ExitStack() as stack:
        try:
            connection = stack.enter_context(closing(_connect(path, "ro")))
            version = _format(connection, path)
        except sqlite3.OperationalError as error:
            if is_damage(error):
                raise
            # Reading a log needs a scratch file beside it, so read a copy, if there is a log.
            if _size(beside(path, "-wal")):
                opened = _connect(stack.enter_context(scratch_copy(path)), "rw")
            else:
                opened = _connect(path, "ro&immutable=1")
            connection = stack.enter_context(closing(opened))
            version = _format(connection, path)
        connection.execute("BEGIN")
        yield connection if version else None


@contextmanager
def scratch_copy(path: Path) -> Iterator[Path]:
    # On a Pi the usual temporary folder is on the same card, which may be what has failed.
    memory = Path("/dev/shm")
    with tempfile.TemporaryDirectory(dir=memory if memory.is_dir() else None) as folder:
        copy = Path(folder, FILE_NAME)
        shutil.copyfile(path, copy)
        with suppress(FileNotFoundError):
            shutil.copyfile(beside(path, "-wal"), beside(copy, "-wal"))
        yield copy


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def read_game(connection: sqlite3.Connection, key: str | None = None) -> GameRecord | None:
    """The game with this key, or with no key the one on the table."""
    choice = "WHERE key = ?" if key else "ORDER BY touched DESC LIMIT 1"
    row = connection.execute(
        f"SELECT id, game FROM games {choice}", [key] if key else []
    ).fetchone()
    if row is None:
        return None
    steps = connection.execute("SELECT step FROM steps WHERE game = ? ORDER BY number", row[:1])
    return decode_game(row[1], [step for (step,) in steps])


def write_game(connection: sqlite3.Connection, record: GameRecord, unchanged: int = 0) -> None:
    """Make this the game on the table. Its first `unchanged` steps are already stored."""
    connection.execute(
        "INSERT INTO games (key, touched, game)"
        " VALUES (?, (SELECT coalesce(max(touched), 0) + 1 FROM games), ?)"
        " ON CONFLICT (key) DO UPDATE SET touched = excluded.touched, game = excluded.game",
        (record.key, encode_game(record)),
    )
    (game,) = connection.execute("SELECT id FROM games WHERE key = ?", (record.key,)).fetchone()
    connection.execute("DELETE FROM steps WHERE game = ? AND number >= ?", (game, unchanged))
    for number in range(unchanged, len(record.steps)):
        connection.execute(
            "INSERT INTO steps VALUES (?, ?, ?)", (game, number, encode_step(record, number))
        )


def write_preference(connection: sqlite3.Connection, name: str, sealed: str) -> None:
    connection.execute("INSERT OR REPLACE INTO preferences VALUES (?, ?)", (name, sealed))


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    uri = f"{path.absolute().as_uri()}?mode={mode}"
    connection = sqlite3.connect(
        uri, uri=True, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
    )
    connection.text_factory = lambda data: data.decode(errors="replace")  # checksums judge it
    return connection


def _format(connection: sqlite3.Connection, path: Path) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT:
        raise NewerFormat(
            f"{path} was saved by a newer version (format {version}; this one reads {FORMAT}),"
            " so it is left alone: upgrade tenk"
        )
    return version


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
