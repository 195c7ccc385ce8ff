"""Calibration at the box, and after a knock."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from firmware.calibration import load_calibration, problems
from firmware.calibration.file import calibration_text
from firmware.calibration.refinding import refound
from firmware.calibration.survey import Sample, locate, survey
from firmware.runtime.locks import Lock
from firmware.words.calibration import ADVICE
from hardware import Tuning
from hardware.virtual import VirtualTray
from tests.support.rig import has
from vision import Reading, Tray

THOUSAND = "throw 1 1 1 2 3 4; roll"


def empty_tray(corners=None):
    sample = Sample(VirtualTray(1).picture(), Reading(()))
    return survey(locate([sample], corners), [sample], Tuning(flicker_hz=50)).calibration


@pytest.fixture(scope="module")
def calibration():
    return empty_tray()


@pytest.fixture
def table(rig):
    table = rig(pictures="all").start()
    table(f"{THOUSAND}; take 1 1 1 2 3 4; wait 1")
    has(table.menu("box", "calibrate"), asks="calibrate_empty")
    return table


def test_a_new_box_offers_it_and_a_game_can_start_without_it(rig):
    table = rig(players=None)
    assert table.notice.title == "Not calibrated yet"
    has(table("roll; bank"), phase="order", faults=[])


def test_stopping_in_mid_game_changes_nothing_and_the_trial_dice_are_no_throw(table):
    before = table.record
    has(table("bank; bank; throw 1 5 6; bank; roll; roll; wait 1"), asks="calibrate_focus")
    assert table.dialog.meter > 0.3
    has(table("hold bank"), asks="calibrate_clear")
    has(table("bank"), asks="calibrate_clear")
    has(table("take 1 5 6; bank; wait 3"), asks=None)
    assert table.record is before
    assert not (table.folder / "calibration.toml").exists()
    has(table("throw 5 6 6; wait 2"), turn=1050)


def test_a_camera_that_fails_is_named_and_the_game_goes_on(table):
    table.box.camera.fault = "unplugged"
    has(table("bank"), asks="calibrate_not_saved")
    assert "No camera" in table.dialog.title
    has(table("bank; bank"), scores=[1000, 0])


def test_presses_do_nothing_while_it_works_and_the_loop_goes_on(table):
    picture = table.box.camera.picture
    table.box.camera.picture = lambda: table.box.clock.sleep(10) or picture()
    has(table("bank; bank; hold bank; roll"), asks="calibrate_working", turn=1000)
    has(table("wait 10"), asks="calibrate_outline", turn=1000)


def test_a_run_that_is_left_ends_as_the_screen_sleeps(table):
    has(table("wait 602"), asks=None)


def test_another_command_can_still_borrow_the_devices(table):
    request, devices = Lock(table.folder / "request.lock"), Lock(table.folder / "devices.lock")
    assert request.take()
    table("wait 1.5")
    assert devices.take()
    devices.close()
    request.close()
    has(table("wait 1.5; bank"), scores=[1000, 0])


def test_all_advice_has_words_for_the_oled():
    source = Path(problems.__file__).read_text()
    codes = set(re.findall(r'(?:Problem|_whole_picture)\(\s*"(\w+)"', source))
    assert codes - set(ADVICE) == {"no_dice"}


def test_after_a_knock_the_tray_is_found_again_and_dice_beside_it_are_ignored(rig, calibration):
    table = rig(pictures="all").start()
    (path := table.folder / "calibration.toml").write_text(calibration_text(calibration))
    has(table(f"wait 2; {THOUSAND}; knock -28; wait 1"), turn=1000, faults=["camera_moved"])
    has(table("throw 5 6 6; roll; wait 1.5"), turn=1050, faults=[])
    found = load_calibration(path)
    assert found.tuning == calibration.tuning
    assert found.tray.outline != calibration.tray.outline
    table.tray.clear()
    table("wait 1")
    table.tray.add([1, 3], places=[(-87, 62), (87, -62)])
    table.tray.add([4], places=[(135, -30)])
    has(table("roll"), dice=[1, 3], turn=1150)


def knocked():
    tray = VirtualTray(1)
    tray.shift = (-20, 0)
    return tray.picture(), -20 * tray.lens.scale()


def test_a_persons_own_corners_move_with_the_tray():
    picture, pixels = knocked()
    own = empty_tray([(150, 100), (1130, 100), (1130, 860), (150, 860)])
    moved = refound(own, picture)[0].tray.outline
    assert sorted(1280 * x for x, _ in moved) == pytest.approx(
        [150 + pixels] * 2 + [1130 + pixels] * 2, abs=20
    )


def test_without_landmarks_only_a_tray_of_about_the_old_size_is_taken(calibration):
    picture, _ = knocked()
    assert refound(replace(calibration, landmarks=None), picture)[0].landmarks
    small = Tray(((0.3, 0.3), (0.7, 0.3), (0.7, 0.7), (0.3, 0.7)))
    assert refound(replace(calibration, landmarks=None, tray=small), picture) is None
    assert refound(calibration, picture * 0 + 90) is None


def test_stopping_on_the_last_screen_does_not_score_the_trial_dice(table):
    before = table.record
    while (code := table.dialog.code) != "calibrate_saved":
        trial = "throw 1 2 3 4 5 6; " if code in ("calibrate_six_dice", "calibrate_throw") else ""
        table(f"{trial}choose yes; wait 1" if table.dialog.options else "wait 1")
    has(table("choose cancel; wait 5"), asks=None, refused=None, unsure=False)
    assert table.record is before
