"""What tenk history and tenk stats share."""

from collections.abc import Sequence

import click

from firmware.cli.options import print_json
from firmware.errors import InputError
from firmware.stats.tables import Row, as_csv

csv_option = click.option("--csv", "as_csv", is_flag=True, help="Print CSV, for a spreadsheet.")


def refuse_both(as_json: bool, as_csv: bool) -> None:
    if as_json and as_csv:
        raise InputError("choose one of --json and --csv")


def print_rows(rows: Sequence[Row], as_json: bool) -> None:
    if as_json:
        for row in rows:
            print_json(row)
    else:
        click.echo(as_csv(rows).encode(), nl=False)  # UTF-8, whatever the terminal's is
