"""The score sheet as JSON, for the game in play and for past ones."""

from collections.abc import Callable, Sequence
from typing import Any

from firmware.table.marks import is_undecided, unsure_turns
from firmware.table.record import GameRecord, Place
from firmware.table.turns import (
    Change,
    changes_in_play,
    last_corrections,
    played_turns,
    throws_of,
)
from rules import Throw

Json = dict[str, Any]
FindPicture = Callable[[Sequence[Place]], Json | None]


def sheet(record: GameRecord, find_picture: FindPicture = lambda _places: None) -> Json:
    """The players are the columns: those who are seated, and then any who left."""
    game, turns, unsure = record.game, played_turns(record), unsure_turns(record)
    places = {id(moment.move): moment.places for moment in record.now.backward()}
    seated = [player.name for player in game.players]
    names = list(dict.fromkeys([*seated, *(turn.player.name for turn in turns)]))

    def throws(changes: Sequence[Change]) -> list[Json]:
        moves = [move for _, move, _ in changes if isinstance(move, Throw)]
        return [
            {
                "dice": throw.dice,
                "kept": throw.kept.dice if throw.kept else (),
                "points": throw.kept.points if throw.kept else 0,
                "picture": find_picture(places[id(move)]),
            }
            for throw, move in zip(throws_of(list(changes)), moves, strict=True)
        ]

    return {
        "game": record.key,
        "rules": game.rules.name,
        "target": game.rules.target,
        "started": record.started.astimezone().date() if record.dated else None,
        "names": names,
        "scores": game.scores,
        "winners": () if is_undecided(record) else game.winners,
        "turns": [
            {
                "number": number,
                "round": turn.round,
                "column": names.index(turn.player.name),
                "outcome": turn.outcome,
                "points": turn.points,
                "gain": turn.gain,
                "score": turn.score,
                "taken_over": turn.taken_over,
                "unsure": number in unsure,
                "corrected": turn.is_corrected,
                "notes": turn.corrections,
                "throws": throws(turn.changes),
            }
            for number, turn in enumerate(turns)
        ],
        "notes": last_corrections(record),
        "in_play": throws(changes_in_play(record.now)),
    }
