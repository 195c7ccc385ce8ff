from types import SimpleNamespace

import cv2
import pytest

from firmware.calibration import Calibration
from firmware.calibration.file import calibration_text
from firmware.doctor import CheckResult, Examination, devices
from firmware.runtime.devices import Devices
from firmware.runtime.locks import borrow_devices
from hardware import Button, Display, Tuning
from hardware.virtual import VirtualCamera, VirtualFingers, VirtualPanel, VirtualTray
from vision import Tray

PARTS = ("display", "buttons", "camera", "focus", "calibration", "reading")
WHOLE_PICTURE = Tray(((0, 0), (1, 0), (1, 1), (0, 1)))


class Bench:
    """A virtual table, and a builder at it who does as the doctor asks."""

    def __init__(self, folder):
        self.folder = folder
        self.fingers, self.panel = VirtualFingers(17, 27), VirtualPanel()
        self.camera = VirtualCamera(VirtualTray(seed=1))
        self.wires = {button: button for button in Button}
        self.looks_right, self.seen = True, None
        (folder / "settings.toml").touch()

    def devices(self, _settings):
        display = Display("ssd1306", lambda: self.panel)
        return Devices(self.fingers.buttons, display, self.camera, power_off=None)

    def calibrate(self, size=(1280, 960)):
        calibration = Calibration(size, WHOLE_PICTURE, Tuning(lens_position=4.5))
        (self.folder / "calibration.toml").write_text(calibration_text(calibration))

    def tell(self, text):
        if button := self.wires[Button.ROLL if "ROLL" in text else Button.BANK]:
            self.fingers.push(button)
            self.fingers.release(button)

    def confirms(self, _question):
        self.seen = self.panel.screen()
        return self.looks_right

    def findings(self, *parts):
        doctor = Examination(self.folder / "settings.toml", self.folder, self)
        return [finding for part, finding in doctor.findings(parts) if part in parts]


@pytest.fixture
def bench(tmp_path, monkeypatch):
    bench = Bench(tmp_path)
    monkeypatch.setattr("firmware.runtime.devices.wired_devices", bench.devices)
    monkeypatch.setattr(devices, "PRESS_SECONDS", 0.01)
    monkeypatch.setattr(devices, "_SLOW_READ_MS", 10**9)
    return bench


def test_a_working_table_passes_and_its_devices_are_let_go(bench):
    bench.calibrate()
    bench.camera.tray.throw([2, 5])
    findings = bench.findings(*PARTS)
    assert {finding.outcome for finding in findings} == {CheckResult.OK}
    assert findings[-1].text.endswith("ms to read the tray as 2 5")
    assert bench.seen.tobytes() == devices.pattern("TEST").tobytes()
    assert bench.camera.tuning.lens_position == 4.5
    assert not bench.camera.awake
    assert not bench.panel.lit


def test_a_wrong_pattern_points_to_the_driver(bench):
    bench.looks_right = False
    [finding] = bench.findings("display")
    assert finding.outcome == CheckResult.FAILED
    assert "sh1106" in finding.remedy


@pytest.mark.parametrize(("address", "remedy"), [(0x3D, "address = 0x3d"), (None, "SDA to 3")])
def test_a_silent_display_is_looked_for_at_the_other_address(bench, monkeypatch, address, remedy):
    def i2c_bus(_port, asked):
        return VirtualPanel() if asked == address else bench.panel

    monkeypatch.setattr("hardware.i2c_bus", i2c_bus)
    bench.panel.unplug()
    display, *buttons = bench.findings("display", "buttons")
    assert remedy in display.remedy
    assert [finding.outcome for finding in buttons] == [CheckResult.OK] * 2


def test_a_loose_button(bench):
    bench.wires[Button.BANK] = None
    roll, bank = bench.findings("buttons")
    assert (roll.outcome, bank.outcome) == (CheckResult.OK, CheckResult.FAILED)
    assert "no press of BANK (GPIO27)" in bank.text


def test_swapped_buttons(bench):
    bench.wires = {Button.ROLL: Button.BANK, Button.BANK: Button.ROLL}
    assert [finding.remedy[:4] for finding in bench.findings("buttons")] == ["Swap"] * 2


def test_a_stuck_button(bench, monkeypatch):
    monkeypatch.setattr(bench.fingers.buttons, "is_down", lambda button: button == Button.ROLL)
    roll, bank = bench.findings("buttons")
    assert "ROLL (GPIO17) is down" in roll.text
    assert bank.outcome == CheckResult.OK


def test_without_a_camera_the_reader_is_still_timed(bench):
    bench.camera.fault = "no camera module found"
    camera, focus, reading = bench.findings("camera", "focus", "reading")
    assert (camera.text, focus.outcome) == (bench.camera.fault, CheckResult.SKIPPED)
    assert "ribbon" in camera.remedy
    assert reading.text.endswith("six virtual dice as 1 2 3 4 5 6")


def test_a_reader_that_misreads_the_virtual_dice_fails(bench, monkeypatch):
    blind = SimpleNamespace(read=lambda _picture: SimpleNamespace(dice=(), faces=(), doubt=None))
    monkeypatch.setattr(devices, "Reader", lambda *_tray: blind)
    [finding] = bench.findings("reading")
    assert finding.outcome == CheckResult.FAILED


def test_a_covered_lens(bench):
    bench.camera.tray.light = 0.0
    [finding] = bench.findings("camera")
    assert finding.text == "the picture is black"


def test_a_blurred_picture(bench):
    bench.camera.tray.throw([1, 2, 3, 4, 5, 6])
    bench.camera.photo = cv2.GaussianBlur(bench.camera.tray.picture(), (0, 0), 8)
    [finding] = bench.findings("focus")
    assert finding.outcome == CheckResult.FAILED


def test_a_calibration_that_is_missing_stale_or_damaged(bench):
    found = bench.findings("calibration")
    bench.calibrate(size=(1280, 720))
    found += bench.findings("calibration")
    (bench.folder / "calibration.toml").write_text("[tray")
    found += bench.findings("calibration")
    assert [finding.outcome for finding in found] == ["warning", "failed", "failed"]
    assert {finding.remedy for finding in found} == {"Run: tenk calibrate"}


def test_devices_that_another_command_has_are_left_alone(bench):
    with borrow_devices(bench.folder):
        display, camera = bench.findings("display", "camera")
    assert "another tenk" in display.text
    assert camera.outcome == CheckResult.SKIPPED
    assert bench.seen is None
