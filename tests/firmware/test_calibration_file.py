import codecs
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from firmware.calibration import load_calibration
from firmware.calibration.file import calibration_text
from firmware.errors import InputError
from hardware import Tuning
from hardware.virtual import VirtualTray

# Written by the first release, at the virtual tray. Never write it again: it must load for ever.
FORMAT_1 = Path(__file__).parent / "formats" / "calibration-1.toml"
TEXT = FORMAT_1.read_text()
LEAST = """format = 1
[picture]
width = 400
height = 300
[tray]
outline = [[40, 30], [360, 270], [360, 30], [40, 270]]
"""


@pytest.fixture
def load(tmp_path):
    def load(contents):
        path = tmp_path / "calibration.toml"
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return load_calibration(path)

    return load


def test_format_1_loads_and_still_knows_its_tray():
    calibration, tray = load_calibration(FORMAT_1), VirtualTray(1)
    assert calibration.tuning == Tuning(3.7, 50, 71_000)
    assert (
        calibration.tray.depth(200, 480, 1280, 960) > 0 > calibration.tray.depth(60, 480, 1280, 960)
    )
    assert calibration.tray.die_sizes == pytest.approx((0.017, 0.17), rel=0.2)
    assert calibration.camera_moved(tray.picture()) is False
    tray.shift = (40, 0)
    assert calibration.camera_moved(tray.picture()) is True


def test_writing_loses_nothing(load):
    calibration = load(TEXT)
    assert load(calibration_text(calibration)) == calibration
    assert load(calibration_text(load(LEAST))) == load(LEAST)


def test_the_written_file_keeps_its_remarks_and_its_short_lines(load):
    written = calibration_text(load(TEXT))
    assert written.partition("[landmarks]")[2] == TEXT.partition("[landmarks]")[2]
    assert re.findall("#.*", written) == re.findall("#.*", TEXT)


def test_an_outline_alone_will_do_with_its_corners_in_any_order(load):
    calibration = load(LEAST)
    assert calibration.tray.depth(200, 40, 400, 300) == 10
    assert (calibration.tuning, calibration.tray.die_sizes) == (Tuning(), None)
    assert calibration.camera_moved(VirtualTray(1).picture()) is None


def test_a_picture_of_another_shape_is_another_view(load):
    assert load(LEAST).camera_moved(np.zeros((720, 1280, 3), np.uint8)) is True


def test_it_may_be_saved_by_any_editor(load):
    edited = TEXT.replace("\n", "\r\n").replace("flicker_hz = 50", 'Flicker-Hz = "50"')
    assert load(codecs.BOM_UTF8 + edited.encode()) == load(edited.encode("utf-16")) == load(TEXT)


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ("", "names no format"),
        (b"\xff\xd8\xff\xe0", "not UTF-8"),
        (TEXT[:-20], "not valid TOML"),
        ("format = 2\n[new]\nkey = 1", "format 2 is from a newer tenk"),
        ("format = 1", "picture.width is missing"),
        (LEAST.replace("400", "nan"), "picture.width must be a number from 1 to 100000"),
        (LEAST.replace("400", "true"), "picture.width must be a number from 1 to 100000"),
        (LEAST.replace("[tray]", "[trey]"), "is it tray?"),
        (LEAST + "die_size = [1, 2]", "is it die_sizes?"),
        (LEAST + "die_sizes = [90, 20]", "the least first"),
        (LEAST + "die_sizes = 20", "tray.die_sizes must be [least, greatest]"),
        (LEAST + "die_sizes = [0, 20]", "both above zero, not [0, 20]"),
        (LEAST + "Outline = 1", "given twice"),
        (
            LEAST.replace("[40, 30]", "[40]"),
            "tray.outline: must be rows of [x, y] in the picture, not [40]",
        ),
        (LEAST.replace("[40, 30]", "[401, 30]"), "401,30 is outside the picture"),
        (LEAST.replace("270", "31"), "enclose almost nothing"),
        (LEAST + "[camera]\nflicker_hz = 55", "must be 50 or 60"),
        (LEAST + '[camera]\nflicker_hz = "mains"', "must be 50 or 60"),
        ('format = "one"', "format must be 1, not 'one'"),
        (LEAST + "flicker_hz = 50", "it belongs under [camera]"),
        (
            LEAST + "[camera]\nlens_position = -1",
            "camera.lens_position must be a number from 0 to 50",
        ),
        (LEAST + "[landmarks]\npoints = [[1, 2, 3]]", "landmarks.floor is missing"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_bad_file_is_named_with_its_cause(load, contents, cause):
    with pytest.raises(InputError, match=r"calibration\.toml") as caught:
        load(contents)
    assert cause in str(caught.value)


def test_the_daemon_does_not_import_the_guided_run_or_the_writer():
    code = "import sys, firmware.calibration; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "firmware.calibration.file" in modules
    assert not {"firmware.calibration.guided", "click", "tomlkit"} & set(modules)
