"""Rule sets to and from TOML: the named ones, and a family's own."""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import fields
from difflib import get_close_matches
from functools import cache
from importlib import resources
from itertools import combinations
from typing import Any

from rules.errors import BadRuleSet
from rules.ruleset import OfAKind, RuleSet, Tie

DEFAULT_NAME = "ten-thousand"
MOST_POINTS = 100_000
LONGEST_NAME = 40

_SETS = resources.files("rules") / "sets"
_ALIKE = ("four_of_a_kind", "five_of_a_kind", "six_of_a_kind")
_NEVER_NONE = ("one", "five", "triple", "three_ones", "target", "busts_in_a_row")


def rule_names() -> tuple[str, ...]:
    """The named sets, the default first."""
    names = sorted(file.name.removesuffix(".toml") for file in _SETS.iterdir())
    return (DEFAULT_NAME, *(name for name in names if name != DEFAULT_NAME))


@cache
def named_rules(name: str = DEFAULT_NAME) -> RuleSet:
    """One of the named sets.

    >>> named_rules("Kingdom Come").target
    4000
    """
    known = _plain(name).replace("_", "-")
    if known not in rule_names():
        raise BadRuleSet(f"no rule set is named {name!r}; there are {', '.join(rule_names())}")
    values = tomllib.loads((_SETS / f"{known}.toml").read_text(encoding="utf-8"))
    return RuleSet(**_parsed(values)) if known == DEFAULT_NAME else rules_from_values(values)


def parse_rules(text: str, name: str = "house rules") -> RuleSet:
    """A family's rules from TOML, called `name` unless they name themselves.

    >>> parse_rules('based_on = "farkle"\\ntarget = 5000').opening
    500
    """
    try:
        typed = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadRuleSet(f"not valid TOML: {error}") from None
    values = _plain_keys(typed)
    rules = rules_from_values({"name": name[:LONGEST_NAME]} | values)
    _refuse_contradictions(rules, given=set(values))
    return rules


def rules_from_values(values: Mapping[str, object]) -> RuleSet:
    """The set named by `based_on`, or the default, with these values changed."""
    changes = dict(values)
    try:
        base = named_rules(str(changes.pop("based_on", DEFAULT_NAME)))
    except BadRuleSet as error:
        raise BadRuleSet(f"based_on: {error}") from None
    return RuleSet(**vars(base) | _parsed(changes))


def rules_as_values(rules: RuleSet) -> dict[str, str | int | bool]:
    """Plain values for JSON or TOML, which `rules_from_values` turns back into the same set."""

    def plain(value: str | int | OfAKind) -> str | int:
        if isinstance(value, OfAKind):
            return f"{value.triples}T" if value.triples else value.points
        return value

    return {key: plain(value) for key, value in vars(rules).items()}


def _plain(word: str) -> str:
    return re.sub(r"[\s-]+", "_", unicodedata.normalize("NFKC", word).strip().casefold())


def _plain_keys(values: Mapping[str, object]) -> dict[str, object]:
    plain: dict[str, object] = {}
    for key, value in values.items():
        if _plain(key) in plain:
            raise BadRuleSet(f"{_plain(key)} is given twice")
        plain[_plain(key)] = value
    return plain


def _parsed(values: Mapping[str, object]) -> dict[str, Any]:
    kinds: dict[str, Any] = {field.name: field.type for field in fields(RuleSet)}
    parsed = {}
    for key, value in values.items():
        if key not in kinds:
            guess = get_close_matches(key, [*kinds, "based_on"], n=1)
            raise BadRuleSet(f"unknown key {key!r}" + "".join(f"; is it {g}?" for g in guess))
        parse, wanted = _PARSERS[kinds[key]]
        if key in _NEVER_NONE:
            wanted = f"a whole number from 1 to {MOST_POINTS}"
        try:
            parsed[key] = parse(value)
        except ValueError:
            raise BadRuleSet(f"{key} must be {wanted}, not {value!r}") from None
    return parsed


def _points(value: object) -> int:
    if value is False or _plain(str(value)) == "none":
        return 0
    if not re.fullmatch(r"[0-9]{1,6}", str(value).strip()) or int(str(value)) > MOST_POINTS:
        raise ValueError
    return int(str(value))


def _of_a_kind(value: object) -> OfAKind:
    if times := re.fullmatch(r"([0-9]{1,2})_?t", _plain(str(value))):
        return OfAKind(triples=int(times[1]))
    return OfAKind(points=_points(value))


def _switch(value: object) -> bool:
    word = _plain(str(value))
    if word not in ("true", "yes", "on", "false", "no", "off"):
        raise ValueError
    return word in ("true", "yes", "on")


def _name(value: object) -> str:
    if not (
        isinstance(value, str) and value.isprintable() and 0 < len(value.strip()) <= LONGEST_NAME
    ):
        raise ValueError
    return value.strip()


_PARSERS: dict[type, tuple[Callable[[object], object], str]] = {
    int: (_points, f'a whole number up to {MOST_POINTS}, or "none"'),
    OfAKind: (_of_a_kind, 'points, a multiple of the triple such as "2T", or "none"'),
    bool: (_switch, "true or false"),
    Tie: (lambda value: Tie(_plain(str(value))), '"first" or "shared"'),
    str: (_name, f"text of 1 to {LONGEST_NAME} characters"),
}


def _refuse_contradictions(rules: RuleSet, given: set[str]) -> None:
    for key in _NEVER_NONE:
        if not getattr(rules, key):
            raise BadRuleSet(f"{key} must be more than 0")
    for key in ("opening", "least_bank"):
        if getattr(rules, key) > rules.target:
            raise BadRuleSet(f"{key} is more than the target of {rules.target}")
    if "four_and_pair" in given and rules.four_and_pair and not rules.three_pairs:
        raise BadRuleSet("four_and_pair counts as three pairs, but three_pairs is none")
    if "busts_in_a_row" in given and not rules.bust_penalty and rules.busts_in_a_row != 3:
        raise BadRuleSet("busts_in_a_row is set, but bust_penalty is none")
    if rules.tie is Tie.SHARED and not rules.final_round:
        raise BadRuleSet("tie is shared, but there can be no tie without a final_round")
    for fewer, more in combinations(_ALIKE, 2):
        triples = map(rules.triple_of, range(1, 7))
        if all(0 < getattr(rules, more).worth(t) < getattr(rules, fewer).worth(t) for t in triples):
            raise BadRuleSet(f"{more} is worth less than {fewer}")
