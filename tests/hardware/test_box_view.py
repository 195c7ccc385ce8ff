"""The view that the box gives. The case's own checks need CAD tools: make box-check."""

import itertools
import math
from pathlib import Path

import pytest

from hardware.geometry import LARGEST_DIE, LENS_HEIGHT, MODULES, TRAY_LENGTH, TRAY_WIDTH
from hardware.virtual import VirtualTray
from vision import Reader, load_picture

every_module = pytest.mark.parametrize("module", MODULES, ids=lambda module: module.name)
CORNERS = list(itertools.product((-1, 1), repeat=2))


@every_module
def test_the_top_of_the_largest_die_is_in_view_anywhere_in_the_tray(module):
    length, width = module.view_at(LENS_HEIGHT - LARGEST_DIE)
    assert length > TRAY_LENGTH
    assert width > TRAY_WIDTH


def corner_of(die, right, back):
    """Where the die lies when it touches two walls."""
    reach = die.make.size / 2 * (abs(math.cos(die.heading)) + abs(math.sin(die.heading)))
    return right * (TRAY_LENGTH / 2 - reach), back * (TRAY_WIDTH / 2 - reach)


@every_module
@pytest.mark.parametrize("seed", range(6))
def test_dice_in_all_four_corners_are_read(module, seed):
    """Over the six seeds, every face lies in every corner."""
    faces = [(seed + corner) % 6 + 1 for corner in range(4)]
    # The same seed brings the same dice at the same angles, so a first throw shows their sizes.
    trial, tray = VirtualTray(seed, module), VirtualTray(seed, module)
    trial.throw(faces, places=CORNERS)
    places = [corner_of(die, die.x, die.y) for die in trial.dice]
    tray.throw(faces, places=places)
    assert [corner_of(die, *to) for die, to in zip(tray.dice, CORNERS, strict=True)] == places

    reading = Reader().read(tray.picture())

    assert list(reading.faces) == sorted(faces)
    assert reading.sure


def test_the_guides_render_of_the_real_case_is_read():
    """It has the console, the mast and the rail's ridge in view, which the virtual tray lacks."""
    reading = Reader().read(load_picture(Path(__file__).parents[2] / "docs/images/box-view.png"))
    assert list(reading.faces) == [2, 3, 5, 6]
    assert reading.sure
