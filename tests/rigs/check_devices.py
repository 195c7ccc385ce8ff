"""The shipped unit and `tenk play` on a kernel's simulated devices, with real lgpio and OpenCV."""

import fcntl
import json
import struct
import subprocess
import time
from contextlib import closing
from pathlib import Path
from urllib.request import urlopen

import cv2
import numpy as np
import pytest

from hardware import CameraError, Tuning
from hardware.webcam import Webcam
from tests.rigs import inside
from tests.rigs.inside import log, play, run, saved_game, settings, start, unit, wait_for

ROLL, BANK = 17, 27
CHIPS = Path("/sys/kernel/config/gpio-sim/pi")
# gpiozero takes this for a Pi 5, whose header version 2.0.1 would look for at gpiochip4.
A_PI_5 = "BindReadOnlyPaths=/opt/cpuinfo:/proc/cpuinfo"
PLUG_IN_A_WEBCAM = "modprobe vivid node_types=1 num_inputs=1 input_types=0"
PAGE = "http://127.0.0.1:10000/"


@pytest.fixture(scope="module", autouse=True)
def _devices():
    run("udevadm trigger --subsystem-match=dma_heap")
    run("modprobe -a gpio-sim i2c-dev; modprobe i2c-stub chip_addr=0x3c")
    run(PLUG_IN_A_WEBCAM)
    for bank, label in [("other", "gpio-brcmstb"), ("header", "pinctrl-rp1")]:
        (CHIPS / bank).mkdir(parents=True)
        (CHIPS / bank / "label").write_text(label)
        (CHIPS / bank / "num_lines").write_text("54")
    (CHIPS / "live").write_text("1")
    inside.write("/opt/cpuinfo", "Revision\t: d04170\n")
    run("udevadm settle; mount --bind /opt/cpuinfo /proc/cpuinfo")


@pytest.fixture(autouse=True)
def _reset():
    inside.reset()


@pytest.fixture
def webcam():
    with closing(Webcam(0)) as webcam:
        yield webcam


def pull(line, way):
    chip = (CHIPS / "header/chip_name").read_text().strip()
    Path(f"/sys/bus/gpio/devices/{chip}/sim_gpio{line}/pull").write_text(f"pull-{way}")


def press(line, seconds=0.25):
    pull(line, "down")
    time.sleep(seconds)
    pull(line, "up")
    time.sleep(0.25)


def holds_the_buttons():
    return run(f"ls -l /proc/{unit('MainPID')}/fd", check=False).count("gpio-line") == 2


def has_colour_bars(picture):
    """The sixth of eight is red, and the seventh blue."""
    bars = picture[-5, [picture.shape[1] * sixteenths // 16 for sixteenths in (11, 13)]]
    return np.allclose(bars, [(0, 0, 191), (191, 0, 0)], atol=25)


def get(path, body=None):
    with urlopen(PAGE + path, body, timeout=60) as reply:
        return reply.read()


def state():
    return json.loads(get("state"))


def test_presses_reach_the_game_and_the_doctor_can_borrow_the_buttons():
    play("throw 1 1 1 2 3 4", "roll")
    start(settings(buttons="lgpio"), A_PI_5)
    press(BANK)
    wait_for(lambda: saved_game().scores == (1000, 0))

    doctor = ["runuser", "-u", "builder", "--", "tenk", "doctor", "--ask", "--only", "buttons"]
    with subprocess.Popen(
        doctor, cwd="/", stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as asking:
        for asked in asking.stderr:
            press(ROLL if b"ROLL" in asked else BANK)
        assert asking.stdout.read().decode().count("works") == 2
    assert saved_game().scores == (1000, 0)

    wait_for(holds_the_buttons)
    time.sleep(2)
    press(BANK, seconds=2)  # undo
    wait_for(lambda: saved_game().scores == (0, 0))
    assert unit("NRestarts") == "0"
    assert "Traceback" not in log()


def test_the_unit_opens_its_kinds_of_device_and_no_other():
    Path("/dev/ttyS1").chmod(0o666)
    ours = "/dev/gpiochip0 /dev/i2c-0 /dev/video0 /dev/media0 /dev/dma_heap/system"
    checks = [f"ExecStartPre=/bin/sh -c 'true <> {device}'" for device in ours.split()]
    start(settings(), "\n".join([*checks, "ExecStartPre=/bin/sh -c '! true <> /dev/ttyS1'"]))
    assert "/dev/ttyS1: Operation not permitted" in log()


def test_the_unit_streams_from_a_webcam():
    start(settings(camera="usb"))
    wait_for(lambda: "/dev/video0" in Path("/proc", unit("MainPID"), "maps").read_text())
    time.sleep(10)
    assert "webcam" not in log()


def test_a_webcam_gives_fresh_pictures_blue_first(webcam):
    webcam.tune(Tuning(flicker_hz=50))
    assert has_colour_bars(webcam.picture())
    assert has_colour_bars(webcam.glance())
    time.sleep(2)
    asked = time.monotonic()
    webcam.picture()
    assert webcam._timestamp >= asked


def test_a_webcam_is_unplugged_and_plugged_in_again(webcam):
    shape = webcam.picture().shape
    with Path("/dev/video0").open("r+b", buffering=0) as device:
        fcntl.ioctl(device, 0xC008561C, struct.pack("Ii", 0x00F0F041, 1))  # vivid's "Disconnect"
    with pytest.raises(CameraError):
        webcam.picture()
    run(f"rmmod vivid; {PLUG_IN_A_WEBCAM}; udevadm settle")
    assert webcam.picture().shape == shape


def test_the_page_shows_the_webcam_and_roll_reads_it():
    command = ["tenk", "play", "--camera", "0", "--players", "2", "--no-browser", "--port", "10000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as table:
        try:
            assert PAGE.encode() in table.stdout.readline()
            assert b"Ten Thousand" in get("")
            assert get("phone")
            wait_for(lambda: state()["picture"] == "live")
            first = get("tray.jpg")
            assert has_colour_bars(cv2.imdecode(np.frombuffer(first, np.uint8), cv2.IMREAD_COLOR))
            wait_for(lambda: get("tray.jpg") != first)  # its clock runs in a corner
            get("button/roll/down", b"")
            time.sleep(0.1)
            get("button/roll/up", b"")
            wait_for(lambda: state()["refused"])
            assert state()["refused"] in ("no_dice", "unclear")
            assert (state()["source"], state()["faults"]) == ("webcam", [])
        finally:
            table.terminate()
        assert (table.wait(), table.stderr.read()) == (0, b"")


def test_the_default_backend_that_is_used_off_linux(monkeypatch):
    """Here it is Video4Linux, whose own choice of format OpenCV 4.11 gives as one row of bytes."""

    def in_yuyv(*arguments, opened=cv2.VideoCapture):
        capture = opened(*arguments)
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"YUYV"))
        return capture

    monkeypatch.setattr(cv2, "VideoCapture", in_yuyv)
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", "darwin")
        webcam = Webcam(0)
    with closing(webcam):
        assert has_colour_bars(webcam.picture())
        assert has_colour_bars(webcam.glance())
