"""The OLED's words for events, refusals and faults. A line holds about 24 letters."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import rules
from firmware.panel.dialogs import Notice
from firmware.table import events
from firmware.table.passing import after_bank
from firmware.table.record import Moment, Step
from firmware.table.snapshot import Fault, Hint
from rules import DICE, Game, RuleSet
from vision import Doubt

SWITCHES = {
    "coach": "Coach",
    "hands_free": "Hands-free",
    "auto_bank": "Auto-bank",
    "large_type": "Large type",
    "sound": "Sound",
    "volume": "Volume",
}
_DOUBTS: dict[str, tuple[str, str]] = {
    Doubt.HAND: ("A hand is in the way", "Take it out of the tray"),
    Doubt.MOVING: ("Dice are moving", "Let them come to rest"),
    Doubt.BLURRED: ("Picture is blurred", "Check the lens and focus"),
    Doubt.DARK: ("Too dark to see", "It needs more light"),
    Doubt.STACKED: ("Dice are stacked", "Throw the top one again"),
    Doubt.COCKED: ("A die is cocked", "Throw that one again"),
    Doubt.CUT_OFF: ("A die is out of view", "Slide it further in"),
}
_REFUSALS = {
    "no_camera": ("No camera", ""),
    "nothing_to_bank": ("Nothing to bank", "Throw the dice first"),
    "already_banked": ("Already banked", "Press again for this turn"),
    "computers_turn": ("The computer's turn", "ROLL hurries it"),
    "game_over": ("The game is over", "Hold ROLL: new game"),
    "no_game": ("No game yet", ""),
    "nothing_to_undo": ("Nothing to undo", ""),
    "nothing_to_redo": ("Nothing to redo", ""),
    "nothing_to_fix": ("No throw to fix", "Undo the bank first"),
    "nothing_to_take_up": ("No game to take up", "None is unfinished"),
    "power_off": ("Cannot power off", "See tenk doctor"),
    "stale": ("The game has moved on", "Look, and try again"),
    "error": ("Something went wrong", "The game is safe"),
}
# The warning that stays in the corner, and the notice as the fault begins. {} is its detail.
_FAULTS = {
    "not_saved": ("NOT SAVED", "Not being saved", "{}"),
    "damaged": ("CHECK SCORE", "Saved games damaged", "Last moves may be lost"),
    "moves_lost": ("CHECK SCORE", "This is an older board", "Last moves were not saved"),
    "roll_stuck": ("ROLL STUCK", "ROLL is stuck", "Work it loose"),
    "bank_stuck": ("BANK STUCK", "BANK is stuck", "Work it loose"),
    "no_camera": ("NO CAMERA", "No camera", "ROLL enters dice by hand"),
    "bad_calibration": ("CALIBRATE", "Damaged, so not used:", "{}"),
    "camera_moved": ("CAM MOVED", "The camera has moved", "Play on, or calibrate"),
}


def faces(dice: Sequence[int]) -> str:
    return " ".join(map(str, dice))


def dice_count(count: int) -> str:
    return f"{count} {'die' if count == 1 else 'dice'}"


def either(counts: Sequence[int]) -> str:
    """Like `4`, `4 or 5`, `1, 3 or 4` and `2 to 5`."""
    if len(counts) > 2 and counts[-1] - counts[0] == len(counts) - 1:
        return f"{counts[0]} to {counts[-1]}"
    *others, last = map(str, counts)
    return f"{', '.join(others)} or {last}" if others else last


def day(today: date) -> str:
    return f"{today:%a %-d %b %Y}"


def what_happened(player: str) -> str:
    return f"What did {player} do?"


def _change_of_rules(chosen: RuleSet, was: RuleSet) -> str:
    if chosen == replace(was, bank_hot_dice=not was.bank_hot_dice):
        return "Hot dice may bank" if chosen.bank_hot_dice else "Hot dice must roll"
    if chosen == replace(was, target=chosen.target) != was:
        return f"Play to {chosen.target}"
    if chosen == replace(was, opening=chosen.opening) != was:
        return f"Opening: {chosen.opening or 'none'}"
    return chosen.name


def lost_die(count: int) -> str:
    """The menu's entry that plays on with this many."""
    return "Lost a die" if count < DICE else "Found the die"


def hint(best: Hint, game: Game) -> str:
    """Like "keep 1, throw 5: wins 61%"."""
    play, wins = f"throw {best.throw}" if best.throw else "bank", "wins "
    if best.counters and (best.throw or best.counters != game.counters):
        all_dice = best.counters.dice == game.dice
        play = f"keep {'all' if all_dice else faces(best.counters.dice)}, {play}"
        if len(best.counters.dice) > 3 and not all_dice:  # or the chance would be cut off
            play = play.replace(faces(best.counters.dice), "".join(map(str, best.counters.dice)))
            wins = ""
    if best.wins is None:
        return f"{play}: ~{best.points:.0f}"
    return f"{play}: {wins}{'' if best.exact else '~'}{best.wins:.0%}"


def warning(fault: Fault) -> str:
    return _FAULTS[fault.code][0]


def fault_notice(fault: Fault) -> Notice:
    _, title, detail = _FAULTS[fault.code]
    return Notice(title, detail.format(fault.detail))


def notice(event: events.Event, game: Game | None) -> Notice | None:
    """None for an event that the screen of the game shows by itself."""
    match event:
        case events.Refused():
            return Notice(*_refusal(event, game))
        case events.Undone(step, before) | events.Redone(step, before):
            title = "Undone:" if isinstance(event, events.Undone) else "Redone:"
            return Notice(title, _step(step, before) if step and before else "new game")
        case events.PreferenceSet(value=RuleSet() as chosen, was=RuleSet() as was):
            when = "In this game:" if not game or game.rules == chosen else "From the next game:"
            return Notice(when, _change_of_rules(chosen, was))
        case events.PreferenceSet(name, bool(on)):
            return Notice(f"{SWITCHES[name]} is {'on' if on else 'off'}")
        case events.PreferenceSet(name, value):
            return Notice(f"{SWITCHES[name]}: {value}")
        case events.DateSet(today):
            return Notice("Today is", day(today))
        case events.PhonesSet("forget" | "off" as action, saved):
            title = "Phones are off" if action == "off" else "Phones are forgotten"
            return Notice(title, "" if saved else "Until the power goes")
        case events.DiceChanged(count) if game:
            return Notice(f"Now {count} dice", _after_change_of_dice(game))
        case events.GameBegun(interrupts=True):
            return Notice("Last game is not over", "Hold BANK to go back")
        case events.TargetSet(target):
            return Notice("In this game:", f"Play to {target}")
        case events.TakenUp() if game:
            return Notice("The game goes on", f"Round {game.round}")
        case events.Revised("revised"):
            return Notice("Corrected")
        case events.Woke():
            return Notice("Awake", "That press did no more")
        case events.PoweringOff():
            return Notice("Powering off", "Unplug in 20 seconds")
        case _:
            return None


def _refusal(refused: events.Refused, game: Game | None) -> tuple[str, str]:
    match refused.code:
        case "unclear":
            return _DOUBTS.get(refused.cause, ("Can't read a die", "Slide it a little"))
        case "no_dice":
            return "No dice in the tray", f"Throw {either(refused.expected)}"
        case "not_thrown" if game:
            return "Not thrown yet", _what_to_throw(game, refused.seen)
        case "must_roll":
            every = "five" if game and game.rules.dice < DICE else "six"
            return "Hot dice: no banking", f"Throw all {every} again"
        case "wrong_count":
            return f"I see {dice_count(refused.seen)}", f"Expected {either(refused.expected)}"
        case "not_on_board":
            return "Not on the board", f"{refused.missing} more needed"
        case "too_few_points":
            return "Too little to bank", f"{refused.missing} more needed"
        case "illegal":
            return "Not allowed", refused.cause.capitalize()
        case code:
            return _REFUSALS[code]


def _after_change_of_dice(game: Game) -> str:
    if not game.counters or game.hot_dice:
        return ""
    return "A counter stands in for it" if game.lost_die else "From the next hot dice"


def _what_to_throw(game: Game, lying: int) -> str:
    if game.mid_turn and lying < len(game.dice) and lying in game.dice_to_throw:
        return f"Throw the other {lying}"
    if game.counters and not game.hot_dice:
        bank = ", or BANK" if after_bank(game) else ""
        return f"Throw the other {game.dice_left(game.counters)}{bank}"
    return f"Throw {dice_count(game.dice_to_throw[-1])}"


def _step(done: Step, before: Moment) -> str:
    """A step in a few words, for undo and redo."""
    if all(isinstance(move, rules.SetScore | rules.CorrectTurn) for move in done.moves):
        return _move(done.moves[-1], before.game)
    if done.replaces:
        return "fix of the throw"
    if isinstance(done.moves[0], rules.AddPlayer):
        return _move(done.moves[0], before.game)
    if isinstance(done.moves[0], rules.Keep) and len(done.moves) > 1:
        return _move(done.moves[-1], rules.play(before.game, *done.moves[:-1]))
    return _move(done.moves[0], before.game) + " and next throw" * (len(done.moves) > 1)


def _move(move: rules.Move, game: Game) -> str:
    match move:
        case rules.Throw(dice):
            return f"throw {faces(dice)}"
        case rules.Keep(dice):
            return f"keeping {faces(dice)}"
        case rules.Bank():
            return f"bank of {game.turn_points}"
        case rules.EndTurn(bust):
            return "bust" if bust else f"end of turn, {game.player.name}"
        case rules.Start(seat):
            return f"start by {game.players[seat].name}"
        case rules.AddPlayer(_, name):
            return f"adding {name}"
        case rules.RemovePlayer(seat):
            return f"removing {game.players[seat].name}"
        case rules.SetScore(seat, score):
            return f"score {score} for {game.players[seat].name}"
        case rules.SetComputer(seat, _):
            return f"who plays for {game.players[seat].name}"
        case rules.SetDice(count):
            return f"playing with {count} dice"
        case rules.Rename(_, name):
            return f"the name {name}"
        case rules.MovePlayer(seat):
            return f"new seat for {game.players[seat].name}"
        case rules.SitOut(seat):
            return f"{game.players[seat].name} sitting out"
        case rules.Return(seat):
            return f"return of {game.players[seat].name}"
        case rules.SetTarget(target):
            return f"playing to {target}"
        case rules.EndGame():
            return "end of the game"
        case rules.AddTurn(_, seat):
            return f"added turn, {game.players[seat].name}"
        case rules.GiveTurn(_, seat):
            return f"turn given to {game.players[seat].name}"
        case rules.CorrectTurn(seat):
            return f"fix of a turn, {game.players[seat].name}"
        case _:
            name = rules.score_sheet(game).turns[move.turn].player.name
            return f"{'removed' if isinstance(move, rules.RemoveTurn) else 'fix of a'} turn, {name}"
