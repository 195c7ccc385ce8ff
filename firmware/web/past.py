"""Past games, the statistics and the backup, read from the state folder by this process."""

import tempfile
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from flask import abort

from firmware.backup import back_up
from firmware.backup.restoring import Places
from firmware.phones.link import Files
from firmware.phones.sheet import Json, sheet
from firmware.stats import (
    Fairness,
    ReaderTally,
    Selection,
    Standings,
    head_to_head,
    race_chart,
    records,
    rows,
)
from firmware.stats.seen import summaries
from firmware.storage import Archive
from firmware.table.record import GameRecord

GAMES_AT_ONCE = 20

_PATIENCE_SECONDS = 2.0


class Past:
    """It does one job at a time, since each may take a Zero 2 W minutes and much memory."""

    def __init__(self, files: Callable[[], Files | None], cache: Path | None) -> None:
        self._known_files, self._cache = files, cache
        self._lock = threading.Lock()

    def games(self, before: int | None) -> Json:
        """The latest that are listed before the game with this number."""
        with self._archive() as archive:
            numbers = archive.listing()
            if before in numbers:
                del numbers[numbers.index(before) :]
            elif before is not None:
                numbers = [number for number in numbers if number < before]
            heads = (head for head in archive.heads(reversed(numbers)) if head.is_listed)
            wanted = [head for _, head in zip(range(GAMES_AT_ONCE), heads, strict=False)]
            found = summaries(archive, wanted, self._cache_folder)
            games = [
                rows.game_row(n, game) | {"ranking": game.ranking} for n, game in found.items()
            ]
            more = wanted[-1].number if next(heads, None) else None
            return {"games": games, "before": more, "damaged": archive.is_damaged}

    def sheet(self, number: int) -> Json:
        with self._archive() as archive:
            return sheet(_replayed(archive, number)) | {"damaged": archive.is_damaged}

    def race(self, number: int) -> str:
        with self._archive() as archive:
            return race_chart(_replayed(archive, number))

    def stats(self) -> Json:
        with self._archive() as archive:
            by_number = Selection().games(archive, self._cache_folder)
        games = by_number.values()
        standings = Standings(tally for game in games for tally in game.tallies)
        best = records({number: game.feats for number, game in by_number.items()})
        return {
            "games": len(games),
            "damaged": archive.is_damaged,
            "players": [*map(rows.player_row, standings.players)],
            "head_to_head": [*map(rows.rivalry_row, head_to_head(games))],
            "records": [
                {**rows.record_row(number, feat), "words": rows.RECORDS[feat.kind]}
                for number, feat in best
            ],
            "reader": rows.reader_row(ReaderTally.total(game.reader for game in games)),
            "dice": rows.dice_row(Fairness(sum((Counter(g.faces) for g in games), Counter()))),
        }

    def backup(self) -> bytes:
        files = self._files
        settings = Path(files.settings or Path(files.state, "settings.toml"))
        with self.alone(), tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "backup.zip")
            back_up(path, Places(Path(files.state), settings, Path(files.calibration)))
            return path.read_bytes()

    @contextmanager
    def alone(self) -> Iterator[None]:
        if not self._lock.acquire(timeout=_PATIENCE_SECONDS):
            abort(503, "The box is still going through the games. Try again in a moment.")
        try:
            yield
        finally:
            self._lock.release()

    @property
    def _files(self) -> Files:
        return self._known_files() or abort(503, "The table is not running.")

    @property
    def _cache_folder(self) -> Path:
        return self._cache or Path(self._files.state)

    @contextmanager
    def _archive(self) -> Iterator[Archive]:
        with self.alone(), closing(Archive(Path(self._files.state))) as archive:
            yield archive


def _replayed(archive: Archive, number: int) -> GameRecord:
    head = archive.numbered(number)
    record = archive.replay(head) if head and head.is_listed else None
    return record or abort(404, f"There is no game {number}.")
