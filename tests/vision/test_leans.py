import numpy as np
import pytest

from vision.leans import odd_one_out

PLACES = np.array([(0.1, 0.1), (0.9, 0.15), (0.5, 0.4), (0.2, 0.7), (0.85, 0.65)])


def flat(lens, camera_tilt):
    return lens * (PLACES - (0.5, 0.375)) + (0, camera_tilt)


@pytest.mark.parametrize("lens", [0, 0.7, 1.3])
@pytest.mark.parametrize("camera_tilt", [0, 0.5])
def test_only_a_die_that_leans_unlike_the_rest_is_odd(lens, camera_tilt):
    leans = flat(lens, camera_tilt)
    assert odd_one_out(PLACES.tolist(), leans.tolist()) is None
    leans[2] += (0.5, 0)
    assert odd_one_out(PLACES.tolist(), leans.tolist()) == 2


def test_a_lone_die_has_none_to_differ_from():
    assert odd_one_out([(0.5, 0.5)], [(0.6, 0)]) is None
