import os
import shutil
import sqlite3
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest

from firmware.doctor import CheckResult, Examination, storage
from firmware.doctor.host import BOOT_CONFIG, Host
from firmware.runtime.phone_keys import PhoneKeys
from firmware.storage.files import FORMAT
from tests.firmware.stored_games import record_of, store

CLOCK = "sys/class/i2c-dev/i2c-1/device/of_node/clock-frequency"
SERVICE = "LoadState=loaded\nActiveState=active\nUnitFileState=enabled\nNRestarts=0\n"


class Pi:
    """A folder laid out like a working Pi, with commands that say what they are told to."""

    def __init__(self, root):
        self.root, self.state = root, root / "state"
        self.write("settings.toml", "")
        self.write(BOOT_CONFIG, "dtparam=i2c_arm=on,i2c_baudrate=400000\n")
        self.write(CLOCK, (400_000).to_bytes(4))
        for device in ("gpiochip0", "i2c-1", "video0", "dma_heap/linux,cma"):
            self.write(f"dev/{device}", "")
        self.says("systemctl", SERVICE)
        self.says("vcgencmd", "throttled=0x0")

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def says(self, command, text):
        self.write(f"bin/{command}", f"#!/bin/sh\necho '{text}'\n").chmod(0o755)

    def troubles(self, *parts):
        doctor = Examination(self.root / "settings.toml", self.state, None, Host(self.root))
        return [
            f"{finding.outcome}: {finding.text} -> {finding.remedy}"
            for _part, finding in doctor.findings(parts)
            if finding.outcome != CheckResult.OK
        ]


@pytest.fixture
def pi(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    return Pi(tmp_path)


def test_a_working_pi_has_no_trouble_and_is_left_as_it_was(pi):
    assert pi.troubles("settings", "permissions", "bus", "storage", "power", "service") == []
    assert not pi.state.exists()


@pytest.mark.parametrize(
    ("file", "content", "part", "said"),
    [
        ("settings.toml", "[display]\ndriver = 1", "bus", "failed: *display.driver"),
        ("settings.toml", '[display]\nbus = "spi"', "bus", "failed: SPI is off*do_spi 0"),
        ("settings.toml", "[display]\nport = 3", "bus", "failed: *i2c-3 -> Reboot"),
        (CLOCK, (100_000).to_bytes(4), "bus", "warning: *100 kHz*i2c_baudrate=400000"),
        (BOOT_CONFIG, "dtoverlay=gpio-shutdown", "bus", "failed: *GPIO3, which the I2C bus needs"),
        (BOOT_CONFIG, "dtoverlay=gpio-shutdown,gpio_pin=17", "bus", "failed: *which buttons.roll"),
        ("proc/cmdline", "quiet overlayroot=tmpfs", "storage", "failed: *lost at power off"),
        ("state/games.db", "not a database" * 100, "storage", "failed: *cannot be read*aside"),
    ],
)
def test_a_fault_in_a_file_is_found(pi, file, content, part, said):
    pi.write(file, content)
    [trouble] = pi.troubles(part)
    assert all(words in trouble for words in said.split("*"))


@pytest.mark.parametrize(
    ("command", "output", "said"),
    [
        ("systemctl", SERVICE.replace("=loaded", "=not-found"), "failed: *apt reinstall"),
        ("systemctl", SERVICE.replace("=active", "=inactive"), "failed: *enable --now"),
        ("systemctl", SERVICE.replace("=active", "=activating"), "failed: *journalctl"),
        ("systemctl", SERVICE.replace("=enabled", "=disabled"), "failed: *systemctl enable"),
        ("systemctl", SERVICE.replace("=0", "=2"), "warning: *journalctl"),
        ("journalctl", "cannot power off: Access denied", "warning: *denied*apt reinstall"),
        ("vcgencmd", "throttled=0x50000", "warning: *stronger supply"),
    ],
)
def test_a_fault_that_a_command_reports_is_found(pi, command, output, said):
    pi.says(command, output)
    [trouble] = pi.troubles("power", "service")
    assert all(words in trouble for words in said.split("*"))


def nmcli(devices="wifi:home", radio="enabled:enabled", access_point="yes", profile="true"):
    return f"""#!/bin/sh
case "$*" in
    *CONNECTION*) echo {devices} ;;
    *radio) echo {radio} ;;
    *PROPERTIES.AP*) echo WIFI-PROPERTIES.AP:{access_point} ;;
    *) {profile} ;;
esac"""


@pytest.mark.parametrize(
    ("file", "content", "said"),
    [
        ("proc/net/tcp", "", "warning: *nothing listens*journalctl"),
        ("bin/systemctl", "#!/bin/sh\necho LoadState=not-found", "warning: *apt reinstall"),
        ("bin/nmcli", "#!/bin/sh\nexit 8", "warning: NetworkManager is not running"),
        ("bin/nmcli", nmcli(devices="ethernet:cable"), "skipped: *no radio"),
        ("bin/nmcli", nmcli(radio="enabled:disabled"), "warning: *do_wifi_country"),
        ("bin/nmcli", nmcli(access_point="no"), "warning: *network of its own"),
        ("bin/nmcli", nmcli(profile="false"), "warning: *no profile*apt reinstall"),
        ("bin/journalctl", "#!/bin/sh\necho no Wi-Fi of its own: Not authorized", "*authorized"),
    ],
)
def test_what_keeps_phones_away_is_found(pi, file, content, said):
    PhoneKeys(pi.state, lambda: 0.0).set("show")
    pi.write("proc/net/tcp", "0: 00000000:0050 00000000:0000 0A")
    pi.write("usr/sbin/dnsmasq", "")
    pi.write("bin/nmcli", nmcli()).chmod(0o755)
    assert pi.troubles("phones", "wifi") == []
    pi.write(file, content).chmod(0o755)
    [trouble] = pi.troubles("phones", "wifi")
    assert all(words in trouble for words in said.split("*"))


def test_comments_and_free_pins_in_the_boot_config_are_no_fault(pi):
    pi.write(BOOT_CONFIG, "#dtoverlay=gpio-shutdown\ndtoverlay=gpio-shutdown,gpio_pin=21\n")
    assert pi.troubles("bus") == []


def test_a_button_on_a_pin_of_spi_is_a_fault_once_spi_is_on(pi):
    pi.write("settings.toml", "buttons.bank = 8")
    assert pi.troubles("bus") == []
    pi.write("dev/spidev0.0", "")
    [trouble] = pi.troubles("bus")
    assert "SPI has GPIO8, which buttons.bank needs" in trouble


def test_a_device_without_permission_is_named(pi, monkeypatch):
    pi.state.mkdir()
    monkeypatch.setattr(os, "access", lambda path, _mode: "dma_heap" not in str(path))
    monkeypatch.setattr("grp.getgrgid", lambda _number: SimpleNamespace(gr_name="video"))
    [trouble] = pi.troubles("permissions")
    assert "dma_heap/linux,cma -> Run: sudo usermod -aG video" in trouble


def test_a_library_built_for_another_numpy_is_named(pi, monkeypatch):
    pi.write("lib/picamera2.py", "raise ValueError('numpy.dtype size changed')")
    pi.write("lib/lgpio.py", "raise SystemExit('this must not be imported')")
    monkeypatch.syspath_prepend(pi.root / "lib")
    monkeypatch.delitem(sys.modules, "picamera2", raising=False)
    [trouble] = pi.troubles("libraries")
    assert trouble.startswith("failed: picamera2 does not load: numpy.dtype size changed")


def test_a_nearly_full_card_is_a_warning(pi, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _path: SimpleNamespace(free=3_000_000))
    [trouble] = pi.troubles("storage")
    assert trouble.startswith("warning")
    assert "3 MB free" in trouble


def test_a_full_card_is_a_failure(pi, monkeypatch):
    def full(_descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    [trouble] = pi.troubles("storage")
    assert "No space left on device -> Make room" in trouble


def test_games_from_a_newer_version_call_for_an_upgrade(pi):
    store(pi.state, record_of("AB"))
    assert pi.troubles("storage") == []
    with closing(sqlite3.connect(pi.state / "games.db")) as connection:
        connection.execute(f"PRAGMA user_version = {FORMAT + 1}")
    [trouble] = pi.troubles("storage")
    assert "newer version" in trouble


def test_a_check_that_breaks_hides_no_other(pi, monkeypatch):
    monkeypatch.setattr(storage.tempfile, "TemporaryFile", lambda **_options: 1 / 0)
    pi.says("vcgencmd", "throttled=0x50000")
    broken, later = pi.troubles("storage", "power")
    assert "ZeroDivisionError" in broken
    assert "voltage" in later
