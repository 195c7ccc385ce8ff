"""`tenk play --camera`, and OpenCV's default backend, on the kernel's simulated webcam."""

import json
import subprocess
import time
from contextlib import closing
from urllib.request import urlopen

import cv2
import numpy as np
import pytest

from hardware.webcam import Webcam
from tests.rigs.inside import run, wait_for

PAGE = "http://127.0.0.1:10000/"


@pytest.fixture(scope="module", autouse=True)
def _webcam():
    run("modprobe vivid node_types=1 num_inputs=1 input_types=0; udevadm settle")


def has_colour_bars(picture):
    """The sixth of eight is red, and the seventh blue."""
    bars = picture[-5, [picture.shape[1] * sixteenths // 16 for sixteenths in (11, 13)]]
    return np.allclose(bars, [(0, 0, 191), (191, 0, 0)], atol=25)


def get(path, body=None):
    with urlopen(PAGE + path, body, timeout=60) as reply:
        return reply.read()


def state():
    return json.loads(get("state"))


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
