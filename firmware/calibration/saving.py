"""Replaces the calibration file whole or not at all, and keeps the last one."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import cv2

from firmware.calibration.file import Calibration, calibration_text
from firmware.config.atomic import replace_files
from firmware.errors import InputError
from vision import Picture

_PICTURE_SUFFIXES = {".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff", ".gif", ".ppm"}


@dataclass(frozen=True)
class Saved:
    file: Path
    picture: Path
    previous: Path | None


def check_writable(path: Path) -> None:
    """Say so now if the calibration could not be saved here, and not after the whole run."""
    if path.suffix.lower() in _PICTURE_SUFFIXES:
        raise InputError(f"{path}: that is a picture's name, and the calibration is a .toml file")
    if os.access(path, os.F_OK) and not path.is_file():
        raise InputError(f"{path}: this is {'a folder' if path.is_dir() else 'not a plain file'}")
    folder = next(up for up in Path(os.path.realpath(path)).parents if os.access(up, os.F_OK))
    if not folder.is_dir():
        raise InputError(f"{path}: {folder} is not a folder")
    if not os.access(folder, os.W_OK | os.X_OK):
        raise InputError(
            f"{path}: no permission to write in {folder}; for the table's own folder, "
            "log in again after installing, or use sudo"
        )


def save(calibration: Calibration, picture: Picture, path: Path, spare: Iterable[Path]) -> Saved:
    """Save the calibration, and the picture beside it, but never over a file in `spare`."""
    path = Path(os.path.realpath(path))  # a link stays a link
    spared = {file.resolve() for file in spare}
    names = (path.with_name(f"{path.stem}-seen{n if n > 1 else ''}.jpg") for n in count(1))
    seen = next(name for name in names if name not in spared)
    previous = path.with_name(f"{path.name}.previous") if path.exists() else None
    try:
        contents = {seen: cv2.imencode(".jpg", picture)[1].tobytes()}
        if previous:
            contents[previous] = path.read_bytes()
        replace_files(contents | {path: calibration_text(calibration).encode()})
    except OSError as error:
        raise InputError(f"{path}: not saved: {error.strerror}") from None
    return Saved(path, seen, previous)
