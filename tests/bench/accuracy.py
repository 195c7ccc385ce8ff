"""Fails if the reader does worse on the check photos than docs/reader.md says."""

import sys
from pathlib import Path

import cv2

from tests.bench import labelled
from vision import Reader

FLOORS = {"plain": {"right": 146, "taken": 145}, "hard": {"right": 84, "taken": 74}}


def shortfalls(tally):
    found = [
        f"{tier}: {tally.groups[tier][column]} {column}, below {floor}"
        for tier, floors in FLOORS.items()
        for column, floor in floors.items()
        if tally.groups[tier][column] < floor
    ]
    return found + ([f"{len(tally.mistakes)} sure and wrong"] if tally.mistakes else [])


def main():
    cv2.setNumThreads(1)
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else labelled.CHECK
    tally = labelled.measure(Reader(), labelled.photos(folder), "check photos")
    sys.exit("; ".join(shortfalls(tally)) or None)


if __name__ == "__main__":
    main()
