import math
from itertools import combinations
from random import Random

from hardware.geometry import TRAY_LENGTH, TRAY_WIDTH
from hardware.virtual import VirtualTray


def widths(one, other):
    return math.hypot(one.x - other.x, one.y - other.y) / max(one.make.size, other.make.size)


def test_dice_land_apart_inside_the_tray_and_away_from_where_their_faces_lay():
    tray, random = VirtualTray(1), Random(1)
    for _ in range(300):
        before = tray.dice
        tray.throw(faces := random.choices(range(1, 7), k=6))
        assert sorted(die.face for die in tray.dice) == sorted(faces)
        assert all(abs(d.x) < TRAY_LENGTH / 2 and abs(d.y) < TRAY_WIDTH / 2 for d in tray.dice)
        assert all(widths(*pair) > 1 for pair in combinations(tray.dice, 2))
        assert all(widths(a, b) > 2 for a in before for b in tray.dice if a.face == b.face)


def test_a_nudge_slides_each_die_about_its_width():
    tray = VirtualTray(2)
    tray.throw([1, 2, 3, 4, 5, 6])
    before = tray.dice
    tray.nudge()
    assert all(0.7 < widths(a, b) < 1.3 for a, b in zip(before, tray.dice, strict=True))


def test_the_dice_do_not_match_and_counters_stay_on_the_rail():
    tray = VirtualTray(3)
    tray.throw([1, 2, 3, 4, 5, 6])
    tray.take([1, 5])
    tray.throw([2, 2, 2, 2])
    assert len({die.make.body for die in tray.dice + tray.rail}) == 6
