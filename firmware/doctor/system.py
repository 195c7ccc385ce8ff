"""Checks of the operating system's side. They leave the devices alone, and import no OpenCV."""

import grp
import importlib
import importlib.util
import os
import platform
import re
from collections.abc import Iterator
from pathlib import Path

from firmware.config.settings import SPI_PINS, Settings, pins_in_use
from firmware.doctor.findings import Finding, failed, ok, skipped, warning
from firmware.doctor.host import BOOT_CONFIG, INSTALL, REBUILD, Host

SERVICE = "tenk"  # the name of the service's user and group

_FAST_I2C_HZ = 400_000
_UNDER_VOLTAGE = 1 << 16  # in the firmware's get_throttled: it has happened since the boot


def check_libraries(settings: Settings, host: Host) -> Iterator[Finding]:
    model = host.text("proc/device-tree/model").strip("\0\n") or platform.machine()
    names = ["numpy", "cv2", "PIL", "gpiozero", "luma.oled", "simplejpeg"]
    from_apt = ["picamera2"] * (host.is_pi and settings.camera.kind == "pi")
    from_apt += ["spidev"] * (host.is_pi and settings.display.bus == "spi")
    found = []
    for name in names + from_apt:
        try:
            version = getattr(importlib.import_module(name), "__version__", "")
        except Exception as error:  # a library that was built for another numpy raises ValueError
            yield failed(f"{name} does not load: {error}", INSTALL if name in from_apt else REBUILD)
        else:
            found.append(f"{name} {version}".strip())
    # Not imported here, as that leaves a pipe in the working directory.
    if host.is_pi and settings.buttons.pins == "lgpio" and not importlib.util.find_spec("lgpio"):
        yield failed("lgpio is not installed", INSTALL)
    yield ok(f"Python {platform.python_version()} on {model} loads {', '.join(found)}")


def check_permissions(settings: Settings, host: Host) -> Iterator[Finding]:
    patterns = ["gpiochip*"] * (settings.buttons.pins == "lgpio")
    patterns += ["video*"] * (settings.camera.kind != "virtual")
    patterns += ["media*", "dma_heap/*"] * (settings.camera.kind == "pi")
    patterns += [bus] if (bus := _bus_device(settings)) else []
    devices = [path for name in patterns for path in sorted((host.root / "dev").glob(name))]
    state = settings.state_dir
    shared = [state] if os.access(state, os.F_OK) and group_of(state) == SERVICE else []
    denied: dict[str, Path] = {}
    for path in shared + devices:
        if not os.access(path, os.R_OK | os.W_OK):
            denied.setdefault(group_of(path), path)
    for group, path in denied.items():
        yield failed(f"you may not use {path}", how_to_join(group))
    if not denied:
        yield ok("you may use every device") if devices else skipped("there are no devices")


def check_bus(settings: Settings, host: Host) -> Iterator[Finding]:
    """I2C or SPI, whichever the display is on."""
    display, device = settings.display, _bus_device(settings)
    if device is None:
        yield skipped("the display is virtual")
    elif not (host.root / "dev" / device).exists():
        asked = rf"dtparam=.*\b{display.bus}(_arm)?=on"
        if any(re.match(asked, option) for option in host.boot_options()):
            remedy = "Reboot, and check the display's port in the settings."
        else:
            remedy = f"Run: sudo raspi-config nonint do_{display.bus} 0; sudo reboot"
        yield failed(f"{display.bus.upper()} is off: there is no /dev/{device}", remedy)
    else:
        clock = host.read(f"sys/class/i2c-dev/{device}/device/of_node/clock-frequency")
        hertz = int.from_bytes(clock)
        text = f"/dev/{device} is on" + f", at {hertz // 1000} kHz" * bool(hertz)
        if 0 < hertz < _FAST_I2C_HZ:
            line = f"dtparam=i2c_arm=on,i2c_baudrate={_FAST_I2C_HZ}"
            yield warning(f"{text}, which is slow", f"Put {line} in /{BOOT_CONFIG}, and reboot.")
        else:
            yield ok(text)
    yield from _check_pins(settings, host)


def _check_pins(settings: Settings, host: Host) -> Iterator[Finding]:
    """Whether config.txt gives away a pin that the settings use."""
    users = pins_in_use(settings)
    for pin in (settings.buttons.roll, settings.buttons.bank):
        if pin in SPI_PINS and (host.root / "dev/spidev0.0").exists():
            yield failed(
                f"SPI has GPIO{pin}, which {users[pin]} needs",
                f"In /{BOOT_CONFIG}, remove dtparam=spi=on, and reboot.",
            )
    for option in host.boot_options():
        if option.startswith("dtoverlay=gpio-shutdown"):
            given = re.search(r"gpio_pin=(\d+)", option)
            if (pin := int(given[1]) if given else 3) in users:
                yield failed(
                    f"the gpio-shutdown overlay has GPIO{pin}, which {users[pin]} needs",
                    f"In /{BOOT_CONFIG}, remove that line or give it a free gpio_pin=, and reboot.",
                )


def check_power(_settings: Settings, host: Host) -> Iterator[Finding]:
    flags = re.search("0x[0-9a-f]+", host.output("vcgencmd", "get_throttled") or "")
    if not flags:
        yield skipped("this computer does not say")
    elif int(flags[0], 16) & _UNDER_VOLTAGE:
        yield warning(
            "the voltage has been too low since the boot",
            "Use a stronger supply or a shorter cable: dips upset the camera and damage cards.",
        )
    else:
        yield ok("the voltage has held since the boot")


def check_service(_settings: Settings, host: Host) -> Iterator[Finding]:
    yield unit_finding("tenk", host)
    # Only root can ask polkit whether the service may power off, so search the log for a refusal.
    search = ("--unit=tenk", "--boot", "--grep=cannot power off", "--lines=1", "--output=cat")
    if refusal := host.output("journalctl", "--quiet", *search):
        yield warning(refusal, INSTALL)


def unit_finding(name: str, host: Host) -> Finding:
    properties = "--property=LoadState,ActiveState,UnitFileState,NRestarts"
    shown = host.output("systemctl", "show", properties, f"{name}.service") or ""
    unit = dict(line.split("=", 1) for line in shown.splitlines() if "=" in line)
    log = f"journalctl -u {name} -e"
    if unit.get("LoadState") != "loaded":
        return failed("the service is not installed", INSTALL)
    if unit["ActiveState"] == "inactive":
        return failed("the service is stopped", f"Run: sudo systemctl enable --now {name}")
    if unit["ActiveState"] != "active":
        return failed(f"the service is {unit['ActiveState']}", f"Its log says why: {log}")
    if unit["UnitFileState"] != "enabled":
        return failed(
            "the service will not start at the boot", f"Run: sudo systemctl enable {name}"
        )
    if restarts := int(unit["NRestarts"]):
        return warning(f"running; restarts after a fault: {restarts}", f"Its log says why: {log}")
    return ok("running, and starts at the boot")


def group_of(path: Path) -> str:
    number = path.stat().st_gid
    try:
        return grp.getgrgid(number).gr_name
    except KeyError:
        return str(number)


def how_to_join(group: str) -> str:
    if group == "root":
        return "Only root may. On Raspberry Pi OS, run: sudo apt full-upgrade; sudo reboot"
    return f"Run: sudo usermod -aG {group} $USER; then log in again."


def _bus_device(settings: Settings) -> str | None:
    display = settings.display
    devices = {
        "i2c": f"i2c-{display.port}",
        "spi": f"spidev{display.spi_port}.{display.spi_device}",
    }
    return devices.get(display.bus)
