"""The settings file. Each setting's default and its meaning sit together here."""

import os
import sys
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Literal

from platformdirs import PlatformDirs
from platformdirs.unix import Unix

from firmware.config.names import named_players
from firmware.config.rule_files import load_rules
from firmware.config.schema import from_toml, whole_number
from firmware.config.text import expanded, naming, plain, read_toml
from firmware.errors import InputError
from rules import Player, RuleSet, named_rules

SYSTEM_SETTINGS = Path("/etc/tenk/settings.toml")
SYSTEM_STATE = Path("/var/lib/tenk")
SPI_PINS = range(7, 12)  # of port 0

LOUDEST = 5

_DEFAULT_RULES = named_rules()
_Pin = Annotated[int, whole_number(2, 27)]  # a BCM number
_IdleSeconds = Annotated[int, whole_number(5, 86_400)]


@dataclass(frozen=True)
class GameSettings:
    players: tuple[Player, ...] = ()
    rules: RuleSet = _DEFAULT_RULES
    hands_free: bool = True  # throws are scored with no ROLL
    coach: bool = False
    auto_bank: bool = True  # the next player's throw banks the last turn
    large_type: bool = False  # between turns, one score at a time
    sound: Literal["off", "chimes", "voice"] = "voice"
    volume: Annotated[int, whole_number(1, LOUDEST)] = 4
    read_faces: bool = False  # the voice says each throw's faces before its points
    on_battery: bool = False  # the box switches itself off when it has long been idle


@dataclass(frozen=True)
class ButtonSettings:
    roll: _Pin = 17
    bank: _Pin = 27
    pins: Literal["lgpio", "virtual"] = "lgpio"


@dataclass(frozen=True)
class DisplaySettings:
    driver: Literal["ssd1306", "sh1106", "ssd1309"] = "ssd1306"
    bus: Literal["i2c", "spi", "virtual"] = "i2c"
    port: Annotated[int, whole_number(0, 255)] = 1  # /dev/i2c-PORT
    address: Annotated[int, whole_number(0x03, 0x77)] = 0x3C
    spi_port: Annotated[int, whole_number(0, 10)] = 0  # /dev/spidevPORT.DEVICE
    spi_device: Annotated[int, whole_number(0, 2)] = 0
    dc: _Pin = 24  # SPI only
    reset: _Pin = 25
    upside_down: bool = False
    brightness: Annotated[int, whole_number(1, 255)] = 207
    dim_after: _IdleSeconds = 120
    sleep_after: _IdleSeconds = 600


@dataclass(frozen=True)
class CameraSettings:
    kind: Literal["pi", "usb", "virtual"] = "pi"
    device: int | str = 0  # USB only: a number or a path


@dataclass(frozen=True)
class SpeakerSettings:
    device: str = "plughw:CARD=MAX98357A"  # an ALSA name, since HDMI is a card too


@dataclass(frozen=True)
class BatterySettings:
    off_after: Annotated[int, whole_number(60, 86_400)] = 1800


@dataclass(frozen=True)
class PathSettings:
    state: Path | None = None
    calibration: Path | None = None


@dataclass(frozen=True)
class Settings:
    game: GameSettings = field(default_factory=GameSettings)
    buttons: ButtonSettings = field(default_factory=ButtonSettings)
    display: DisplaySettings = field(default_factory=DisplaySettings)
    camera: CameraSettings = field(default_factory=CameraSettings)
    speaker: SpeakerSettings = field(default_factory=SpeakerSettings)
    battery: BatterySettings = field(default_factory=BatterySettings)
    paths: PathSettings = field(default_factory=PathSettings)

    @property
    def state_dir(self) -> Path:
        """The folder of the games, the calibration and the clips."""
        return self.paths.state or (SYSTEM_STATE if SYSTEM_STATE.is_dir() else own_state_dir())

    @property
    def calibration_file(self) -> Path:
        return self.paths.calibration or self.state_dir / "calibration.toml"

    def with_state(self, folder: Path | None) -> "Settings":
        return replace(self, paths=replace(self.paths, state=folder)) if folder else self


def own_state_dir() -> Path:
    """This user's, as against that of an installed table. A Mac has it where Linux does."""
    folders = Unix if sys.platform == "darwin" else PlatformDirs
    return folders("tenk", appauthor=False).user_state_path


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
    document = read_toml(path)
    with naming(path):
        settings = _settings(document, path.parent)
        pins_in_use(settings)
    return settings


def load_section(name: str, path: Path | None) -> Settings:
    """Reads only this section, so that a mistake elsewhere in the file does not matter."""
    if path is None:
        return Settings()
    section = read_toml(path).get(name, {})
    with naming(path):
        return _settings({name: section}, path.parent)


def load_display_settings(given: Path | None = None) -> DisplaySettings:
    """The display's settings, for showing a mistake in the file; the defaults if it is there."""
    with suppress(InputError):
        return load_section("display", settings_file(given)).display
    return DisplaySettings()


def _settings(document: dict[str, object], folder: Path) -> Settings:
    return from_toml(
        {name: _without_retired_keys(section) for name, section in document.items()},
        Settings,
        {
            tuple[Player, ...]: (_players, 'a list of names like ["Ann", "Bob"]'),
            RuleSet: (
                lambda name: load_rules(_text(name), folder),
                "a rule set's name or file in quotes",
            ),
            Path | None: (lambda path: folder / expanded(_text(path)), "a path in quotes"),
            int | str: (_camera_device, "a whole number from 0, or a path in quotes"),
            str: (_text, "a device's name in quotes"),
        },
    )


def _without_retired_keys(section: object) -> object:
    """Older files may have `counters_stay`. Counters may now always stay in the tray."""
    if not isinstance(section, dict):
        return section
    return {key: value for key, value in section.items() if plain(key) != "counters_stay"}


def _text(value: object) -> str:
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise ValueError
    return value.strip()


def _players(value: object) -> tuple[Player, ...]:
    names = value.split(",") if isinstance(value, str) else value
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise ValueError
    return named_players(names)


def _camera_device(value: object) -> int | str:
    return int(str(value)) if str(value).strip().isdecimal() else _text(value)


def pins_in_use(settings: Settings) -> dict[int, str]:
    """The user of each GPIO. Raises `InputError` if two want the same one."""
    display = settings.display
    pins = {"buttons.roll": settings.buttons.roll, "buttons.bank": settings.buttons.bank}
    users: dict[int, str] = {}
    if display.bus == "spi":
        pins |= {"display.dc": display.dc, "display.reset": display.reset}
        users = dict.fromkeys(SPI_PINS if display.spi_port == 0 else (), "the SPI bus")
    elif display.bus == "i2c" and display.port == 1:
        users = dict.fromkeys((2, 3), "the I2C bus")
    for key, pin in pins.items():
        if users.setdefault(pin, key) != key:
            raise InputError(f"{key}: GPIO{pin} is already used by {users[pin]}")
    return users
