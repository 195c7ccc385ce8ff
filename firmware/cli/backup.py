"""tenk backup"""

from pathlib import Path

import click

from firmware.backup import back_up, places_for
from firmware.backup.file import EARLIER
from firmware.cli.options import PATH, json_option, print_json, settings_option, state_option
from firmware.config.settings import settings_file
from firmware.errors import InputError


@click.command("backup")
@click.argument("file", type=PATH)
@state_option
@settings_option
@json_option
def command(file: Path, state: Path | None, settings_path: Path | None, as_json: bool) -> None:
    """Save the games, rule files, settings and calibration in one file, for tenk restore.

    The table may be running. Keep FILE somewhere else than on the box's own card.
    """
    if (named := settings_file(settings_path)) and not named.is_file():
        raise InputError(f"{named}: there is no such file")
    contents = back_up(file, places_for(settings_path, state))
    games = sum(map(bool, contents.games.values()))
    names = [Path(name).name for name in contents.files if not name.startswith(EARLIER)]
    if as_json:
        print_json(
            {"file": str(file), "games": games, "files": names, "left_out": contents.left_out}
        )
        return
    others = [name for name in names if not name.endswith(".png")]
    parts = [f"{games:,} game" + "s" * (games != 1), *others]
    if emblems := len(names) - len(others):
        parts.append(f"{emblems} emblem" + "s" * (emblems != 1))
    click.echo(f"{file} holds {', '.join(parts)}.")
    for each in contents.left_out:
        click.echo(f"It does not hold {each}.")
