"""The menu under the scoreboard."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from firmware.config.preferences import Preference
from firmware.panel import seating, words
from firmware.panel.dialogs import Dialog, Option, dialog
from firmware.panel.fixes import fixes
from firmware.table.commands import Play, PowerOff, Redo, SetPreference
from firmware.table.record import Moment
from firmware.table.snapshot import Snapshot
from rules import EndTurn, Phase, named_rules, rule_names


def menu(snapshot: Snapshot) -> Dialog:
    """Its first option is drawn as the scoreboard."""
    options = [
        *(_corrections(snapshot, snapshot.record.now) if snapshot.record else ()),
        Option("rules", "House rules", partial(_house_rules, snapshot)),
        _switch(snapshot, "coach"),
        _switch(snapshot, "hands_free"),
        Option("power_off", "Power off", partial(_power_off, snapshot)),
        Option("box", "The box", partial(_box, snapshot)),
    ]
    return dialog("menu", "Menu", options, cancel="Back")


def _corrections(snapshot: Snapshot, now: Moment) -> Iterator[Option]:
    game, known = now.game, snapshot.preferences.players
    new_game = Option("new_game", "New game", partial(seating.new_game, game, known))
    if game.phase is Phase.OVER:
        yield new_game
    if options := list(fixes(now)):
        yield Option("fix", "Fix this throw", partial(dialog, "fix", "Fix this throw", options))
    if game.phase in (Phase.PLAY, Phase.FINAL):
        yield Option("end_turn", "End turn, no points", Play((EndTurn(),)))
    yield Option("redo", "Redo", Redo())
    yield Option("players", "Players", partial(seating.players, game, known))
    if game.phase is not Phase.OVER:
        yield new_game


def _switch(snapshot: Snapshot, name: Preference) -> Option:
    on = getattr(snapshot.preferences, name)
    label = f"{words.SWITCHES[name]}: {'on' if on else 'off'}"
    return Option(name, label, SetPreference(name, not on))


def _box(snapshot: Snapshot) -> Dialog:
    switches = [_switch(snapshot, "counters_stay"), _switch(snapshot, "auto_bank")]
    return dialog("box", "The box", switches)


def _house_rules(snapshot: Snapshot) -> Dialog:
    now = snapshot.preferences.rules
    sets = {name: named_rules(name) for name in rule_names()}
    if snapshot.own_rules not in sets.values():
        sets["own"] = snapshot.own_rules
    switched = replace(now, bank_hot_dice=not now.bank_hot_dice)
    options = [Option("hot_dice", words.hot_dice_rule(switched), SetPreference("rules", switched))]
    options += [
        Option(code, each.name, SetPreference("rules", each)) for code, each in sets.items()
    ]
    return dialog("rules", "House rules", options, f"Now: {now.name}")


def _power_off(snapshot: Snapshot) -> Dialog:
    unsaved = any(fault.code == "not_saved" for fault in snapshot.faults)
    outlook = "Unsaved moves are lost!" if unsaved else "The game will resume"
    return dialog("power_off", "Power off?", [Option("yes", "Yes, power off", PowerOff())], outlook)
