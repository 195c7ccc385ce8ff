"""Options and output that the commands share."""

import json
from collections.abc import Mapping
from pathlib import Path

import click

from firmware.config.rule_files import load_rules

PATH = click.Path(path_type=Path, readable=False)

json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON object per line, and nothing else."
)
# The command gets a RuleSet, or None if the option is not given.
rules_option = click.option(
    "--rules",
    metavar="NAME|FILE",
    callback=lambda _context, _option, value: None if value is None else load_rules(value),
    help="A named rule set (see tenk rules), or a family's own file.",
)
settings_option = click.option(
    "--settings",
    "settings_path",
    type=PATH,
    metavar="FILE",
    help="The settings. Default: $TENK_SETTINGS, or /etc/tenk/settings.toml if it exists.",
)
# Use it as load_settings(settings_path).with_state(state).state_dir.
state_option = click.option(
    "--state",
    type=PATH,
    metavar="DIR",
    help="The folder of the games and the calibration. Default: that of the settings.",
)
hands_free_option = click.option(
    "--hands-free/--no-hands-free",
    default=None,
    help="Score each throw once it has come to rest, with no press of ROLL.",
)


def flags(**options: object) -> dict[str, object]:
    """Those of the options that were given."""
    return {name: value for name, value in options.items() if value is not None}


def print_json(values: Mapping[str, object]) -> None:
    click.echo(json.dumps(values))


def complain(problem: object) -> None:
    """Say what is wrong in one line on standard error."""
    click.echo(f"tenk: {' '.join(str(problem).splitlines())}", err=True)
