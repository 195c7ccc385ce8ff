"""Stored moves score as they did. The fixtures are never made again: they are the promise.

`seats-1` was written by release e98d8d7 and `seats-2` by e8d8547, each with what it showed.
"""

import json
import zipfile
from contextlib import closing
from pathlib import Path
from typing import get_args

import msgspec
import pytest

from firmware.storage import Archive, StoredGame
from firmware.storage.codec import _NAMES, decode_game, encode_game
from rules import AddTurn, EndTurn, Move, RemoveTurn, SetPoints, play, score_sheet
from tests.firmware.stored_games import Tenk

FORMATS = Path(__file__).parent / "formats"


@pytest.fixture(params=["seats-1", "seats-2"])
def released(request, tmp_path, capsys):
    with zipfile.ZipFile(FORMATS / f"{request.param}.zip") as files:
        files.extractall(tmp_path)
    return Tenk(tmp_path, capsys), json.loads((FORMATS / f"{request.param}.json").read_bytes())


def stored_games(folder):
    with closing(Archive(folder)) as archive:
        return [archive.stored(head.key) for head in archive.heads()]


def test_joins_changes_of_seat_and_corrections_score_the_same_and_play_on(released):
    tenk, expected = released
    games = zip(tenk.json("history"), stored_games(tenk.folder), expected, strict=True)
    for listed, stored, then in games:
        game, turns = decode_game(stored).game, tenk.json("history", listed["game"])
        assert then == {key: listed[key] for key in ("players", "scores", "winners", "phase")} | {
            "player": game.seat,
            "turn": game.turn_points,
            "on_board": [player.on_board for player in game.players],
            "turns": [[t[key] for key in ("player", "outcome", "points", "score")] for t in turns],
        }
        assert encode_game(decode_game(stored)).steps == stored.steps
        if not game.winners:
            assert len(score_sheet(play(game, EndTurn())).turns) == len(turns) + 1
        again = score_sheet(play(game, AddTurn(0, 0, 0), RemoveTurn(0))).turns
        assert [turn.player.name for turn in again] == [turn["player"] for turn in turns]


def test_an_old_correction_that_crowned_the_wrong_winner_is_put_right_by_any_edit(tmp_path):
    with zipfile.ZipFile(FORMATS / "seats-2.zip") as files:
        files.extractall(tmp_path)
    game = decode_game(stored_games(tmp_path)[0]).game
    assert (game.scores, game.winners) == ((1050, 1050, 0), (1,))
    assert play(game, SetPoints(2, 50)).winners == (0,)


def test_a_game_with_every_kind_of_edit():
    record = decode_game(
        msgspec.json.decode((FORMATS / "edits-3.json").read_bytes(), type=StoredGame)
    )
    turns = [(turn.player.name, turn.gain) for turn in score_sheet(record.game).turns]
    assert turns == [("Ann", 1050), ("Bob", 1500), ("Cy", 1150), ("Ann", 50), ("Bob", 300)]
    assert (record.game.scores, record.game.winners) == ((1100, 1800, 1150), (1,))
    assert set(_NAMES) == set(get_args(Move))
