"""tenk run"""

import logging
from functools import partial
from pathlib import Path

import click

from firmware.cli.options import (
    flags,
    habit_options,
    rules_option,
    settings_option,
    socket_option,
    state_option,
)
from firmware.phones.listening import listening
from firmware.runtime.service import serve
from rules import RuleSet


@click.command("run")
@settings_option
@state_option
@rules_option
@habit_options
@socket_option
def command(
    settings_path: Path | None,
    state: Path | None,
    rules: RuleSet | None,
    socket_path: Path | None,
    **habits: bool | None,
) -> None:
    """Run the table on its real buttons, camera and display."""
    logging.getLogger("firmware").setLevel(logging.INFO)
    beside = partial(listening, path=socket_path, settings_path=settings_path)
    serve(settings_path, state, flags(rules=rules, **habits), beside)
