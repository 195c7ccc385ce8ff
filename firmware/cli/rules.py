"""tenk rules"""

from pathlib import Path

import click

from firmware.cli.options import PATH, json_option, print_json
from firmware.config import score_card
from firmware.config.atomic import save_file
from firmware.config.rule_files import load_rules
from firmware.words.lid import lid
from rules import DICE, named_rules, rule_names, rules_as_values


@click.command("rules")
@click.argument("name", metavar="[NAME|FILE]", required=False)
@click.option(
    "--lid",
    "lid_file",
    type=PATH,
    metavar="FILE.html",
    help="Save a page to print for the box's lid, with this score card or the default one.",
)
@json_option
def command(name: str | None, lid_file: Path | None, as_json: bool) -> None:
    """List the rule sets, or print one as a score card."""
    if lid_file:
        save_file(lid_file, lid(load_rules(name) if name else named_rules()).encode())
        return
    for rules in map(named_rules, rule_names()) if name is None else [load_rules(name)]:
        if as_json:
            print_json(rules_as_values(rules))
        elif name is None:
            opening = f"{rules.opening:,} to get on the board" if rules.opening else "no opening"
            opening += f", {rules.least_bank:,} for every bank" * bool(rules.least_bank)
            goal = f"to {rules.target:,}" + f" with {rules.dice} dice" * (rules.dice < DICE)
            click.echo(f"{rules.name:<14} {goal}, {opening}, {score_card.hot_dice(rules)}")
        else:
            click.echo(f"{rules.name}\n")
            for counters, points, _ in score_card.rows(rules):
                click.echo(f"  {counters:<34}{points}")
            click.echo("\n" + "\n".join(f"  {line}" for line in score_card.conditions(rules)))
