import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vision.layouts import face_of

CORNERS = [(1, 1), (-1, -1), (1, -1), (-1, 1)]
FACES = {
    1: [(0, 0)],
    2: CORNERS[:2],
    3: [*CORNERS[:2], (0, 0)],
    4: CORNERS,
    5: [*CORNERS, (0, 0)],
    6: [*CORNERS, (1, 0), (-1, 0)],
}


def turn(angle):
    return np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])


angles = st.floats(0, math.tau)


@given(st.sampled_from(list(FACES)), st.floats(0.16, 0.31), angles, angles, st.floats(0, 40))
def test_every_face_is_known_from_any_side(face, step, heading, side, degrees_off_axis):
    view = np.diag([1, math.cos(math.radians(degrees_off_axis))])
    pips = step * np.array(FACES[face]) @ turn(heading) @ view @ turn(side)
    assert face_of(pips.tolist()) == face


@pytest.mark.parametrize(
    "steps",
    [
        [],
        [(1, 1)],
        [(0, 0), (1, 1)],
        CORNERS[:3],
        [(1, 1), (1, 0), (1, -1)],
        [*CORNERS[:3], (0, 0)],
        [*CORNERS, (1, 0)],
        [*CORNERS, (0, 0), (1, 0)],
        [*FACES[6], (0, 0)],
        [(-1.5, 0), (-0.5, 0), (0.5, 0), (1.5, 0)],
    ],
)
def test_a_pip_too_few_or_too_many_makes_no_face(steps):
    assert face_of([(x / 4, y / 4) for x, y in steps]) is None
