"""`tenk run` as a process, on virtual devices, with this test as its systemd."""

import signal
import subprocess
import sys
from contextlib import closing, nullcontext
from pathlib import Path

import pytest

from firmware.panel import screens
from firmware.runtime import service
from firmware.storage import Store
from hardware import Display
from hardware.virtual import VirtualPanel
from tests.support.service import VIRTUAL, as_a_service

# Presses BANK, which starts a game, and gets SIGTERM in the middle of writing it.
TERMINATED_IN_MID_WRITE = """
import os, signal, sys, threading, time
from firmware import cli
from firmware.runtime import devices
from firmware.storage.database import Database
from hardware import Button

def fingers(*pins):
    made = make(*pins)
    def press():
        while True:
            made.push(Button.BANK); time.sleep(0.1); made.release(Button.BANK); time.sleep(0.1)
    threading.Thread(target=press, daemon=True).start()
    return made

def put(*arguments):
    write(*arguments)
    os.kill(os.getpid(), signal.SIGTERM)

make, devices.VirtualFingers = devices.VirtualFingers, fingers
write, Database.put = Database.put, put
sys.exit(cli.main(sys.argv[1:]))
"""


@pytest.fixture
def settings(tmp_path):
    (tmp_path / "settings.toml").write_text(VIRTUAL)
    return tmp_path / "settings.toml"


def test_it_is_ready_feeds_the_watchdog_refuses_a_twin_and_stops_cleanly(settings):
    with as_a_service(settings) as (process, until):
        until("READY=1")
        until("WATCHDOG=1")
        twin = subprocess.run(process.args, capture_output=True, text=True, timeout=60)
        assert (twin.returncode, len(twin.stderr.splitlines())) == (1, 1)
        assert "already running" in twin.stderr
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 0


def test_as_a_service_it_waits_for_bad_settings_to_be_mended(settings):
    settings.write_text(VIRTUAL + "colour = 3")
    with as_a_service(settings) as (process, until):
        assert "paths.colour" in until("READY=1")
        settings.write_text(VIRTUAL)
        until("STATUS=Playing")
        assert process.poll() is None


def test_from_a_terminal_bad_settings_are_one_line_and_named_on_the_screen(
    settings, tenk, monkeypatch
):
    panel = VirtualPanel()
    monkeypatch.setattr(service, "open_display", lambda wired: Display(wired.driver, lambda: panel))
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    settings.write_text("[buttons]\nrol = 1")
    status, _, err = tenk("run", "--settings", settings)
    cause = "unknown key 'buttons.rol'; is it roll?"
    assert (status, err) == (1, [f"tenk: {settings}: {cause}"])
    assert panel.screen().tobytes() == screens.message("settings.toml", cause).tobytes()


def test_sigterm_in_mid_write_lets_the_write_finish(settings):
    settings.write_text(f'{VIRTUAL}[game]\nplayers = ["Ann", "Bob"]')
    command = [sys.executable, "-c", TERMINATED_IN_MID_WRITE, "run", "--settings", settings]
    assert subprocess.run(command, timeout=60).returncode == 0
    with closing(Store(settings.parent / "state")) as store:
        assert store.game().game.scores == (0, 0)


@pytest.mark.skipif(Path("/dev/gpiochip0").exists(), reason="this machine has real pins")
def test_it_never_falls_back_to_virtual_devices(tmp_path):
    command = [sys.executable, "-m", "firmware", "run", "--state", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)


def test_picamera2_is_imported_before_the_service_is_ready(settings, monkeypatch):
    settings.write_text(VIRTUAL.replace('kind = "virtual"', 'kind = "pi"'))
    done = []
    monkeypatch.setattr(service.signal, "signal", lambda *_: None)
    monkeypatch.setattr(service.picamera, "load_library", lambda: done.append("import"))
    monkeypatch.setattr(service, "notify", lambda message: done.append(message.split("=")[0]))
    monkeypatch.setattr(service.Loop, "run", lambda *_, **__: None)
    service.serve(settings, None, {}, lambda _loop: nullcontext())
    assert done == ["import", "READY", "STOPPING"]


ENDS_IN_MID_JOB = """
import threading, cv2, numpy
from firmware.workers import ThreadWorker

def job():
    begun.set()
    for _ in range(100):
        cv2.GaussianBlur(numpy.zeros((400, 400), "f"), (31, 31), 0)
    print("done")

begun = threading.Event()
ThreadWorker("reader", lambda: None).start(job)
begun.wait()
"""


def test_a_job_in_opencv_ends_before_the_program_does():
    done = subprocess.run([sys.executable, "-c", ENDS_IN_MID_JOB], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "done\n")
