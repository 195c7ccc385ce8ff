import json
import os
import subprocess
import sys
import zipfile

import pytest

from firmware.cli import main
from firmware.doctor import PARTS

VIRTUAL = '[buttons]\npins = "virtual"\n[display]\nbus = "virtual"\n[camera]\nkind = "virtual"\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "settings.toml").write_text(VIRTUAL + '[paths]\nstate = "."\n')
    (tmp_path / "journalctl").write_text("#!/bin/sh\necho the camera timed out\n")
    (tmp_path / "journalctl").chmod(0o755)
    monkeypatch.setenv("TENK_SETTINGS", str(tmp_path / "settings.toml"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_a_failure_and_its_remedy_go_to_standard_output(folder, capsys):
    (folder / "calibration.toml").write_text("[")
    assert main(["doctor", "--only", "calibration"]) == 1
    out, err = capsys.readouterr()
    assert "FAIL  calibration " in out
    assert "-> Run: tenk calibrate\n" in out
    assert err == ""


def test_a_laptop_is_not_faulted_for_what_only_the_box_has(folder, monkeypatch, capsys):
    monkeypatch.delenv("TENK_SETTINGS")
    assert main(["doctor", "--state", str(folder)]) == 0
    out = capsys.readouterr().out
    assert "skip  service     this check is for the box" in out
    assert "ok    reading" in out
    assert "sudo" not in out


def test_a_warning_is_no_failure(capsys):
    assert main(["doctor", "--only", "calibration"]) == 0
    assert "warn  calibration" in capsys.readouterr().out


def test_json_covers_every_part_in_order(capsys):
    main(["doctor", "--json"])
    findings = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert tuple(dict.fromkeys(finding["part"] for finding in findings)) == PARTS
    for finding in findings:
        assert bool(finding["remedy"]) == (finding["outcome"] in ("failed", "warning"))


def test_it_runs_when_opencv_is_broken(folder):
    (folder / "cv2.py").write_text("raise ImportError('libGL.so.1: no such file')")
    done = subprocess.run(
        [sys.executable, "-m", "firmware", "doctor"],
        env=os.environ | {"PYTHONPATH": os.pathsep.join([str(folder), *sys.path])},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (1, "")
    assert "cv2 does not load: libGL.so.1" in done.stdout
    assert "-> Delete .venv-tenk" in done.stdout
    assert "ok    storage" in done.stdout


def test_a_bundle_has_the_settings_the_log_and_the_clips_but_no_games(folder):
    (folder / "clips").mkdir()
    (folder / "clips/000007-doubt.clip").write_bytes(b"a clip")
    (folder / "games.db").touch()
    (folder / "calibration.toml").write_text("[")
    assert main(["doctor", "--only", "calibration", "--bundle"]) == 0
    [path] = folder.glob("tenk-bundle-*.zip")
    with zipfile.ZipFile(path) as bundle:
        assert bundle.read("settings.toml") == (folder / "settings.toml").read_bytes()
        assert bundle.read("log.txt") == b"the camera timed out\n"
        assert bundle.read("clips/000007-doubt.clip") == b"a clip"
        assert b"FAIL  calibration" in bundle.read("doctor.txt")
        assert "games.db" not in bundle.namelist()


@pytest.mark.parametrize("name", ["settings.toml", "nowhere/bundle.zip"])
def test_a_bundle_that_cannot_be_saved_is_one_line(folder, capsys, name):
    assert main(["doctor", "--only", "settings", "--bundle", name]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert name in line
    assert (folder / "settings.toml").read_text().startswith(VIRTUAL)
