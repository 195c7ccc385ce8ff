from dataclasses import replace

import pytest

from hardware.virtual import Hand, VirtualTray
from tests.vision.calibration_trays import WHITE, Scene, depths
from vision.calibration import find_outline


@pytest.fixture(scope="module")
def outline():
    return find_outline(VirtualTray().picture())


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


def test_the_resolution_does_not_matter(outline):
    assert outline.moved(VirtualTray().picture(640)) is False


@pytest.mark.parametrize("shape", ["rectangle", "round"])
def test_turning_and_lowering_count_when_dice_could_be_lost(shape):
    scene = Scene(shape, height=330, wall=20)
    outline = find_outline(scene.picture())
    elsewhere = replace(scene, table="tiles", table_colour=WHITE, sun=(70, 0), seed=5)
    assert outline.moved(elsewhere.picture()) is False
    for knock in ({"turn": 35}, {"height": 245}, {"height": 345}):
        later = replace(scene, **knock)
        assert outline.moved(later.picture()) == (depths(outline, later.reach()).min() < 0)
