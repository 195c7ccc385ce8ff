"""The mast is stiff, is out of a thrower's way, and carries a ribbon that is long enough."""

import math

import numpy as np
from manifold3d import JoinType

from tests.box.meshes import (
    box,
    camera_seat,
    case,
    collide,
    extent,
    part,
    pi_holes,
    rod,
    tray_floor,
)

# PETG, the softer of the usual plastics, in N and mm.
YOUNGS_MODULUS = 2000
SHEAR_MODULUS = 730
WEIGHT = 1.27e-6 * 9.81
WALLS = 1.2
INFILL = 0.15

RIBBON_LENGTH = 500
RIBBON_WIDTH = 16


def weight(solid):
    skin = min(solid.volume(), solid.surface_area() * WALLS)
    return WEIGHT * (skin + INFILL * (solid.volume() - skin))


def sway(heel):
    """How far the lens moves when the table heels, by beam theory.

    Only the walls of the mast's main body carry load, the joints are rigid, and all the weight
    above the socket, the lamp's too, hangs at the lens.
    """
    mast, socket = part("mast"), extent(part("console"))[1, 2]
    body = mast.slice(socket + 20).offset(-3, JoinType.Miter).offset(3, JoinType.Miter)
    (low, high) = np.reshape(body.bounds(), (2, 2))
    # The slit leaves part of the section thin; take the rectangle that it does not touch.
    deep = high[1] - low[1]
    wide = (body ^ body.translate((0, deep - 1))).area()
    thin, thick = sorted((wide, deep))
    bending = (thick * thin**3 - (thick - 2 * WALLS) * (thin - 2 * WALLS) ** 3) / 12
    twisting = 2 * WALLS * ((thin - WALLS) * (thick - WALLS)) ** 2 / (thin + thick - 2 * WALLS)
    above = mast.trim_by_plane((0, 0, 1), socket)
    force = (weight(above) + weight(part("head")) + weight(part("lamp"))) * math.sin(heel)
    rise, reach = extent(mast)[1, 2] - socket, high[0]
    bend = (rise**3 + reach**3) / (3 * YOUNGS_MODULUS * bending)
    return force * (bend + rise * reach**2 / (SHEAR_MODULUS * twisting))


def test_the_lens_stays_put_on_a_heeling_table():
    """A die counts as moved at a third of its width, 4 mm for a small one."""
    assert sway(math.radians(20)) < 0.5


def test_a_throwing_hand_has_room_from_three_sides():
    low, high = tray_floor()
    assert not collide(box((-500, -500, high[2] + 10), (high[0], 500, low[2] + 240)), case())


def slit():
    """The slit, as the gap in a cut just inside the mast's back. The cut's y is the box's z."""
    mast = part("mast").rotate((-90, 0, 0))
    back = -extent(part("mast"))[1, 1]
    cuts = [mast.slice(back + depth) for depth in (0.5, RIBBON_WIDTH + 1)]
    closed = [cut.offset(1.2, JoinType.Miter).offset(-1.2, JoinType.Miter) - cut for cut in cuts]
    return max((closed[0] ^ closed[1]).decompose(), key=lambda gap: gap.area())


def ribbon_length():
    """Along the slit, and by right angles from its ends to the camera and to the Zero."""
    (outline,) = slit().to_polygons()
    along = np.linalg.norm(outline - np.roll(outline, 1, axis=0), axis=1).sum() / 2
    arm_end, foot, mast_x, arm_z = slit().bounds()
    y = extent(part("mast"))[1, 1] - 1 - RIBBON_WIDTH / 2
    places, seat = pi_holes(5)
    pi = (np.min(places, axis=0)[0], np.mean(places, axis=0)[1], seat)
    ends = [np.subtract(camera_seat(), (arm_end, y, arm_z)), np.subtract(pi, (mast_x, y, foot))]
    return along + np.abs(ends).sum()


def test_the_ribbon_has_a_way_from_the_camera_to_the_pi():
    low, high = extent(part("mast"))
    arm_end, foot, x, z = slit().bounds()
    assert abs(arm_end - low[0]) < 2, "the slit must run the mast's whole length"
    assert abs(foot - low[2]) < 2
    front, back = high[1] - 1 - RIBBON_WIDTH, high[1] - 1
    places, seat = pi_holes(5)
    lens_x, lens_y, board = camera_seat()
    ways = [
        box((lens_x - 8, lens_y + 9.5, board), (lens_x + 8, back, z)),
        box((lens_x - 8, front, z - 1.5), (arm_end + 5, back, z - 0.5)),
        box((x - 1.5, front, seat), (x - 0.5, back, foot + 5)),
        rod(x - 8, (front + back) / 2, RIBBON_WIDTH + 1, seat, seat + 40),  # room for a twist
        box((x - 1.5, front, seat), (min(places)[0] - 3.5, back, seat + 20)),
    ]
    assert not any(collide(way, case()) for way in ways)


def test_the_ribbon_is_long_enough_for_a_twist():
    assert 300 < ribbon_length() < RIBBON_LENGTH - 40
