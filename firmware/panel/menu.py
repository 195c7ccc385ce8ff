"""The menu under the scoreboard, and the shortcuts under both buttons."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from firmware.config.preferences import Preference
from firmware.config.settings import LOUDEST
from firmware.panel import calibrating, phones, seating, words
from firmware.panel.dating import date_option
from firmware.panel.dialogs import Dialog, Option, dialog
from firmware.panel.fixes import fixes, late_fixes
from firmware.panel.house_rules import house_rules
from firmware.panel.sheet import sheet
from firmware.table.commands import Amend, Ask, ListUnfinished, Play, PowerOff, Redo, SetPreference
from firmware.table.questions import oldest
from firmware.table.record import GameRecord, Moment
from firmware.table.snapshot import Snapshot
from rules import DICE, FEWEST_DICE, EndGame, EndTurn, Game, Phase, SetDice

_COMMON_FIXES = ("kept", "counters", "face")


def menu(snapshot: Snapshot) -> Dialog:
    """Its first option is drawn as the scoreboard."""
    now = snapshot.record.now if snapshot.record else None
    options = [
        *(_corrections(snapshot, now) if now else ()),
        Option("rules", "House rules", partial(house_rules, snapshot)),
        _switch(snapshot, "coach"),
        _switch(snapshot, "hands_free"),
        Option("power_off", "Power off", partial(_power_off, snapshot)),
        *([_sheet(snapshot.record)] if snapshot.record else ()),
        *(_lost_die(snapshot.game) if snapshot.game else ()),
        *(_late_fix(now) if now and not any(fixes(now)) else ()),
        Option("box", "The box", partial(_box, snapshot)),
        *(_other_endings(now.game) if now else ()),
        *_doubt(snapshot),
    ]
    return dialog("menu", "Menu", options, cancel="Back")


def shortcuts(snapshot: Snapshot, record: GameRecord) -> Dialog:
    """The common jobs, which the menu has too."""
    now = record.now
    possible = {option.code: option for option in (*fixes(now), *late_fixes(now))}
    options = [
        *([seating.same_players(now.game, "Play again")] if snapshot.winners else ()),
        *_doubt(snapshot),
        _sheet(record),
        *(possible[code] for code in _COMMON_FIXES if code in possible),
        *([] if snapshot.calibrated else [calibrating.START]),
        *([phones.ADD] if snapshot.phones.on else ()),
    ]
    return dialog("shortcuts", "Shortcuts", options, cancel="Back")


def at_power_on(snapshot: Snapshot, record: GameRecord) -> Dialog:
    """The shortcuts of an unfinished game, opened at a new one. Undo leads back from that."""
    asked = shortcuts(snapshot, record)
    same = seating.same_players(record.game, "New game, same players")
    other = Option(
        "new_game", "New game, others", partial(seating.who_plays, record.game, snapshot)
    )
    return replace(asked, options=(*asked.options, same, other), selected=len(asked.options))


def _other_endings(game: Game) -> Iterator[Option]:
    if game.phase in (Phase.PLAY, Phase.FINAL) and any(game.scores):
        yield Option("end_game", "End the game now", Amend(EndGame()))
    yield Option("take_up", "Take up an old game", ListUnfinished())


def _corrections(snapshot: Snapshot, now: Moment) -> Iterator[Option]:
    game = now.game
    new_game = Option("new_game", "New game", partial(seating.new_game, game, snapshot))
    if game.phase is Phase.OVER:
        yield new_game
    if options := list(fixes(now)):
        yield _fix([*options, *late_fixes(now)])
    if game.phase in (Phase.PLAY, Phase.FINAL):
        yield Option("end_turn", "End turn, no points", Play((EndTurn(),)))
    yield Option("redo", "Redo", Redo())
    yield Option("players", "Players", partial(seating.players, game, snapshot))
    if game.phase is not Phase.OVER:
        yield new_game


def _doubt(snapshot: Snapshot) -> Iterator[Option]:
    if question := snapshot.record and oldest(snapshot.record, snapshot.preferences.auto_bank):
        yield Option("unsure", "Settle the ?", Ask(question))


def _sheet(record: GameRecord) -> Option:
    return Option("sheet", "Score sheet", partial(sheet, record))


def _late_fix(now: Moment) -> Iterator[Option]:
    if options := list(late_fixes(now)):
        yield _fix(options)


def _fix(options: list[Option]) -> Option:
    return Option("fix", "Fix this throw", partial(dialog, "fix", "Fix this throw", options))


def _lost_die(game: Game) -> Iterator[Option]:
    if game.phase is Phase.OVER or not (game.lost_die or game.rules.dice == DICE):
        return
    count = DICE if game.lost_die else FEWEST_DICE
    label = words.lost_die(count)
    yes = Option("yes", f"Yes, play with {count}", Play((SetDice(count),)))
    asked = partial(dialog, "lost_die", f"{label}?", [yes], "For the rest of this game")
    yield Option("lost_die", label, asked)


def _switch(snapshot: Snapshot, name: Preference) -> Option:
    on = getattr(snapshot.preferences, name)
    label = f"{words.SWITCHES[name]}: {'on' if on else 'off'}"
    return Option(name, label, SetPreference(name, not on))


def _box(snapshot: Snapshot) -> Dialog:
    options = [
        calibrating.START,
        Option("sound", f"Sound: {snapshot.preferences.sound}", partial(_sound, snapshot)),
        _switch(snapshot, "large_type"),
        _switch(snapshot, "auto_bank"),
        date_option(snapshot),
        phones.option(snapshot.phones),
    ]
    return dialog("box", "The box", options)


def _sound(snapshot: Snapshot) -> Dialog:
    now = snapshot.preferences
    labels = {"off": "Off", "chimes": "Chimes only", "voice": "Voice"}
    options = [Option(code, label, SetPreference("sound", code)) for code, label in labels.items()]
    levels = [Option(str(n), str(n), SetPreference("volume", n)) for n in range(1, LOUDEST + 1)]
    volume = partial(dialog, "volume", "Volume", levels, f"Now: {now.volume} of {LOUDEST}")
    options.append(Option("volume", f"Volume: {now.volume}", volume))
    return dialog("sound", "Sound", options, f"Now: {now.sound}")


def _power_off(snapshot: Snapshot) -> Dialog:
    unsaved = any(fault.code == "not_saved" for fault in snapshot.faults)
    outlook = "Unsaved moves are lost!" if unsaved else "The game will resume"
    return dialog("power_off", "Power off?", [Option("yes", "Yes, power off", PowerOff())], outlook)
