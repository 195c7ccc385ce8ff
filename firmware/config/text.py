"""Text as people really type and save it."""

import codecs
import io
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
# What word processors and phones put in place of plain quotes and spaces.
_TYPOGRAPHY = str.maketrans({"\u201c": '"', "\u201d": '"', "\u201e": '"', "\u00a0": " "})


def read_text(path: Path) -> str:
    """A small text file, with plain line ends, whichever system or editor saved it."""
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_TEXT + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(data) > LARGEST_TEXT:
        raise InputError(f"{path}: larger than the limit of {LARGEST_TEXT >> 20} MB")
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text; save it as UTF-8") from None
    if "\0" in text:
        raise InputError(f"{path}: not a text file, or damaged")
    return re.sub(r"\r+\n?", "\n", text).translate(_TYPOGRAPHY)


def read_toml_text(path: Path) -> str:
    """Text that is valid TOML, with the commonest slips mended. An error quotes the line."""
    text = read_text(path)
    mended = re.sub("[\u2018\u2019]", "'", text)
    mended = re.sub(r"(?im)(?<==)\s*(true|false)\b", lambda word: word[0].lower(), mended)
    for attempt in (text, mended):
        try:
            tomllib.loads(attempt)
            return attempt
        except (ValueError, RecursionError) as error:
            cause = str(error)
    if at := re.search(r"line (\d+)", cause):
        cause += ": " + text.split("\n")[int(at[1]) - 1].strip()[:60]
    raise InputError(f"{path}: not valid TOML: {cause}")


def expanded(path: str) -> Path:
    """With ~ as the home folder. `Path.expanduser` raises for a user that does not exist."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def stream_lines(stream: BinaryIO) -> Iterator[str]:
    """The lines of piped text, each as it arrives."""
    start = stream.peek(2) if isinstance(stream, io.BufferedReader) else b""
    text = io.TextIOWrapper(stream, _encoding(start), errors="replace")
    return iter(lambda: text.readline(LARGEST_TEXT), "")


def _encoding(start: bytes) -> str:
    return "utf-16" if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"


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
