"""The score sheet: the turns so far, newest first, and the ways to edit one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import rules
from firmware.panel import fixes
from firmware.panel.dialogs import Dialog, Option, dialog, stepper, which_player
from firmware.table import commands as do
from firmware.table.marks import unsure_turns
from firmware.table.record import GameRecord
from rules import Game, Outcome, Phase, PlayedThrow, PlayedTurn, score_sheet

_DICE_IN_A_ROW, _ROWS = 12, 3


def sheet(record: GameRecord) -> Dialog:
    turns, unsure = score_sheet(record.game).turns, unsure_turns(record)
    options = [
        Option(
            str(len(turns) - number),
            turn.player.name,
            partial(_turn, record, turns, number),
            note=f"{'? ' * (number in unsure)}{_gain(turn)} = {turn.score}",
        )
        for number, turn in reversed(list(enumerate(turns)))
    ]
    if record.game.phase is not Phase.ORDER:
        options.append(Option("add", "Add a latest turn", _add(record.game, len(turns))))
    title = "Score sheet" if record.dated else "Sheet: no date"
    return dialog("sheet", title, options, "" if turns else "No turn has ended yet", cancel="Close")


def _turn(record: GameRecord, turns: Sequence[PlayedTurn], number: int, page: int = 0) -> Dialog:
    turn, options, other = turns[number], [], partial(_turn, record, turns)
    rows = _in_rows(turn.throws)[page * _ROWS :]
    if rows[_ROWS:]:
        options.append(Option("more", "More throws", partial(other, number, page + 1)))
    if number:
        options.append(Option("older", "The turn before", partial(other, number - 1)))
    options += _edits(record, turn, number)
    title = f"{_gain(turn)}: {turn.player.name}"
    asked = dialog("turn", title, options, "" if rows else "Nothing was thrown", cancel="Close")
    return replace(asked, throws=tuple(rows[:_ROWS]))


def _edits(record: GameRecord, turn: PlayedTurn, number: int) -> Iterator[Option]:
    game, throws = record.game, range(len(turn.throws))
    was = turn.gain if turn.counts else turn.points
    correct = partial(_points, game, turn.player, partial(do.SetPoints, number), was)
    yield Option("correct", "Change its points", correct)
    if throws:
        face = partial(_face, record, turn, number)
        yield Option("face", "Change a face", partial(_which_throw, turn, throws, face))
    give = partial(fixes.give, game, number, turn.player.column)
    yield Option("give", "It was somebody else's", give)
    yield Option("remove", "It never happened", do.RemoveTurn(number))
    if open_ := [index for index in throws if len(turn.could_keep(index)) > 1]:
        keep = partial(_counters, turn, number)
        yield Option("counters", "Other counters", partial(_which_throw, turn, open_, keep))
    yield Option("add", "Add a turn before it", _add(game, number))


def _which_throw(turn: PlayedTurn, indexes: Sequence[int], then: Callable[[int], Dialog]) -> Dialog:
    if len(turn.throws) == 1:
        return then(0)
    options = [Option(str(n + 1), "", partial(then, n), turn.throws[n].dice) for n in indexes]
    return dialog("which_throw", "In which throw?", options)


def _face(record: GameRecord, turn: PlayedTurn, number: int, index: int) -> Dialog:
    dice, throw = turn.throws[index].dice, record.now.throws()[turn.throws[index].number]
    places = [place for place in throw.places if place.face in dice]
    return fixes.which_die(dice, places, partial(do.SetFace, number, index))


def _counters(turn: PlayedTurn, number: int, index: int) -> Dialog:
    others = [each for each in turn.could_keep(index) if each != turn.throws[index].kept]
    return fixes.which_counters("Which were kept?", others, partial(do.SetCounters, number, index))


def _add(game: Game, number: int) -> Callable[[], Dialog]:
    def points(seat: int) -> Callable[[], Dialog]:
        return partial(_points, game, game.players[seat], partial(do.AddTurn, number, seat), 0)

    return which_player(game, "Whose turn?", points)


def _points(game: Game, player: rules.Player, edit: Callable[[int], do.Amend], was: int) -> Dialog:
    def total(game: Game) -> int:
        return next(p.score for p in game.players + game.gone if p.column == player.column)

    def at(points: int, steps: list[Option]) -> Dialog:
        title = f"{points}: {player.name}"
        try:
            then = total(rules.play(game, edit(points).move()))
        except rules.IllegalMove:
            return dialog("points", title, steps, f"The total is {total(game)}")
        done = Option("done", f"Make it {points}", edit(points))
        return dialog("points", title, [*steps, done], f"The total would be {then}")

    return stepper(game, at, was, least=min(0, was))


def _gain(turn: PlayedTurn) -> str:
    """Points that do not count are in brackets."""
    text = "Bust" if turn.outcome is Outcome.BUST and not turn.penalty else f"{turn.gain:+}"
    if not turn.counts:
        text = f"({text if turn.outcome is Outcome.BUST else turn.points})"
    return text + "*" * turn.as_played.is_edited


def _in_rows(throws: Sequence[PlayedThrow]) -> list[tuple[PlayedThrow, ...]]:
    rows: list[tuple[PlayedThrow, ...]] = []
    for throw in throws:
        if rows and sum(len(each.dice) for each in (*rows[-1], throw)) <= _DICE_IN_A_ROW:
            rows[-1] += (throw,)
        else:
            rows.append((throw,))
    return rows
