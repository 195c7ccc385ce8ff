"""The daemon's games on disk. A disk that fails never stops play: saving catches up later."""

import logging
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, TypeVar

from firmware.errors import InputError
from firmware.storage.archive import Archive
from firmware.storage.codec import StoredGame, decode_game, encode_game
from firmware.storage.database import FAILURES, Database, NewerFormat, is_damage, stored_format
from firmware.storage.files import GAMES, SAFETY_COPY
from firmware.storage.marks import DAMAGED, MOVES_LOST, Marks
from firmware.storage.pair import DamagedCopy, Pair, Written
from firmware.storage.rebuilding import finish_rebuilding, rebuild
from firmware.storage.seals import Damaged
from firmware.table.record import GameRecord

log = logging.getLogger(__name__)
T = TypeVar("T")

_GAMES_FOR_PEOPLE = 50
_CHECKS_PER_UPDATE = 600  # of the safety copy, in case it is missing or could not be written


class Store:
    """Raises only `NewerFormat`. Otherwise `trouble` says why things are not being saved.

    `busy` is called often while the file is rebuilt, which takes a while after years of games.
    """

    def __init__(self, folder: Path, busy: Callable[[], None] = lambda: None) -> None:
        self.trouble: str | None = None
        self._folder, self._busy = folder, busy
        self._marks = Marks(folder)
        self._pair: Pair | None = None
        self._has_mended = False
        self._checks = 0
        self._written: tuple[GameRecord, StoredGame] | None = None
        self._unsaved: dict[str, GameRecord] = {}  # oldest first
        self._unsaved_preferences: dict[str, object] = {}

    @property
    def warnings(self) -> list[str]:
        """Why the game may be behind what was played: `damaged`, `moves_lost`, or both."""
        return self._marks.raised

    def game(self, key: str | None = None) -> GameRecord | None:
        """The game with this key, or with no key the one that was on the table."""
        if unsaved := self._unsaved.get(key or next(reversed(self._unsaved), "")):
            return unsaved
        stored = self._read(
            lambda pair: pair.game(key or pair.games.ledger.on_table or ""),
            lambda archive: archive.stored(key or archive.ledger.on_table or ""),
        )
        if stored is None:
            return None
        try:
            self._written = decode_game(stored), stored
        except Damaged as error:
            log.error("game %d: %s", stored.head.number, error)
            self._marks.add(DAMAGED, lasting=False)
            return None
        return self._written[0]

    def preferences(self) -> dict[str, Any]:
        ledger = self._read(lambda pair: pair.games.ledger, lambda archive: archive.ledger)
        return ledger.preferences if ledger else {}

    def people(self) -> list[str]:
        """Who has played lately, the latest first."""
        if self._pair and not self.trouble:
            with suppress(*FAILURES):  # `check_next` mends damage
                return self._pair.games.people(_GAMES_FOR_PEOPLE)
        return []

    def save(self, record: GameRecord) -> None:
        """Make this the game on the table. It is on the disk on return, unless there is trouble."""
        self._unsaved.pop(record.key, None)
        self._unsaved[record.key] = record
        self.catch_up()

    def save_preference(self, name: str, value: object) -> None:
        self._unsaved_preferences[name] = value
        self.catch_up()

    def catch_up(self) -> None:
        """Write whatever is not yet saved."""
        try:
            self._mending(self._write)
        except FAILURES as error:
            self._fail(error)
        else:
            if self.trouble:
                log.info("the game is being saved again")
                self._marks.take_back(MOVES_LOST)
            self.trouble = None

    def confirm(self) -> None:
        """The players have gone on with the game as it stands."""
        self._marks.clear()
        if self._unsaved:
            self._marks.leave(MOVES_LOST)

    def check_next(self) -> None:
        """Read one more stored game from both files, newest first, and mend them if need be."""
        if self.trouble:
            return
        self._checks += 1
        try:
            self._mending(self._check)
        except FAILURES as error:
            self._fail(error)

    def edit(self, work: Callable[[Database], T]) -> T:
        """Change stored games, all or nothing. A disk that fails raises `InputError`."""

        def change(pair: Pair) -> T:
            with pair.games.changing():
                return work(pair.games)

        try:
            result = self._mending(change)
            self._mending(Pair.update_copy)
        except FAILURES as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"{self._folder / GAMES} cannot be changed: {cause}") from None
        finally:
            self.close()
        return result

    def close(self) -> None:
        """It opens again when it is next used."""
        pair, self._pair, self._written = self._pair, None, None
        if pair:
            pair.close()

    def _write(self, pair: Pair) -> None:
        written: list[Written] = []

        def enter_all(games: Database) -> list[Written]:
            for record in self._unsaved.values():
                known, first_steps = games.head(record.key), self._steps_stored(record)
                game = encode_game(record, first_steps)
                if known:
                    game = game.with_head(number=known.number, forgotten=known.forgotten)
                written.append((games.enter(game, len(first_steps)), len(first_steps)))
            games.note(
                on_table=next(reversed(self._unsaved), games.ledger.on_table),
                preferences=games.ledger.preferences | self._unsaved_preferences,
            )
            return written

        pair.change(enter_all)
        if written:
            self._written = self._unsaved[written[-1][0].head.key], written[-1][0]
        self._unsaved.clear()
        self._unsaved_preferences.clear()

    def _steps_stored(self, record: GameRecord) -> tuple[str, ...]:
        if not self._written or self._written[0].key != record.key:
            return ()
        pairs = list(zip(self._written[0].steps, record.steps, strict=False))
        same = next((n for n, (old, new) in enumerate(pairs) if old is not new), len(pairs))
        return self._written[1].steps[:same]

    def _check(self, pair: Pair) -> None:
        if not self._checks % _CHECKS_PER_UPDATE:
            pair.update_copy()
        if head := pair.games.numbered(pair.games.ledger.last_number + 1 - self._checks):
            pair.check(head.key)

    def _read(self, read: Callable[[Pair], T], read_only: Callable[[Archive], T]) -> T | None:
        try:
            return self._mending(read)
        except FAILURES as error:
            self._fail(error)
        try:
            with closing(Archive(self._folder)) as archive:
                value = read_only(archive)
                if archive.is_damaged:
                    self._marks.add(DAMAGED, lasting=False)
                return value
        except NewerFormat:
            raise
        except InputError:
            return None

    def _mending(self, work: Callable[[Pair], T]) -> T:
        """Do some work on the files, which are rebuilt first if they prove to be damaged."""
        try:
            return work(self._open())
        except FAILURES as error:
            # A card that damages each new file too must not be filled with copies.
            if not is_damage(error) or (self._has_mended and self.trouble):
                raise
            self.close()
            damaged = SAFETY_COPY if isinstance(error, DamagedCopy) else GAMES
            rebuild(self._folder, self._marks, damaged, self._busy)
            self._has_mended = True
            log.error("%s was damaged (%s), and has been rebuilt", self._folder / damaged, error)
        return work(self._open())

    def _open(self) -> Pair:
        if self._pair and self._pair.is_stale():
            self.close()
        if not self._pair:
            self._written = None
            if not self._unsaved:
                self._marks.reread()
            finish_rebuilding(self._folder)
            is_new = not any((self._folder / name).exists() for name in (GAMES, SAFETY_COPY))
            if is_new or stored_format(self._folder / GAMES) == 1:
                rebuild(self._folder, self._marks, None, self._busy)
            self._pair = Pair(self._folder, quiet=bool(self.trouble))
        return self._pair

    def _fail(self, error: Exception) -> None:
        self.close()
        if self._unsaved:
            self._marks.leave(MOVES_LOST)
        if not self.trouble:
            log.error("the game is not being saved in %s: %s", self._folder / GAMES, error)
        self.trouble = getattr(error, "strerror", None) or str(error)
