"""`python -m rules.strategy` solves the shipped tables afresh, after a change to a named set."""

from dataclasses import replace
from pathlib import Path

from rules import FEWEST_DICE, RuleSet, named_rules, rule_names
from rules.strategy import solve
from rules.strategy.table import SHIPPED, SUFFIX


def shipped_rules() -> list[RuleSet]:
    """The named sets, and the default with either of the changes that the box's menu makes."""
    default = named_rules()
    return [
        *map(named_rules, rule_names()),
        replace(default, name=f"{default.name}-hot-dice", bank_hot_dice=True),
        replace(default, name=f"{default.name}-lost-die", dice=FEWEST_DICE),
    ]


if __name__ == "__main__":
    for rules in shipped_rules():
        table = solve(rules)
        Path(str(SHIPPED), rules.name + SUFFIX).write_bytes(table.to_bytes())
        print(f"{rules.name}: the first player wins {table.first_player_wins:.6f}", flush=True)
