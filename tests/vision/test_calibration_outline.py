from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from hardware.geometry import MODULES, TRAY_LENGTH, TRAY_WIDTH
from hardware.virtual import VirtualTray
from tests.vision.calibration_trays import GREY, PINE, WHITE, Scene, depths
from vision import Tray
from vision.calibration import find_outline, given_outline, joined

TRAYS = {
    "felt box": Scene(),
    "shoebox, askew": Scene(material="shoebox", rim=2, turn=14, tilt=5, height=340),
    "wood on wood": Scene(material="wood", table="planks", table_colour=PINE),
    "wide rail": Scene(material="felt in wood", rim=22, table_colour=WHITE, height=340),
    "round, in half shade": Scene("round", "felt in wood", "cloth", GREY, sun=(40, 10)),
    "round, black, dim": Scene("round", "black plastic", "plain", WHITE, light=0.3),
    "round, with an emblem": Scene("round", emblem=True),
    "shadow along a side": Scene(table="plain", sun=(0, 40)),
    "octagon": Scene("octagon", table="plain"),
}


@cache
def outline_of(scene):
    return find_outline(scene.picture())


@pytest.mark.parametrize("name", TRAYS)
def test_every_die_in_the_tray_counts_and_none_on_the_rail(name):
    scene = TRAYS[name]
    outline = outline_of(scene)
    assert outline.shape == {"rectangle": "rectangular", "octagon": "many-sided"}.get(
        scene.shape, "round"
    )
    assert depths(outline, scene.reach()).min() > 0
    assert depths(outline, scene.beside()).max() < 0
    assert outline.cut_off == ()


def test_dice_on_top_of_a_wide_rail_do_not_count():
    scene = TRAYS["wide rail"]
    assert depths(outline_of(scene), scene.ring(scene.rim / 2, scene.wall + 16)).max() < 0


@pytest.mark.parametrize("module", MODULES, ids=lambda module: module.name)
def test_the_box_is_found_through_every_camera_module(module):
    tray = VirtualTray(1, module)
    tray.throw([1, 2, 3, 4, 5, 6])
    outline = find_outline(tray.picture())
    assert (outline.shape, outline.walls, outline.cut_off) == ("rectangular", True, ())
    x, y = TRAY_LENGTH / 2 - 5, TRAY_WIDTH / 2 - 5
    for corner in tray.lens.project([(x, y, 25), (-x, -y, 25)]):
        assert Tray(outline.corners).depth(*corner, tray.lens.width, tray.lens.height) > 20


@pytest.mark.parametrize(
    ("scene", "side"),
    [(Scene(offset=(90, 0)), "right"), (Scene("round", offset=(0, -65)), "top")],
)
def test_a_tray_that_is_cut_off_reaches_the_edge_of_the_picture(scene, side):
    outline = outline_of(scene)
    assert outline.cut_off == (side,)
    assert depths(outline, scene.reach()).min() >= 0
    assert outline.share < 0.7


@pytest.mark.parametrize(
    "scene",
    [
        Scene(None, table="plain", sun=(30, 0)),
        Scene(None, table="planks"),
        Scene(None, table="tiles", seed=3),
        Scene("round", height=115, emblem=True, wall=5),
        Scene(light=0),
    ],
    ids=["shadow", "planks", "tiles", "only the emblem is in view", "night"],
)
def test_what_is_no_tray_leaves_the_whole_picture(scene):
    outline = outline_of(scene)
    assert depths(outline, scene.reach()).min() >= 0
    assert outline.share > 0.98


@pytest.mark.parametrize("shape", [(64, 64), (64, 512, 3), (300, 200, 4)])
def test_noise_in_any_shape_holds_no_tray(shape):
    noise = np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)
    assert find_outline(noise).shape is None


def test_a_tray_that_shifts_between_pictures_is_covered_in_each():
    scenes = [TRAYS["felt box"], replace(TRAYS["felt box"], offset=(12, 8))]
    outline = joined([outline_of(scene) for scene in scenes])
    for scene in scenes:
        assert depths(outline, scene.ring(0, scene.wall)).min() > 0


def test_given_corners_are_kept_and_still_notice_a_knock():
    scene, corners = Scene(), ((0.15, 0.15), (0.85, 0.15), (0.85, 0.85), (0.15, 0.85))
    outline = given_outline(scene.picture(), corners)
    assert outline.corners == corners
    assert outline.moved(replace(scene, light=0.5).picture()) is False
    assert outline.moved(replace(scene, offset=(30, 0)).picture()) is True
