"""tenk rules"""

from collections.abc import Iterator

import click

from firmware.cli.options import json_option, print_json
from firmware.config.rule_files import load_rules
from rules import OfAKind, RuleSet, Tie, named_rules, rule_names, rules_as_values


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
            click.echo(f"{rules.name:<14} to {rules.target:,}, {opening}, {_hot_dice(rules)}")
        else:
            click.echo(f"{rules.name}\n")
            for counters, points in _points(rules):
                click.echo(f"  {counters:<34}{points}")
            click.echo("\n" + "\n".join(f"  {line}" for line in _conditions(rules)))


def _points(rules: RuleSet) -> Iterator[tuple[str, str]]:
    rows: dict[str, int | str] = {
        "each 1": rules.one,
        "each 5": rules.five,
        "three 1s": rules.three_ones,
        "three of another face": f"face x {rules.triple}",
        "four of a kind": _alike(rules.four_of_a_kind),
        "five of a kind": _alike(rules.five_of_a_kind),
        "six of a kind": _alike(rules.six_of_a_kind),
        "run, 1 to 6": rules.run,
        "run, 1 to 5": rules.low_run,
        "run, 2 to 6": rules.high_run,
        "three pairs" + ", or four and a pair" * rules.four_and_pair: rules.three_pairs,
        "two triples": rules.two_triples or "their sum",
        "six dice of which none scores": rules.nothing,
    }
    for counters, points in rows.items():
        if points:
            yield counters, f"{points:,}" if isinstance(points, int) else points


def _alike(worth: OfAKind) -> int | str:
    return f"{worth.triples} x the triple" if worth.triples else worth.points


def _hot_dice(rules: RuleSet) -> str:
    return "hot dice may be banked" if rules.bank_hot_dice else "hot dice must be thrown"


def _conditions(rules: RuleSet) -> Iterator[str]:
    if rules.opening:
        yield f"It takes {rules.opening:,} in one turn to get on the board."
    if rules.least_bank:
        yield f"No bank is less than {rules.least_bank:,}."
    yield f"{_hot_dice(rules).capitalize()}."
    if rules.bust_penalty:
        yield f"Bust number {rules.busts_in_a_row} in a row costs {rules.bust_penalty:,}."
    if rules.piggyback:
        yield "A player may start from the dice and points that the last one banked on."
    if not rules.final_round:
        yield f"The first to bank {rules.target:,} wins at once."
        return
    yield f"When someone banks to {rules.target:,}, every other player gets one more turn."
    yield "A tie is shared." if rules.tie is Tie.SHARED else "A tie goes to whoever was first."
