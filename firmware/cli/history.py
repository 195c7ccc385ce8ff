"""tenk history"""

from collections import deque
from collections.abc import Iterable
from pathlib import Path

import click

from firmware.cli.looking_back import csv_option, print_rows, refuse_both
from firmware.cli.options import PATH, json_option, settings_option, state_option
from firmware.config.settings import load_settings
from firmware.errors import InputError
from firmware.stats import PlayedTurn, last_corrections, played_turns, race_chart
from firmware.stats.tables import Row, as_columns, spaced
from firmware.storage import saved_games
from firmware.table.record import GameRecord
from rules import Game, Outcome

Numbered = Iterable[tuple[int, GameRecord]]


@click.command("history")
@click.argument("game", metavar="[GAME]", required=False)
@click.option(
    "--chart", type=PATH, metavar="FILE.svg", help="Save the race of GAME, or of the last game."
)
@state_option
@settings_option
@json_option
@csv_option
def command(
    game: str | None,
    chart: Path | None,
    state: Path | None,
    settings_path: Path | None,
    as_json: bool,
    as_csv: bool,
) -> None:
    """List the stored games, or show one turn by turn.

    GAME is a number from the list, or "last".
    """
    refuse_both(as_json, as_csv)
    if chart and chart.suffix.lower() != ".svg":
        raise InputError(f"{chart}: the chart is an SVG picture, so its name must end in .svg")
    folder = load_settings(settings_path).with_state(state).state_dir
    games = enumerate(saved_games(folder), 1)
    if game is None and chart is None:
        if as_json or as_csv:
            print_rows([_game_row(number, record) for number, record in games], as_json)
        else:
            click.echo(_game_list(games) or f"No games are stored in {folder}.")
        return

    number, record = _find(games, "last" if game is None else game, folder)
    if chart:
        chart.write_text(race_chart(record), encoding="utf-8")
    if as_json or as_csv:
        print_rows([_turn_row(number, turn, as_json) for turn in played_turns(record)], as_json)
    elif chart:
        click.echo(f"Game {number} is drawn in {chart}.")
    else:
        click.echo(_turn_list(number, record))


def _find(games: Numbered, wanted: str, folder: Path) -> tuple[int, GameRecord]:
    latest: deque[tuple[int, GameRecord]] = deque(maxlen=1)
    for number, record in games:
        if str(number) == wanted.strip():
            return number, record
        latest.append((number, record))
    if not latest:
        raise InputError(f"no games are stored in {folder}")
    if wanted.strip().lower() != "last":
        raise InputError(f'there is no game {wanted!r}; give 1 to {latest[0][0]}, or "last"')
    return latest[0]


def _game_row(number: int, record: GameRecord) -> Row:
    game = record.game
    return {
        "game": number,
        "started": record.started.isoformat(),
        "rules": game.rules.name,
        "phase": game.phase.value,
        "players": [player.name for player in game.players],
        "scores": list(game.scores),
        "winners": [game.players[seat].name for seat in game.winners],
        "turns": sum(1 for _ in played_turns(record)),
    }


def _turn_row(number: int, turn: PlayedTurn, as_json: bool) -> Row:
    throws = [{"dice": t.dice, "kept": t.kept.dice if t.kept else []} for t in turn.throws]
    return {
        "game": number,
        "round": turn.round,
        "player": turn.player.name,
        "outcome": turn.outcome.value,
        "points": turn.points,
        "penalty": turn.penalty,
        "score": turn.score,
        "throws": throws if as_json else _throws(turn),
        "corrections": list(turn.corrections),
        "taken_over": turn.taken_over,
    }


def _game_list(games: Numbered) -> str:
    rows = [
        [str(number), _started(record), record.game.rules.name, _result(record.game)]
        for number, record in games
    ]
    return as_columns(["game", "started", "rules", "result"], rows, "><<<") if rows else ""


def _turn_list(number: int, record: GameRecord) -> str:
    rows = []
    for turn in played_turns(record):
        rows += _notes(turn.corrections)
        rows.append(
            [str(turn.round), turn.player.name, _ending(turn), f"{turn.score:,}", _throws(turn)]
        )
    rows += _notes(last_corrections(record))
    table = as_columns(["round", "player", "turn", "score", "throws [kept]"], rows, "><<><")
    heading = f"Game {number}, {_started(record)}, {record.game.rules.name}"
    return f"{heading}\n\n{table}\n\n{_result(record.game)}"


def _notes(corrections: Iterable[str]) -> list[list[str]]:
    return [["", "", "", "", f"({correction})"] for correction in corrections]


def _started(record: GameRecord) -> str:
    return f"{record.started.astimezone():%Y-%m-%d %H:%M}"


def _result(game: Game) -> str:
    places = [
        f"{game.players[seat].name}{' won with' * (seat in game.winners)} {game.scores[seat]:,}"
        for seat in game.ranking
    ]
    return "; ".join(places) + ("" if game.winners else " (not finished)")


def _ending(turn: PlayedTurn) -> str:
    start = f"took over {turn.taken_over:,}, " if turn.taken_over else ""
    if turn.outcome is Outcome.BANK:
        return f"{start}banked {turn.points:,}"
    lost = f", lost {turn.points:,}" if turn.points else ""
    penalty = f", penalty {turn.penalty:,}" if turn.penalty else ""
    return f"{start}{'bust' if turn.outcome is Outcome.BUST else 'ended'}{lost}{penalty}"


def _throws(turn: PlayedTurn) -> str:
    return " / ".join(
        spaced(throw.dice) + (f" [{spaced(throw.kept.dice)}]" if throw.kept else "")
        for throw in turn.throws
    )
