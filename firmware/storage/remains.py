"""What can still be read of several damaged files of games, merged into one view."""

import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from firmware.storage.codec import Head, StoredGame
from firmware.storage.database import FORMAT, Ledger
from firmware.storage.salvage import Salvage


class Remains:
    """Where two files give one number to different games, the first file's stands."""

    def __init__(self, paths: Iterable[Path], scratch: Path) -> None:
        self.sources = [Salvage(path, scratch) for path in paths if path.exists()]
        self.cut_short: set[str] = set()  # the keys of games that were read, and were not whole
        self.all_heads = self._newest_heads()
        self.ledger = self._newest_ledger()
        for key, head in self.all_heads.items():
            if head.position and not head.number:
                self.ledger = self.ledger.with_number(self.ledger.last_number + 1)
                self.all_heads[key] = replace(head, number=self.ledger.last_number)
        self._numbered = {head.number: head for head in self.all_heads.values() if head.number}
        # The numbers of games that should be there, and are not.
        self.lost = [number for number in self.ledger.numbers if number not in self._numbered]
        gaps = frozenset(range(1, self.ledger.last_number + 1)).difference(self._numbered)
        self.ledger = replace(self.ledger, gaps=gaps)

    def close(self) -> None:
        for source in self.sources:
            source.close()

    def head(self, key: str) -> Head | None:
        return self.all_heads.get(key)

    def numbered(self, number: int) -> Head | None:
        return self._numbered.get(number)

    def heads(self) -> Iterator[Head]:
        return (self._numbered[number] for number in self.ledger.numbers)

    def game(self, key: str) -> StoredGame:
        """Its newest whole version, or else as many of its steps as can be read."""
        head = self.all_heads[key]
        having = [source for source in self.sources if key in source.heads]
        having.sort(key=lambda source: -source.heads[key].touched)
        versions = [source.game(key) for source in having]
        if not any(version.is_whole for version in versions):
            versions = [source.game(key, thorough=True) for source in having] + versions
        game = next((version for version in versions if version.is_whole), None)
        if game is None:
            longest = max(versions, key=lambda version: version.intact_steps)
            game = longest.with_steps(longest.steps[: longest.intact_steps])
            self.cut_short.add(key)
        elif game.head.touched < head.touched:
            self.cut_short.add(key)
        return game.with_head(number=head.number)

    def _newest_heads(self) -> dict[str, Head]:
        heads: dict[str, Head] = {}
        owners: dict[int, str] = {}
        for source in self.sources:
            for key, head in source.heads.items():
                known = heads.get(key)
                number = (known and known.number) or head.number
                number = number if owners.setdefault(number, key) == key else 0
                newest = known if known and known.touched >= head.touched else head
                heads[key] = replace(newest, number=number)
        return heads

    def _newest_ledger(self) -> Ledger:
        ledgers = [source.ledger for source in self.sources if source.ledger] or [Ledger("")]
        ours = [ledger for ledger in ledgers if ledger.origin == ledgers[0].origin]
        ours.sort(key=lambda ledger: -ledger.revision)
        ledger = ours[0]
        heads = self.all_heads.values()
        latest = max(heads, key=lambda head: head.touched, default=None)
        on_table = next((each.on_table for each in ours if each.on_table in self.all_heads), None)
        if latest and latest.touched > max(each.revision for each in ledgers):
            on_table = latest.key  # the ledger that knew of it is lost
        return replace(
            ledger,
            origin=ledger.origin or uuid.uuid4().hex,
            revision=max([each.revision for each in ledgers] + [head.touched for head in heads]),
            on_table=on_table,
            last_number=max([ledger.last_number, *(head.number for head in heads)]),
            format=FORMAT,
        )
