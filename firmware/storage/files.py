"""The record's files in the state folder, and how they are moved about."""

import errno
import os
import shutil
from contextlib import suppress
from pathlib import Path

from firmware.config.atomic import sync

GAMES = "games.db"
SAFETY_COPY = "games.db.safety"
REBUILT = "games.db.rebuilt"  # complete, and about to take the place of GAMES

LOGS = ("-wal", "-journal")  # SQLite's, which are part of the database that they lie beside


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def size_of(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def copy_with_logs(source: Path, target: Path) -> None:
    for suffix in ("", *LOGS):
        with suppress(FileNotFoundError):
            shutil.copyfile(beside(source, suffix), beside(target, suffix))


def copy_whole(source: Path, target: Path) -> None:
    """The copy is there whole or not at all, even if the power goes."""
    draft = target.with_name(f".{target.name}")
    try:
        shutil.copyfile(source, draft)
        sync(draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
    sync(target.parent)


def remove_logs(path: Path) -> None:
    for suffix in (*LOGS, "-shm"):
        beside(path, suffix).unlink(missing_ok=True)


def require_room(folder: Path, size: int) -> None:
    """Fail before writing: filling the card again at every try would wear it out."""
    if shutil.disk_usage(folder).free < size:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
