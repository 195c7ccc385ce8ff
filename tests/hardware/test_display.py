"""luma's real drivers, decoded by the virtual panel."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest
from gpiozero.pins.mock import MockFactory
from PIL import Image

from hardware import Display, DisplayError, i2c_bus, spi_bus
from hardware.virtual import VirtualPanel

NOISE = Image.fromarray(np.random.default_rng(0).random((64, 128)) < 0.5)
DRIVERS = ["ssd1306", "sh1106", "ssd1309"]


@pytest.mark.parametrize("driver", DRIVERS)
def test_the_bytes_decode_to_the_image(driver):
    panel = VirtualPanel(driver)
    Display(driver, lambda: panel).show(NOISE, brightness=9)
    assert panel.screen().tobytes() == NOISE.tobytes()
    assert panel.brightness == 9


def test_the_wrong_driver_garbles_it_as_on_a_real_panel():
    panel = VirtualPanel("sh1106")
    Display("ssd1306", lambda: panel).show(NOISE)
    assert panel.screen().tobytes() != NOISE.tobytes()


def test_upside_down():
    panel = VirtualPanel()
    Display("ssd1306", lambda: panel, upside_down=True).show(NOISE)
    assert panel.screen().tobytes() == NOISE.rotate(180).tobytes()


@pytest.mark.parametrize("driver", DRIVERS)
def test_a_panel_that_lost_power_is_set_up_again(driver):
    panel = VirtualPanel(driver)
    display = Display(driver, lambda: panel)
    display.show(NOISE)
    panel.unplug()
    with pytest.raises(DisplayError):
        display.check()
    panel.plug_in()
    display.show(NOISE)
    assert panel.screen().tobytes() == NOISE.tobytes()
    display.close()
    assert not panel.lit


def test_a_missing_i2c_bus_is_named():
    with pytest.raises(DisplayError, match="i2c-250"):
        Display("ssd1306", lambda: i2c_bus(250, 0x3C)).show(NOISE)


def test_spi_tells_commands_from_data_by_its_pin_and_frees_it(monkeypatch):
    pins, panel = MockFactory(), VirtualPanel()
    wire = SimpleNamespace(
        open=lambda port, device: None,
        close=lambda: None,
        writebytes=lambda values: (
            panel.data(values) if pins.pin(24).state else panel.command(*values)
        ),
    )
    monkeypatch.setitem(sys.modules, "spidev", SimpleNamespace(SpiDev=lambda: wire))
    display = Display("ssd1309", lambda: spi_bus(0, 0, 24, 25, pins))
    for _ in range(2):
        display.show(NOISE)
        assert panel.screen().tobytes() == NOISE.tobytes()
        display.close()
        assert (pins.pin(25).pull, pins.pin(25).state) == ("up", True), "RES must not float"
