"""Games on disk, in SQLite. docs/reliability.md gives the format."""

from firmware.storage.archive import check_format, saved_games
from firmware.storage.database import NewerFormat
from firmware.storage.store import Store

__all__ = ["NewerFormat", "Store", "check_format", "saved_games"]
