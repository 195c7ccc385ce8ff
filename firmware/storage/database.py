"""One SQLite file of games. Whatever is read from it is checked, and damage raises `Damaged`."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from firmware.errors import InputError
from firmware.storage.codec import Head, StoredGame, people_of
from firmware.storage.files import size_of
from firmware.storage.seals import Damaged, seal, unseal

FORMAT = 2

# A game's id is its number, or below 0 until it has one. Format 1 has tables of the same shapes in
# the same order, so one reader can salvage both.
TABLES = (
    "CREATE TABLE games (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE,"
    " touched INTEGER NOT NULL UNIQUE, game TEXT NOT NULL)",
    "CREATE TABLE steps (game INTEGER NOT NULL, number INTEGER NOT NULL, step TEXT NOT NULL,"
    " UNIQUE (game, number))",
    "CREATE TABLE ledger (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
)
LEDGER = "ledger"  # its row's name, and its seal's slot
FAILURES = (sqlite3.Error, OSError, Damaged, UnicodeError)

_HEADS_AT_ONCE = 200  # a reader holds up the table for as long as one query takes


class NewerFormat(InputError):
    """The games were saved by a later version, and must be left alone."""


class Ledger(Struct, frozen=True):
    """What the file should hold, so that nothing can go missing unnoticed."""

    origin: str  # the same in all copies of one record
    revision: int = 0  # rises with every change; the clock cannot be trusted
    on_table: str | None = None  # a game's key
    last_number: int = 0
    gaps: frozenset[int] = frozenset()  # numbers whose games were lost, or never came here
    preferences: dict[str, Any] = {}
    format: int = FORMAT

    @property
    def numbers(self) -> list[int]:
        return [number for number in range(1, self.last_number + 1) if number not in self.gaps]

    def is_free(self, number: int) -> bool:
        return number > self.last_number or number in self.gaps

    def with_number(self, number: int) -> "Ledger":
        gaps = self.gaps.union(range(self.last_number + 1, number)) - {number}
        return replace(self, last_number=max(self.last_number, number), gaps=gaps)


class Database:
    def __init__(self, connection: sqlite3.Connection, ledger: Ledger | None = None) -> None:
        """With a ledger, this makes the tables in a blank file."""
        self._connection = connection
        if ledger is None:
            tables = connection.execute("SELECT sql FROM sqlite_master WHERE type = 'table'")
            if tuple(sql for (sql,) in tables) != TABLES or format_of(connection) != FORMAT:
                raise Damaged("its tables are not those of a file of games")
        else:
            for table in (*TABLES, f"PRAGMA user_version = {FORMAT}"):
                connection.execute(table)
        self.ledger = ledger or stored_ledger(connection)

    def close(self) -> None:
        with suppress(sqlite3.Error):
            self._connection.close()

    def has_changed(self) -> bool:
        """Whether anybody else has written to it."""
        return stored_ledger(self._connection) != self.ledger

    def head(self, key: str) -> Head | None:
        row = self._row("SELECT id, game FROM games WHERE key = ?", key)
        if row and (head := _head(*row)).key != key:
            raise Damaged("a key leads to another game")
        return head if row else None

    def numbered(self, number: int) -> Head | None:
        if number < 1 or self.ledger.is_free(number):
            return None
        if row := self._row("SELECT id, game FROM games WHERE id = ?", number):
            return _head(*row)
        raise Damaged(f"game {number} is missing")

    def heads(self) -> Iterator[Head]:
        """Of the games that have a number, in order."""
        numbers = self.ledger.numbers
        for start in range(0, len(numbers), _HEADS_AT_ONCE):
            wanted = numbers[start : start + _HEADS_AT_ONCE]
            query = "SELECT id, game FROM games WHERE id BETWEEN ? AND ?"
            rows = self._connection.execute(query, (wanted[0], wanted[-1])).fetchall()
            if [row[0] for row in rows] != wanted:
                raise Damaged("a game is missing")
            yield from (_head(*row) for row in rows)

    def people(self, games: int) -> list[str]:
        """Who played in so many of the last games, the latest first."""
        last = self.ledger.last_number
        heads = filter(None, map(self.numbered, range(last, last - games, -1)))
        # Checking each step would hold up the start, and a wrong name on offer does no harm.
        stored = (StoredGame(h, steps_of(self._connection, _id(h))) for h in heads if h.is_listed)
        return [name for game in stored for name in people_of(game)]

    def keys_touched_after(self, revision: int) -> list[str]:
        query = "SELECT key FROM games WHERE touched > ? ORDER BY touched"
        return [key for (key,) in self._connection.execute(query, (revision,))]

    def game(self, key: str) -> StoredGame:
        """One that is known to be there."""
        self._connection.execute("SAVEPOINT reading")  # or the table could move on in between
        try:
            if (head := self.head(key)) is None:
                raise Damaged("a game is missing")
            game = StoredGame(head, steps_of(self._connection, _id(head)))
        finally:
            if self._connection.in_transaction:
                self._connection.execute("RELEASE reading")
        if not game.is_whole:
            raise Damaged(f"the steps of game {head.number} are not as they were written")
        return game

    @contextmanager
    def changing(self) -> Iterator[None]:
        """One transaction, for the methods below."""
        before = self.ledger
        self._connection.execute("BEGIN IMMEDIATE")
        try:
            with self._connection:
                yield
                self._connection.execute(
                    "INSERT INTO ledger VALUES (?, ?)"
                    " ON CONFLICT (name) DO UPDATE SET value = excluded.value",
                    (LEDGER, seal(self.ledger, LEDGER)),
                )
        except BaseException:
            self.ledger = before
            raise

    def note(self, **changes: Any) -> None:
        self.ledger = replace(self.ledger, revision=self.ledger.revision + 1, **changes)

    def enter(self, game: StoredGame, unchanged: int = 0) -> StoredGame:
        """Write a game as the latest change, with the next number if it is due one."""
        number = game.head.number or (self.ledger.last_number + 1 if game.head.position else 0)
        self.ledger = self.ledger.with_number(number)
        self.note()
        game = game.with_steps(game.steps).with_head(number=number, touched=self.ledger.revision)
        self.put(game, unchanged)
        return game

    def put(self, game: StoredGame, unchanged: int = 0) -> None:
        """Write a game just as it is. Its first `unchanged` steps are already stored."""
        execute, head = self._connection.execute, game.head
        (old_id,) = self._row("SELECT id FROM games WHERE key = ?", head.key) or (None,)
        unchanged = unchanged if old_id == _id(head) else 0
        execute("DELETE FROM steps WHERE game = ? AND number >= ?", (old_id, unchanged))
        row = head.touched, seal(head), _id(head), head.key
        if old_id == _id(head):
            execute("UPDATE games SET touched = ?, game = ? WHERE id = ? AND key = ?", row)
        else:
            execute("DELETE FROM games WHERE id = ?", (old_id,))
            execute("INSERT INTO games (touched, game, id, key) VALUES (?, ?, ?, ?)", row)
        steps = ((_id(head), n, step) for n, step in enumerate(game.steps[unchanged:], unchanged))
        self._connection.executemany("INSERT INTO steps VALUES (?, ?, ?)", steps)

    def _row(self, query: str, value: object) -> Any:
        return next(iter(self._connection.execute(query, (value,)).fetchall()), None)


def connect(path: Path, mode: str, patience: float = 0.5) -> sqlite3.Connection:
    uri = f"{path.absolute().as_uri()}?mode={mode}"
    connection = sqlite3.connect(
        uri, uri=True, timeout=patience, isolation_level=None, check_same_thread=False
    )
    connection.text_factory = lambda data: data.decode(errors="replace")  # checksums judge it
    return connection


def open_database(path: Path, mode: str, *pragmas: str, patience: float = 0.5) -> Database:
    if not size_of(path):  # SQLite would take it for a new file, and delete its log
        raise Damaged(f"{path.name} is empty or missing")
    connection = connect(path, mode, patience)
    try:
        _refuse_newer(connection, path)
        for pragma in pragmas:
            connection.execute(f"PRAGMA {pragma}")
        return Database(connection)
    except BaseException:
        connection.close()
        raise


def stored_format(path: Path) -> int | None:
    """None if it cannot be told. Nothing is written, and a later format raises `NewerFormat`."""
    with suppress(*FAILURES):
        if size_of(path):
            with closing(connect(path, "ro")) as connection:
                _refuse_newer(connection, path)
                return format_of(connection)
    return None


def is_damage(error: Exception) -> bool:
    """Whether the file itself is at fault, not the disk or its permissions."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    broken = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CONSTRAINT)
    # SQLITE_ERROR is what a missing table or an unreadable header gives.
    return isinstance(error, Damaged | UnicodeError) or code in (*broken, sqlite3.SQLITE_ERROR)


def format_of(connection: sqlite3.Connection) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchall()[0][0]
    return version


def stored_ledger(connection: sqlite3.Connection) -> Ledger:
    rows = connection.execute("SELECT value FROM ledger WHERE name = ?", (LEDGER,)).fetchall()
    return unseal(rows[0][0] if rows else "", Ledger, LEDGER)


def steps_of(connection: sqlite3.Connection, game_id: int) -> tuple[str, ...]:
    query = "SELECT step FROM steps WHERE game = ? ORDER BY number"
    return tuple(step for (step,) in connection.execute(query, (game_id,)).fetchall())


def _refuse_newer(connection: sqlite3.Connection, path: Path) -> None:
    if (version := format_of(connection)) <= FORMAT:
        return
    # No checksum covers the number. One that leaps ahead by a single bit is damage, if the
    # ledger says so.
    if version > FORMAT + 1 and (version ^ FORMAT).bit_count() == 1:
        with suppress(*FAILURES):
            if stored_ledger(connection).format == FORMAT:
                return
    raise NewerFormat(
        f"{path} was saved by a newer version (format {version}; this one reads {FORMAT}),"
        " so it is left alone: upgrade tenk"
    )


def _id(head: Head) -> int:
    return head.number or -head.touched


def _head(game_id: object, sealed: object) -> Head:
    if _id(head := unseal(sealed, Head)) != game_id:
        raise Damaged("a game is in another's place")
    return head
