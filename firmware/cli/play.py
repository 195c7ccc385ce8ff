"""tenk play"""

import io
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path
from random import Random
from typing import Any

import click

from firmware.cli import options
from firmware.clock import RealClock, VirtualClock
from firmware.config.atomic import save_file
from firmware.config.names import parse_players
from firmware.config.settings import load_settings, own_state_dir
from firmware.config.text import read_text
from firmware.errors import InputError
from firmware.storage.win_tables import copy_tables
from firmware.virtual.actor import Actor
from firmware.virtual.box import VirtualBox
from firmware.virtual.real_dice import open_camera, stage_for
from firmware.virtual.script import Line, parse_script
from firmware.virtual.session import Session
from firmware.virtual.thrower import Thrower
from firmware.words import faces
from hardware.webcam import Webcam
from rules import RuleSet


@click.command("play")
@click.option("--script", type=options.PATH, metavar="FILE", help="Play this, with no browser.")
@click.option(
    "--camera",
    metavar="N|FILE",
    help="Play with real dice under this webcam, like 0; or watch this video.",
)
@click.option(
    "--players",
    metavar="N|NAMES",
    help="Start a new game: 3, or Ann,Bob. Hal=easy, =good or =best is the computer.",
)
@options.rules_option
@options.habit_options
@click.option(
    "--state",
    type=options.PATH,
    metavar="DIR",
    help="Keep games here. Default: your own folder; for a script, nowhere.",
)
@click.option(
    "--screens", type=options.PATH, metavar="DIR", help="Save a script's screens here, as PNGs."
)
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same pictures.")
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="Default: 10000, or any free one."
)
@click.option("--browser/--no-browser", default=True, help="Whether to open the page.")
@options.settings_option
@options.json_option
def command(
    script: Path | None,
    camera: str | None,
    players: str | None,
    rules: RuleSet | None,
    state: Path | None,
    screens: Path | None,
    seed: int | None,
    port: int | None,
    browser: bool,
    settings_path: Path | None,
    as_json: bool,
    **habits: bool | None,
) -> None:
    """Play in a browser, with virtual dice or real ones; or play a script."""
    # All that the user gave is checked before anything is made or changed.
    settings = load_settings(settings_path)
    seated = None if players is None else parse_players(players, settings.game.players)
    lines = parse_script(read_text(script), str(script), script.parent) if script else []
    if screens and not script:
        raise InputError("--screens needs --script")
    if camera is not None and script:
        raise InputError("a script cannot have --camera, but its line `video FILE` shows a video")
    clock = VirtualClock() if script else RealClock()
    watched = None if camera is None else open_camera(camera, clock)
    for folder in filter(None, (state, screens)):
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder}: not a folder")
        folder.mkdir(parents=True, exist_ok=True)

    with ExitStack() as stack:
        if not script:
            from firmware.virtual import web  # Flask is slow to import, and scripts do without

            listener = stack.enter_context(web.listen(port))
        if not state:
            if script:
                state = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="tenk-")))
            else:  # only real dice count in the history and the statistics
                state = own_state_dir() / ("" if isinstance(watched, Webcam) else "virtual")
            copy_tables(settings.state_dir, state)
        flags = options.flags(rules=rules, **habits)
        seed = 0 if script and seed is None else seed
        box = stack.enter_context(
            closing(VirtualBox(settings.with_state(state), clock, flags, seed, camera=watched))
        )
        if seated:
            box.begin(seated)
        if script:
            _play_script(box, lines, script, screens, as_json)
            return
        address = web.address(listener)
        if as_json:
            options.print_json({"url": address})
        else:
            click.echo(f"The table is at {address} (Ctrl-C ends it)")
            click.echo(f"Its games are kept in {state}")
        stage = Thrower(box, Random(seed)) if watched is None else stage_for(watched, box.loop)
        web.serve(Session(box, stage), listener, open_browser=browser)


def _play_script(
    box: VirtualBox, lines: list[Line], script: Path, screens: Path | None, as_json: bool
) -> None:
    actor, printed = Actor(box), 0
    for line in lines:
        try:
            state = actor.perform(line)
        except InputError as error:
            raise InputError(f"{script}, line {line.number}: {error}") from None
        if state is None:
            continue
        printed += 1
        if screens:
            box.panel.screen().save(png := io.BytesIO(), "PNG")
            save_file(screens / f"{printed:04}-{line.command}.png", png.getvalue())
        if as_json:
            options.print_json(state)
        else:
            click.echo(f"{line.number:>4} {line.command:<7} {_in_words(state)}")


def _in_words(state: dict[str, Any]) -> str:
    names, question = state["names"], state["question"]
    parts = [
        state["event"],
        state["refused"] and f"refused: {state['refused']}",
        question and f"asks {question['code']}: {', '.join(question['answers'])}",
        state["dice"] and f"dice {faces(state['dice'])}",
        state["kept"] and f"kept {faces(state['kept'])}",
        state["turn"] and f"turn {state['turn']}",
        ", ".join(f"{name} {score}" for name, score in zip(names, state["scores"], strict=True)),
        state["player"] is not None and f"{names[state['player']]} to throw",
        state["winners"] and f"won by {' and '.join(names[seat] for seat in state['winners'])}",
    ]
    return " | ".join(part for part in parts if part)
