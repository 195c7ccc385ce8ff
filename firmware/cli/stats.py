"""tenk stats"""

from pathlib import Path

import click

from firmware.cli.looking_back import csv_option, print_rows, refuse_both
from firmware.cli.options import json_option, settings_option, state_option
from firmware.config.settings import load_settings
from firmware.stats import Fairness, PlayerTally, ReaderTally, Standings
from firmware.stats.dice import FEWEST_DICE
from firmware.stats.tables import Row, as_columns
from firmware.storage import saved_games
from rules import FACES

_PARTS = ("players", "reader", "dice")


@click.command("stats")
@click.argument("part", type=click.Choice(_PARTS, case_sensitive=False), required=False)
@state_option
@settings_option
@json_option
@csv_option
def command(
    part: str | None, state: Path | None, settings_path: Path | None, as_json: bool, as_csv: bool
) -> None:
    """Figures from the stored games: the players, the reader, and whether the dice look fair."""
    refuse_both(as_json, as_csv)
    folder = load_settings(settings_path).with_state(state).state_dir
    standings, reader, fairness, games = Standings(), ReaderTally(), Fairness(), 0
    for record in saved_games(folder):
        games += 1
        standings.add(record)
        reader.add(record)
        fairness.add(record)

    parts = [part] if part else _PARTS
    if as_json or as_csv:
        rows = {
            "players": [_player_row(tally) for tally in standings.players],
            "reader": [_reader_row(reader)],
            "dice": [_dice_row(fairness)],
        }
        print_rows([{"part": name, **row} for name in parts for row in rows[name]], as_json)
    elif games:
        texts = {
            "players": _players_text(standings.players),
            "reader": _reader_text(reader),
            "dice": _dice_text(fairness),
        }
        click.echo("\n\n".join(texts[name] for name in parts))
    else:
        click.echo(f"No games are stored in {folder}.")


def _share(part: float, whole: int) -> float | None:
    return round(part / whole, 4) + 0.0 if whole else None  # adding 0.0 turns -0.0 into 0.0


def _shown(figure: object, style: str) -> str:
    return "-" if figure is None else format(figure, style)


def _player_row(tally: PlayerTally) -> Row:
    return {
        "player": tally.name,
        "computer": tally.computer,
        "games": tally.games,
        "wins": tally.wins,
        "turns": tally.turns,
        "points_per_turn": _share(tally.points, tally.turns),
        "bust_rate": _share(tally.busts, tally.turns),
        "best_turn": tally.best_turn,
        "judged_turns": tally.judged_turns,
        "par": _share(tally.par, tally.judged_turns),
        "luck": _share(tally.luck, tally.judged_turns),
        "choice": _share(tally.choice, tally.judged_turns),
    }


def _reader_row(reader: ReaderTally) -> Row:
    return {
        **vars(reader),
        "doubt_rate": _share(reader.doubted, reader.read + reader.doubted),
        "correction_rate": _share(reader.corrected, reader.read),
    }


def _dice_row(fairness: Fairness) -> Row:
    return {
        "dice": fairness.dice,
        **{f"face_{face}": fairness.faces[face] for face in FACES},
        "chi_square": fairness.chi_square,
        "p_value": fairness.p_value,
        "verdict": fairness.verdict,
        "would_show": fairness.would_show,
    }


def _players_text(tallies: list[PlayerTally]) -> str:
    columns = {
        "games": ("games", ","),
        "wins": ("wins", ","),
        "turns": ("turns", ","),
        "points_per_turn": ("points/turn", ",.0f"),
        "bust_rate": ("busts", ".0%"),
        "best_turn": ("best turn", ","),
        "luck": ("luck", "+z,.0f"),
        "choice": ("choice", "z,.0f"),
    }
    rows = []
    for tally in tallies:
        row = _player_row(tally)
        name = f"{tally.name} (computer, {tally.computer})" if tally.computer else tally.name
        rows.append([name, *(_shown(row[key], style) for key, (_, style) in columns.items())])
    header = ["player", *(heading for heading, _ in columns.values())]
    table = as_columns(header, rows, "<" + ">" * len(columns))
    return f"{table}\nLuck and choice are in points per turn, against best play with average dice."


def _reader_text(reader: ReaderTally) -> str:
    row = _reader_row(reader)
    rows = [
        ["throws read", f"{reader.read:,}", ""],
        ["presses refused as unclear", f"{reader.doubted:,}", _shown(row["doubt_rate"], ".1%")],
        ["throws corrected", f"{reader.corrected:,}", _shown(row["correction_rate"], ".1%")],
        ["throws entered by hand", f"{reader.by_hand:,}", ""],
    ]
    return as_columns(["reader", "", ""], rows, "<>>")


def _dice_text(fairness: Fairness) -> str:
    counts = ["real dice", *(f"{fairness.faces[face]:,}" for face in FACES)]
    table = as_columns(["face", *map(str, FACES)], [counts], "<" + ">" * len(FACES))
    if fairness.p_value is None:
        thrown = f"{fairness.dice} dice so far, and it takes {FEWEST_DICE}"
        return f"{table}\nToo few throws to tell whether the dice are fair: {thrown}."
    test = f"chi-square {fairness.chi_square:.1f}, p = {fairness.p_value:.2g}"
    if fairness.verdict == "uneven":
        return f"{table}\nThe faces are too uneven for fair dice, rightly read ({test})."
    limit = f"A face that came up {fairness.would_show:.0%} too often would most likely have shown."
    return f"{table}\nThe dice look fair ({test}).\n{limit}"
