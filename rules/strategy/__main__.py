"""`python -m rules.strategy` solves the shipped tables afresh, after a change to a named set."""

from dataclasses import replace
from pathlib import Path

from rules import RuleSet, named_rules, rule_names
from rules.strategy import solve
from rules.strategy.table import SHIPPED, SUFFIX


def shipped_rules() -> list[RuleSet]:
    """The named sets, and the default as the box's menu switches it."""
    switched = replace(named_rules(), name=f"{named_rules().name}-hot-dice", bank_hot_dice=True)
    return [*map(named_rules, rule_names()), switched]


if __name__ == "__main__":
    for rules in shipped_rules():
        table = solve(rules)
        Path(str(SHIPPED), rules.name + SUFFIX).write_bytes(table.to_bytes())
        print(f"{rules.name}: the first player wins {table.first_player_wins:.6f}", flush=True)
