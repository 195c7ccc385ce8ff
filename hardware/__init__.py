"""Thin drivers for the buttons, camera, OLED and speaker. Twins are in `hardware.virtual`."""

from hardware.buses import i2c_bus, spi_bus
from hardware.buttons import Button, Buttons
from hardware.camera import Camera, Exposure, Tuning
from hardware.display import Display
from hardware.errors import ButtonError, CameraError, DeviceError, DisplayError, SpeakerError
from hardware.pins import header_pins
from hardware.speaker import Speaker

__all__ = [
    "Button",
    "ButtonError",
    "Buttons",
    "Camera",
    "CameraError",
    "DeviceError",
    "Display",
    "DisplayError",
    "Exposure",
    "Speaker",
    "SpeakerError",
    "Tuning",
    "header_pins",
    "i2c_bus",
    "spi_bus",
]
