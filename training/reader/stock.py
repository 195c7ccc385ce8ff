"""Lessons that are rendered once and kept on disk, since a CPU renders slower than it learns."""

import time
from collections.abc import Iterator
from pathlib import Path

import torch

from training.reader import variations
from training.reader.chance import Chance
from training.reader.course import Scenes, lessons
from training.reader.finder_lessons import Batch
from training.reader.models import FinderNet
from training.reader.tracer import Tracer

SCENES_PER_FILE = 32


def fill(folder: Path, source: Scenes, tracer: Tracer, finder: FinderNet, minutes: float) -> None:
    """Adds to the folder for this long. It may be stopped at any time, and added to again."""
    folder.mkdir(parents=True, exist_ok=True)
    end = time.monotonic() + 60 * minutes
    while time.monotonic() < end:
        number = len(list(folder.glob("*.pt")))
        seen, find, name = lessons(source[number], tracer, finder)
        scenes = seen | {"picture": find["picture"], "hand": find["hand"].half()}
        partial = folder / "partial"
        torch.save((scenes, name | {"pips": name["pips"].half()}), partial)
        partial.rename(folder / f"{number:05}.pt")


class Stock:
    """Deals out a folder's lessons in random order, each time in a new variation."""

    def __init__(self, folder: Path, seed: int) -> None:
        files = [torch.load(path, mmap=True) for path in sorted(folder.glob("*.pt"))]
        if not files:
            raise SystemExit(f"{folder}: no lessons yet; make some with --render")
        self._scenes, self._crops = zip(*files, strict=True)
        self._chance = Chance(seed)

    def batches(self, scenes: int, crops: int) -> Iterator[tuple[Batch, Batch]]:
        dealt = zip(self._deal(self._scenes, scenes), self._deal(self._crops, crops), strict=True)
        for find, name in dealt:
            yield variations.of_scenes(find, self._chance), variations.of_crops(name, self._chance)

    def _deal(self, files: tuple[Batch, ...], count: int) -> Iterator[Batch]:
        rows = [(file, row) for file in files for row in range(len(file["picture"]))]
        while True:
            self._chance.shuffle(rows)
            for first in range(0, len(rows) - count + 1, count):
                drawn = rows[first : first + count]
                yield {
                    key: torch.stack([file[key][row] for file, row in drawn]) for key in files[0]
                }
