"""games.db and its safety copy, open for writing and kept in step.

games.db has a rollback journal, so between presses the one file holds every move. The copy has a
write-ahead log that is not synced: a press does not wait for it, and after a power cut it is only
a few moves behind.
"""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from firmware.storage import files
from firmware.storage.codec import StoredGame
from firmware.storage.database import FAILURES, Database, NewerFormat, is_damage, open_database
from firmware.storage.files import GAMES, SAFETY_COPY
from firmware.storage.seals import Damaged

log = logging.getLogger(__name__)

Written = tuple[StoredGame, int]  # and how many of its steps were stored before

_ROLLBACK_HEADER = b"SQLite format 3\0\x10\0\1\1\0"  # with pages of 4,096 bytes
_GAMES = ("journal_mode = PERSIST", "journal_size_limit = 65536", "synchronous = FULL")
_COPY = ("journal_mode = WAL", "synchronous = NORMAL")


class DamagedCopy(Damaged):
    """It is the safety copy that is damaged."""


class Pair:
    """The games are saved even while the copy cannot be."""

    def __init__(self, folder: Path, quiet: bool) -> None:
        """`quiet` is for a disk that is known to be failing, and is tried every second."""
        self._quiet = quiet
        self._path, self._copy_path = folder / GAMES, folder / SAFETY_COPY
        self._copy: Database | None = None
        _check_header(self._path)
        self._inode = self._path.stat().st_ino
        self.games = open_database(self._path, "rw", *_GAMES)
        try:
            ledger = self.games.ledger
            if ledger.on_table and self.games.game(ledger.on_table).head.touched > ledger.revision:
                raise Damaged("a move is half written")
            self.update_copy()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._close_copy()
        self.games.close()

    def is_stale(self) -> bool:
        """SQLite would go on writing to a file that has been deleted or replaced."""
        if not self._path.exists() or self._path.stat().st_ino != self._inode:
            return True
        return self.games.has_changed()

    def game(self, key: str) -> StoredGame | None:
        """None if it is in neither file."""
        in_copy = False
        with self._using_copy():
            in_copy = bool(self._copy and self._copy.head(key))
        return self.games.game(key) if in_copy or self.games.head(key) else None

    def check(self, key: str) -> None:
        """Read a game from both files."""
        game = self.games.game(key)
        with self._using_copy():
            if self._copy and self._copy.game(key) != game:
                raise Damaged("it differs from games.db")

    def change(self, work: Callable[[Database], Sequence[Written]]) -> None:
        """One transaction in each file. `work` returns what it wrote, to be written again."""
        with self.games.changing():
            written = work(self.games)
        if self._copy:
            with self._using_copy():
                self._write_copy(self._copy, written)

    def update_copy(self) -> None:
        """Make it if it is missing, and bring it up to date."""
        with self._using_copy():
            if not self._copy_path.exists():
                self._make_copy()
            self._copy = self._copy or open_database(self._copy_path, "rw", *_COPY)
        if not (copy := self._copy) or copy.ledger == (ledger := self.games.ledger):
            return
        if copy.ledger.origin != ledger.origin or copy.ledger.revision >= ledger.revision:
            raise Damaged("it lacks moves that the safety copy has")
        keys = self.games.keys_touched_after(copy.ledger.revision)
        with self._using_copy():
            self._write_copy(copy, ((self.games.game(key), 0) for key in keys))

    def _write_copy(self, copy: Database, written: Iterable[Written]) -> None:
        with copy.changing():
            for game, unchanged in written:
                copy.put(game, unchanged)
            copy.ledger = self.games.ledger

    def _make_copy(self) -> None:
        self._close_copy()
        files.require_room(self._path.parent, 2 * files.size_of(self._path))
        files.remove_logs(self._copy_path)
        files.copy_whole(self._path, self._copy_path)

    def _close_copy(self) -> None:
        copy, self._copy = self._copy, None
        if copy:
            copy.close()

    @contextmanager
    def _using_copy(self) -> Iterator[None]:
        try:
            yield
        except (*FAILURES, NewerFormat) as error:
            self._close_copy()
            if is_damage(error) or isinstance(error, NewerFormat):
                raise DamagedCopy(str(error)) from None
            if not self._quiet:
                log.warning("the safety copy is not being kept: %s", error)
            self._quiet = True


def _check_header(path: Path) -> None:
    """Before SQLite opens it for writing, which would fold a log in and so change the evidence."""
    if not files.size_of(path):
        raise Damaged("it is empty or missing")
    with path.open("rb") as file:
        if file.read(len(_ROLLBACK_HEADER)) != _ROLLBACK_HEADER:
            raise Damaged("its header is not that of a file of games")
