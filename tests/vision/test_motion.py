from dataclasses import replace

import pytest

from hardware.virtual import Hand, VirtualDie, VirtualTray
from vision import Tray
from vision.tracking import Activity, MotionWatch


@pytest.fixture
def tray():
    tray = VirtualTray(1)
    tray.throw([1, 2, 3, 4, 5, 6])
    return tray


def settled(tray, outline=None):
    watch = MotionWatch(outline)
    seen = [watch.update(tray.picture(160)) for _ in range(3)]
    assert seen == [Activity.MOVING, Activity.MOVING, Activity.STILL]
    size = (tray.lens.width, tray.lens.height)
    watch.confirm([tray.lens.project((d.x, d.y, d.make.size)) / size for d in tray.dice])
    return watch


@pytest.mark.parametrize(
    ("what", "value"), [("light", 0.7), ("light", 1.25), ("shift", (1.0, 0.5))]
)
def test_exposure_and_sway_are_no_motion(tray, what, value):
    watch = settled(tray)
    setattr(tray, what, value)
    assert watch.update(tray.picture(160)) is Activity.STILL


def test_one_more_die_is_motion_and_no_hand(tray):
    watch = settled(tray)
    tray.add([1])
    assert watch.update(tray.picture(160)) is Activity.MOVING


def test_a_die_that_lands_in_a_deep_shadow_is_no_hand(tray):
    watch = settled(tray)
    tray.light, tray.shadow = 0.5, 60
    tray.add([1])
    assert watch.update(tray.picture(160)) is Activity.MOVING


def test_grey_frames_show_motion_too(tray):
    watch, grey = MotionWatch(), lambda: tray.picture(160).mean(axis=2).astype("uint8")
    assert [watch.update(grey()) for _ in range(3)][-1] is Activity.STILL
    watch.confirm([])
    tray.add([1])
    assert watch.update(grey()) is Activity.MOVING


def test_a_large_die_in_the_air_is_no_hand(tray):
    make = replace(tray.dice[0].make, size=25, body=(30, 30, 200))
    tray.clear()
    watch = settled(tray)
    tray.rail.append(VirtualDie(make, 6, 40, 20, 0, lift=40))
    tray.put_back(tray.rail[0])
    assert watch.update(tray.picture(160)) is Activity.MOVING


@pytest.mark.parametrize("skin", [(132, 164, 222), (45, 62, 95)])
@pytest.mark.parametrize("picked_up", [True, False])
def test_dice_have_tumbled_only_if_a_hand_had_taken_them(tray, skin, picked_up):
    watch = settled(tray)
    tray.hand = Hand(skin=skin)
    assert watch.update(tray.picture(160)) is Activity.HAND
    tray.hand = False
    if picked_up:
        tray.throw([1])
    for _ in range(5):
        watch.update(tray.picture(160))
        tray.nudge()
    assert (watch.handled, watch.tumbled) == (True, picked_up)


def test_dice_may_tumble_across_a_spot_that_the_hand_had_cleared(tray):
    watch, spot = settled(tray), (tray.dice[0].x, tray.dice[0].y)
    tray.clear()
    tray.hand = Hand(y=130)
    assert watch.update(tray.picture(160)) is Activity.HAND
    tray.hand = False
    tray.throw([1], places=[spot])
    for _ in range(5):
        watch.update(tray.picture(160))
        tray.nudge()
    assert watch.tumbled


def test_dice_under_a_hand_have_not_been_taken(tray):
    tray.throw([1], places=[(30, 55)])
    watch = settled(tray)
    tray.hand = Hand(30, 55)
    assert watch.update(tray.picture(160)) is Activity.HAND
    tray.hand = False
    for _ in range(5):
        watch.update(tray.picture(160))
        tray.nudge()
    assert not watch.tumbled


def test_motion_beside_a_calibrated_tray_is_ignored(tray):
    watch = settled(tray, Tray(((0.15, 0.15), (0.85, 0.15), (0.85, 0.85), (0.15, 0.85)), None))
    tray.add([1], places=[(135, 0)])
    assert watch.update(tray.picture(160)) is Activity.STILL
