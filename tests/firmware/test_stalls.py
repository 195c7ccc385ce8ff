"""Opening the camera stops every thread. A tap in that time is still one short press."""

import ctypes
import threading
import time
from contextlib import closing

import pytest

from firmware.clock import RealClock
from firmware.config.names import parse_players
from firmware.config.settings import Settings
from firmware.panel.presses import Gesture
from firmware.virtual.box import VirtualBox
from hardware import Button
from tests.support.rig import has


def test_a_tap_across_a_second_in_which_the_process_stands_still(tmp_path):
    with closing(VirtualBox(Settings().with_state(tmp_path), RealClock())) as box:
        box.camera.fault, gestures = "not needed", []
        box.begin(parse_players("2"))
        box.loop.panel.press = lambda gesture, revision: gestures.append(gesture)
        box.fingers.push(Button.BANK, at=(pushed := time.monotonic()))
        box.loop.poll()
        # As libcamera does, this call keeps the interpreter's lock.
        ctypes.PyDLL(None).usleep(1_000_000)
        box.loop.poll()  # the loop wakes before lgpio's thread does
        lgpio = threading.Thread(target=box.fingers.release, args=[Button.BANK, pushed + 0.12])
        lgpio.start()
        lgpio.join()
        box.loop.poll()
    assert gestures == [Gesture.BANK]


@pytest.fixture
def table(rig):
    table = rig().start()
    table("throw 1 1 1 2 3 4; roll; wait 1")
    return table


@pytest.mark.parametrize(("down", "event"), [(0.1, "bank"), (0.85, "undo")])
def test_a_whole_press_within_a_stall_keeps_its_length(table, down, event):
    fingers, began = table.box.fingers, table.box.clock.now()
    table.box.clock.sleep(1)
    fingers.push(Button.BANK, at=began)
    fingers.release(Button.BANK, at=began + down)
    assert [each["code"] for each in table("wait 1")["events"]][:1] == [event]


def test_a_hold_across_a_stall_is_still_a_hold(table):
    table.box.fingers.push(Button.BANK)
    table.box.loop.poll()
    table.box.clock.sleep(1)
    has(table("wait 0.2"), event="undo")
