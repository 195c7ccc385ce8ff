"""The score sheet: the turns so far, newest first. Only a correction changes anything."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import rules
from firmware.panel.dialogs import Dialog, Option, dialog, withholding
from firmware.table.commands import Play
from firmware.table.marks import unsure_turns
from firmware.table.record import GameRecord
from firmware.table.turns import PlayedThrow, PlayedTurn, played_turns
from rules import Game, Outcome

_DICE_IN_A_ROW, _ROWS = 12, 3


def sheet(record: GameRecord) -> Dialog:
    turns, unsure = list(played_turns(record)), unsure_turns(record)
    options = [
        Option(
            str(len(turns) - number),
            turn.player.name,
            partial(_turn, record.game, turns, number),
            note=f"{'? ' * (number in unsure)}{_gain(turn)} = {turn.score}",
        )
        for number, turn in reversed(list(enumerate(turns)))
    ]
    title = "Score sheet" if record.dated else "Sheet: no date"
    return dialog("sheet", title, options, "" if turns else "No turn has ended yet", cancel="Close")


def _turn(game: Game, turns: Sequence[PlayedTurn], number: int, page: int = 0) -> Dialog:
    turn, options = turns[number], []
    rows = _in_rows(turn.throws)[page * _ROWS :]
    if rows[_ROWS:]:
        options.append(Option("more", "More throws", partial(_turn, game, turns, number, page + 1)))
    if number:
        options.append(Option("older", "The turn before", partial(_turn, game, turns, number - 1)))
    if turn.player.name in (names := [player.name for player in game.players]):
        correct = partial(_points, game, names.index(turn.player.name), number, turn.gain)
        options.append(Option("correct", "Change its points", correct))
    title = f"{_gain(turn)}: {turn.player.name}"
    asked = dialog("turn", title, options, "" if rows else "Nothing was thrown", cancel="Close")
    return replace(asked, throws=tuple(rows[:_ROWS]))


def _points(
    game: Game, seat: int, number: int, was: int, change: int = 0, selected: int = 0
) -> Dialog:
    """The same step stays selected, to be repeated."""
    sizes = sorted({1000, 100, rules.score_step(game.rules)}, reverse=True)
    steps = [
        Option(f"{by:+}", f"{by:+}", partial(_points, game, seat, number, was, changed, index))
        for index, by in enumerate(sizes + [-size for size in sizes], 1)
        for changed in [max(change + by, min(0, -was))]
    ]
    move, total = rules.CorrectTurn(seat, number, change), game.scores[seat] + change
    done = Option("done", f"Make it {was + change}", Play((move,)))
    title, text = f"{was + change}: {game.players[seat].name}", f"The total would be {total}"
    asked = replace(dialog("points", title, [*steps, done], text), selected=selected)
    if not change:
        return withholding(replace(asked, text=f"The total is {total}"), "done")
    try:
        rules.play(game, move)
    except rules.IllegalMove:
        return withholding(replace(asked, text=f"No total can be {total}"), "done")
    return asked


def _gain(turn: PlayedTurn) -> str:
    text = "Bust" if turn.outcome is Outcome.BUST and not turn.penalty else f"{turn.gain:+}"
    return text + "*" * turn.is_corrected


def _in_rows(throws: Sequence[PlayedThrow]) -> list[tuple[PlayedThrow, ...]]:
    rows: list[tuple[PlayedThrow, ...]] = []
    for throw in throws:
        if rows and sum(len(each.dice) for each in (*rows[-1], throw)) <= _DICE_IN_A_ROW:
            rows[-1] += (throw,)
        else:
            rows.append((throw,))
    return rows
