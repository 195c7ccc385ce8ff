"""What a `?` on a game means: which turns it is on, what it could change, and how it goes."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from firmware.table.record import GameRecord, Mark, Moment, Source, Step
from rules import (
    AddTurn,
    CorrectTurn,
    Edit,
    EndTurn,
    Game,
    IllegalMove,
    Move,
    RemoveTurn,
    score_sheet,
)


def between(start: int, shown: tuple[Step, ...], others: Sequence[tuple[Step, ...]]) -> Mark:
    """A mark on only the steps in which the accounts differ. They all begin at `start`."""

    def agree(at: int) -> bool:
        return all([shown, *others]) and {each[at].moves for each in others} == {shown[at].moves}

    while agree(0):
        start, shown, others = start + 1, shown[1:], [each[1:] for each in others]
    while agree(-1):
        shown, others = shown[:-1], [each[:-1] for each in others]
    return Mark(start, start + len(shown), tuple(others))


@lru_cache(maxsize=2)
def standing(record: GameRecord) -> tuple[Mark, ...]:
    """The marks whose steps have been neither undone nor corrected by hand."""
    return tuple(mark for mark in record.marks if _stands(record, mark))


def _stands(record: GameRecord, mark: Mark) -> bool:
    if mark.end > record.position or record.moments[mark.end] not in record.now.backward():
        return False
    return not _edits_after(record, mark) or bool(_turns_of(record, mark))


def unsure_turns(record: GameRecord) -> set[int]:
    """The numbers, from 0, of the turns that have a `?`."""
    return {turn for mark in standing(record) for turn in _turns_of(record, mark)}


def _edits_after(record: GameRecord, mark: Mark) -> list[Edit | CorrectTurn]:
    later = (move for step in record.steps[mark.end : record.position] for move in step.moves)
    return [move for move in later if isinstance(move, Edit | CorrectTurn)]


def _turns_of(record: GameRecord, mark: Mark) -> list[int]:
    """The present numbers of a mark's turns; none if a player has since edited one of them."""
    first, last = record.moments[mark.start], record.moments[mark.end]
    others = [[move for step in steps for move in step.moves] for steps in mark.others]
    # The next player's throw is not in doubt if every account ends with it.
    while (
        last.before and last is not first and others and all(m[-1:] == [last.move] for m in others)
    ):
        last, others = last.before, [moves[:-1] for moves in others]
    last = last.before if last.before and last is not first else last
    turns = [*range(_turns_ended(first), _turns_ended(last) + 1)]
    for edit in _edits_after(record, mark):
        if edit.turn in turns and not isinstance(edit, AddTurn):
            return []
        turns = [_number_after(edit, turn) for turn in turns]
    return turns


def _turns_ended(moment: Moment) -> int:
    return len(score_sheet(moment.game).turns)


def _number_after(move: Move, turn: int) -> int:
    """A turn's number after this move, which may add or remove an earlier turn."""
    if isinstance(move, AddTurn):
        return turn + (move.turn <= turn)
    return turn - (isinstance(move, RemoveTurn) and move.turn < turn)


def outcome(game: Game) -> Hashable:
    """All that bears on the scores, now or later."""
    busts = tuple(player.busts for player in game.players) if game.rules.punishes_busts else ()
    return game.phase, game.scores, game.seat, game.set_aside, game.choices, game.rules.dice, busts


def settled(record: GameRecord, mark: Mark, steps: tuple[Step, ...]) -> GameRecord:
    """The record with these in place of the marked steps. Raises `IllegalMove` on a misfit."""
    if steps == record.steps[mark.start : mark.end]:
        return replace(record, marks=tuple(each for each in record.marks if each != mark))
    shift = mark.start + len(steps) - mark.end
    marks = [each for each in record.marks if each.end <= mark.start and each != mark]
    marks += [
        replace(each, start=each.start + shift, end=each.end + shift)
        for each in standing(record)
        if each.start >= mark.end and each != mark and each not in marks
    ]
    again, later = record.rewritten(mark.start, steps), record.steps[mark.end : record.position]
    if _edits_after(record, mark):
        more = _turns_ended(again.now) - _turns_ended(record.moments[mark.end])
        later = tuple(_renumbered(later, _turns_ended(record.moments[mark.start]), more))
    again = again.rewritten(again.position, later)
    for at, step in enumerate(later, mark.end):
        if _goes_astray(step, record.moments[at].game, again.moments[at + shift].game):
            raise IllegalMove("a later move would be made for another player")
    return replace(again, marks=tuple(marks))


def _goes_astray(step: Step, was: Game, now: Game) -> bool:
    """Whether a step that was meant for one player would be played for another.

    The camera's throws belong to whoever's turn it is, and so does a turn that they end.
    """
    ends_turn = any(isinstance(move, EndTurn) for move in step.moves)
    is_for_one = step.source is Source.COMPUTER or (
        ends_turn and not (step.places and now.mid_turn)
    )
    return is_for_one and was.seat != now.seat


def _renumbered(steps: tuple[Step, ...], marked: int, more: int) -> Iterator[Step]:
    """Renumbers the later edits, now that the marked steps hold `more` turns than they did."""
    for step in steps:
        moves = list[Move]()
        for move in step.moves:
            if isinstance(move, Edit | CorrectTurn) and move.turn > marked:
                moves.append(replace(move, turn=move.turn + more))
            else:
                moves.append(move)
                marked = _number_after(move, marked)
        yield replace(step, moves=tuple(moves))


def could_change_a_score(record: GameRecord, mark: Mark) -> bool:
    now = outcome(record.game)
    return any(not game or outcome(game) != now for game in _other_games(record, mark))


@lru_cache(maxsize=2)
def is_undecided(record: GameRecord) -> bool:
    """Whether the game seems over, but a mark could change who has won."""
    shown = record.game.winners
    games = (game for mark in standing(record) for game in _other_games(record, mark))
    return bool(shown) and any(not game or game.winners != shown for game in games)


def winners(record: GameRecord) -> tuple[int, ...]:
    """The winning seats. There are none while a mark could change who they are."""
    return () if is_undecided(record) else record.game.winners


def _other_games(record: GameRecord, mark: Mark) -> Iterator[Game | None]:
    """The game as each of a mark's other accounts leaves it, or None if that is unknown."""
    for steps in mark.others:
        try:
            yield settled(record, mark, steps).game
        except IllegalMove:
            yield None
    if not mark.others:
        yield None
