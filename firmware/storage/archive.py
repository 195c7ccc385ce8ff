"""Every stored game, for the commands that look back. It writes nothing."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from firmware.errors import InputError
from firmware.storage import database
from firmware.storage.codec import Damaged
from firmware.table.record import GameRecord

log = logging.getLogger(__name__)


def check_format(state_dir: Path) -> None:
    """Raise `NewerFormat` if the games there are not ours to touch."""
    with suppress(sqlite3.Error, OSError), database.reading(state_dir / database.FILE_NAME):
        pass


def saved_games(state_dir: Path) -> Iterator[GameRecord]:
    """The games in which anything was played, oldest first, also while the daemon runs."""
    path = state_dir / database.FILE_NAME
    try:
        if not path.exists():
            return
        with database.reading(path) as connection:
            if connection is None:
                return
            for (key,) in connection.execute("SELECT key FROM games ORDER BY id").fetchall():
                try:
                    record = database.read_game(connection, key)
                except Damaged as error:
                    log.warning("%s: a damaged game is left out: %s", path, error)
                    continue
                if record and record.position:
                    yield record
    except (sqlite3.Error, OSError, UnicodeError) as error:
        raise InputError(f"{path} cannot be read: {error}") from None
