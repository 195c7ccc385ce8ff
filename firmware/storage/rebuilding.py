"""Builds games.db afresh: for the first time, from format 1, or after damage.

The old files stay in place until the new one is complete and has been renamed. So a power cut
either repeats the work, or leaves only `finish_rebuilding` to do.
"""

import filecmp
import logging
import shutil
from collections.abc import Callable
from contextlib import closing
from itertools import count
from pathlib import Path

from firmware.config.atomic import sync
from firmware.storage import files
from firmware.storage.database import Database, connect, stored_format
from firmware.storage.files import GAMES, LOGS, REBUILT, SAFETY_COPY, beside
from firmware.storage.marks import DAMAGED, Marks
from firmware.storage.remains import Remains

log = logging.getLogger(__name__)

_SCRATCH = "rebuilding"
_COPIES = 3  # of each old file, for which there must be room


def rebuild(folder: Path, marks: Marks, damaged: str | None, busy: Callable[[], None]) -> None:
    """`damaged` names a file that is known to be. `busy` is called after each game."""
    paths, scratch = [folder / GAMES, folder / SAFETY_COPY], folder / _SCRATCH
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)
    try:
        size = sum(files.size_of(beside(path, suffix)) for path in paths for suffix in ("", *LOGS))
        files.require_room(folder, _COPIES * size)
        is_old = stored_format(folder / GAMES) == 1
        with closing(Remains(paths, scratch)) as remains:
            _write(remains, scratch / REBUILT, busy)
            if is_old:
                remains.sources[0].check_pages()
        unsound = {damaged, *(s.path.name for s in remains.sources if not s.is_sound)}
        for source in remains.sources:
            if source.path.name in unsound:
                log.error("%s is kept as %s", source.path, _keep(source.path, "damaged"))
            elif is_old and source.path.name == GAMES:
                log.info("the games of format 1 are kept as %s", _keep(source.path, "format-1"))
        if GAMES in unsound:
            marks.add(DAMAGED, lasting=not _is_complete(remains))
        (scratch / REBUILT).replace(folder / REBUILT)
        sync(folder)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    finish_rebuilding(folder)


def finish_rebuilding(folder: Path) -> None:
    if not (folder / REBUILT).exists():
        return
    files.remove_logs(folder / GAMES)  # SQLite would apply them to the new file
    (folder / SAFETY_COPY).unlink(missing_ok=True)
    sync(folder)
    (folder / REBUILT).replace(folder / GAMES)
    sync(folder)


def _write(remains: Remains, path: Path, busy: Callable[[], None]) -> None:
    path.touch()  # SQLite would withhold the group's right to write, and lock the service out
    with closing(connect(path, "rw")) as connection:
        connection.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        new = Database(connection, remains.ledger)
        with new.changing():
            for head in sorted(remains.all_heads.values(), key=lambda head: head.touched):
                new.enter(remains.game(head.key))
                busy()
    sync(path)


def _is_complete(remains: Remains) -> bool:
    """Whether the safety copy is known to have had everything that games.db had."""
    revisions = [source.ledger.revision for source in remains.sources if source.ledger]
    in_step = len(revisions) == 2 and revisions[0] <= revisions[1]
    return in_step and not remains.lost and not remains.cut_short


def _keep(path: Path, why: str) -> Path:
    """Copy a file and its logs to a name that is free, or that an earlier try has filled."""
    names = (f".{why}-{n}" if why == "damaged" or n > 1 else f".{why}" for n in count(1))
    for kept in (beside(path, name) for name in names):
        if not kept.exists() or filecmp.cmp(path, kept, shallow=False):
            break
    for suffix in (*LOGS, ""):
        if not suffix or files.size_of(beside(path, suffix)):
            files.copy_whole(beside(path, suffix), beside(kept, suffix))
    return kept
