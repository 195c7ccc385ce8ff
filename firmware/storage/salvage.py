"""Whatever can still be read from one file of games: a damaged one, or one of format 1.

It works on a scratch copy. Rows are judged by their checksums alone, since replaying years of games
would take minutes.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from firmware.storage import database
from firmware.storage.codec import Head, StoredGame
from firmware.storage.database import FAILURES, LEDGER, Ledger
from firmware.storage.files import beside, copy_with_logs, size_of
from firmware.storage.seals import Damaged, unseal

_PAGE = 4096
_START = b"SQLite format 3\0" + _PAGE.to_bytes(2)
_LENGTH = slice(28, 32)  # in the file's header
_LOG_HEADER, _FRAME_HEADER = 32, 24
_MOST_HIDDEN_ROWS = 6000  # by one bad page, which may point to hundreds of others
_SMALLEST_ROW = 64  # bytes


class Salvage:
    def __init__(self, path: Path, scratch: Path) -> None:
        self.path = path
        self.is_sound = True  # as far as it has been read
        copy = scratch / path.name
        copy_with_logs(path, copy)
        self._size = size_of(copy) + size_of(beside(copy, "-wal"))
        self._connection = self._open_as_it_is(copy) or self._open_under_new_header(copy)
        self._ids: dict[str, int] = {}
        self.heads: dict[str, Head] = {}
        self.last_number = 0
        self._read_heads()
        self.ledger = self._read_ledger()

    def close(self) -> None:
        with suppress(sqlite3.Error):
            self._connection.close()

    def game(self, key: str, thorough: bool = False) -> StoredGame:
        """It may not be whole. `thorough` does without the index, and takes far longer."""
        head, steps = self.heads[key], tuple[str, ...]()
        with suppress(*FAILURES):
            if not thorough:
                steps = database.steps_of(self._connection, self._ids[key])
        if thorough:
            found = self._all_steps[self._ids[key]]
            steps = tuple(found.get(number, "") for number in range(len(found)))
        game = StoredGame(head, steps)
        self.is_sound &= game.is_whole
        return game

    def check_pages(self) -> None:
        """Format 1 has no ledger to say that rows have gone missing."""
        try:
            verdict = self._connection.execute("PRAGMA integrity_check(1)").fetchall()
        except FAILURES:
            verdict = []
        self.is_sound &= verdict == [("ok",)]

    def _open_as_it_is(self, copy: Path) -> sqlite3.Connection | None:
        with copy.open("rb") as file:
            if file.read(len(_START)) != _START:
                return None
        frames, connection = _frames_in_log(beside(copy, "-wal")), database.connect(copy, "rw")
        with suppress(*FAILURES):
            query = "SELECT sql, rootpage FROM sqlite_master WHERE name IN ('games', 'steps')"
            if connection.execute(query).fetchall() == [
                *zip(database.TABLES, (2, 5), strict=False)
            ]:
                # SQLite drops a log from its first bad frame on, and says nothing.
                (_, accepted, _), *_ = connection.execute("PRAGMA wal_checkpoint").fetchall()
                self.is_sound = frames <= max(accepted, 0)
                return connection
        connection.close()
        return None

    def _open_under_new_header(self, copy: Path) -> sqlite3.Connection:
        """A blank database's first page only says where the tables start.

        With no length in that page, SQLite also reads a file that has been cut short.
        """
        self.is_sound = False
        with closing(sqlite3.connect(":memory:")) as blank:
            blank.executescript(";".join(database.TABLES))
            first_page = bytearray(blank.serialize()[:_PAGE])
        first_page[_LENGTH] = bytes(4)
        with copy.open("r+b") as file:
            file.write(first_page)
        connection = database.connect(copy, "rw")
        with suppress(sqlite3.Error):
            connection.execute("PRAGMA writable_schema = ON")  # the same, for a length in the log
        return connection

    def _read_heads(self) -> None:
        """Format 1 stores no numbers. Its games were counted, less those with nothing played."""
        rows = {row[0]: row[1:] for row in self._rows("games", "touched, game")}
        were_hidden, last_id = not self.is_sound, 0
        for game_id, (touched, sealed) in rows.items():
            if were_hidden and 0 < game_id - last_id < _MOST_HIDDEN_ROWS:
                self.last_number += game_id - last_id - 1
            last_id = max(game_id, 0)
            try:
                head = unseal(sealed, Head)
            except Damaged:
                self.is_sound = False
                self.last_number += game_id > 0
                continue
            if head.digest is None:
                self.last_number += head.position > 0
                number = self.last_number if head.position else 0
                head = replace(head, number=number, touched=touched if type(touched) is int else 0)
            else:
                self.last_number = head.number or self.last_number
            if head.key not in self.heads or self.heads[head.key].touched < head.touched:
                self.heads[head.key], self._ids[head.key] = head, game_id

    def _read_ledger(self) -> Ledger | None:
        """For format 1, one is made up."""
        preferences = {}
        for _, name, sealed in self._rows(self._third_table(), "name, value"):
            try:
                if name == LEDGER:
                    return unseal(sealed, Ledger, LEDGER)
                preferences[str(name)] = unseal(sealed, object)
            except Damaged:
                self.is_sound = False
        if any(head.digest is not None for head in self.heads.values()):
            self.is_sound = False
            return None
        if not (self.heads or preferences):
            return None
        latest = max(self.heads.values(), key=lambda head: head.touched, default=None)
        revision, on_table = (latest.touched, latest.key) if latest else (0, None)
        return Ledger("", revision, on_table, self.last_number, preferences=preferences, format=1)

    def _third_table(self) -> str:
        with suppress(*FAILURES):
            self._connection.execute("SELECT 1 FROM preferences LIMIT 0")
            return "preferences"
        return "ledger"

    @cached_property
    def _all_steps(self) -> defaultdict[int, dict[int, str]]:
        steps: defaultdict[int, dict[int, str]] = defaultdict(dict)
        for _, game_id, number, sealed in self._rows("steps", "game, number, step"):
            steps[game_id][number] = sealed
        return steps

    def _rows(self, table: str, columns: str) -> Iterator[Any]:
        """Past a bad page, each row is asked for by itself."""
        query, seen = f"SELECT rowid, {columns} FROM {table}", set[int]()
        with suppress(*FAILURES):
            for row in self._connection.execute(query):
                seen.add(row[0])
                yield row
            return
        self.is_sound = False
        wanted = misses = 0
        while misses < min(_MOST_HIDDEN_ROWS, self._size // _SMALLEST_ROW):
            wanted += 1
            misses = 0 if wanted in seen else misses + 1
            with suppress(*FAILURES):
                if misses:
                    rows = self._connection.execute(f"{query} WHERE rowid = ?", (wanted,))
                    for row in rows.fetchall():
                        misses = 0
                        yield row


def _frames_in_log(log: Path) -> int:
    """How far the latest writes to a write-ahead log reach. Older frames have other salts."""
    if not size_of(log):
        return 0
    with log.open("rb") as file:
        header, frames = file.read(_LOG_HEADER), 1
        for count, frame in enumerate(iter(lambda: file.read(_FRAME_HEADER + _PAGE), b""), 1):
            # Either of the two salts is enough, since the damage may be in the other.
            if frame[8:12] == header[16:20] or frame[12:16] == header[20:24] or len(frame) < 16:
                frames = count
    return frames
