"""The score sheet as JSON, for the game in play and for past ones."""

from collections.abc import Callable, Sequence
from typing import Any

from firmware.table.marks import is_undecided, unsure_turns
from firmware.table.notes import worded
from firmware.table.record import GameRecord, Place
from rules import PlayedThrow, score_sheet

Json = dict[str, Any]
FindPicture = Callable[[Sequence[Place]], Json | None]


def sheet(record: GameRecord, find_picture: FindPicture = lambda _places: None) -> Json:
    """The players are the columns: those who are seated, and then any who left after a turn."""
    game, unsure, moments = record.game, unsure_turns(record), record.now.throws()
    scores = score_sheet(game)
    played = {turn.player.column for turn in scores.turns}
    shown = [*game.players, *(player for player in game.gone if player.column in played)]
    columns = [player.column for player in shown]

    def throw(each: PlayedThrow) -> Json:
        return {
            "dice": each.dice,
            "kept": each.kept.dice if each.kept else (),
            "points": each.kept.points if each.kept else 0,
            "picture": find_picture(moments[each.number].places),
        }

    return {
        "game": record.key,
        "rules": game.rules.name,
        "target": game.rules.target,
        "started": record.started.astimezone().date() if record.dated else None,
        "names": [player.name for player in shown],
        "scores": game.scores,
        "ranking": game.ranking,
        "winners": () if is_undecided(record) else game.winners,
        "race": [scores.race(seat) for seat in range(len(game.players))],
        "turns": [
            {
                "number": number,
                "round": turn.round,
                "column": columns.index(turn.player.column),
                "outcome": turn.outcome,
                "points": turn.points,
                "gain": turn.gain,
                "score": turn.score,
                "taken_over": turn.taken_over,
                "unsure": number in unsure,
                "corrected": turn.as_played.is_edited,
                "written": turn.as_played.written is not None,
                "counts": turn.counts,
                "notes": worded(turn.notes, scores),
                "throws": [
                    throw(each) | {"could_keep": [c.dice for c in turn.could_keep(index)]}
                    for index, each in enumerate(turn.throws)
                ],
            }
            for number, turn in enumerate(scores.turns)
        ],
        "notes": worded(scores.notes, scores),
        "in_play": [*map(throw, scores.in_play)],
    }
