"""What the camera sees from where the head's screws put it, and what the light does."""

import itertools
import math

import numpy as np
import pytest
from manifold3d import Manifold

from hardware import geometry
from tests.box.meshes import (
    HOODS,
    box,
    camera_seat,
    case,
    collide,
    corners,
    extent,
    holes,
    part,
    rod,
    surface,
    tray_floor,
)

# Raspberry Pi's figures: the field of view in degrees, and the module's depth over all.
MODULES = {
    "Camera Module 1": (53.5, 41.41, 9.0),
    "Camera Module 2": (62.2, 48.8, 9.0),
    "Camera Module 3": (66.0, 41.0, 11.5),
}
SOCKET_DEPTH = 2.8
LARGEST_DIE = 25

every_module = pytest.mark.parametrize("module", MODULES)


def lens(module):
    return camera_seat() - (0, 0, MODULES[module][2] - SOCKET_DEPTH)


def views(module, askew):
    """The pyramids that it sees, when straight and when turned either way about every axis."""
    x, y = (400 * math.tan(math.radians(angle / 2)) for angle in MODULES[module][:2])
    pyramid = Manifold.hull_points([(0, 0, 0), *itertools.product((-x, x), (-y, y), [-400])])
    turns = itertools.product((-askew, 0, askew), repeat=3)
    return [pyramid.rotate(turn).translate(lens(module)) for turn in turns]


def dice_in_tray(height):
    low, high = tray_floor()
    return box(low, (*high[:2], low[2] + height))


def dice_on_rail():
    """All the room that dice take when they lie on any part of the rail that is nearly level."""
    rail = part("rail")
    triangles = corners(rail)[rail.to_mesh64().tri_verts]
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    level = normals[:, 2] > math.cos(math.radians(30)) * np.linalg.norm(normals, axis=1)
    longest = np.linalg.norm(triangles - np.roll(triangles, 1, axis=1), axis=2).max(axis=1)
    level &= np.linalg.norm(normals, axis=1) / longest > 4  # wider than the top of a thin wall
    level &= triangles[:, :, 2].min(axis=1) > extent(rail)[0, 2] + 15  # not in a screw's hole
    floor = triangles[level].reshape(-1, 3)
    return Manifold.hull_points(np.vstack([floor, floor + np.array([0, 0, LARGEST_DIE])]))


@every_module
def test_the_virtual_camera_has_this_view(module):
    assert lens(module) == pytest.approx([0, 0, geometry.LENS_HEIGHT], abs=2)
    assert lens(module)[:2] == pytest.approx([0, 0], abs=0.05)
    (twin,) = (twin for twin in geometry.MODULES if twin.name == module)
    assert (twin.horizontal_view, twin.vertical_view) == pytest.approx(
        MODULES[module][:2], abs=0.05
    )
    x, y = geometry.TRAY_LENGTH / 2, geometry.TRAY_WIDTH / 2
    assert tray_floor().ravel() == pytest.approx([-x, -y, 0, x, y, geometry.WALL_HEIGHT], abs=0.05)


@every_module
@pytest.mark.parametrize(("height", "askew"), [(0.1, 2), (LARGEST_DIE, 1)])
def test_the_whole_tray_is_in_view(module, height, askew):
    for view in views(module, askew):
        assert (dice_in_tray(height) - view).is_empty()


@every_module
def test_nothing_hides_the_tray(module):
    sight = Manifold.hull_points([lens(module), *corners(dice_in_tray(LARGEST_DIE))])
    assert not collide(sight, case())


@every_module
def test_dice_on_the_rail_are_out_of_view(module):
    assert not any(collide(dice_on_rail(), view) for view in views(module, askew=2))


def test_a_rail_20_mm_nearer_would_be_seen():
    nearer = dice_on_rail().translate((0, 20, 0))
    assert collide(nearer, views("Camera Module 2", askew=0)[0])


def test_the_rail_holds_six_of_the_largest_dice_behind_a_lip():
    low, high = extent(dice_on_rail())
    x, y, _ = (low + high) / 2
    floor = surface(part("rail"), (x, y, high[2]), (0, 0, -1))[2]
    lip = surface(part("rail"), (x, y, floor + 6), (0, -1, 0))[1]
    six = box((x - 3 * 27, lip, floor), (x + 3 * 27, lip + LARGEST_DIE, floor + 200))
    assert not collide(six, case())


@every_module
def test_nothing_on_the_lid_that_might_pass_for_a_die_is_in_view(module):
    top = extent(part("lid"))[1, 2]
    buttons = [rod(x, y, 33.2, top, top + 7) for x, y in holes(part("lid"), top - 2, 29, 31)]
    screws = [rod(x, y, 5.5, top, top + 3) for x, y in holes(part("lid"), top - 2, 3, 4)]
    assert (len(buttons), len(screws)) == (2, 6)
    (view, *_) = views(module, askew=0)
    assert not any(collide(thing, view) for thing in [*buttons, *screws, *map(part, HOODS)])


def light():
    """The lamp without its stem: the outline of its free end, drawn out to the bar's length."""
    lamp = part("lamp")
    low, high = extent(lamp)
    end = corners(lamp ^ box(low, (low[0] + 1, *high[1:])))
    return Manifold.hull_points(np.vstack([end, end * (-1, 1, 1)]))


@every_module
@pytest.mark.parametrize("height", [0, 12, 16, LARGEST_DIE])
def test_no_level_face_mirrors_the_light_into_the_lens(module, height):
    """Such a face shows the lens all that its mirror image would see through the tray's outline."""
    image = lens(module) * (1, 1, -1) + (0, 0, 2 * height)
    low, high = tray_floor()
    outline = np.array(list(itertools.product((low[0], high[0]), (low[1], high[1]), [height])))
    mirrored = Manifold.hull_points([image, *(image + 3 * (outline - image))])
    assert mirrored.min_gap(light(), 50) > 10
    assert collide(mirrored, part("head")), "a light beside the lens would glint"


def test_the_light_is_aimed_at_the_tray_and_nothing_shades_it():
    low, high = extent(light())
    middle = (low + high) / 2
    hit = part("lamp").ray_cast((0, 0, 0), 1.2 * (middle - (0, 0, 1)))[0]
    assert np.dot(hit.normal, -middle / np.linalg.norm(middle)) > math.cos(math.radians(5))
    beam = Manifold.batch_hull([light(), dice_in_tray(1)])
    assert not any(collide(beam, part(name)) for name in ("head", "mast", "console"))
