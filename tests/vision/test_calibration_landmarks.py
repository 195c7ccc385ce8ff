from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from hardware.geometry import MODULES
from hardware.virtual import Hand, VirtualTray
from tests.vision.calibration_trays import WHITE, Scene, depths
from vision import Tray
from vision.calibration import find_outline


@pytest.fixture(scope="module")
def outline():
    return find_outline(VirtualTray(0).picture())


@pytest.mark.parametrize(
    ("change", "answers"),
    [
        ({}, {False}),
        ({"light": 0.25}, {False}),
        ({"light": 3}, {False}),
        ({"shadow": -90}, {False}),
        ({"shift": (6, -5)}, {False}),
        ({"hand": True}, {False, None}),
        ({"hand": Hand(-90, 0, 1.5, 90)}, {False, None}),
        ({"hand": Hand(0, 0, 0, 230)}, {None}),
        ({"light": 0.03}, {None}),
        ({"shift": (35, 0)}, {True}),
        ({"shift": (0, -30)}, {True}),
        ({"shift": (-100, 20)}, {True}),
    ],
    ids=str,
)
def test_only_a_knock_moves_the_box(outline, change, answers):
    tray = VirtualTray(1)
    tray.throw([1, 2, 3, 4, 5, 6])
    vars(tray).update(change)
    assert outline.moved(tray.picture()) in answers


@pytest.mark.parametrize("module", MODULES, ids=lambda module: module.name)
def test_no_shift_passes_one_wall_off_as_another(module):
    tray = VirtualTray(1, module)
    outline = find_outline(tray.picture())
    bounds, size = Tray(outline.corners), (tray.lens.width, tray.lens.height)
    losing = 0
    for way, (across, down) in product(range(-96, 97, 6), [(1, 0), (0, 1)]):
        tray.shift = way * across, way * down
        corners = tray.lens.project([(95, 70, 10), (-95, -70, 10)])
        corners += np.multiply(tray.shift, tray.lens.scale())
        if min(bounds.depth(*corner, *size) for corner in corners) < -5:
            losing += 1
            assert outline.moved(tray.picture(320)) is True, tray.shift
    assert losing > 30


def test_the_resolution_does_not_matter(outline):
    assert outline.moved(VirtualTray(1).picture(640)) is False


@pytest.mark.parametrize("shape", ["rectangle", "round"])
def test_turning_and_lowering_count_when_dice_could_be_lost(shape):
    scene = Scene(shape, height=330, wall=20)
    outline = find_outline(scene.picture())
    elsewhere = replace(scene, table="tiles", table_colour=WHITE, sun=(70, 0), seed=5)
    assert outline.moved(elsewhere.picture()) is False
    for knock in ({"turn": 35}, {"height": 245}, {"height": 345}):
        later = replace(scene, **knock)
        assert outline.moved(later.picture()) == (depths(outline, later.reach()).min() < 0)
