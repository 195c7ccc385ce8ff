"""Looking back over years of games: python -m tests.bench.record

Each figure is the median time of a whole `tenk` process. It fails if one misses its limit.
"""

import compileall
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from tests.firmware.stored_games import store_copies, whole_game

NAMES = ("Ann", "Bob", "Cy", "Dee", "Eve", "Flo")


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
        print(*(f"  then {name}: {time:.2f} s (limit 1)" for name, time in times.items()), sep="\n")
        backup = Path(scratch, "backup.zip")
        saving = seconds(years, "backup", backup)
        restoring = seconds(Path(scratch, "new"), "restore", backup)
        megabytes = backup.stat().st_size / 1e6
        print(f"  backup: {saving:.1f} s, {megabytes:.1f} MB; restore: {restoring:.1f} s")
    return with_many < 1.15 * with_few and max(times.values()) < 1


if __name__ == "__main__":
    sys.exit(not main())
