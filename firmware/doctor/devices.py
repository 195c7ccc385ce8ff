"""Checks of the display, the buttons and the camera, through the drivers that the table uses."""

import queue
import statistics
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from firmware.calibration import Calibration, load_calibration
from firmware.config.settings import Settings
from firmware.doctor.findings import Finding, Operator, failed, ok, skipped, warning
from firmware.doctor.host import REBUILD
from firmware.errors import InputError
from firmware.runtime.devices import Devices, open_display
from hardware import Button, ButtonError, CameraError, DisplayError
from hardware.camera import Picture
from hardware.virtual import VirtualTray
from vision import Reader
from vision.calibration import SHARP_ENOUGH, sharpness

PRESS_SECONDS = 15.0
_SCREEN = (128, 64)
_OLED_ADDRESSES = (0x3C, 0x3D)
_BLACK = 20  # of 255: no part of the picture is brighter
_SLOW_READ_MS = 1000
_TIMED_READS = 5
_FACES = (1, 2, 3, 4, 5, 6)
_CALIBRATE = "Run: tenk calibrate"
_CAMERA_REMEDIES = {
    "pi": "Mend any failure above. Then power off and seat the ribbon again at both ends;"
    " rpicam-hello --list-cameras should list the camera.",
    "usb": "Plug it in, and set [camera] device to its path in /dev/v4l/by-id/.",
    "virtual": "Set [camera] kind to a real one.",
}


class DeviceChecks:
    """`camera` takes the picture that `focus`, `calibration` and `reading` then use."""

    def __init__(self, settings: Settings, devices: Devices, operator: Operator | None) -> None:
        self.picture: Picture | None = None
        self._settings = settings
        self._devices = devices
        self._operator = operator

    def close(self) -> None:
        self._devices.camera.close()
        self._devices.buttons.close()
        self._devices.display.close()

    def display(self) -> Iterator[Finding]:
        wired = self._settings.display
        try:
            self._show("TEST")
        except DisplayError as error:
            yield failed(error, self._display_remedy())
            return
        question = "Does the display show TEST, upright, in a whole frame, with no specks?"
        if wired.bus == "virtual":
            yield ok("virtual; it took the test pattern")
        elif not self._operator:
            yield ok(
                f"the {wired.driver} took the test pattern; in a terminal you are asked to look"
            )
        elif self._operator.confirms(question):
            yield ok(f"the {wired.driver} shows the test pattern")
        else:
            yield failed(
                f"the test pattern looks wrong with driver {wired.driver}",
                'Set [display] driver: "ssd1306" for most 0.96" panels, "sh1106" for 1.3",'
                ' "ssd1309" for 2.42". If it is only upside down, set upside_down = true.',
            )

    def buttons(self) -> Iterator[Finding]:
        buttons = self._devices.buttons
        changes: queue.SimpleQueue[tuple[Button, bool]] = queue.SimpleQueue()
        try:
            buttons.open(lambda button, down: changes.put((button, down)))
        except ButtonError as error:
            yield failed(
                error,
                "Mend any failure above first. If a pin is busy, stop the program that has it,"
                " or choose another under [buttons].",
            )
            return
        with closing(buttons):
            stuck = [button for button in Button if buttons.is_down(button)]
            for button in Button:
                name = f"{button.name} (GPIO{getattr(self._settings.buttons, button)})"
                if button in stuck:
                    yield failed(
                        f"{name} is down, though nobody was asked to press it",
                        "Wire it between COM and NO; with four legs, use two that lie diagonally.",
                    )
                elif self._operator and self._settings.buttons.pins != "virtual":
                    self._operator.tell(f"Press and release {button.name}.")
                    with suppress(DisplayError):
                        self._show(f"Press {button.name}")
                    yield _judge_press(button, name, _next_press(changes))
                else:
                    yield ok(f"{name} is up; no press was asked for")

    def camera(self) -> Iterator[Finding]:
        camera = self._devices.camera
        if calibration := self._calibration():
            camera.tune(calibration.tuning)
        try:
            picture = camera.picture()
        except CameraError as error:
            yield failed(error, _CAMERA_REMEDIES[self._settings.camera.kind])
            return
        if np.quantile(picture[::8, ::8], 0.999) < _BLACK:
            yield failed("the picture is black", "Uncover the lens, and light the tray.")
            return
        self.picture = picture
        text = f"it gives pictures of {picture.shape[1]} x {picture.shape[0]}"
        if exposure := camera.exposure():
            text += (
                f", exposed for {exposure.microseconds / 1000:.1f} ms at gain {exposure.gain:.1f}"
            )
        yield ok(text)

    def focus(self) -> Iterator[Finding]:
        if self.picture is None:
            yield skipped("there is no picture")
            return
        measured = sharpness(self.picture)
        text = f"the sharpness is {measured:.2f}, and {SHARP_ENOUGH:.2f} is enough"
        remedy = "Put dice in the tray, peel any film off the lens, and run: tenk calibrate"
        yield ok(text) if measured >= SHARP_ENOUGH else failed(text, remedy)

    def calibration(self) -> Iterator[Finding]:
        path = self._settings.calibration_file
        try:
            calibration = load_calibration(path) if path.exists() else None
        except InputError as error:
            yield failed(error, _CALIBRATE)
            return
        if calibration is None:
            yield warning("there is none, so dice beside the tray count too", _CALIBRATE)
            return
        moved = None if self.picture is None else calibration.camera_moved(self.picture)
        if moved:
            yield failed("the camera or the tray has moved since the calibration", _CALIBRATE)
        elif moved is None:
            yield ok(f"{path} is sound; whether the tray has moved cannot be seen")
        else:
            yield ok(f"{path} is sound, and the tray is where it was")

    def reading(self) -> Iterator[Finding]:
        """Times the reader: on the camera's picture, or without one on the virtual tray's."""
        calibration = self._calibration() if self.picture is not None else None
        reader = Reader(calibration.tray if calibration else None)
        picture, subject = self.picture, "the tray"
        if picture is None or not reader.read(picture).dice:
            picture, subject, reader = _six_virtual_dice(), "six virtual dice", Reader()
        times = []
        for _ in range(_TIMED_READS):
            began = time.perf_counter()
            reading = reader.read(picture)
            times.append(1000 * (time.perf_counter() - began))
        ms = statistics.median(times)
        text = f"{ms:.0f} ms to read {subject} as {' '.join(map(str, reading.faces)) or 'empty'}"
        if picture is not self.picture and reading.faces != _FACES:
            yield failed(f"{text}, which is wrong", REBUILD)
        elif reading.doubt:
            yield warning(f"{text}, with a doubt: {reading.doubt}", _CALIBRATE)
        elif ms > _SLOW_READ_MS:
            yield warning(f"{text}, which is slow", "Look in top for another busy program.")
        else:
            yield ok(text)

    def _calibration(self) -> Calibration | None:
        with suppress(InputError):  # the calibration check reports a bad file
            return load_calibration(self._settings.calibration_file)
        return None

    def _show(self, words: str) -> None:
        self._devices.display.show(pattern(words), self._settings.display.brightness)

    def _display_remedy(self) -> str:
        wired = self._settings.display
        if wired.bus == "spi":
            return "Mend any failure above, then check spi_port, dc and reset under [display]."
        for address in _OLED_ADDRESSES:
            other = open_display(replace(wired, address=address))
            with suppress(DisplayError), closing(other):
                other.check()
                return f"One answers at {address:#x}: set address = {address:#x} under [display]."
        return (
            "Mend any failure above. Then check the wires: VCC to pin 1, SDA to 3, SCL to 5, GND to"
            ' ground. A 2.42" panel may be set up for SPI.'
        )


def pattern(words: str) -> Image.Image:
    """A frame on the outermost pixels, which the wrong driver shifts or fills with noise."""
    screen = Image.new("1", _SCREEN)
    draw = ImageDraw.Draw(screen)
    width, height = _SCREEN
    draw.rectangle((0, 0, width - 1, height - 1), outline=1)
    for x in range(4, width - 4, 16):
        draw.rectangle((x, 4, x + 7, 11), fill=1)
        draw.rectangle((x, height - 12, x + 7, height - 5), fill=1)
    font = ImageFont.load_default()
    draw.text(((width - draw.textlength(words, font)) // 2, 26), words, fill=1, font=font)
    return screen


def _next_press(changes: "queue.SimpleQueue[tuple[Button, bool]]") -> Button | None:
    """The next button to come up again."""
    deadline = time.monotonic() + PRESS_SECONDS
    with suppress(queue.Empty):
        while True:
            button, down = changes.get(timeout=max(0, deadline - time.monotonic()))
            if not down:
                return button
    return None


def _judge_press(wanted: Button, name: str, pressed: Button | None) -> Finding:
    if pressed is None:
        return failed(
            f"no press of {name} came in {PRESS_SECONDS:.0f} s",
            "Wire it between that GPIO and ground. GPIO numbers are not the header's pin numbers.",
        )
    if pressed != wanted:
        return failed(
            f"{pressed.name} was pressed when {wanted.name} was asked for",
            "Swap the two wires, or the numbers of roll and bank under [buttons].",
        )
    return ok(f"{name} works")


def _six_virtual_dice() -> Picture:
    tray = VirtualTray(seed=0)
    tray.throw(_FACES)
    return tray.picture()
