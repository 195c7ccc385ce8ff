"""tenk run"""

import logging
from pathlib import Path

import click

from firmware.cli.options import (
    flags,
    hands_free_option,
    rules_option,
    settings_option,
    state_option,
)
from firmware.runtime.service import serve
from rules import RuleSet


@click.command("run")
@settings_option
@state_option
@rules_option
@hands_free_option
def command(
    settings_path: Path | None, state: Path | None, rules: RuleSet | None, hands_free: bool | None
) -> None:
    """Run the table on its real buttons, camera and display."""
    logging.getLogger("firmware").setLevel(logging.INFO)
    serve(settings_path, state, flags(rules=rules, hands_free=hands_free))
