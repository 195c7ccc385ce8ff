"""Gathers what a family would miss, and writes the backup."""

import tomllib
import zipfile
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import tomlkit

from firmware.backup import file
from firmware.config.atomic import save_file
from firmware.config.rule_files import load_rules, rule_file
from firmware.config.settings import Settings
from firmware.config.text import LARGEST_TEXT, plain, read_toml_text
from firmware.errors import InputError
from firmware.storage import Archive


def back_up(path: Path, settings: Settings, settings_file: Path | None) -> tuple[int, list[str]]:
    """Returns the number of games in it, and the names of the other files."""
    files = dict(_own_files(settings, settings_file))
    with closing(Archive(settings.state_dir)) as archive:
        ledger = archive.ledger
        games = archive.all_stored()
        data, contents = file.backup_bytes(games, ledger.on_table, ledger.preferences, files)
    if not (contents.games or files):
        raise InputError(f"there is nothing to save in {settings.state_dir}")
    _refuse_to_overwrite(path, contents)
    save_file(path, data)
    return sum(map(bool, contents.games.values())), [Path(name).name for name in files]


def _refuse_to_overwrite(path: Path, new: file.Contents) -> None:
    """Typing backup for restore on a new box must not cost the only copy."""
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return
    with suppress(InputError), closing(file.open_backup(path)) as old:
        played = {key for key, number in old.contents.games.items() if number}
        if zipfile.is_zipfile(path) and played <= new.games.keys():
            return
    raise InputError(f"{path} exists, and is not an earlier backup of these games: name a new file")


def _own_files(settings: Settings, settings_file: Path | None) -> Iterator[tuple[str, bytes]]:
    state = settings.state_dir
    found = {file.CALIBRATION: settings.calibration_file}
    for path in (*_rule_files(state), *_rule_files(state / "rules"), *state.glob("tables/*.wins")):
        found[file.STATE + path.relative_to(state).as_posix()] = path
    if settings_file:
        beside = [p for p in _rule_files(settings_file.parent) if not p.samefile(settings_file)]
        # Where the settings lie in the state folder, each rule file is found twice.
        twice = {path.resolve() for path in beside}
        found = {name: path for name, path in found.items() if path.resolve() not in twice}
        found |= {file.RULES + path.name: path for path in beside}
        content, in_use = _portable_settings(settings_file)
        found |= {file.RULES + in_use.name: in_use} if in_use else {}
        yield file.SETTINGS, content
    for name, path in sorted(found.items()):
        if path.is_file() and file.is_member_name(name) and path.stat().st_size <= LARGEST_TEXT:
            yield name, path.read_bytes()


def _rule_files(folder: Path) -> Iterator[Path]:
    """Other TOML files may lie there too."""
    for path in filter(Path.is_file, sorted(folder.glob("*.toml"))):
        with suppress(InputError):
            if load_rules(str(path.absolute())) and tomllib.loads(read_toml_text(path)):
                yield path


def _portable_settings(path: Path) -> tuple[bytes, Path | None]:
    """The settings, and the rule file that they name. That is restored beside them."""
    document = tomlkit.parse(read_toml_text(path))
    for section in (value for name, value in document.items() if plain(name) == "game"):
        for key in (key for key in section if plain(key) == "rules"):
            typed = str(section[key]).strip()
            rules = rule_file(typed, path.parent)
            if rules and typed != rules.name:
                section[key] = rules.name
                return document.as_string().encode(), rules
            return path.read_bytes(), rules
    return path.read_bytes(), None
