"""What a `?` on a game means: which turns it is on, what it could change, and how it goes."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import lru_cache

from firmware.table.record import GameRecord, Mark, Step
from firmware.table.turns import turns_until
from rules import CorrectTurn, Game, IllegalMove


@lru_cache(maxsize=2)
def standing(record: GameRecord) -> tuple[Mark, ...]:
    """The marks whose steps have been neither undone nor corrected by hand."""
    return tuple(mark for mark in record.marks if _stands(record, mark))


def _stands(record: GameRecord, mark: Mark) -> bool:
    if mark.end > record.position or record.moments[mark.end] not in record.now.backward():
        return False
    later = (move for step in record.steps[mark.end : record.position] for move in step.moves)
    corrected = {move.turn for move in later if isinstance(move, CorrectTurn)}
    return not corrected or corrected.isdisjoint(_turns_of(record, mark))


def unsure_turns(record: GameRecord) -> set[int]:
    """Each by the number of turns that ended before it."""
    return {turn for mark in standing(record) for turn in _turns_of(record, mark)}


def _turns_of(record: GameRecord, mark: Mark) -> range:
    first, last = record.moments[mark.start], record.moments[mark.end]
    others = [[move for step in steps for move in step.moves] for steps in mark.others]
    # The next player's throw is not in doubt if every account ends with it.
    while (
        last.before and last is not first and others and all(m[-1:] == [last.move] for m in others)
    ):
        last, others = last.before, [moves[:-1] for moves in others]
    last = last.before if last.before and last is not first else last
    return range(len(turns_until(first)), len(turns_until(last)) + 1)


def outcome(game: Game) -> Hashable:
    """All that bears on the scores, now or later."""
    busts = tuple(player.busts for player in game.players) if game.rules.punishes_busts else ()
    return game.phase, game.scores, game.seat, game.set_aside, game.choices, game.rules.dice, busts


def settled(record: GameRecord, mark: Mark, steps: tuple[Step, ...]) -> GameRecord:
    """With these in place of the marked steps. Raises `IllegalMove` if later ones do not fit."""
    if steps == record.steps[mark.start : mark.end]:
        return replace(record, marks=tuple(each for each in record.marks if each != mark))
    shift = mark.start + len(steps) - mark.end
    marks = [each for each in record.marks if each.end <= mark.start and each != mark]
    marks += [
        replace(each, start=each.start + shift, end=each.end + shift)
        for each in standing(record)
        if each.start >= mark.end and each != mark and each not in marks
    ]
    later = record.steps[mark.end : record.position]
    return replace(record.rewritten(mark.start, (*steps, *later)), marks=tuple(marks))


def could_change_a_score(record: GameRecord, mark: Mark) -> bool:
    now = outcome(record.game)
    return any(not game or outcome(game) != now for game in _other_games(record, mark))


@lru_cache(maxsize=2)
def is_undecided(record: GameRecord) -> bool:
    """Whether the game seems over, but a mark could change who has won."""
    winners = record.game.winners
    games = (game for mark in standing(record) for game in _other_games(record, mark))
    return bool(winners) and any(not game or game.winners != winners for game in games)


def _other_games(record: GameRecord, mark: Mark) -> Iterator[Game | None]:
    """None for one that cannot be worked out."""
    for steps in mark.others:
        try:
            yield settled(record, mark, steps).game
        except IllegalMove:
            yield None
    if not mark.others:
        yield None
