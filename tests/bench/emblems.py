"""Teaches emblems that training never saw, each from one picture, and throws the dice.

The emblems are icons from Debian's fonts-font-awesome. The dice are the virtual table's, seen from
up to 25 degrees aside, in changing light, out of focus and as JPEGs.
"""

import argparse
import sys
from collections import Counter
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from hardware.virtual import VirtualTray
from tests.support.emblems import CELLS, drawing_emblems, with_emblem
from vision import Emblem, EmptyTray, Reader

# fmt: off
ICONS = {
    "heart": 0xF004, "star": 0xF005, "home": 0xF015, "flag": 0xF024, "drop": 0xF043,
    "leaf": 0xF06C, "fire": 0xF06D, "eye": 0xF06E, "plane": 0xF072, "key": 0xF084,
    "trophy": 0xF091, "globe": 0xF0AC, "bolt": 0xF0E7, "umbrella": 0xF0E9, "beer": 0xF0FC,
    "smile": 0xF118, "puzzle": 0xF12E, "shield": 0xF132, "rocket": 0xF135, "anchor": 0xF13D,
    "sun": 0xF185, "moon": 0xF186, "bug": 0xF188, "paw": 0xF1B0, "tree": 0xF1BB,
    "lifebuoy": 0xF1CD, "bomb": 0xF1E2, "diamond": 0xF219, "ship": 0xF21A, "snowflake": 0xF2DC,
}
# These guided the checks in vision/emblems.py. Several are round, or much like one another.
HARDER = (
    0xF000, 0xF001, 0xF002, 0xF007, 0xF00C, 0xF00D, 0xF013, 0xF017, 0xF023, 0xF025, 0xF02B, 0xF02D,
    0xF030, 0xF041, 0xF06B, 0xF075, 0xF076, 0xF085, 0xF087, 0xF094, 0xF0A3, 0xF0AD, 0xF0B0, 0xF0C2,
    0xF0C3, 0xF0C4, 0xF0D0, 0xF0E3, 0xF0EB, 0xF0F3, 0xF0F4, 0xF0FB, 0xF11B, 0xF130, 0xF140, 0xF14E,
    0xF179, 0xF17C, 0xF19D, 0xF1B2, 0xF1B9, 0xF1E3, 0xF21E, 0xF254, 0xF255, 0xF276, 0xF290, 0xF2C7,
)
# fmt: on
THROWS_PER_TABLE = 25


def icon(code, font="fontawesome-webfont.ttf"):
    page = Image.new("L", (400, 400))
    ImageDraw.Draw(page).text((50, 50), chr(code), 255, ImageFont.truetype(font, 200))
    left, top, right, bottom = page.getbbox()
    side = max(right - left, bottom - top)
    left, top = (left + right - side) // 2, (top + bottom - side) // 2
    return np.asarray(page.crop((left, top, left + side, top + side)).resize((CELLS, CELLS)))


class Table:
    """Six dice. Two have taught emblems, and two have untaught ones in the very same colours."""

    def __init__(self, seed, icons):
        self.random, self.tray = Random(f"emblems {seed}"), VirtualTray(seed)
        drawer, choice = self.tray._drawer, self.random.choice
        names = [[*icons][seed % len(icons)]]
        names += self.random.sample([name for name in icons if name not in names], 3)
        widths = [self.random.uniform(0.55, 0.75) for _ in range(2)]
        drawer[:4] = [
            with_emblem(make, choice([1, 6]), icons[name], width)
            for make, name, width in zip(drawer[:2] * 2, names, widths * 2, strict=True)
        ]
        self.names = dict(zip(drawer, names, strict=False))
        self.taught = drawer[:2]
        squeeze = 1 - np.cos(np.radians(self.random.uniform(0, 25)))
        self.view = np.diag([1, 1 - squeeze])
        self.blur = self.random.uniform(0.3, 1.5)

    def throw(self, shown):
        """The dice in `shown` show their emblems, and the others any face."""
        tray, random = self.tray, self.random
        tray.throw([1] * 6)
        for die in tray.dice:
            face = die.make.face if die.make in shown else random.randint(1, 6)
            tray.slide(die, type(die)(**vars(die) | {"face": face}))
        tray.light = 2 ** random.uniform(-1, 0.5)
        picture = cv2.resize(tray.picture(), None, None, *self.view.diagonal())
        picture = cv2.GaussianBlur(picture, (0, 0), self.blur)
        quality = [cv2.IMWRITE_JPEG_QUALITY, random.randint(60, 95)]
        return cv2.imdecode(cv2.imencode(".jpg", picture, quality)[1], cv2.IMREAD_COLOR)

    def pairs(self, reading):
        """Each die in the tray, and what was read there, if anything."""
        for die in self.tray.dice:
            at = self.view @ self.tray.lens.project(np.array([die.x, die.y, die.make.size]))
            near = (d for d in reading.dice if np.hypot(d.x - at[0], d.y - at[1]) < 0.5 * d.size)
            yield die, next(near, None)


def teach(table, reader, counts):
    """As the table does, from the first throw in which it asks about each."""
    emblems = {}
    for _ in range(5):
        if untaught := [make for make in table.taught if make not in emblems]:
            for die, read in table.pairs(reader.read(table.throw(untaught))):
                if die.make in untaught:
                    counts["asked about"].update([bool(read and read.emblem)])
                    if read and read.emblem:
                        emblems[die.make] = Emblem(die.face, read.emblem)
    return emblems.values()


def play(table, reader, counts, failures):
    empty = EmptyTray()
    for _ in range(THROWS_PER_TABLE):
        shown = table.random.sample([*table.names], table.random.randint(0, 2))
        reading = reader.read(table.throw(shown), empty)
        for die, read in table.pairs(reading):
            name = table.names.get(die.make) if getattr(die.make, "face", 0) == die.face else None
            sure = bool(read and not read.doubt)
            if not name:
                counts["pips read"].update([sure and read.face == die.face])
                wrong = read and (read.emblem or (sure and read.face != die.face))
                counts["WRONG: pips taken for an emblem or another face"].update([bool(wrong)])
            elif die.make in table.taught:
                counts["taught faces read"].update([sure and read.face == die.face])
                wrong = (sure and read.face != die.face) or (not read and reading.sure)
                counts["WRONG: taught face misread or left out"].update([wrong])
                failures[name] += not sure
            else:
                wrong = sure or (not read and reading.sure)
                counts["WRONG: untaught emblem read or left out"].update([wrong])
            if name and wrong:
                print(f"{name} was read as {read and read.face}")


def measure(icons, throws, seed):
    class Counts(dict):
        def __missing__(self, key):
            return self.setdefault(key, Counter())

    counts, failures, plain = Counts(), Counter(), Reader()
    with drawing_emblems():
        for number in range(seed, seed + throws // THROWS_PER_TABLE):
            table = Table(number, icons)
            play(table, Reader(emblems=teach(table, plain, counts)), counts, failures)
    for title, count in sorted(counts.items()):
        print(f"{title}: {count[True]} of {count.total()}, {count[True] / count.total():.1%}")
    print("Doubted most often:", dict((+failures).most_common(6)))
    return sum(count[True] for title, count in counts.items() if title.startswith("WRONG"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m tests.bench.emblems", description=__doc__)
    parser.add_argument("throws", type=int, nargs="?", default=3000)
    parser.add_argument("--seed", type=int, default=2_000_000)
    parser.add_argument("--harder", action="store_true", help="use 48 other icons")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    codes = {f"{code:#x}": code for code in HARDER} if arguments.harder else ICONS
    icons = {name: icon(code) for name, code in codes.items()}
    sys.exit(bool(measure(icons, arguments.throws, arguments.seed)))
