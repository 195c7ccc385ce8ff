"""Finds the rule set that the user means by a name or a file."""

import os
from pathlib import Path

from firmware.config.text import expanded, read_toml_text
from firmware.errors import InputError
from rules import BadRuleSet, RuleSet, named_rules, parse_rules


def load_rules(name_or_file: str, folder: Path = Path()) -> RuleSet:
    """A named set, or else a family's own file, whose path may be relative to `folder`."""
    try:
        return named_rules(name_or_file)
    except BadRuleSet as unknown:
        path = folder / expanded(name_or_file)
        # `Path.is_file` raises for a name that is too long.
        if not (path.suffix or "/" in name_or_file or os.path.isfile(path)):  # noqa: PTH113
            raise InputError(str(unknown)) from None
    try:
        return parse_rules(read_toml_text(path), name=path.stem)
    except BadRuleSet as error:
        raise InputError(f"{path}: {error}") from None
