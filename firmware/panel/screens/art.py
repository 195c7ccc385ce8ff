"""Dice and the small pictures."""

from functools import cache

import numpy as np

from firmware.panel.screens.font import Pixels
from vision.tracking import Activity

_PIPS = {
    0: "",
    1: "4",
    2: "26",
    3: "246",
    4: "0268",
    5: "02468",
    6: "023568",
}  # cells of a 3 x 3 grid, row by row
# For each size of die: the size of a pip, and where its three rows and columns start.
_GRIDS = {9: (1, (2, 4, 6)), 12: (2, (2, 5, 8)), 14: (2, (2, 6, 10))}


@cache
def die(face: int, size: int, solid: bool) -> Pixels:
    """A solid die with dark pips, or an outlined one with lit pips. Face 0 is blank."""
    pixels = np.ones((size, size), np.bool_)
    pixels[1:-1, 1:-1] = solid
    pixels[:: size - 1, :: size - 1] = False
    pip, starts = _GRIDS[size]
    for cell in _PIPS[face]:
        top, left = (starts[index] for index in divmod(int(cell), 3))
        pixels[top : top + pip, left : left + pip] = not solid
    return pixels


def _drawn(art: str) -> Pixels:
    return np.array([[mark == "#" for mark in row] for row in art.split()])


FLAME = _drawn("""
    ....#....
    ...##....
    ...###...
    #.####...
    #.#####.#
    #######.#
    ####.####
    ###..####
    ###...###
    .##...##.
    ..#...#..
""")
TROPHY = _drawn("""
    ...#########...
    ######.########
    #..###.#####..#
    #..###.#####..#
    .#.###.#####.#.
    ..###########..
    ....#######....
    .....#####.....
    ......###......
    .......#.......
    ......###......
    ....#######....
    ....#######....
""")
KEYS = {
    "ROLL": _drawn("""
        .#################.
        ##..###.##.###.####
        ##.#.#.#.#.###.####
        ##..##.#.#.###.####
        ##.#.#.#.#.###.####
        ##.#.##.##...#...##
        .#################.
    """),
    "BANK": _drawn("""
        .##################.
        ##..###.##.##.#.#.##
        ##.#.#.#.#..#.#.#.##
        ##..##...#.#..#..###
        ##.#.#.#.#.##.#.#.##
        ##..##.#.#.##.#.#.##
        .##################.
    """),
}
SPARK = _drawn("..#.. ..#.. ##.## ..#.. ..#..")
POINTER = _drawn("#.. ##. ### ##. #..")
ACTIVITIES = {
    Activity.EMPTY: _drawn("#.#.#.# ....... #.....# ....... #.....# ....... #.#.#.#"),
    Activity.MOVING: _drawn("...#... ..#.#.. .#...#. #..#..# .#...#. ..#.#.. ...#..."),
    Activity.HAND: _drawn("..#.#.# ..#.#.# ..#.#.# #.##### ####### .###### ..####."),
    Activity.STILL: _drawn(".#####. ####### ####### ###.### ####### ####### .#####."),
}


def doubled(pixels: Pixels) -> Pixels:
    return pixels.repeat(2, axis=0).repeat(2, axis=1)
