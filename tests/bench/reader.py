"""The reader's accuracy, speed and memory on one core, beside OpenCV's usual recipe."""

import argparse
import multiprocessing
import re
import statistics
import time
from collections import defaultdict
from pathlib import Path

import cv2

from tests.bench import labelled
from tests.bench.baseline import Baseline
from vision import Reader

FIRST_SEED = 1_000_000


def compare(folder):
    """The two take turns on each photo, so that both meet the same load on the machine."""
    readers = {"reader": Reader(), "baseline": Baseline()}
    tallies = {name: labelled.Tally() for name in readers}
    times = defaultdict(lambda: defaultdict(list))
    for photo in labelled.photos(folder):
        for name, reader in readers.items():
            start = time.process_time()
            reading = reader.read(photo.picture)
            milliseconds = 1000 * (time.process_time() - start)
            tallies[name].add(photo, reading)
            for series in photo.name.rsplit("-", 1)[0], "all":
                times[series][name].append(milliseconds)
    for name, tally in tallies.items():
        tally.show(name)
    for mistake in tallies["reader"].mistakes:
        print("SURE AND WRONG", mistake)
    print(f"{'median CPU ms':16}{'reader':>9}{'baseline':>9}{'ratio':>9}")
    for series in sorted(times, key=lambda series: (series == "all", series)):
        ours, theirs = (statistics.median(times[series][name]) for name in readers)
        print(f"  {series:14}{ours:9.1f}{theirs:9.1f}{ours / theirs:9.2f}")


def peak_megabytes(folder, read):
    """Of a fresh process that loads every photo. Linux only."""
    cv2.setNumThreads(1)
    reader = Reader() if read else None
    for photo in labelled.photos(folder):
        if reader:
            reader.read(photo.picture)
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def weigh(folder):
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        without, reading = (pool.apply(peak_megabytes, (folder, read)) for read in (False, True))
    print(f"Reading adds {reading - without:.0f} MB to a peak of {without:.0f} MB.")


def main():
    parser = argparse.ArgumentParser("python -m tests.bench.reader", description=__doc__)
    add = parser.add_argument
    add("folder", nargs="?", type=Path, default=labelled.CHECK, help="photos, with labels.csv")
    add(
        "--perturbed", type=int, metavar="ROUNDS", help="instead, turn, darken and spoil the photos"
    )
    add("--throws", type=int, metavar="COUNT", help="instead, read throws on the virtual table")
    add("--seed", type=int, default=FIRST_SEED, help="of the first throw")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    print(f"OpenCV {cv2.__version__}, one thread")
    if arguments.perturbed:
        pictures = labelled.perturbed(labelled.photos(arguments.folder), arguments.perturbed)
        labelled.measure(Reader(), pictures, "perturbed")
    if arguments.throws:
        seeds = range(arguments.seed, arguments.seed + arguments.throws)
        labelled.measure(Reader(), labelled.throws(seeds), "virtual table")
    if not arguments.perturbed and not arguments.throws:
        compare(arguments.folder)
        if Path("/proc/self/status").exists():
            weigh(arguments.folder)


if __name__ == "__main__":
    main()
