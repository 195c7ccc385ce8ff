"""How well calibration finds trays, and what the reader makes of it.

python -m tests.bench.calibration [drawn] [pi-tray] [others]

`drawn` needs nothing else. The other two read the photos in ../shared/photos/check.
"""

import csv
import sys
import time
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random
from statistics import median
from unittest.mock import patch

import cv2
import numpy as np

from firmware.calibration import survey as surveying
from firmware.calibration.survey import Sample, locate, survey
from hardware import Tuning
from tests.vision.calibration_trays import SIZE, Scene, depths
from vision import Reader, load_picture
from vision.calibration import find_outline

PHOTOS = Path("../shared/photos/check")
SCENES = range(1000, 1200)  # not those that the finder was developed on
TRIPLES = 30


def timed(function, *arguments):
    start = time.process_time()
    return function(*arguments), 1000 * (time.process_time() - start)


def drawn():
    outlines, answers, times = defaultdict(Counter), defaultdict(Counter), []
    for seed in SCENES:
        scene, random = Scene.random(seed), Random(seed)
        outline, spent = timed(find_outline, scene.picture())
        times.append(spent)
        if depths(outline, scene.reach()).min() < -1:
            verdict = "CUTS OFF DICE"
            print(f"scene {seed}: the outline cuts off dice")
        elif not outline.shape:
            verdict = "not found"
        else:
            rail = depths(outline, scene.beside())
            verdict = "ignores the rail" if (rail < 0).sum() >= 0.9 * len(rail) else "too wide"
        outlines[scene.shape][verdict] += 1
        if not outline.landmarks:
            continue
        relit = replace(
            scene,
            seed=seed + 1,
            light=random.uniform(0.25, 1.5),
            sun=random.choice([None, (random.uniform(0, 360), random.uniform(-80, 80))]),
        )
        for name, amount in (("new light, and a shift of 2 mm", 2), ("knocked", 25)):
            later = replace(
                relit,
                offset=np.add(scene.offset, [random.gauss(0, amount) for _ in SIZE]),
                turn=scene.turn + random.gauss(0, amount / 5),
                height=scene.height + random.gauss(0, amount),
            )
            lost = depths(outline, later.reach()).min() < -1
            answers[name + ", dice could be lost" * bool(lost)][outline.moved(later.picture())] += 1
    for name, counts in (*sorted(outlines.items()), *sorted(answers.items())):
        print(f"{name:<34}{dict(counts.most_common())}")
    print(f"finding an outline: median {median(times):.0f} ms, most {max(times):.0f} ms")


def photo_sets():
    sets = defaultdict(list)
    with (PHOTOS / "labels.csv").open() as file:
        for row in csv.DictReader(file):
            sets[row["file"].rsplit("-", 1)[0]].append(row)
    return sets


def samples_of(rows):
    reader = Reader()
    pictures = [load_picture(PHOTOS / row["file"]) for row in rows]
    return [Sample(picture, reader.read(picture)) for picture in pictures]


def calibrations(samples, count):
    """From random triples of the pictures, each with the numbers of the others."""
    by_id = {id(sample.picture): sample.picture for sample in samples}
    once = cache(lambda key: find_outline(by_id[key]))
    random = Random(0)
    with patch.object(surveying, "find_outline", lambda picture: once(id(picture))):
        for _ in range(count):
            numbers = random.sample(range(len(samples)), min(3, len(samples) - 1))
            chosen = [samples[number] for number in numbers]
            others = [number for number in range(len(samples)) if number not in numbers]
            yield survey(locate(chosen), chosen, Tuning()), others


def pi_tray():
    rows = photo_sets()["pi-tray"]
    samples, plain = samples_of(rows), Reader()
    taken, taken_without, wrong, shapes, moved = [], [], 0, Counter(), Counter()
    times = defaultdict(list)
    for found, others in calibrations(samples, TRIPLES):
        reader, results = Reader(found.calibration.tray), Counter()
        shapes[found.outline.shape] += 1
        for number in others:
            picture, faces = samples[number].picture, tuple(map(int, rows[number]["faces"].split()))
            for name, each in (("with", reader), ("without", plain))[:: 1 if number % 2 else -1]:
                reading, spent = timed(each.read, picture)
                times[name].append(spent)
                results[name, reading.sure and reading.faces == faces] += reading.sure
            answer, spent = timed(found.calibration.camera_moved, picture)
            moved[answer] += 1
            times["check"].append(spent)
        taken.append(results["with", True])
        taken_without.append(results["without", True])
        wrong += results["with", False]
    print(f"pi-tray, {TRIPLES} triples: outlines {dict(shapes)}; camera moved {dict(moved)}")
    print(f"  sure and right of 20: {dict(Counter(taken))}; sure and wrong in all: {wrong}")
    print(f"  the same without calibration: {dict(Counter(taken_without))}")
    print("  median ms:", {name: round(median(spent), 1) for name, spent in times.items()})
    print(f"  time with / without: {sum(times['with']) / sum(times['without']):.2f}")


def others():
    for name, rows in photo_sets().items():
        samples, counts = samples_of(rows), Counter()
        for found, rest in calibrations(samples, TRIPLES):
            counts["with an outline"] += bool(found.outline.shape)
            for number in rest:
                if samples[number].outside(found.outline):
                    noticed = found.calibration.camera_moved(samples[number].picture)
                    counts["dice outside, " + ("noticed" if noticed else "UNNOTICED")] += 1
        print(f"{name:<10} {TRIPLES} triples: {dict(counts)}")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    parts = {"drawn": drawn, "pi-tray": pi_tray, "others": others}
    for part in sys.argv[1:] or parts:
        parts[part]()
