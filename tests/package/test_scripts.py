"""What can be checked without root. The rigs run the whole package."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[2] / "package"
I2C = "dtparam=i2c_arm=on,i2c_baudrate=400000"
SPI = "dtparam=spi=on"
FRESH = "#dtparam=i2c_arm=on\ncamera_auto_detect=1\n[cm4]\notg_mode=1\n"


@pytest.fixture
def config(tmp_path):
    (tmp_path / "config.txt").write_text(FRESH)
    return tmp_path / "config.txt"


def call(function, config):
    script = f'. "{PACKAGE}/common.sh"; {function} "$1"'
    subprocess.run(["bash", "-euc", script, "-", config], check=True)
    assert list(config.parent.iterdir()) == [config]
    return [line for line in config.read_text().splitlines() if not line.startswith("#")]


@pytest.mark.parametrize("before", [FRESH, FRESH.rstrip()])
def test_both_buses_are_turned_on_once_for_every_model(config, before):
    config.write_text(before)
    call("turn_on_buses", config)
    assert call("turn_on_buses", config)[-4:] == ["otg_mode=1", "[all]", I2C, SPI]


def test_an_upgrade_keeps_a_speed_that_was_lowered_and_spi_off(config):
    call("turn_on_buses", config)
    config.write_text(config.read_text().replace("400000", "100000").replace(f"{SPI}\n", ""))
    assert call("turn_on_buses", config)[-1].endswith("=100000")


def test_uninstalling_restores_the_file(config):
    for function in ("turn_on_buses", "restore_config", "restore_config"):
        call(function, config)
    assert config.read_text() == FRESH


def test_lines_added_after_ours_still_apply_to_every_model(config):
    call("turn_on_buses", config)
    config.write_text(config.read_text() + "gpu_mem=16\n")
    assert call("restore_config", config)[-3:] == ["otg_mode=1", "[all]", "gpu_mem=16"]


def test_nothing_is_removed_if_the_end_of_our_lines_was_deleted(config):
    call("turn_on_buses", config)
    config.write_text(config.read_text().rsplit("#", 1)[0] + "gpu_mem=16\n")
    assert call("restore_config", config)[-2:] == [SPI, "gpu_mem=16"]


def test_the_speaker_is_turned_on_once_and_goes_with_the_rest(config):
    call("turn_on_buses", config)
    call("turn_on_speaker", config)
    call("turn_on_buses", config)
    assert call("turn_on_speaker", config)[-4:] == ["[all]", I2C, SPI, "dtoverlay=max98357a"]
    call("restore_config", config)
    assert config.read_text() == FRESH


@pytest.mark.parametrize(
    ("id_of_tenk", "user"), [("false", "tenk"), ("echo 996", "tenk"), ("echo 1000", "tenk-table")]
)
def test_a_login_named_tenk_is_not_the_services_user(id_of_tenk, user):
    script = f'. "{PACKAGE}/common.sh"; id() {{ {id_of_tenk}; }}; service_user'
    assert subprocess.check_output(["bash", "-euc", script], text=True) == f"{user}\n"


def test_the_lock_covers_the_dependencies_and_says_when_they_have_changed(tmp_path):
    def check():
        command = [sys.executable, tmp_path / "package/lock.py", "--check"]
        return subprocess.run(command, capture_output=True, text=True).stderr

    shutil.copytree(PACKAGE, tmp_path / "package")
    project = Path(shutil.copy(PACKAGE.parent / "pyproject.toml", tmp_path))
    assert check() == ""
    project.write_text(project.read_text().replace("dependencies = [", 'dependencies = ["six",', 1))
    assert "make lock" in check()


def test_the_lock_has_a_hash_for_each_pin_and_names_no_host():
    lock = (PACKAGE / "requirements.lock").read_text().replace("\\\n", "")
    pins = [line for line in lock.splitlines() if line and not line.startswith("#")]
    assert pins
    assert all("==" in pin and "--hash=sha256:" in pin for pin in pins)
    assert "://" not in lock
