"""tenk backup and tenk restore."""

import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from firmware.backup.file import backup_bytes
from firmware.config.settings import load_settings
from firmware.storage import Store
from firmware.storage.database import Ledger
from firmware.table.record import Step
from rules import Bank, EndTurn
from tests.firmware.stored_games import Tenk, record_of, store, whole_game
from tests.rules.positions import BUST, throw

CALIBRATION = Path(__file__).parent / "formats/calibration-1.toml"
SETTINGS = '[game]\nplayers = ["Zoë", "Bob"]  # clockwise\nrules = "ours.toml"\n'
IN_PLAY = record_of(["Zoë", "Bob"], throw("111234"))


@pytest.fixture
def box(tmp_path, capfd):
    def make(name):
        (tmp_path / name).mkdir()
        return Tenk(tmp_path / name, capfd)

    return make


@pytest.fixture
def old(box):
    old = box("old")
    store(old.folder, *(whole_game("AB", seed, "kingdom-come") for seed in range(3)), IN_PLAY)
    with closing(Store(old.folder)) as table:
        table.save_preference("coach", {"chosen": True, "setting": False})
    (old.folder / "settings.toml").write_text(SETTINGS, "utf-16")
    (old.folder / "ours.toml").write_text("target = 5000")
    (old.folder / "pyproject.toml").write_text("[project]")
    shutil.copy(CALIBRATION, old.folder / "calibration.toml")
    old.text("forget", 2)
    return old


@pytest.fixture
def backup(old, tmp_path):
    old.text("backup", tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def record(tenk):
    lines = ("history", "history --forgotten", "history last", "stats", "stats records")
    return [tenk.json(*line.split()) for line in lines]


def files(folder):
    """Less those that only reading or locking leaves."""
    passing = ("-shm", "-wal", ".lock", "summaries")
    found = (p for p in folder.rglob("*") if p.is_file() and not p.name.endswith(passing))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def outcomes(tenk, *arguments):
    (result,) = tenk.json("restore", *arguments)
    fates = {Path(each["file"]).name: each["outcome"] for each in result["files"]}
    return {outcome: count for outcome, count in result["games"].items() if count}, fates


def test_a_new_box_becomes_the_same_as_the_old(old, backup, box):
    new = box("new")
    new.text("restore", backup)
    assert record(new) == record(old)
    for name in ("settings.toml", "ours.toml", "calibration.toml"):
        assert (new.folder / name).read_bytes() == (old.folder / name).read_bytes()
    assert not (new.folder / "pyproject.toml").exists()
    with closing(Store(new.folder)) as table:
        assert (table.game().game, table.warnings) == (IN_PLAY.game, [])
        assert table.preferences()["coach"]["chosen"]


def test_with_only_a_state_folder_the_settings_go_there(backup, tenk, tmp_path):
    status, out, _ = tenk("restore", backup, "--state", tmp_path / "new/state")
    assert (status, out[-1]) == (
        0,
        f"To use them, give --settings {tmp_path}/new/state/settings.toml",
    )
    assert load_settings(tmp_path / "new/state/settings.toml").game.rules.target == 5000


def test_a_rule_file_from_elsewhere_comes_to_lie_beside_the_settings(old, box, tmp_path):
    (tmp_path / "gran.toml").write_text("target = 3000")
    (old.folder / "settings.toml").write_text(f'[Game]\nRules = "{tmp_path}/gran.toml"  # hers')
    old.text("backup", tmp_path / "backup.zip")
    (tmp_path / "gran.toml").unlink()
    (new := box("new")).text("restore", tmp_path / "backup.zip")
    assert load_settings(new.folder / "settings.toml").game.rules.target == 3000
    assert "# hers" in (new.folder / "settings.toml").read_text()


@pytest.fixture
def used(box):
    used = box("used")
    store(used.folder, record_of(["Cy", "Dee"], BUST))
    (used.folder / "settings.toml").write_text('[game]\nplayers = ["Cy", "Dee"]')
    return used


def test_a_used_box_keeps_all_that_it_has(old, backup, used):
    before = used.json("history"), (used.folder / "settings.toml").read_bytes()
    games, fates = outcomes(used, backup)
    assert games == {"added": 3, "renumbered": 1}
    assert (fates["settings.toml"], fates["calibration.toml"]) == ("differs", "restored")
    first, *others = old.json("history")
    listed = sorted(used.json("history"), key=lambda game: game["game"])
    assert listed == [*before[0], *others, first | {"game": 5}]
    assert (used.folder / "settings.toml").read_bytes() == before[1]
    assert (used.folder / "restored/settings.toml").read_text("utf-16") == SETTINGS
    with closing(Store(used.folder)) as table:
        assert table.game().game.player.name == "Dee"


@pytest.mark.parametrize("options", [(), ("--replace",)])
def test_twice_is_the_same_as_once(backup, used, options):
    used.text("restore", backup, *options)
    once = record(used), files(used.folder).keys(), (used.folder / "settings.toml").read_bytes()
    assert outcomes(used, backup, *options)[0] == {"present": 4}
    assert (record(used), files(used.folder).keys()) == once[:2]
    assert (used.folder / "settings.toml").read_bytes() == once[2]


def test_a_file_is_replaced_only_when_asked_and_is_kept_even_then(backup, used):
    before = (used.folder / "settings.toml").read_bytes()
    assert outcomes(used, backup, "--replace")[1]["settings.toml"] == "replaced"
    assert (used.folder / "settings.toml").read_text("utf-16") == SETTINGS
    assert (used.folder / "settings.toml.previous").read_bytes() == before


def test_an_old_backup_undoes_nothing_that_was_done_since(old, backup):
    store(old.folder, replace(IN_PLAY, position=1).after(Step((EndTurn(),))))
    old.text("rename", "A", "Ann")
    old.text("forget", 2, "--undo")
    before = record(old)
    assert outcomes(old, backup)[0] == {"present": 4}
    assert record(old) == before


def test_a_later_backup_brings_a_game_up_to_date(old, backup, box):
    (new := box("new")).text("restore", backup)
    new.text("rename", "Zoë", "Zo")
    store(old.folder, IN_PLAY.after(Step((Bank(),))))
    old.text("backup", backup)
    assert outcomes(new, backup)[0] == {"present": 3, "extended": 1}
    last = new.json("history")[-1]
    assert (last["game"], last["players"], last["scores"]) == (4, ["Zo", "Bob"], [1000, 0])


def test_a_plain_copy_is_restored_too(old, box, tmp_path):
    copy = shutil.copy(old.folder / "games.db", tmp_path / "copy of games.db")
    (new := box("new")).text("restore", copy)
    assert record(new) == record(old)


def test_a_backup_while_the_table_runs(rig, box, tenk, tmp_path):
    table = rig().start()
    table("throw 1 1 1 2 3 4; roll; bank")
    assert tenk("backup", tmp_path / "backup.zip", "--state", table.folder)[0] == 0
    (new := box("new")).text("restore", tmp_path / "backup.zip")
    assert new.json("history")[0]["scores"] == [1000, 0]


def test_a_damaged_backup_changes_nothing_unless_it_is_still_whole(old, backup, tenk, tmp_path):
    whole, random, refused = backup.read_bytes(), Random(1), 0
    for attempt in range(40):
        data, at = bytearray(whole), random.randrange(-400 if attempt % 2 else 0, len(whole))
        data[at] ^= 1 << random.randrange(8)
        backup.write_bytes(data[:at] if attempt % 5 == 0 else data)
        folder = tmp_path / str(attempt)
        status, _, err = tenk("restore", backup, "--state", folder)
        if status:
            refused += 1
            assert (len(err), folder.exists()) == (1, False)
        else:
            listed = tenk("history", "--state", folder, "--json")[1]
            assert list(map(json.loads, listed)) == old.json("history")
            assert (folder / "calibration.toml").read_bytes() == CALIBRATION.read_bytes()
    assert refused > 30


def test_a_foreign_file_changes_nothing(old, used, tmp_path):
    (tmp_path / "empty").touch()
    (tmp_path / "text").write_text("shopping list")
    with zipfile.ZipFile(tmp_path / "photos", "w") as photos:
        photos.writestr("games.txt", "chess")
    with closing(sqlite3.connect(tmp_path / "database")) as connection:
        connection.execute("CREATE TABLE games (name)")
    (tmp_path / "cut").write_bytes((old.folder / "games.db").read_bytes()[:-4096])
    (tmp_path / "astray").write_bytes(backup_bytes([], Ledger(), {"rules/../x.toml": b""})[0])
    before = files(used.folder)
    for name in ("empty", "text", "photos", "database", "cut", "astray"):
        assert "not a backup of a table, or is damaged" in used.refusal("restore", tmp_path / name)
    assert "no such file" in used.refusal("restore", tmp_path / "gone")
    assert "not a file" in used.refusal("restore", tmp_path)
    assert files(used.folder) == before


def test_a_backup_overwrites_only_an_earlier_one_of_the_same_games(old, backup, used):
    old.text("backup", backup)
    for tenk, file in (
        (used, backup),
        (old, old.folder / "games.db"),
        (old, old.folder / "ours.toml"),
    ):
        before = file.read_bytes()
        assert "name a new file" in tenk.refusal("backup", file)
        assert file.read_bytes() == before
    assert "no folder" in old.refusal("backup", old.folder / "usb/backup.zip")
