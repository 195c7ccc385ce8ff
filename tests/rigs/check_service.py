"""The shipped unit under real systemd, as `sudo make install` has just left it."""

import json
import os
import re
import signal
import time
import zipfile
from pathlib import Path

import cv2
import pytest

from hardware.virtual import VirtualTray
from tests.rigs import inside
from tests.rigs.inside import (
    STATE,
    STRINGS,
    log,
    play,
    press,
    run,
    saved_game,
    settings,
    start,
    unit,
    wait_for,
)

A_THOUSAND = ("throw 1 1 1 2 3 4", "roll")


@pytest.fixture(scope="module", autouse=True)
def _strings():
    inside.lay_strings(camera=True)


@pytest.fixture(autouse=True)
def _reset():
    inside.reset()


@pytest.mark.parametrize("name", ["tenk", "tenk-phones"])
def test_the_unit_is_sound_and_hardened(name):
    assert run(f"systemd-analyze verify --recursive-errors=no {name}.service") == ""
    verdict = run(f"systemd-analyze security {name}.service").splitlines()[-1]
    print(verdict)
    assert float(re.search(r"\d+\.\d", verdict)[0]) <= 2.5
    assert unit("UnitFileState", name) == "enabled"


def test_it_gets_ready_unprivileged_and_stops_cleanly():
    start(settings())
    assert unit("ActiveState") == "active"
    process = Path("/proc", unit("MainPID"))
    assert process.owner() == "tenk"
    assert "CapBnd:\t0000000000000000" in (process / "status").read_text()
    run("systemctl stop tenk")
    assert (unit("Result"), unit("ExecMainStatus")) == ("success", "0")
    assert "ready" in log()


def test_a_hung_loop_is_killed_and_the_game_resumes():
    play(*A_THOUSAND)
    start(settings(), f"{STRINGS}\nWatchdogSec=5")
    first = unit("MainPID")
    time.sleep(7)
    assert unit("MainPID") == first, "an idle loop must keep the watchdog fed"
    os.kill(int(first), signal.SIGUSR1)
    wait_for(lambda: (unit("NRestarts"), unit("ActiveState")) == ("1", "active"))
    assert "Watchdog timeout" in log()
    assert "loop.py" in log(), "the log should say where it hung"
    press("bank")
    wait_for(lambda: saved_game().scores == (1000, 0))


def test_the_real_picamera2_reads_a_throw_under_the_unit():
    tray = VirtualTray(seed=2)
    tray.throw([1, 5, 5, 2, 3, 6])
    inside.show_camera(tray.picture())
    play()
    start(settings(camera="pi"), STRINGS)
    press("roll")
    wait_for(lambda: saved_game().dice == (1, 2, 3, 5, 5, 6))


def test_what_the_builder_leaves_while_it_is_stopped_does_not_lock_it_out():
    start(settings())  # the service makes games.db
    run("systemctl stop tenk")
    play(*A_THOUSAND, user="builder")
    assert "P1" in run("tenk history", user="builder")
    start(settings(), STRINGS)
    press("bank")
    wait_for(lambda: saved_game().scores == (1000, 0))


def test_the_builder_calibrates_and_checks_it_while_it_runs():
    cv2.imwrite("/home/builder/tray.png", VirtualTray(seed=0).picture())
    play(*A_THOUSAND)
    start(settings(), STRINGS)
    run("tenk calibrate tray.png", user="builder")
    run(f"cat {STATE}/calibration.toml", user="tenk")
    lines = run("tenk doctor --json --bundle bundle.zip", user="builder").splitlines()
    *findings, _bundle = map(json.loads, lines)
    assert [finding for finding in findings if finding["outcome"] == "failed"] == []
    with zipfile.ZipFile("/home/builder/bundle.zip") as bundle:
        assert b"ready" in bundle.read("log.txt")

    def banks():  # once it has taken its buttons back
        press("bank")
        time.sleep(0.5)
        return saved_game().scores == (1000, 0)

    wait_for(banks)
    assert unit("NRestarts") == "0"


def test_the_doctor_finds_a_file_that_the_service_cannot_read():
    run(f"touch {STATE}/calibration.toml; chmod 600 {STATE}/calibration.toml", user="builder")
    said = run("tenk doctor --only storage", user="builder", check=False)
    assert f"the service may not use {STATE}/calibration.toml" in said


def test_the_doctor_tells_someone_outside_the_group_how_to_join():
    run("useradd guest")
    said = run("tenk doctor --only permissions --only storage", user="guest", check=False)
    assert said.count("sudo usermod -aG tenk") == 2


def test_damaged_settings_do_not_make_it_loop():
    start("[display\n")
    assert "settings.toml" in unit("StatusText")
    inside.write(inside.SETTINGS, settings())
    wait_for(lambda: "settings.toml" not in unit("StatusText"))
    assert unit("NRestarts") == "0"


@pytest.mark.parametrize("trouble", [f"cat /dev/zero > {STATE}/a", f"mount -o remount,ro {STATE}"])
def test_it_starts_on_a_card_that_is_full_or_read_only(trouble):
    run(f"mount -t tmpfs -o size=64k,mode=2770,uid=tenk,gid=tenk card {STATE}")
    try:
        run(trouble, check=False)
        start(settings())
        wait_for(lambda: "not being saved" in log())
    finally:
        run(f"systemctl stop tenk; umount {STATE}")


def test_the_service_may_not_reboot():
    question = "org.freedesktop.login1 /org/freedesktop/login1 org.freedesktop.login1.Manager"
    assert run(f"busctl call {question} CanReboot", user="tenk") != 's "yes"'


def test_the_menu_powers_off():
    """The last check, as logind takes no more requests. The target is emptied, so the rig lives."""
    inside.write("/run/systemd/system/poweroff.target", "[Unit]\nDefaultDependencies=no\n")
    start(settings(), STRINGS)
    press("roll", 2)  # with no game: Back, House rules, Coach, Hands-free, The box, Power off
    for button in ["roll"] * 5 + ["bank", "roll", "bank"]:
        press(button)
    wait_for(lambda: run("systemctl is-active poweroff.target", check=False) == "active")
