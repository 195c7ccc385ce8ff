"""The settings file. Each setting's default and its meaning sit together here."""

import os
import tomllib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Literal

from firmware.config.names import named_players
from firmware.config.rule_files import load_rules
from firmware.config.text import expanded, plain, read_toml_text, suggestion
from firmware.errors import InputError
from rules import Player, RuleSet, named_rules

SYSTEM_SETTINGS = Path("/etc/tenk/settings.toml")
SYSTEM_STATE = Path("/var/lib/tenk")

# Given a value from the file and the file's folder, a parser returns the setting or raises.
_Parser = Callable[[Any, Path], object]


def _setting(default: object, parse: _Parser) -> Any:
    return field(default=default, metadata={"parse": parse})


def _number(default: int, least: int, most: int) -> Any:
    def parse(value: object, _folder: Path) -> int:
        try:
            number = int(str(value).strip(), 0)
        except ValueError:
            number = least - 1
        if not least <= number <= most:
            raise InputError(f"must be a whole number from {least} to {most}, not {value!r}")
        return number

    return _setting(default, parse)


def _pin(default: int) -> Any:
    return _number(default, 2, 27)


def _choice(default: str, *others: str) -> Any:
    def parse(value: object, _folder: Path) -> str:
        if plain(str(value)) not in (default, *others):
            raise InputError(f"must be {default} or {' or '.join(others)}, not {value!r}")
        return plain(str(value))

    return _setting(default, parse)


def _switch(value: object, _folder: Path) -> bool:
    word = plain(str(value))
    if word not in ("true", "yes", "on", "false", "no", "off"):
        raise InputError(f"must be true or false, not {value!r}")
    return word in ("true", "yes", "on")


def _text(value: object) -> str:
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise InputError(f"must be text in quotes, not {value!r}")
    return value.strip()


def _path(value: object, folder: Path) -> Path:
    return folder / expanded(_text(value))


def _players(value: object, _folder: Path) -> tuple[Player, ...]:
    names = value.split(",") if isinstance(value, str) else value
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise InputError(f'must be a list of names like ["Ann", "Bob"], not {value!r}')
    return named_players(names)


def _camera_device(value: object, _folder: Path) -> int | str:
    return int(str(value)) if str(value).strip().isdecimal() else _text(value)


@dataclass(frozen=True)
class GameSettings:
    players: tuple[Player, ...] = _setting((), _players)
    rules: RuleSet = _setting(named_rules(), lambda name, folder: load_rules(_text(name), folder))
    hands_free: bool = _setting(False, _switch)
    coach: bool = _setting(False, _switch)


@dataclass(frozen=True)
class ButtonSettings:
    roll: int = _pin(17)  # BCM numbers
    bank: int = _pin(27)
    pins: Literal["lgpio", "virtual"] = _choice("lgpio", "virtual")


@dataclass(frozen=True)
class DisplaySettings:
    driver: Literal["ssd1306", "sh1106", "ssd1309"] = _choice("ssd1306", "sh1106", "ssd1309")
    bus: Literal["i2c", "spi", "virtual"] = _choice("i2c", "spi", "virtual")
    port: int = _number(1, 0, 255)  # /dev/i2c-PORT
    address: int = _number(0x3C, 0x03, 0x77)
    spi_port: int = _number(0, 0, 10)  # /dev/spidevPORT.DEVICE
    spi_device: int = _number(0, 0, 2)
    dc: int = _pin(24)  # SPI only
    reset: int = _pin(25)
    upside_down: bool = _setting(False, _switch)
    brightness: int = _number(207, 1, 255)
    dim_after: int = _number(120, 5, 86_400)  # idle seconds
    sleep_after: int = _number(600, 5, 86_400)


@dataclass(frozen=True)
class CameraSettings:
    kind: Literal["pi", "usb", "virtual"] = _choice("pi", "usb", "virtual")
    device: int | str = _setting(0, _camera_device)  # USB only: a number or a path


@dataclass(frozen=True)
class PathSettings:
    state: Path | None = _setting(None, _path)
    calibration: Path | None = _setting(None, _path)


@dataclass(frozen=True)
class Settings:
    game: GameSettings = field(default_factory=GameSettings)
    buttons: ButtonSettings = field(default_factory=ButtonSettings)
    display: DisplaySettings = field(default_factory=DisplaySettings)
    camera: CameraSettings = field(default_factory=CameraSettings)
    paths: PathSettings = field(default_factory=PathSettings)

    @property
    def state_dir(self) -> Path:
        """The folder of the games, the calibration and the doubted pictures."""
        own = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "tenk"
        return self.paths.state or (SYSTEM_STATE if SYSTEM_STATE.is_dir() else own)

    @property
    def calibration_file(self) -> Path:
        return self.paths.calibration or self.state_dir / "calibration.toml"

    def with_state(self, folder: Path | None) -> "Settings":
        return replace(self, paths=replace(self.paths, state=folder)) if folder else self


def settings_file(given: Path | None = None) -> Path | None:
    """The file that was asked for, or else the installed one if there is one."""
    if not given and os.environ.get("TENK_SETTINGS"):
        return Path(os.environ["TENK_SETTINGS"])
    return given or (SYSTEM_SETTINGS if SYSTEM_SETTINGS.exists() else None)


def load_settings(given: Path | None = None) -> Settings:
    """The settings in `settings_file`, or the defaults if there is none."""
    path = settings_file(given)
    if path is None:
        return Settings()
    text = read_toml_text(path)
    try:
        sections = _known(tomllib.loads(text), Settings, prefix="")
        settings = Settings(
            **{name: _section(name, v, path.parent) for name, v in sections.items()}
        )
        _refuse_shared_pins(settings)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return settings


def load_display_settings(given: Path | None = None) -> DisplaySettings:
    """From a file that may be faulty elsewhere, so that the fault can be shown; or the defaults."""
    with suppress(InputError):
        if path := settings_file(given):
            sections = {plain(name): v for name, v in tomllib.loads(read_toml_text(path)).items()}
            display: DisplaySettings = _section("display", sections.get("display"), path.parent)
            return display
    return DisplaySettings()


def _section(name: str, values: object, folder: Path) -> Any:
    if not isinstance(values, dict):
        raise InputError(f"{name} must be a section: [{name}]")
    defaults = getattr(Settings(), name)
    parsers = {setting.name: setting.metadata["parse"] for setting in fields(defaults)}
    parsed = {}
    for key, value in _known(values, type(defaults), prefix=f"{name}.").items():
        try:
            parsed[key] = parsers[key](value, folder)
        except InputError as error:
            raise InputError(f"{name}.{key}: {error}") from None
    return replace(defaults, **parsed)


def _known(values: Mapping[str, object], kind: type, prefix: str) -> dict[str, object]:
    """The values by their plain keys, all of which must be fields of `kind`."""
    names = [setting.name for setting in fields(kind)]
    known: dict[str, object] = {}
    for typed, value in values.items():
        key = plain(typed)
        if key in known:
            raise InputError(f"{prefix}{key} is given twice")
        if key not in names:
            homes = [name for name, section in vars(Settings()).items() if key in vars(section)]
            advice = f"; it belongs under [{homes[0]}]" if homes else suggestion(key, names)
            raise InputError(f"unknown key {prefix + typed!r}{advice}")
        known[key] = value
    return known


def _refuse_shared_pins(settings: Settings) -> None:
    display = settings.display
    pins = {"buttons.roll": settings.buttons.roll, "buttons.bank": settings.buttons.bank}
    users: dict[int, str] = {}
    if display.bus == "spi":
        pins |= {"display.dc": display.dc, "display.reset": display.reset}
        users = dict.fromkeys(range(7, 12) if display.spi_port == 0 else (), "the SPI bus")
    elif display.bus == "i2c" and display.port == 1:
        users = dict.fromkeys((2, 3), "the I2C bus")
    for key, pin in pins.items():
        if users.setdefault(pin, key) != key:
            raise InputError(f"{key}: GPIO{pin} is already used by {users[pin]}")
