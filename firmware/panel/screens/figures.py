"""Big figures, drawn as strokes so that they take whatever room there is."""

from functools import lru_cache
from itertools import pairwise

import numpy as np

from firmware.panel.screens.font import Pixels

# A point is two letters. Across: l(eft), a, m(iddle), z, r(ight), with a and z a bevel inward.
# Down: t(op), u, p, v, m(iddle), w, q, x, b(ottom), with u, v, w and x a bevel from t, m and b.
_STROKES = {
    "0": "at zt ru rx zb ab lx lu at",
    "1": "au mt mb; ab zb",
    "2": "lu at zt ru rv lx lb rb",
    "3": "lu at zt ru rv zm mm; zm rw rx zb ab lx",
    "4": "zb zt lq rq",
    "5": "rt lt lm zm rw rx zb ab lx",
    "6": "ru zt at lu lx ab zb rx rw zm lm",
    "7": "lt rt ru ab",
    "8": "at zt ru rv zm am lv lu at; zm rw rx zb ab lx lw am",
    "9": "lx ab zb rx ru zt at lu lv am rm",
    "+": "lm rm; mp mq",
    "-": "lm rm",
    "B": "lm lt zt ru rv zm lm lb zb rx rw zm",
    "U": "lt lx ab zb rx rt",
    "S": "ru zt at lu lv am zm rw rx zb ab lx",
    "T": "lt rt; mt mb",
}


def big(text: str, width: int, height: int) -> Pixels:
    """Digits, signs or BUST, `height` high and at most `width` wide."""
    gap = 2 if len(text) < 6 else 1
    each = min((width + gap) // len(text) - gap, height * 2 // 3)
    each -= 1 - each % 2  # odd, so that it has a middle
    figures = [np.pad(_figure(sign, each, height), ((0, 0), (0, gap))) for sign in text]
    return np.hstack(figures)[:, :-gap]


@lru_cache(maxsize=256)
def _figure(sign: str, width: int, height: int) -> Pixels:
    bevel = 3 if width >= 15 else 2 if width >= 11 else 1
    left, right, top, bottom, middle = 1, width - 2, 1, height - 2, (height - 1) // 2
    arm = (right - left) // 2
    across = dict(zip("lamzr", (left, left + bevel, width // 2, right - bevel, right), strict=True))
    heights = (top, top + bevel, middle - arm, middle - bevel, middle, middle + bevel, middle + arm)
    down = dict(zip("tupvmwqxb", (*heights, bottom - bevel, bottom), strict=True))

    rows, columns = np.mgrid[:height, :width]
    pixels = columns + 1j * rows
    lit = np.zeros((height, width), np.bool_)
    for stroke in _STROKES[sign].split(";"):
        for start, end in pairwise(complex(across[p[0]], down[p[1]]) for p in stroke.split()):
            along = ((pixels - start) / (end - start or 1)).real.clip(0, 1)
            lit |= np.abs(pixels - start - along * (end - start)) < 1.55
    return lit
