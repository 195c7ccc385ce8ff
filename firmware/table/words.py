"""The table's words for what it refuses and what it undoes. A line holds about 24 letters."""

from collections.abc import Sequence

import rules
from firmware.table.messages import Refusal
from firmware.table.record import Moment, Source, Step
from rules import Game
from vision import Doubt

_DOUBTS = {
    Doubt.HAND: ("A hand is in the way", "Take it out, then ROLL"),
    Doubt.MOVING: ("Dice are moving", "Let them rest, then ROLL"),
    Doubt.BLURRED: ("Picture is blurred", "Check the lens and focus"),
    Doubt.DARK: ("Too dark to see", "More light, then ROLL"),
    Doubt.STACKED: ("Dice are stacked", "Throw the top one again"),
    Doubt.COCKED: ("A die is cocked", "Throw that one again"),
    Doubt.CUT_OFF: ("A die is out of view", "Slide it in, then ROLL"),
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


def unclear(doubt: Doubt | None) -> Refusal:
    unsure = ("Can't read a die", "Slide it a bit, then ROLL")
    return Refusal("unclear", *(_DOUBTS.get(doubt, unsure) if doubt else unsure))


def not_thrown(game: Game, lying: int) -> Refusal:
    if game.mid_turn and lying < len(game.dice) and lying in game.dice_to_throw:
        advice = f"Throw the other {lying}"
    elif game.counters and not game.hot_dice:
        advice = f"Throw the other {game.dice_left(game.counters)}, or BANK"
    else:
        advice = f"Throw {dice_count(game.dice_to_throw[-1])}"
    return Refusal("not_thrown", "Not thrown yet", advice)


def wrong_count(seen: int, expected: Sequence[int]) -> Refusal:
    return Refusal("wrong_count", f"I see {dice_count(seen)}", f"Expected {either(expected)}")


def illegal(error: rules.IllegalMove) -> Refusal:
    match error:
        case rules.WrongCount():
            return wrong_count(error.thrown, error.expected)
        case rules.NothingToBank():
            return Refusal("nothing_to_bank", "Nothing to bank", "Throw first, then ROLL")
        case rules.MustRoll():
            return Refusal("must_roll", "Hot dice: no banking", "Throw all six again")
        case rules.NotOnBoard():
            return Refusal("not_on_board", "Not on the board", f"{error.missing} more needed")
        case rules.TooFewPoints():
            return Refusal("too_few_points", "Too little to bank", f"{error.missing} more needed")
        case _:
            return Refusal("illegal", "Not allowed", str(error).capitalize())


def step(done: Step, before: Moment) -> str:
    """A step in a few words, for undo and redo."""
    if done.replaces:
        return "fix of the throw"
    if done.source is Source.COMPUTER:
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
