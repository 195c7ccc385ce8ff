"""The catalogue of what the table tells people: short for the OLED, whole for the page, and spoken.

Each event, refusal, fault, question and step of calibration has one `Words`, in the file of its
kind. docs/code.md says how to add one.
"""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple


class Chime(Enum):
    """Its notes, in semitones. Of several, the first in this order is played."""

    WIN = (0, 4, 7, 12, 7, 12, 16)
    REFUSAL = (-4, -4)
    QUESTION = (5, 0, 9)
    FINAL_ROUND = (12, 7, 12, 7)
    HOT_DICE = (4, 7, 12, 16)
    BUST = (2, -1, -4)
    BANK = (7, 12)
    THROW = (7,)
    CHANGE = (0,)


class Words(NamedTuple):
    """A part is left empty where that output shows the news by itself, or has nothing to add."""

    title: str = ""  # the OLED's two lines, of about 24 letters each
    detail: str = ""
    page: str = ""  # whole sentences
    said: str = ""  # with numbers in digits, and no separator in them
    chime: Chime = Chime.CHANGE

    def filled(self, chime: Chime, **values: object) -> "Words":
        title, detail, page, said = (part.format(**values).strip() for part in self[:4])
        return Words(title, detail, page, said, chime)


def faces(dice: Sequence[int]) -> str:
    return " ".join(map(str, dice))


def spoken_faces(dice: Sequence[int]) -> str:
    return ", ".join(map(str, dice))


def dice_count(count: int) -> str:
    return f"{count} {'die' if count == 1 else 'dice'}"


def either(counts: Sequence[int]) -> str:
    """Like `4`, `4 or 5`, `1, 3 or 4` and `2 to 5`."""
    if len(counts) > 2 and counts[-1] - counts[0] == len(counts) - 1:
        return f"{counts[0]} to {counts[-1]}"
    *others, last = [*map(str, counts)] or [""]
    return f"{', '.join(others)} or {last}" if others else last


def sentence(text: str) -> str:
    """With a capital and a full stop."""
    return text[:1].upper() + text[1:] + "." * (text[-1:] not in ("", ".", "?", "!"))
