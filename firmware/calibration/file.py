"""The calibration file: TOML that a person can read and edit."""

import tomllib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from firmware.config.text import plain, read_text, suggestion
from firmware.errors import InputError
from hardware import Tuning
from vision import Picture, Tray
from vision.calibration import Landmarks

FORMAT = 1

_KEYS = {
    "picture": ["width", "height"],
    "tray": ["outline", "die_sizes"],
    "camera": ["lens_position", "flicker_hz", "longest_exposure_us"],
    "landmarks": ["floor", "points"],
}
_LONGEST_SIDE = 100_000
_LEAST_AREA = 0.02  # of the picture


@dataclass(frozen=True)
class Calibration:
    size: tuple[int, int]  # the width and height of the pictures that it was made from
    tray: Tray
    tuning: Tuning = field(default_factory=Tuning)
    landmarks: Landmarks | None = None

    def camera_moved(self, picture: Picture) -> bool | None:
        """Whether dice in the tray could now lie outside the outline; None if it cannot tell."""
        if not same_shape(self.size, picture):
            return True
        return self.landmarks.moved(picture, self.tray.outline) if self.landmarks else None


def same_shape(size: tuple[int, int], picture: Picture) -> bool:
    """Whether the picture could be the same view, at this or another resolution."""
    height, width = picture.shape[:2]
    return bool(abs(width * size[1] / (height * size[0]) - 1) < 0.02)


def tray_outline(
    corners: Sequence[Sequence[float]], size: tuple[int, int]
) -> tuple[tuple[float, float], ...]:
    """Corners that a person gave in pixels, in any order, as a tray's outline."""
    for x, y in corners:
        if not (0 <= x <= size[0] and 0 <= y <= size[1]):
            raise InputError(f"{x:g},{y:g} is outside the picture of {size[0]} x {size[1]} pixels")
    if len(corners) < 3:
        raise InputError("an outline needs three corners or more")
    hull = cv2.convexHull(np.array(corners, np.float32))
    if cv2.contourArea(hull) < _LEAST_AREA * size[0] * size[1]:
        raise InputError("the corners enclose almost nothing; they are in pixels of the picture")
    return tuple((x / size[0], y / size[1]) for x, y in hull[:, 0].tolist())


def load_calibration(path: Path) -> Calibration:
    text = read_text(path)
    try:
        return _calibration(_by_key(tomllib.loads(text)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _by_key(document: dict[str, Any]) -> dict[str, Any]:
    """The file's values by keys like `tray.outline`, all of which are known."""
    sections = {plain(name): section for name, section in document.items()}
    if "format" not in sections:
        raise InputError("not a calibration, for it names no format; run tenk calibrate")
    if (found := _number("format", sections.pop("format"), 1, 1e9)) > FORMAT:
        raise InputError(f"format {found:g} is from a newer tenk; upgrade, or run tenk calibrate")
    values = {}
    for name, section in sections.items():
        if name not in _KEYS or not isinstance(section, dict):
            raise InputError(f"unknown section {name!r}{suggestion(name, list(_KEYS))}")
        for typed, value in section.items():
            key = f"{name}.{plain(typed)}"
            if plain(typed) not in _KEYS[name]:
                raise InputError(f"unknown key {key!r}{suggestion(plain(typed), _KEYS[name])}")
            if key in values:
                raise InputError(f"{key} is given twice")
            values[key] = value
    return values


def _calibration(values: dict[str, Any]) -> Calibration:
    def number(key: str, least: float, most: float) -> float:
        return _number(key, values.get(key), least, most)

    def optional(key: str, least: float, most: float) -> float | None:
        return number(key, least, most) if key in values else None

    width, height = (round(number(f"picture.{key}", 1, _LONGEST_SIDE)) for key in _KEYS["picture"])
    side = max(width, height)
    corners = _rows("tray.outline", values.get("tray.outline"), "x", "y")
    try:
        outline = tray_outline(corners, (width, height))
    except InputError as error:
        raise InputError(f"tray.outline: {error}") from None

    sizes = None
    if "tray.die_sizes" in values:
        [(least, most)] = _rows("tray.die_sizes", [values["tray.die_sizes"]], "least", "greatest")
        if not 0 < least <= most:
            raise InputError("tray.die_sizes must be above zero, the least first")
        sizes = least / side, most / side

    flicker = optional("camera.flicker_hz", 50, 60)
    if flicker not in (None, 50, 60):
        raise InputError(f"camera.flicker_hz must be 50 or 60, not {flicker:g}")
    longest = optional("camera.longest_exposure_us", 1000, 1_000_000)
    tuning = Tuning(
        lens_position=optional("camera.lens_position", 0, 50),
        flicker_hz=round(flicker) if flicker else None,
        longest_exposure_us=round(longest) if longest else None,
    )

    landmarks = None
    if any(key.startswith("landmarks.") for key in values):
        points = _rows("landmarks.points", values.get("landmarks.points"), "x", "y", "degrees")
        floor = _rows("landmarks.floor", values.get("landmarks.floor"), "x", "y")
        landmarks = Landmarks(
            tuple((x / side, y / side, degrees) for x, y, degrees in points),
            tuple((x / side, y / side) for x, y in floor),
        )
    return Calibration((width, height), Tray(outline, sizes), tuning, landmarks)


def _number(key: str, value: object, least: float, most: float) -> float:
    if value is None:
        raise InputError(f"{key} is missing")
    with suppress(ValueError):
        if least <= (number := float(str(value))) <= most:
            return number
    raise InputError(f"{key} must be a number from {least:.0f} to {most:.0f}, not {value!r}")


def _rows(key: str, rows: object, *columns: str) -> list[list[float]]:
    if rows in (None, []):
        raise InputError(f"{key} is missing")
    for row in rows if isinstance(rows, list) else [rows]:
        if not isinstance(row, list) or len(row) != len(columns):
            raise InputError(f"{key} has {row!r} in place of [{', '.join(columns)}]")
    assert isinstance(rows, list)
    return [[_number(key, value, -_LONGEST_SIDE, _LONGEST_SIDE) for value in row] for row in rows]


def as_values(calibration: Calibration) -> dict[str, dict[str, Any]]:
    """The file's sections, with lengths in pixels."""
    (width, height), tray, marks = calibration.size, calibration.tray, calibration.landmarks
    side = max(width, height)
    sections: dict[str, dict[str, Any]] = {
        "picture": {"width": width, "height": height},
        "tray": {
            "outline": [[round(x * width), round(y * height)] for x, y in tray.outline],
            "die_sizes": tray.die_sizes and [round(size * side, 1) for size in tray.die_sizes],
        },
        "camera": asdict(calibration.tuning),
    }
    if marks:
        sections["landmarks"] = {
            "floor": [[round(x * side), round(y * side)] for x, y in marks.floor],
            "points": [[round(x * side), round(y * side), round(to)] for x, y, to in marks.points],
        }
    return sections


_REMARKS = {
    "outline": "Dice count if their middle is inside these corners: [x, y] from the top left.",
    "die_sizes": "The least and the greatest width of a die.",
    "lens_position": "Dioptres: 1 / metres.",
    "flicker_hz": "Of the mains: 50 or 60.",
    "longest_exposure_us": "Exposure and white balance keep adapting, up to this.",
    "floor": "When the points have moved so that this leaves the outline, the table says so.",
    "points": "On the tray's edges: [x, y, the direction outward in degrees].",
}


def _lines(calibration: Calibration) -> Iterable[str]:
    yield "# Written by tenk calibrate. Lengths are in pixels of a picture of the size below."
    yield f"format = {FORMAT}"
    for name, section in as_values(calibration).items():
        given = {key: value for key, value in section.items() if value is not None}
        if given:
            yield f"\n[{name}]"
        for key, value in given.items():
            if key in _REMARKS:
                yield f"# {_REMARKS[key]}"
            if key in ("outline", "floor", "points"):
                rows = (value[start : start + 4] for start in range(0, len(value), 4))
                yield from (f"{key} = [", *(f"    {str(row)[1:-1]}," for row in rows), "]")
            else:
                yield f"{key} = {value}"


def calibration_text(calibration: Calibration) -> str:
    return "\n".join(_lines(calibration)) + "\n"
