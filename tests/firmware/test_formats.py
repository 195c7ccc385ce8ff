"""What earlier versions stored. The fixtures are never made again: they are the promise."""

import json
import shutil
import sqlite3
import sys
import zipfile
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from firmware.storage import NewerFormat, Store, files
from tests.firmware.stored_games import Tenk, saved_games
from tests.support.disk import no_room
from tests.support.rig import has

FORMATS = Path(__file__).parent / "formats"


def described(name):
    return json.loads((FORMATS / f"{name}.json").read_text(encoding="utf-8"))


@pytest.fixture
def state(tmp_path):
    (tmp_path / "state").mkdir()
    return tmp_path / "state"


@pytest.fixture
def open_log(state):
    """As release e98d8d7 left it after eight banks and a kill -9. The last game is only in the log,
    and one with nothing played lies before it."""
    with zipfile.ZipFile(FORMATS / "open-log-1.zip") as folder:
        folder.extractall(state)
    return state


def descriptions(folder):
    return [
        {
            "rules": [game.game.rules.name, game.game.rules.target, game.game.rules.opening],
            "names": [player.name for player in game.game.players],
            "scores": list(game.game.scores),
            "winners": list(game.game.winners),
            "steps": len(game.steps),
            "misread": sum(step.misread for step in game.steps),
            "doubts": game.doubts,
        }
        for game in saved_games(folder)
    ]


@pytest.mark.parametrize("name", ["games-1", "games-2"])
def test_games_open_whole(rig, state, name):
    shutil.copy(FORMATS / f"{name}.db", state / "games.db")
    expected = described(name)
    assert descriptions(state) == expected["games"]
    table = rig(players=None)
    assert descriptions(state) == expected["games"]
    has(table("wait 3"), **expected["resumes"], faults=[])
    has(table.menu("redo"), **expected["redoes"])
    assert table.snapshot.preferences.coach


def test_a_backup_of_format_1_is_restored_whole(state, capsys):
    Tenk(state, capsys).text("restore", FORMATS / "backup-1.zip")
    assert descriptions(state) == described("games-2")["games"]
    assert 'rules = "ours.toml"' in (state / "settings.toml").read_text()
    assert "rounds = 10" in (state / "ours.toml").read_text()


@pytest.fixture(params=[1, 2, 3])
def released(request, tmp_path):
    """A state folder from formats/make_folder.py, and what its release said of it.

    Format 1 is from release e98d8d7, and format 2 from e8d8547.
    """
    shutil.unpack_archive(FORMATS / f"folder-{request.param}.zip", tmp_path)
    said = json.loads((tmp_path / "said.json").read_text())
    return said["resumes"], [{"dated": True} | game for game in said["history"]]


def plays_on(table, resumes):
    has(table("wait 4"), **resumes, faults=[])
    assert table.snapshot.preferences.coach
    scores = [*resumes["scores"]]
    scores[resumes["player"]] += resumes["turn"]
    has(table("bank; restart"), scores=scores, faults=[])


def test_a_killed_releases_folder_gives_the_same_scores_and_plays_on(
    released, rig, tmp_path, capsys
):
    (resumes, history), tenk = released, Tenk(tmp_path / "state", capsys)
    assert any(path.stat().st_size for path in tenk.folder.glob("*-wal"))
    assert tenk.json("history") == history
    plays_on(rig(players=None), resumes)
    assert tenk.json("history")[:-1] == history[:-1]
    assert not list(tenk.folder.glob("*damaged*"))


@pytest.mark.parametrize("source", ["backup.zip", "old/games.db"])
def test_a_releases_backup_gives_the_same_scores_and_plays_on(
    released, rig, tmp_path, capsys, source
):
    (tmp_path / "state").rename(tmp_path / "old")
    (tmp_path / "state").mkdir()
    (resumes, history), tenk = released, Tenk(tmp_path / "state", capsys)
    # The first release had no other backup than a copy of its files.
    file = tmp_path / (source if (tmp_path / source).exists() else "old/games.db")
    tenk.text("restore", file)
    assert tenk.json("history") == history
    plays_on(table := rig(players=None), resumes)
    table.box.close()
    assert tenk.json("restore", file)[0]["games"]["present"] == len(history)


def test_an_open_log_is_read_where_sqlite_cannot_index_it_on_the_disk(open_log):
    before = descriptions(open_log)
    (open_log / "games.db-shm").unlink(missing_ok=True)
    with no_room():
        assert descriptions(open_log) == before


def test_a_newer_database_is_refused_and_left_alone(rig, state):
    file = Path(shutil.copy(FORMATS / "games-2.db", state / "games.db"))
    with closing(sqlite3.connect(file)) as connection:
        connection.execute(f"PRAGMA user_version = {files.FORMAT + 1}")
    before = file.read_bytes()
    with pytest.raises(NewerFormat, match="newer version"):
        rig()
    assert file.read_bytes() == before


def test_a_folder_with_an_open_log_gives_the_same_history_and_resumes(open_log, rig, capsys):
    expected, tenk = described("open-log-1"), Tenk(open_log, capsys)
    resumes = expected.pop("resumes")
    expected["history"] = [game | {"dated": True} for game in expected["history"]]
    for line in ("history 1", "history last"):
        added = {"unsure": False, "corrected": False, "counts": True}
        expected[line] = [turn | added | {"turn": n} for n, turn in enumerate(expected[line], 1)]
    old = {suffix: (open_log / f"games.db{suffix}").read_bytes() for suffix in ("", "-wal")}
    assert {line: tenk.json(*line.split()) for line in expected} == expected
    table = rig(players=None)
    has(table("wait 3"), **resumes)
    assert table.snapshot.preferences.coach
    assert {line: tenk.json(*line.split()) for line in expected} == expected
    assert {s: (open_log / f"games.db.format-1{s}").read_bytes() for s in old} == old


def moments_of(work, folder):
    """The folder's files as a kill would leave them, before each line that the storage runs."""
    moments, last = [], []

    def trace(frame, _event, _argument):
        if Path(frame.f_code.co_filename).stem not in (
            "atomic",
            "files",
            "marks",
            "pair",
            "rebuilding",
        ):
            return None
        paths = [path for path in folder.rglob("*") if path.is_file()]
        stamps = [(path, path.stat().st_size, path.stat().st_mtime_ns) for path in paths]
        if stamps != last:
            last[:] = stamps
            moments.append({path.relative_to(folder): path.read_bytes() for path in paths})
        return trace

    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(None)
    return moments


def resumed(folder):
    with closing(Store(folder)) as table:
        game = table.game()
        assert table.trouble is None
        return game and game.game.scores, table.warnings


@pytest.mark.parametrize("damaged", [False, True], ids=["migration", "recovery"])
def test_a_kill_at_any_moment_of_a_rebuild_loses_nothing(open_log, tmp_path, damaged):
    before, kept = descriptions(open_log), "games.db.damaged-1" if damaged else "games.db.format-1"
    if damaged:
        resumed(open_log)
        (open_log / "games.db").write_bytes(b"")
    old = (open_log / "games.db").read_bytes()
    moments = moments_of(lambda: resumed(open_log), open_log)
    assert len(moments) > 10
    for number, moment in enumerate(moments):
        folder = tmp_path / str(number)
        for name, data in moment.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        assert descriptions(folder) == before
        assert resumed(folder) == ((4000, 4200), ["damaged"] * damaged)
        assert descriptions(folder) == before
        assert (folder / kept).read_bytes() == old


def test_damage_to_an_open_log_of_format_1_is_never_silent(open_log, tmp_path):
    whole, random = (open_log / "games.db-wal").read_bytes(), Random(1)
    places = [0, 17, 21, 30, 40, len(whole) - 4120 + 7, len(whole) - 1]
    for attempt, at in enumerate([*places, *random.sample(range(len(whole)), 13)]):
        folder = shutil.copytree(open_log, tmp_path / str(attempt))
        flipped = whole[:at] + bytes([whole[at] ^ 8]) + whole[at + 1 :]
        log = whole[:at] if attempt % 3 == 2 else flipped
        (folder / "games.db-wal").write_bytes(log)
        assert resumed(folder)[1] == ["damaged"], at
        assert (folder / "games.db.damaged-1-wal").read_bytes() == log


def test_a_damaged_game_of_format_1_leaves_the_others_their_numbers(open_log, tenk):
    with closing(sqlite3.connect(open_log / "games.db")) as connection, connection:
        connection.execute("UPDATE games SET game = 'x' || game WHERE id = 1")
    for _ in ("before", "after"):
        lines = tenk("history", "--state", open_log, "--json")[1]
        assert [json.loads(line)["game"] for line in lines] == [2]
        assert resumed(open_log) == ((4000, 4200), ["damaged"])
