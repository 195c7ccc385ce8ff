"""The peak memory of `tenk read --annotate` for the costliest file that each limit lets in."""

import json
import math
import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

from hardware.virtual import VirtualTray
from vision.pictures import LONGEST_SIDE, MOST_MEGAPIXELS, MOST_PROGRESSIVE_MEGAPIXELS

FACES = [1, 2, 3, 4, 5, 6]
MOST_MEGABYTES = 250
TURNED = Image.Exif()
TURNED[0x0112] = 6
# A file's name, its megapixels, its mode and how it is saved. It is 4 by 3, or else square.
FILES = [
    ("phone.jpg", 12, "RGB", {"exif": TURNED}),
    ("phone.jpg", 50, "RGB", {"exif": TURNED}),
    ("phone.jpg", MOST_MEGAPIXELS["JPEG"], "RGB", {"exif": TURNED}),
    ("square.jpg", LONGEST_SIDE**2 / 1e6, "RGB", {"exif": TURNED}),
    ("progressive.jpg", MOST_PROGRESSIVE_MEGAPIXELS, "RGB", {"progressive": 1, "subsampling": 0}),
    ("alpha.png", MOST_MEGAPIXELS["PNG"], "RGBA", {"compress_level": 1}),
    ("one-strip.tif", MOST_MEGAPIXELS["TIFF"], "RGBA", {"exif": TURNED, "strip_size": 1 << 30}),
    ("lossy.webp", MOST_MEGAPIXELS["WEBP"], "RGBA", {"method": 0}),
]


def save(path, megapixels, mode, options):
    tray = VirtualTray(1)
    tray.throw(FACES)
    image = Image.fromarray(tray.picture()[..., ::-1]).convert(mode)
    shape = 1 if path.stem == "square" else 4 / 3
    if shape == 1:
        image = image.crop((0, -160, 1280, 1120))
    height = math.isqrt(int(megapixels * 1e6 / shape))
    compression = {"compression": "tiff_lzw"} if path.suffix == ".tif" else {}
    image.resize((int(height * shape), height)).save(path, **options, **compression)


def read(path):
    command = [sys.executable, "-m", "firmware", "read", path, "--json", "--annotate", path.parent]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert json.load(process.stdout)["faces"] == FACES
        return os.wait4(process.pid, 0)[2].ru_maxrss / 1024


def main():
    peaks = []
    # A child starts with its parent's peak, so the files are made in another process.
    with tempfile.TemporaryDirectory() as folder, multiprocessing.Pool(1) as pool:
        for name, megapixels, *how in FILES:
            pool.apply(save, (Path(folder, name), megapixels, *how))
            peaks.append(read(Path(folder, name)))
            print(f"{name:16}{megapixels:4.0f} megapixels {peaks[-1]:5.0f} MB", flush=True)
    return max(peaks) > MOST_MEGABYTES


if __name__ == "__main__":
    sys.exit(main())
