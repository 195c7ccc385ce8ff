"""Rows of figures as aligned text, or as CSV that a spreadsheet can open safely."""

import csv
import io
import re
import unicodedata
from collections.abc import Mapping, Sequence

Row = Mapping[str, object]

_TYPED_BY_PLAYERS = ("player", "players", "winners", "rules", "corrections")


def as_csv(rows: Sequence[Row]) -> str:
    """One column for each key of any row. A list shares one cell."""
    text = io.StringIO()
    columns = list(dict.fromkeys(key for row in rows for key in row))
    writer = csv.DictWriter(text, columns, lineterminator="\n")
    if rows:
        writer.writeheader()
    writer.writerows({key: _cell(key, value) for key, value in row.items()} for row in rows)
    return text.getvalue()


def _cell(key: str, value: object) -> object:
    if isinstance(value, list):
        value = ", ".join(map(str, value))
    elif key not in _TYPED_BY_PLAYERS:
        return value
    text = str(value)
    # An apostrophe makes a spreadsheet take =1+1 or 007 as text. Some also split cells at ";".
    if text and not (text[0].isalpha() or (text[0].isdigit() and key not in _TYPED_BY_PLAYERS)):
        text = f"'{text}"
    return re.sub(r';(?=[\s"]*[-=+@])', ";'", text)


def as_columns(header: Sequence[str], rows: Sequence[Sequence[str]], sides: str) -> str:
    """`sides` has < or > for each column: the side that it is aligned to."""
    lines = [header, *rows]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]

    def padded(cell: str, width: int, side: str) -> str:
        space = " " * (width - _width(cell))
        return cell + space if side == "<" else space + cell

    return "\n".join("  ".join(map(padded, line, widths, sides)).rstrip() for line in lines)


def _width(text: str) -> int:
    """In a terminal's cells."""
    letters = [letter for letter in text if not unicodedata.combining(letter)]
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in letters)


def spaced(faces: Sequence[int]) -> str:
    return " ".join(map(str, faces))
