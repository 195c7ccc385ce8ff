"""Years of games: python -m tests.bench.record

First what a change costs with 5,000 stored games against 50, then the commands that look back.
It fails if a figure misses its limit.
"""

import compileall
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager, redirect_stdout
from io import StringIO
from pathlib import Path
from statistics import median
from unittest.mock import patch

from firmware import cli
from firmware.cli import rename as rename_command
from firmware.storage import Store
from firmware.table.record import Step
from rules import EndTurn
from tests.firmware.stored_games import record_of, store, store_copies, whole_game

NAMES = ("Ann", "Bob", "Cy", "Dee", "Eve", "Flo")
FEW, MANY = 50, 5000
LIMIT = 1.15  # of a cost with many games, against that with few


def press(table, _folder):
    record = table.game()
    yield
    table.save(record.after(Step((EndTurn(),))))


def rename(_table, folder):
    """There and back, of somebody who played in five games."""
    yield
    for names in (("Gus", "Gustav"), ("Gustav", "Gus")):
        assert not cli.main(["rename", *names, "--state", str(folder)])


# Each is given an open store and its folder. What it does after its `yield` is timed.
CHANGES = {"a press": press, "a rename in five games, and back": rename}


def cpu_seconds(change, table, folder):
    next(steps := change(table, folder))
    start = time.process_time()
    with redirect_stdout(StringIO()):
        next(steps, None)
    return time.process_time() - start


def changes(scratch, records):
    folders = [Path(scratch, f"changes-{games}") for games in (FEW, MANY)]
    for folder, games in zip(folders, (FEW, MANY), strict=True):
        store_copies(folder, [whole_game(["Gus", "Ann"], 0)], 5)
        store_copies(folder, records, games - 6)
        store(folder, record_of(["Ann", "Bob"]))
    ratios = []
    with closing(Store(folders[0])) as few, closing(Store(folders[1])) as many:
        tables = [*zip((few, many), folders, strict=True)]
        for name, change in CHANGES.items():
            pairs = [[cpu_seconds(change, *each) for each in tables] for _ in range(101)]
            with_few, with_many = (1000 * median(each) for each in zip(*pairs, strict=True))
            ratios.append(with_many / with_few)
            print(
                f"{name}: {with_few:.2f} ms with {FEW} games, {with_many:.2f} ms with {MANY:,};"
                f" {ratios[-1]:.2f} times (limit {LIMIT})"
            )
        for games, (table, folder) in zip((FEW, MANY), tables, strict=True):
            pause, wait, whole = rename_everywhere(table, folder)
            print(
                f"a rename of a regular among {games:,} games: {whole:.1f} s; the table pauses"
                f" for {pause:.2f} s, and a press waits for {wait:.2f} s at most"
            )
    return max(ratios) < LIMIT


def rename_everywhere(table, folder):
    """By the clock on the wall, since it is the waiting that matters here."""
    borrowed_store, pauses = rename_command.borrowed_store, []

    @contextmanager
    def timed(folder):
        start = time.monotonic()
        with borrowed_store(folder) as borrowed:
            yield borrowed
        pauses.append(time.monotonic() - start)

    with patch.object(rename_command, "borrowed_store", timed), redirect_stdout(StringIO()):
        assert not cli.main(["rename", "Cy", "Cyril", "--state", str(folder)])
    command = [sys.executable, "-m", "firmware", "rename", "Cyril", "Cy", "--state", folder]
    start, record, waits = time.monotonic(), table.game(), []
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as renaming:
        while renaming.poll() is None:
            pressed = time.monotonic()
            table.save(record)
            waits.append(time.monotonic() - pressed)
            assert (table.trouble, table.warnings) == (None, [])
            time.sleep(0.05)
    assert not renaming.returncode
    return sum(pauses), max(waits), time.monotonic() - start


def seconds(folder, *arguments):
    """Of CPU, so that other work on the machine does not count."""

    def used():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start = used()
    command = [sys.executable, "-m", "firmware", *arguments, "--state", folder]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return used() - start


def main():
    for package in ("firmware", "rules"):
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)  # as an install does
    records = [whole_game(NAMES[n % 3 :][: 2 + n % 3], n) for n in range(10)]
    with tempfile.TemporaryDirectory() as scratch:
        is_flat = changes(scratch, records)
        few, years, many = (Path(scratch, str(games)) for games in (10, 1000, 10_000))
        for folder in (few, years, many):
            store_copies(folder, records, int(folder.name))
        pairs = [[seconds(folder, "history", "last") for folder in (few, many)] for _ in range(21)]
        with_few, with_many = map(median, zip(*pairs, strict=True))
        print(f"history last: {with_few:.2f} s with 10 games, {with_many:.2f} s with 10,000")

        megabytes = (years / "games.db").stat().st_size / 1e6
        print(f"1,000 games, {megabytes:.0f} MB: seen first in {seconds(years, 'stats'):.0f} s")
        times = {
            name: median(seconds(years, name) for _ in range(7)) for name in ("history", "stats")
        }
        print(*(f"  then {name}: {each:.2f} s (limit 1)" for name, each in times.items()), sep="\n")
        backup = Path(scratch, "backup.zip")
        saving = seconds(years, "backup", backup)
        restoring = seconds(Path(scratch, "new"), "restore", backup)
        megabytes = backup.stat().st_size / 1e6
        print(f"  backup: {saving:.1f} s, {megabytes:.1f} MB; restore: {restoring:.1f} s")
    return is_flat and with_many < LIMIT * with_few and max(times.values()) < 1


if __name__ == "__main__":
    sys.exit(not main())
