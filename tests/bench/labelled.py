"""Pictures whose faces are known, and a tally of how they were read."""

import csv
import random
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from hardware.virtual import VirtualTray
from vision import Picture, load_picture

CHECK = Path(__file__).parents[3] / "shared" / "photos" / "check"


@dataclass(frozen=True)
class Labelled:
    name: str
    group: str
    picture: Picture
    faces: tuple[int, ...] | None  # None if no reading of it may be sure


def photos(folder):
    """Those in the folder's labels.csv, whose columns are file, faces and, if wanted, tier."""
    labels = folder / "labels.csv"
    if not labels.is_file():
        sys.exit(f"{labels}: no such file; name a folder of labelled photos")
    for row in csv.DictReader(labels.read_text().splitlines()):
        tier = row.get("tier", "all")
        faces = None if tier == "unreadable" else tuple(sorted(map(int, row["faces"].split())))
        yield Labelled(row["file"], tier, load_picture(folder / row["file"]), faces)


def _turned(picture, chance):
    """By any angle, on a canvas that holds all of it."""
    height, width = picture.shape[:2]
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), chance.uniform(5, 355), 1)
    size = np.abs(matrix[:, :2]) @ (width, height)
    matrix[:, 2] += (size - (width, height)) / 2
    fill = np.median(picture[::8, ::8], axis=(0, 1)).tolist()
    return cv2.warpAffine(picture, matrix, size.astype(int).tolist(), borderValue=fill)


def _scaled(picture, gains):
    return cv2.transform(picture, np.diag(gains))


def _recompressed(picture, chance):
    quality = [cv2.IMWRITE_JPEG_QUALITY, chance.randint(20, 50)]
    return cv2.imdecode(cv2.imencode(".jpg", picture, quality)[1], cv2.IMREAD_COLOR)


def _several(picture, chance):
    for name in "quarter turn", "mirrored", "halved", "darkened", "tinted", "recompressed":
        picture = PERTURBATIONS[name](picture, chance) if chance.random() < 0.6 else picture
    return picture


PERTURBATIONS = {
    "quarter turn": lambda picture, chance: cv2.rotate(picture, chance.randrange(3)),
    "any turn": _turned,
    "mirrored": lambda picture, chance: cv2.flip(picture, chance.randrange(2)),
    "halved": lambda picture, _: cv2.resize(
        picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA
    ),
    "darkened": lambda picture, chance: _scaled(picture, [chance.uniform(0.25, 0.6)] * 3),
    "tinted": lambda picture, chance: _scaled(picture, [chance.uniform(0.6, 1.2) for _ in "bgr"]),
    "recompressed": _recompressed,
    "grey": lambda picture, _: cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY),
    "several": _several,
}


def perturbed(originals, rounds):
    for original in originals:
        for number in range(rounds):
            for name, perturb in PERTURBATIONS.items():
                title = f"{original.name} {name} {number}"
                picture = perturb(original.picture, random.Random(title))
                yield replace(original, name=title, group=name, picture=picture)


def _distorted(picture, chance):
    """Stretched by up to 1.4, reduced by up to half, turned, perhaps mirrored, and recompressed."""
    scales = [chance.uniform(0.5, 1)] * 2
    scales[chance.randrange(2)] *= chance.uniform(1, 1.4)
    picture = cv2.resize(picture, None, None, *scales, interpolation=cv2.INTER_AREA)
    picture = PERTURBATIONS[chance.choice(["quarter turn", "any turn"])](picture, chance)
    picture = cv2.flip(picture, 1) if chance.random() < 0.5 else picture
    quality = [cv2.IMWRITE_JPEG_QUALITY, chance.randint(40, 90)]
    return cv2.imdecode(cv2.imencode(".jpg", picture, quality)[1], cv2.IMREAD_COLOR)


def distorted(originals, rounds):
    for original in originals:
        for number in range(rounds):
            title = f"{original.name} distorted {number}"
            picture = _distorted(original.picture, random.Random(title))
            yield replace(original, name=title, picture=picture)


def throws(seeds):
    """On the virtual table, whose renderer has no part in training. Half are of all six dice."""
    for seed in seeds:
        chance, tray = random.Random(f"throw {seed}"), VirtualTray(seed)
        faces = [chance.randint(1, 6) for _ in range(min(6, chance.randint(1, 10)))]
        tray.throw(faces)
        tray.light = 2 ** chance.uniform(-1, 0.5)
        yield Labelled(f"seed {seed}", "throws", tray.picture(), tuple(sorted(faces)))


class Tally:
    """Right is every die right, sure or not. Taken is right and sure. Wrong is sure, not right."""

    def __init__(self):
        self.groups = defaultdict(Counter)
        self.mistakes = []

    def add(self, labelled, reading):
        right = reading.faces == labelled.faces
        wrong = reading.sure and not right
        self.groups[labelled.group].update(
            pictures=1, right=int(right), taken=int(right and reading.sure), wrong=int(wrong)
        )
        if wrong:
            self.mistakes.append(f"{labelled.name}: read {reading.faces}, is {labelled.faces}")

    def show(self, title):
        columns = "pictures", "right", "taken", "wrong"
        rows = dict(self.groups)
        if len(rows) > 1:
            rows["all"] = sum(rows.values(), Counter())
        print(f"{title:16}" + "".join(f"{column:>9}" for column in columns))
        for group, counts in rows.items():
            print(f"  {group:14}" + "".join(f"{counts[column]:9}" for column in columns))


def measure(reader, pictures, title):
    tally = Tally()
    for labelled in pictures:
        tally.add(labelled, reader.read(labelled.picture))
    tally.show(title)
    for mistake in tally.mistakes:
        print("SURE AND WRONG", mistake)
    return tally
