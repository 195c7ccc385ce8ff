import importlib
import os
import shutil
import sys
import time
from pathlib import Path

import gpiozero
import pytest
from gpiozero.pins.local import LocalPiFactory
from gpiozero.pins.mock import MockFactory

from hardware import Button, ButtonError, Buttons, header_pins, pins

PI_5 = 0xD04170


@pytest.fixture(autouse=True)
def afresh(monkeypatch):
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    monkeypatch.setattr(gpiozero.Device, "pin_factory", None)
    header_pins.cache_clear()
    yield
    header_pins.cache_clear()
    for name in ("lgpio", "gpiozero.pins.lgpio", "hardware.header"):
        sys.modules.pop(name, None)


@pytest.fixture
def lgpio_installed(tmp_path, monkeypatch):
    shutil.copy(Path(__file__).with_name("fake_lgpio.py"), tmp_path / "lgpio.py")
    monkeypatch.syspath_prepend(tmp_path)


@pytest.fixture
def pi_with(lgpio_installed, tmp_path, monkeypatch):
    def chips(*labels):
        pins._import_lgpio()
        monkeypatch.setattr(importlib.import_module("hardware.header"), "DEVICES", tmp_path)
        monkeypatch.setattr(LocalPiFactory, "_get_revision", lambda _self: PI_5)
        for number in range(len(labels)):
            (tmp_path / f"gpiochip{number}").touch()
        sys.modules["lgpio"].labels += labels
        return sys.modules["lgpio"]

    return chips


@pytest.mark.parametrize("label", ["pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835"])
@pytest.mark.parametrize("number", [0, 4, 11])
def test_the_header_is_found_by_its_label(pi_with, label, number):
    lgpio = pi_with(*["gpio-brcmstb"] * number, label, "raspberrypi-exp-gpio")
    assert header_pins().chip == number
    assert lgpio.opened == {number}


def test_closed_buttons_leave_their_lines_free_for_another_program(pi_with):
    lgpio = pi_with("pinctrl-rp1")
    buttons = Buttons(17, 27, header_pins)
    for _ in range(2):
        buttons.open(print)
        assert (lgpio.claimed, len(lgpio.callbacks)) == ({(0, 17), (0, 27)}, 2)
        buttons.close()
        assert (lgpio.claimed, lgpio.callbacks) == (set(), [])


@pytest.mark.parametrize("clock", [time.monotonic_ns, time.time_ns])
def test_an_edge_has_the_kernels_time_on_either_of_its_clocks(pi_with, clock):
    lgpio, edges = pi_with("pinctrl-rp1"), []
    buttons = Buttons(17, 27, header_pins)
    buttons.watch(lambda *edge: edges.append(edge))
    lgpio.callbacks[0](0, 17, 0, clock() - 100 * 10**9)
    assert edges == [(Button.ROLL, True, pytest.approx(100, abs=10))]
    buttons.close()


def test_a_pin_that_is_pulled_up_stays_so_when_it_is_closed(pi_with):
    lgpio = pi_with("pinctrl-rp1")
    gpiozero.InputDevice(25, pull_up=True, pin_factory=header_pins()).close()
    assert (lgpio.pulls[25], lgpio.claimed) == (lgpio.SET_PULL_UP, set())


def test_closing_the_factory_frees_everything(pi_with):
    lgpio = pi_with("pinctrl-rp1")
    for number in (17, 27):
        header_pins().pin(number)
    header_pins().close()
    assert lgpio.claimed == lgpio.opened == set()


def test_lgpio_leaves_no_pipe_in_the_working_directory(lgpio_installed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pins._import_lgpio()
    assert Path.cwd() == tmp_path
    assert not list(tmp_path.glob(".lgd*"))


def test_another_computers_pins_are_not_used(pi_with):
    pi_with("INT34C5:00")
    with pytest.raises(ButtonError, match="no Raspberry Pi GPIO header"):
        header_pins()


def test_a_chip_without_permission_names_the_group(pi_with, monkeypatch):
    pi_with("pinctrl-rp1")
    monkeypatch.setattr(os, "access", lambda path, _mode: "gpiochip" not in str(path))
    with pytest.raises(ButtonError, match="gpiochip0: it takes the group gpio"):
        header_pins()


def test_without_lgpio_nothing_else_is_tried(monkeypatch):
    monkeypatch.setitem(sys.modules, "lgpio", None)
    with pytest.raises(ButtonError, match="apt install python3-lgpio"):
        header_pins()
    assert gpiozero.Device.pin_factory is None


def test_another_library_is_used_when_asked_for(monkeypatch):
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    assert isinstance(header_pins(), MockFactory)


def test_an_unknown_library_is_one_line(monkeypatch):
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "nonesuch")
    with pytest.raises(ButtonError, match=r"\Acannot open the GPIO pins through nonesuch: .*\Z"):
        header_pins()
