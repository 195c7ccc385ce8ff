"""Text as people really type and save it."""

import io
import json
import os
import re
import tomllib
import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import BinaryIO

from firmware.errors import InputError

LARGEST_TEXT = 1 << 20

_DIE_SYMBOLS = str.maketrans("⚀⚁⚂⚃⚄⚅", "123456")
# What word processors and phones put in place of straight quotes.
_DOUBLE_QUOTES = str.maketrans("\u201c\u201d\u201e", '"""')
_SINGLE_QUOTES = str.maketrans("\u2018\u2019", "''")
_BOM_BYTES = 3  # shown no more than this, `detect_encoding` goes by the byte-order mark alone


def read_text(path: Path) -> str:
    """A small text file, with plain line ends, spaces and double quotes."""
    return _read(path).translate(_DOUBLE_QUOTES)


def read_toml_text(path: Path) -> str:
    """The file as it is if that is valid TOML, or else with curly quotes or `True` corrected."""
    text = _read(path)
    straight = text.translate(_DOUBLE_QUOTES)
    failures = []
    for attempt in (text, straight, *map(_lower_bools, (text, straight.translate(_SINGLE_QUOTES)))):
        try:
            tomllib.loads(attempt)
            return attempt
        except (ValueError, RecursionError) as error:
            at = re.search(r"\(at line (\d+)", str(error))
            failures.append((int(at[1]) if at else LARGEST_TEXT, str(error)))
    # The attempt that got furthest stopped at the real mistake.
    line, cause = max(reversed(failures), key=lambda failure: failure[0])
    quoted = "".join(f": {typed.strip()[:60]}" for typed in text.split("\n")[line - 1 : line])
    raise InputError(f"{path}: not valid TOML: {cause}{quoted}")


def _lower_bools(text: str) -> str:
    return re.sub(r"(?i)(?<==)\s*(true|false)\b", lambda word: word[0].lower(), text)


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_TEXT + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(data) > LARGEST_TEXT:
        raise InputError(f"{path}: larger than the limit of {LARGEST_TEXT >> 20} MB")
    try:
        text = data.decode(json.detect_encoding(data[:_BOM_BYTES]))
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text; save it as UTF-8") from None
    if "\0" in text:
        raise InputError(f"{path}: not a text file, or damaged")
    return re.sub(r"\r+\n?", "\n", text).replace("\u00a0", " ")


def expanded(path: str) -> Path:
    """With ~ as the home folder. `Path.expanduser` raises for a user that does not exist."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def stream_lines(stream: BinaryIO) -> Iterator[str]:
    """The lines of piped text, each as it arrives."""
    start = stream.peek(_BOM_BYTES) if isinstance(stream, io.BufferedReader) else b""
    text = io.TextIOWrapper(stream, json.detect_encoding(start[:_BOM_BYTES]), errors="replace")
    return iter(lambda: text.readline(LARGEST_TEXT), "")


def plain(word: str) -> str:
    """A key or code as it is compared: `Hands-Free` and `hands free` are `hands_free`."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", word).strip().casefold())


def suggestion(word: str, known: list[str]) -> str:
    """The tail of a message about a misspelt word."""
    close = get_close_matches(word, known, n=1)
    return f"; is it {close[0]}?" if close else f"; there are {', '.join(known)}"


def parse_faces(text: str) -> tuple[int, ...]:
    """Faces written as `1 1 5`, `115`, `1,1,5` or with die symbols."""
    digits = unicodedata.normalize("NFKC", text).translate(_DIE_SYMBOLS)
    faces = re.sub("[\\s,;\ufeff\ufe0e\ufe0f]", "", digits)
    for face in faces:
        if face not in "123456":
            raise InputError(f"a die has no face {face!r}; faces are 1 to 6")
    return tuple(map(int, faces))
