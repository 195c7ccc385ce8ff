import errno
import io
import json
import os
import sys
from functools import cache

import click
import cv2
import numpy as np
import pytest

from firmware.calibration import load_calibration
from firmware.calibration.drawing import as_characters
from firmware.calibration.survey import Sample
from hardware import Tuning
from hardware.virtual import VirtualCamera, VirtualTray
from tests.vision.calibration_trays import Scene
from vision import Die, Reading
from vision.calibration import Outline

CORNERS = "60,40 580,40 580,440 60,440"
OLD = """format = 1
picture = { width = 4, height = 3 }
tray = { outline = [[0, 0], [4, 0], [4, 3]] }
camera = { lens_position = 4.5 }
"""


@cache
def box(faces=(1, 2, 3, 4, 5, 6), beside=(), light=1.0):
    tray = VirtualTray(1)
    tray.throw(faces)
    tray.add(beside, places=[(-135, 0)])
    tray.light = light
    return tray.picture(640)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "state").mkdir()
    return tmp_path / "state"


@pytest.fixture
def calibrate(tenk, tmp_path, folder):
    """Runs the command on these pictures and options."""

    def run(*arguments):
        words = list(arguments)
        for index, picture in enumerate(arguments):
            if isinstance(picture, np.ndarray):
                words[index] = tmp_path / f"{index}.png"
                cv2.imwrite(str(words[index]), picture)
        return tenk("calibrate", "--state", folder, *words)

    return run


@pytest.fixture
def warnings(calibrate):
    def run(*arguments):
        status, [line], errors = calibrate(*arguments, "--json")
        found = {warning["code"]: warning["text"] for warning in json.loads(line)["warnings"]}
        assert (status, errors) == (0, [f"tenk: warning: {text}" for text in found.values()])
        return found

    return run


@pytest.fixture
def unchanged(folder):
    (folder / "calibration.toml").write_text(OLD)
    yield
    files = {path.name: path.read_text() for path in folder.iterdir() if path.suffix != ".lock"}
    assert files == {"calibration.toml": OLD}


@pytest.fixture
def at_the_table(monkeypatch):
    """A camera over six dice, and a person who types this."""

    def sit(typed):
        camera = VirtualCamera(VirtualTray(1))
        camera.photo = box()
        monkeypatch.setattr("firmware.cli.calibrate.open_camera", lambda settings: camera)
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        return camera

    return sit


def test_pictures_give_a_file_that_tenk_read_uses(calibrate, tenk, tmp_path):
    output = tmp_path / "new" / "mine.toml"
    status, [line], errors = calibrate(box(()), box(beside=(3,)), "--output", output, "--json")
    found = json.loads(line)
    assert (status, found["shape"], found["output"]) == (0, "rectangular", str(output))
    assert len(errors) == 1
    assert "1 die lies outside the outline" in errors[0]
    assert cv2.imread(found["annotated"]).shape == box().shape
    _, [reading], _ = tenk("read", "--calibration", output, tmp_path / "1.png")
    assert reading.endswith(": 1 2 3 4 5 6")


def test_the_last_file_is_kept_and_so_is_its_focus(calibrate, folder):
    (folder / "calibration.toml").write_text(OLD)
    status, lines, errors = calibrate(box(), "--corners", CORNERS, "--mains", 60)
    assert (status, errors) == (0, [])
    assert lines[0] == "Tray      given; dice count in 68% of the picture of 640 x 480"
    assert (folder / "calibration.toml.previous").read_text() == OLD
    assert load_calibration(folder / "calibration.toml").tuning == Tuning(4.5, 60)


def test_a_damaged_file_is_replaced(calibrate, folder):
    (folder / "calibration.toml").write_bytes(b"\0" * 99)
    assert calibrate(box(), "--corners", CORNERS)[0] == 0
    assert load_calibration(folder / "calibration.toml").size == (640, 480)


def test_no_tray_and_no_dice_warn_and_succeed(warnings, folder):
    assert list(warnings(Scene(None).picture())) == ["no_outline", "no_dice"]
    tray = load_calibration(folder / "calibration.toml").tray
    assert (sorted(tray.outline), tray.die_sizes) == ([(0, 0), (0, 1), (1, 0), (1, 1)], None)


def test_advice_is_specific(warnings):
    assert warnings(Scene(offset=(90, 0)).picture())["cut_off"].startswith(
        "Tray cut off at the right,"
    )
    assert "camera_low" in warnings(Scene("round", height=165, wall=15).picture())
    assert "too_dark" in warnings(box(light=0.15), "--corners", CORNERS)
    assert "too_bright" in warnings(box(light=9), "--corners", CORNERS)
    assert "blurred" in warnings(cv2.GaussianBlur(box(), (0, 0), 2.5), "--corners", CORNERS)
    assert "camera_high" in warnings(np.pad(box(), ((360, 360), (480, 480), (0, 0)), "edge"))


@pytest.mark.parametrize("other", [Scene(offset=(90, 0)).picture, lambda: box()[:300]])
def test_pictures_of_different_views_leave_the_whole_picture(warnings, folder, other):
    assert "views_differ" in warnings(box(), other())
    assert load_calibration(folder / "calibration.toml").tray.depth(1, 1, 640, 480) > 0


def test_a_picture_is_never_written_over(calibrate, folder):
    mine = folder / "calibration-seen.jpg"
    cv2.imwrite(str(mine), box())
    before = mine.read_bytes()
    assert calibrate(mine, "--corners", CORNERS)[0] == 0
    assert mine.read_bytes() == before


@pytest.mark.usefixtures("unchanged")
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.jpg"], "missing.jpg: no such file"),
        ([__file__], "not a picture"),
        ([np.zeros((9, 9), np.uint8)], "9 x 9 pixels cannot show a tray"),
        (["--corners", "1,2 3,4"], "three corners or more"),
        (["--corners", "1,2 3,4 five,6"], "three corners or more"),
        (["--corners", "0,0 641,0 5,400"], "641,0 is outside the picture of 640 x 480"),
        (["--corners", "0.1,0.1 0.9,0.1 0.9,0.9"], "they are in pixels"),
        (["--output", "."], "this is a folder"),
        (["--output", "tray.jpg"], "a picture's name"),
        (["--output", f"{__file__}/new.toml"], "is not a folder"),
    ],
)
def test_bad_input_is_one_line(calibrate, arguments, cause):
    status, lines, [error] = calibrate(box(), *arguments)
    assert (status, lines) == (1, [])
    assert cause in error


@pytest.mark.usefixtures("unchanged")
def test_a_full_card_changes_nothing(calibrate, monkeypatch):
    results = iter([None, None, OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))])

    def fsync(handle):
        if error := next(results):
            raise error

    monkeypatch.setattr(os, "fsync", fsync)
    status, _, [error] = calibrate(box(), "--corners", CORNERS)
    assert status == 1
    assert error.endswith("not saved: No space left on device")


def test_the_guided_run_keeps_its_talk_out_of_the_json(calibrate, at_the_table):
    camera = at_the_table("\nwhat\nY\n" + "\n" * 8)
    status, [line], talk = calibrate("--json")
    assert (status, json.loads(line)["shape"], camera.awake) == (0, "rectangular", False)
    assert {"Step 4 of 4: Trial throws", "Answer y or n."} <= set(talk)
    assert any("sharp enough" in line for line in talk)
    assert any("[6]" in line for line in talk)


@pytest.mark.usefixtures("unchanged")
def test_a_run_that_breaks_off_changes_nothing(calibrate, at_the_table):
    def interrupt():
        raise KeyboardInterrupt

    at_the_table("\n\n\n")
    status, _, [error] = calibrate("--corners", CORNERS)
    assert (status, "nobody answered" in error) == (1, True)

    at_the_table("").fault = "the camera timed out"
    assert calibrate() == (1, [], ["tenk: the camera timed out; nothing has changed"])

    camera = at_the_table("\n")
    camera.picture = interrupt
    assert calibrate()[::2] == (130, ["tenk: interrupted, and nothing has changed"])
    assert not camera.awake


@pytest.mark.parametrize("coloured", [False, True])
def test_the_drawing_fits_the_terminal_and_marks_the_dice(coloured):
    sample = Sample(box(), Reading((Die(5, 320, 240, 40), Die(2, 5, 475, 40))))
    outline = Outline(((0.2, 0.2), (0.8, 0.2), (0.8, 0.8), (0.2, 0.8)))
    rows = [
        click.unstyle(row) for row in as_characters(sample, outline, (79, 18), coloured=coloured)
    ]
    assert [len(row) for row in rows] == [48] * 18
    assert (rows[9][24], rows[17][1]) == ("5", "x")
