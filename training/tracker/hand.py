"""A hand of capsules, and the cup that it may hold. Lengths are in millimetres.

A hand is ten numbers: its place, its heading, how far it is shut, how far it has each of three
postures, its roll about the forearm, and its side (1 for a right hand and -1 for a left).
"""

import numpy as np

from training.tracker.film import Array

HEADING, SHUT, POSTURE, ROLL, SIDE = 3, 4, slice(5, 8), 8, 9
LOOSE, POINTING, RAKING = (0, 0, 0, 0), (1, 0, 0, 0), (0, 1, 0, 0)
CUP_UP, CUP_DOWN = (0, 0, 1, np.pi / 2), (0, 0, 1, -np.pi / 2)
CUP_INSIDE, CUP_OUTSIDE, CUP_MOUTH, CUP_BASE = 34.0, 38.0, 46.0, -36.0  # from the grip


def _points(text: str) -> Array:
    return np.array(text.split(), float).reshape(-1, 3)


# Joints, from the point that the hand grasps (x ahead, z up): the root, middle and tip of four
# fingers and the thumb; then both sides of the wrist, the cuff and the elbow.
_ARM = _points("-108 2 66  -108 -18 64  -150 -8 74  -400 -8 135")
_OPEN, _FIST, *_POSTURES = (
    np.vstack([_points(fingers), _ARM + shift])
    for fingers, shift in (
        (
            """-28 18 56  14 23 52  44 27 30    -24 -1 58  22 0 55  54 1 32
            -28 -20 56  15 -23 53  45 -26 32    -36 -37 52  -3 -45 50  20 -51 34
            -84 22 54  -52 46 38  -22 58 22""",
            (0, 0, 0),
        ),
        (
            """-28 18 56  8 13 40  13 5 3    -24 -1 58  12 -5 41  11 -12 5
            -28 -20 56  6 -23 41  -4 -25 17    -36 -37 52  -8 -39 39  -18 -38 19
            -84 22 54  -48 30 27  -16 10 3""",
            (0, 0, 0),
        ),
        (
            """-62 2 52  -26 1 34  0 0 8    -60 -17 56  -32 -18 42  -50 -17 26
            -64 -35 54  -40 -36 40  -56 -33 26    -72 -51 50  -52 -52 38  -66 -47 27
            -118 6 52  -86 20 38  -58 10 30""",
            (-34, -16, 0),
        ),
        (
            """-46 26 52  -14 26 32  0 26 0    -42 8 55  -8 9 34  6 9 0
            -46 -10 53  -11 -8 33  3 -8 0    -54 -27 49  -22 -25 29  -8 -25 0
            -100 30 52  -68 46 32  -36 44 10""",
            (-18, 8, 0),
        ),
        (
            """-18 18 51  30 18 42  48 18 2    -15 -1 53  33 -1 41  49 -1 -3
            -18 -20 51  30 -19 42  48 -18 2    -26 -37 47  14 -35 48  40 -33 28
            -76 20 28  -56 24 -8  -30 22 -40""",
            (6, 0, -22),
        ),
    )
)
ELBOW = 18
# Two joints and a radius.
BONES = [(j + k, j + k + 1, 9.5 - 1.5 * k) for j in range(0, 15, 3) for k in (0, 1)]
BONES += [(15, 0, 14), (15, 3, 14), (16, 6, 14), (16, 9, 13), (15, 12, 17), (12, 0, 12)]
BONES += [(15, 17, 18), (16, 17, 18), (17, ELBOW, 26)]
TIPS, KNUCKLES = [2, 5, 8, 11, 14], [1, 4, 7, 10, 13]

STAVES = np.linspace(0, 2 * np.pi, 12, endpoint=False)
IN_FIST = np.array([(x, y, 27) for x in (-35, -14, -56) for y in (3, -18)], float)
IN_CUP = np.array(
    [(17 * np.cos(a), CUP_BASE + up, 17 * np.sin(a)) for up in (11, 32) for a in STAVES[::4]]
)


def towards(angle: float | Array) -> Array:
    return np.array([np.cos(angle), np.sin(angle)])


def attitude(hand: Array) -> Array:
    """The rotation from the hand's frame to the tray's."""
    (c, s), (cr, sr) = towards(hand[HEADING]), towards(hand[ROLL])
    return np.array([[c, -s * cr, s * sr], [s, c * cr, -c * sr], [0, sr, cr]])


def in_tray(points: Array, hand: Array) -> Array:
    """Points in the hand's frame, such as those of its cup, in the tray's."""
    return np.asarray(points @ attitude(hand).T + hand[:3])


def joints(hand: Array) -> Array:
    shape = _OPEN + (_FIST - _OPEN) * hand[SHUT]
    shape = shape + np.tensordot(hand[POSTURE], np.array(_POSTURES) - shape, 1)
    at = in_tray(shape * (1, hand[SIDE], 1), hand)
    at[ELBOW, 2] = hand[2] + 135  # the elbow does not roll
    return at
