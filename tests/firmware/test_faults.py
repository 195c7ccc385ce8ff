"""Each fault keeps the game, is named, and goes away with its cause."""

import logging
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from firmware.calibration import Calibration
from firmware.errors import InputError
from firmware.panel import screens
from firmware.runtime.locks import Lock
from firmware.table import calendar
from hardware import Button, CameraError
from tests.firmware.stored_games import saved_games
from tests.support.rig import Rig, has

THOUSAND = "throw 1 1 1 2 3 4; roll"
CALIBRATION = Path(__file__).parent / "formats/calibration-1.toml"


@pytest.fixture
def table(rig):
    return rig().start()


def shows_the_view(table):
    return table.box.panel.screen().tobytes() == screens.draw(table.view).tobytes()


def test_a_camera_that_is_missing_at_the_start_is_found_later(table):
    table.box.camera.fault = "no camera"
    has(table("restart; wait 1"), faults=["no_camera"])
    assert table.notice.title == "No camera"
    table.box.camera.fault = None
    has(table("wait 6"), faults=[])
    has(table(THOUSAND), turn=1000)


def test_a_camera_that_is_unplugged_and_plugged_in_again(table):
    table(THOUSAND)
    table.box.camera.fault = "the camera's frames have stopped"
    has(table("throw 5 6 6; roll"), refused="no_camera", turn=1000, faults=["no_camera"])
    table.box.camera.fault = None
    has(table("choose cancel; roll"), turn=1050, faults=[])


def test_a_camera_that_times_out_does_not_hold_up_the_bank(table):
    table(THOUSAND)

    def hang():
        table.box.clock.sleep(3)
        raise CameraError("timed out")

    table.box.camera.glance = hang
    table("wait 15")
    pressed = table.box.clock.now()
    has(table("bank"), event="bank", faults=["no_camera"])
    assert table.box.clock.now() - pressed == pytest.approx(0.2)  # the press itself
    del table.box.camera.glance
    has(table("wait 40"), faults=[])


def test_black_frames_are_named_and_the_camera_is_opened_afresh(rig):
    table = rig(pictures="all").start()
    table("throw 1 1 1 2 3 4")
    table.box.camera.photo = table.tray.picture() * 0
    closed = []
    table.box.camera.close = lambda: closed.append(True)
    has(table("roll"), refused="unclear")
    assert closed
    assert "dark" in table.notice.title
    table.box.camera.photo = None
    has(table("roll"), turn=1000)


def test_a_display_that_is_missing_at_the_start_is_logged_once(table, caplog):
    table.box.panel.unplug()
    caplog.clear()
    has(table(f"restart; wait 10; {THOUSAND}"), turn=1000)
    assert len([r for r in caplog.records if "display" in r.message]) <= 2  # old daemon and new
    table.box.panel.plug_in()
    table("wait 1.5")
    assert shows_the_view(table)


@pytest.mark.parametrize("after_bytes", [3, 500, 1031])
def test_a_display_that_fails_in_mid_frame_is_drawn_again(table, caplog, after_bytes):
    table("throw 1 1 1 2 3 4")
    table.box.panel.unplug(after_bytes)
    has(table("roll"), turn=1000)
    assert "the display does not answer" in caplog.text
    table.box.panel.plug_in()
    table("wait 1.5")
    assert shows_the_view(table)


def chatter(table, button, levels):
    for down, seconds in levels:
        (table.box.fingers.push if down else table.box.fingers.release)(button)
        table.actor.wait(seconds)


def test_a_bouncing_button_is_one_press(table):
    table("hold roll; wait 1")
    bounce = [(True, 0.002), (False, 0.001)] * 3
    chatter(table, Button.ROLL, [*bounce, (True, 0.1), (False, 0.003), *bounce, (False, 0.5)])
    assert table("wait 0")["question"]["selected"] == 1


@pytest.mark.parametrize(
    ("apart", "seconds", "asks"), [(0.03, 0.1, "shortcuts"), (0.03, 2, None), (0.3, 0.1, None)]
)
def test_mashing_both_buttons_changes_nothing(table, apart, seconds, asks):
    before = table(f"{THOUSAND}; wait 1")
    for _ in range(5):
        chatter(table, Button.BANK, [(True, apart)])
        chatter(table, Button.ROLL, [(True, seconds), (False, 0.03)])
        chatter(table, Button.BANK, [(False, 0.2)])
    after = table("wait 0")
    has(after, asks=asks)
    assert after | {"question": None} == before


def test_a_stuck_button_is_named_its_undo_is_put_back_and_the_other_works(table):
    table(f"{THOUSAND}; wait 1")
    table.box.fingers.push(Button.BANK)
    has(table("wait 10"), faults=["bank_stuck"], turn=1000)
    has(table("throw 5 6 6; roll"), turn=1050)
    table.box.fingers.release(Button.BANK)
    has(table("wait 1"), faults=[], turn=1050)
    has(table("bank"), scores=[1050, 0])


def test_a_press_is_dropped_while_another_waits_for_a_read(table):
    table("slow 1; throw 1 1 1 2 3 4")
    for button in Button.ROLL, Button.BANK:
        chatter(table, button, [(True, 0.1), (False, 0.1)])
    has(table("wait 2"), turn=1000, scores=[0, 0])


@pytest.mark.parametrize("slow", ["camera", "reader", "display"])
def test_the_loop_waits_for_no_device(table, slow):
    table(THOUSAND)
    box = table.box
    owner, name = {
        "camera": (box.camera, "glance"),
        "reader": (table.reader, "read"),
        "display": (box.panel, "data"),
    }[slow]
    job, calls = getattr(owner, name), []

    def slowly(*arguments):
        calls.append(box.clock.now())
        box.clock.sleep(8)
        return job(*arguments)

    setattr(owner, name, slowly)
    has(table("nudge; wait 0.5; hold roll"), asks="menu")
    has(table("hold roll; hold bank"), event="undo", turn=0)
    assert box.clock.now() < calls[0] + 8


def test_the_date_jumping_back_does_not_reorder_games(table, monkeypatch):
    class Earlier(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(UTC) - timedelta(days=9000)

    table(f"{THOUSAND}; bank")
    monkeypatch.setattr(calendar, "datetime", Earlier)
    table.menu("new_game", "yes", "3")
    has(table("throw 6; roll; restart"), scores=[0, 0, 0], player=1)
    assert [len(game.game.players) for game in saved_games(table.folder)] == [2, 3]


def test_a_second_daemon_is_refused_and_the_first_plays_on(table):
    with pytest.raises(InputError, match="already running"):
        Rig(table.folder)
    has(table(f"{THOUSAND}; restart"), turn=1000)


def test_an_unexpected_exception_costs_one_press(table, caplog, survived):
    table(THOUSAND)
    table.reader.distort = lambda reading: 1 / 0
    has(table("throw 5 6 6; roll"), refused="error", turn=1000)
    assert table.notice.title == "Something went wrong"
    assert caplog.records[-1].levelno == logging.ERROR
    assert isinstance(survived[0], ZeroDivisionError)
    table.reader.distort = lambda reading: reading
    has(table("roll"), turn=1050)


def test_a_damaged_calibration_is_named_and_a_mended_one_taken_up(table):
    file = table.folder / "calibration.toml"
    file.write_text("format = [")
    has(table("restart; wait 1"), faults=["bad_calibration"])
    assert table.notice.detail == "calibration.toml is not used"
    has(table(THOUSAND), turn=1000)
    shutil.copy(CALIBRATION, file)
    has(table("wait 2"), faults=[])


def test_a_knocked_camera_is_named_until_it_is_back(table, monkeypatch):
    shutil.copy(CALIBRATION, table.folder / "calibration.toml")
    monkeypatch.setattr(Calibration, "camera_moved", lambda self, picture: True)
    has(table(f"wait 2; {THOUSAND}"), turn=1000, faults=["camera_moved"])
    monkeypatch.setattr(Calibration, "camera_moved", lambda self, picture: False)
    has(table("throw 5 6 6; roll"), turn=1050, faults=[])


def test_the_screen_dims_then_sleeps_and_the_waking_press_does_nothing_else(table):
    panel = table.box.panel
    table(THOUSAND)
    bright = panel.brightness
    table("wait 125")
    assert panel.lit
    assert panel.brightness < bright
    table("wait 500")
    assert not panel.lit
    assert table.box.camera.awake
    has(table("bank"), event="wake", turn=1000)
    assert (panel.lit, panel.brightness) == (True, bright)
    has(table("bank"), scores=[1000, 0])


def test_the_devices_are_lent_and_taken_back(table):
    table(THOUSAND)
    request, devices = Lock(table.folder / "request.lock"), Lock(table.folder / "devices.lock")
    assert request.take()
    assert not devices.take()
    has(table("wait 1.5; bank"), turn=1000)
    assert devices.take()
    assert not table.box.camera.awake
    devices.close()
    request.close()
    has(table("wait 1.5; bank"), scores=[1000, 0])
    assert shows_the_view(table)
