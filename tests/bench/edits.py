"""What an edit and a move cost as the record and the game grow: python -m tests.bench.edits

Each figure is a median of CPU time. It fails if a ratio misses its limit.
"""

import sys
import tempfile
import time
from contextlib import ExitStack, closing, redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path
from statistics import median

from firmware.cli import main as tenk
from firmware.table.commands import Request, SetPoints, Undo
from rules import Bank, Start, new_game, play, score_sheet
from tests.firmware.stored_games import store, store_copies, whole_game
from tests.rules.positions import BUST, throw
from tests.support.rig import Rig

LIMIT = 1.15
TURN = throw("111234"), throw("523"), Bank()


def compared(what, one, other, repeats=101):
    """Each is a name and a job. They take turns, so that the machine's load falls on both."""

    def milliseconds(job):
        start = time.process_time()
        job()
        return 1000 * (time.process_time() - start)

    pairs = [[milliseconds(job) for _, job in (one, other)] for _ in range(repeats)]
    first, second = map(median, zip(*pairs, strict=True))
    figures = f"{first:.3g} ms {one[0]}, {second:.3g} ms {other[0]}"
    print(f"{what}: {figures}; {second / first:.2f} times (limit {LIMIT})")
    return second / first < LIMIT


def at_the_table(rig):
    position = rig.record.position
    for command, steps in ((SetPoints(0, 1200, confirmed=True), 1), (Undo(True), 0)):
        rig.box.loop.send(Request(command, rig.snapshot.revision))
        rig.box.loop.poll()
        assert rig.record.position == position + steps


def of_a_past_game(folder):
    with redirect_stdout(StringIO()):
        for edit in (["1", "--points", "1200", "--yes"], ["--undo"]):
            assert not tenk(["edit", "3", *edit, "--state", str(folder)])


def main():
    start = play(new_game("AB"), Start(0))
    late = play(start, *[BUST] * 10_000)
    turns = [
        (f"after {n:,}", partial(play, game, *TURN)) for n, game in ((0, start), (10_000, late))
    ]
    results = [compared("a turn of three moves", *turns, repeats=2001)]
    record = whole_game(["Ann", "Bob", "Cy"], 0)
    print(f"The edited game has {len(score_sheet(record.game).turns)} turns.")
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        folders = {f"with {games:,} games": Path(scratch, str(games)) for games in (50, 5000)}
        for folder in folders.values():
            store_copies(folder, [record], int(folder.name) - 1)
            store(folder, record)
        jobs = [(name, partial(of_a_past_game, f)) for name, f in folders.items()]
        results.append(compared("tenk edit, and --undo", *jobs, repeats=31))
        rigs = {name: Rig(folder, players=None) for name, folder in folders.items()}
        for rig in rigs.values():
            stack.enter_context(closing(rig.box))
        jobs = [(name, partial(at_the_table, rig)) for name, rig in rigs.items()]
        results.append(compared("an edit at the table, and its undo", *jobs))
    return all(results)


if __name__ == "__main__":
    sys.exit(not main())
