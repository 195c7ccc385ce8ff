"""The menu's "house rules"."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from firmware.panel.dialogs import Dialog, Option, dialog
from firmware.table.commands import Amend, SetPreference
from firmware.table.snapshot import Snapshot
from rules import Game, Phase, RuleSet, SetTarget, named_rules, rule_names
from rules.contradictions import contradictions

_OWN_PLACE = 5  # among the named sets, where older scripts press their way to it
_TARGETS = (1000, 2000, 3000, 4000, 5000, 7500, 10_000, 15_000, 20_000)
_OPENINGS = (0, 300, 350, 500, 750, 1000)


def house_rules(snapshot: Snapshot) -> Dialog:
    now = snapshot.preferences.rules
    named = [(name, named_rules(name)) for name in rule_names()]
    if snapshot.own_rules not in dict(named).values():
        named.insert(_OWN_PLACE, ("own", snapshot.own_rules))
    sets, game = dict(named), snapshot.game
    game = game if game and game.phase in (Phase.PLAY, Phase.FINAL) else None
    target = game.rules.target if game else now.target
    hot = f"Bank hot dice: {'on' if now.bank_hot_dice else 'off'}"
    options = [
        _choice("hot_dice", hot, replace(now, bank_hot_dice=not now.bank_hot_dice)),
        *(_choice(code, each.name, each) for code, each in sets.items()),
        Option("target", f"Target: {target or 'none'}", partial(_target, now, game)),
        Option("opening", f"Opening: {now.opening or 'none'}", partial(_opening, now)),
    ]
    if snapshot.given_rules and snapshot.given_rules not in sets.values():
        options.append(_choice("file", snapshot.given_rules.name, snapshot.given_rules))
    options += [_choice(each.name, each.name, each) for each in snapshot.saved_rules]
    record, playing = snapshot.record, now
    if record:
        playing = replace(record.game.rules, dice=record.moments[0].game.rules.dice)
    when = "Now" if playing == now else "Next game"
    return dialog("rules", "House rules", options, f"{when}: {now.name}")


def _target(now: RuleSet, in_play: Game | None) -> Dialog:
    """For the next games, and also for the one in play."""
    changed = {points: replace(now, target=points) for points in _TARGETS}
    options, target = list(_possible(changed)), in_play.rules.target if in_play else now.target
    for at, option in enumerate(options if in_play else ()):
        if (points := int(option.code)) != target:
            options[at] = replace(option, then=Amend(SetTarget(points), rules=changed[points]))
    return dialog("target", "Play to", options, f"Now: {target or 'none'}")


def _opening(now: RuleSet) -> Dialog:
    changed = {points: replace(now, opening=points) for points in _OPENINGS}
    return dialog(
        "opening", "To get on the board", _possible(changed), f"Now: {now.opening or 'none'}"
    )


def _possible(changed: dict[int, RuleSet]) -> Iterable[Option]:
    for points, each in changed.items():
        if not any(contradictions(each, set())):
            yield _choice(str(points), str(points or "None"), each)


def _choice(code: str, label: str, rules: RuleSet) -> Option:
    return Option(code, label, SetPreference("rules", rules))
