"""tenk rules"""

import click

from firmware.cli.options import json_option, print_json
from firmware.config import score_card
from firmware.config.rule_files import load_rules
from rules import DICE, named_rules, rule_names, rules_as_values


@click.command("rules")
@click.argument("name", metavar="[NAME|FILE]", required=False)
@json_option
def command(name: str | None, as_json: bool) -> None:
    """List the rule sets, or print one as a score card."""
    for rules in map(named_rules, rule_names()) if name is None else [load_rules(name)]:
        if as_json:
            print_json(rules_as_values(rules))
        elif name is None:
            opening = f"{rules.opening:,} to get on the board" if rules.opening else "no opening"
            goal = f"to {rules.target:,}" + f" with {rules.dice} dice" * (rules.dice < DICE)
            click.echo(f"{rules.name:<14} {goal}, {opening}, {score_card.hot_dice(rules)}")
        else:
            click.echo(f"{rules.name}\n")
            for counters, points in score_card.points(rules):
                click.echo(f"  {counters:<34}{points}")
            click.echo("\n" + "\n".join(f"  {line}" for line in score_card.conditions(rules)))
