"""Games on disk, in SQLite. docs/reliability.md gives the format.

`Store` writes and `Archive` reads. Under them, a `Pair` is games.db with its safety copy, a
`Database` is one such file, and `Remains` is what can be read of them after damage.
"""

from firmware.storage.archive import Archive, check_format, saved_games
from firmware.storage.codec import Head, StoredGame
from firmware.storage.database import NewerFormat
from firmware.storage.store import Store

__all__ = ["Archive", "Head", "NewerFormat", "Store", "StoredGame", "check_format", "saved_games"]
