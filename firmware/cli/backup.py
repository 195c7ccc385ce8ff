"""tenk backup"""

from pathlib import Path

import click

from firmware.backup import back_up
from firmware.cli.options import PATH, json_option, print_json, settings_option, state_option
from firmware.config.settings import load_settings, settings_file


@click.command("backup")
@click.argument("file", type=PATH)
@state_option
@settings_option
@json_option
def command(file: Path, state: Path | None, settings_path: Path | None, as_json: bool) -> None:
    """Save the games, rule files, settings and calibration in one file, for tenk restore.

    The table may be running. Keep FILE somewhere else than on the box's own card.
    """
    settings = load_settings(settings_path).with_state(state)
    games, names = back_up(file, settings, settings_file(settings_path))
    if as_json:
        print_json({"file": str(file), "games": games, "files": names})
    else:
        click.echo(f"{file} holds {', '.join([f'{games:,} game' + 's' * (games != 1), *names])}.")
