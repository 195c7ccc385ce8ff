"""tenk phones"""

import logging
from pathlib import Path

import click

from firmware.cli.options import PATH, settings_option, socket_option, state_option
from firmware.config.settings import load_settings
from firmware.table.network import SOCKET_NAME


@click.command("phones")
@click.option(
    "--host",
    metavar="ADDRESS",
    help="Listen only at this address, and leave the Wi-Fi alone. Default: at every one.",
)
@click.option("--port", type=click.IntRange(0, 65535), default=80, metavar="N", help="Default: 80.")
@click.option(
    "--cache",
    type=PATH,
    metavar="DIR",
    help="Keep the games' summaries here. Default: in the state folder.",
)
@socket_option
@state_option
@settings_option
def command(
    host: str | None,
    port: int,
    cache: Path | None,
    socket_path: Path | None,
    state: Path | None,
    settings_path: Path | None,
) -> None:
    """Serve the page for phones, beside tenk run, while phones are switched on at the box."""
    from firmware.web.service import serve  # Flask is slow to import, and --help does without

    logging.getLogger("firmware").setLevel(logging.INFO)
    path = socket_path or load_settings(settings_path).with_state(state).state_dir / SOCKET_NAME
    serve(path, host, port, cache)
