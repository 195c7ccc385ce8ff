"""Full disks, damaged files and the stored format."""

import json
import resource
import shutil
import signal
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random

import pytest

from firmware.storage import NewerFormat, Store, database, saved_games
from tests.support.rig import has

THOUSAND = "throw 1 1 1 2 3 4; roll"
FORMAT_1 = Path(__file__).parent / "formats/games-1.db"


@pytest.fixture
def table(rig):
    return rig().start()


@contextmanager
def no_room():
    """The kernel refuses to let any file of this process grow."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def test_every_move_is_on_disk_before_it_is_shown(table):
    saved_when_shown = []
    send = table.box.panel.data

    def spy(values):
        saved_when_shown.append(next(saved_games(table.folder)).game == table.game)
        send(values)

    table.box.panel.data = spy
    table(f"{THOUSAND}; throw 5 6 6; roll; bank; hold bank")
    assert len(saved_when_shown) >= 4
    assert all(saved_when_shown)


def test_the_database_is_wal_with_full_sync(tmp_path):
    with closing(database.open_for_writing(tmp_path / "games.db")) as connection:
        modes = [
            connection.execute(f"PRAGMA {p}").fetchone()[0] for p in ("journal_mode", "synchronous")
        ]
    assert modes == ["wal", 2]


def test_play_goes_on_with_a_full_disk_and_saving_catches_up(table):
    table(THOUSAND)
    with no_room():
        banked = table("bank")
        warning = table.view.warning
        table.menu("new_game", "yes", "3")
        table("throw 6; roll")
    has(banked, scores=[1000, 0], faults=["not_saved"])
    assert warning == "NOT SAVED"
    has(table("wait 2"), faults=[])
    has(table("restart"), scores=[0, 0, 0], player=1)
    assert [game.game.scores for game in saved_games(table.folder)] == [(1000, 0), (0, 0, 0)]


def test_a_read_only_disk_resumes_the_game_and_warns(table, monkeypatch):
    table(THOUSAND)
    connect = database._connect
    with monkeypatch.context() as disk:
        disk.setattr(
            database, "_connect", lambda path, mode: connect(path, mode.replace("rwc", "ro"))
        )
        has(table("restart; bank"), scores=[1000, 0], faults=["not_saved"])
    has(table("wait 2; restart"), scores=[1000, 0], faults=[])


def test_a_state_folder_that_cannot_be_made_does_not_stop_play(tmp_path, rig):
    (tmp_path / "state").write_text("in the way")
    has(rig().start()(THOUSAND), turn=1000, faults=["not_saved"])


def long_evening(rig):
    table = rig().start()
    for _ in range(3):
        table(f"{THOUSAND}; bank; throw 2 2 3 3 4 6; roll; " * 8)
        table.menu("new_game", "yes", "same")
        table.start()
    table(THOUSAND)
    table.box.close()
    return table.folder / "games.db", {game.key: game.steps for game in saved_games(table.folder)}


def cut_short(data):
    return data[:-5000]


def no_header(data):
    return bytes(200) + data[200:]


def changed_face(data):
    at = data.rindex(b'"dice":[1,1,1,2,3,4]')
    return data[:at] + b'"dice":[1,1,1,2,3,5]' + data[at + 20 :]


@pytest.mark.parametrize("damage", [cut_short, no_header])
def test_a_damaged_database_is_set_aside_and_what_can_be_read_is_recovered(rig, damage):
    file, before = long_evening(rig)
    damaged = damage(file.read_bytes())
    file.write_bytes(damaged)
    table = rig(players=None)
    assert table.notice.title == "Saved games damaged"
    assert file.with_name("games.db.damaged-1").read_bytes() == damaged
    has(table("wait 30"), faults=["damaged"])
    after = {game.key: game.steps for game in saved_games(table.folder)}
    assert all(before[key][: len(steps)] == steps for key, steps in after.items())
    assert len(after) >= 3
    assert after == before or damage is cut_short
    has(table("restart"), faults=[], names=["Ann", "Bob"])


def test_a_damaged_database_on_a_full_disk_is_recovered_once_there_is_room(rig):
    file, _ = long_evening(rig)
    file.write_bytes(no_header(file.read_bytes()))
    with no_room():
        table = rig(players=None)
        waiting = table("wait 2")
    has(waiting, phase="setup", faults=["not_saved"])
    has(table("wait 2"), turn=1000, asks=None, faults=["damaged"])


def test_a_changed_face_is_caught_and_never_scored(rig):
    table = rig().start()
    table(THOUSAND)
    table.box.close()
    file = table.folder / "games.db"
    file.write_bytes(changed_face(file.read_bytes()))
    has(rig(players=None)("wait 0"), phase="play", turn=0)
    assert file.with_name("games.db.damaged-1").exists()


def test_no_damage_crashes_the_store_or_invents_a_step(rig, tmp_path):
    file, before = long_evening(rig)
    whole, random = file.read_bytes(), Random(5)
    for attempt in range(40):
        data, at = bytearray(whole), random.randrange(64, len(whole))
        size = min(random.choice([1, 30, 4096]), len(whole) - at)
        data[at : at + size] = random.randbytes(size)
        folder = tmp_path / str(attempt)
        folder.mkdir()
        (folder / "games.db").write_bytes(data[:at] if attempt % 5 == 0 else data)
        with closing(Store(folder)) as store:
            if game := store.game():
                assert before[game.key][: len(game.steps)] == game.steps
                store.save(game)
            assert store.trouble is None


def test_a_file_that_is_no_database_is_kept_too(rig, tmp_path):
    (tmp_path / "state").mkdir()
    (tmp_path / "state/games.db").write_text("shopping list")
    has(rig().start()(f"{THOUSAND}; restart"), turn=1000)
    assert (tmp_path / "state/games.db.damaged-1").read_text() == "shopping list"


def test_a_newer_database_is_refused_and_left_alone(rig, tmp_path):
    (tmp_path / "state").mkdir()
    file = Path(shutil.copy(FORMAT_1, tmp_path / "state/games.db"))
    with closing(sqlite3.connect(file)) as connection:
        connection.execute(f"PRAGMA user_version = {database.FORMAT + 1}")
    before = file.read_bytes()
    with pytest.raises(NewerFormat, match="newer version"):
        rig()
    assert file.read_bytes() == before


def test_games_of_format_1_open_whole(rig, tmp_path):
    """The fixture and its description are never made again: they are the promise."""
    (tmp_path / "state").mkdir()
    shutil.copy(FORMAT_1, tmp_path / "state/games.db")
    expected = json.loads(FORMAT_1.with_suffix(".json").read_text(encoding="utf-8"))
    assert [
        {
            "rules": [game.game.rules.name, game.game.rules.target, game.game.rules.opening],
            "names": [player.name for player in game.game.players],
            "scores": list(game.game.scores),
            "winners": list(game.game.winners),
            "steps": len(game.steps),
            "misread": sum(step.misread for step in game.steps),
            "doubts": game.doubts,
        }
        for game in saved_games(tmp_path / "state")
    ] == expected["games"]
    table = rig(players=None)
    has(table("wait 0"), **expected["resumes"])
    has(table.menu("redo"), **expected["redoes"])
    assert table.snapshot.preferences.coach
