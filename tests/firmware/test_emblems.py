"""A die with an emblem for its 6, at the table, with the real reader."""

from contextlib import closing
from dataclasses import replace

import pytest

from firmware.backup.file import open_backup
from firmware.backup.restoring import places_for, restore_files
from firmware.backup.saving import back_up
from firmware.calibration.emblem_folder import EmblemFolder
from rules import named_rules
from tests.support.emblems import CROWN, drawing_emblems, with_emblem
from tests.support.rig import Rig
from vision import Emblem

THROW = "throw 6 6 6 2 3 4"


@pytest.fixture
def table(tmp_path):
    """The first 6 of each throw is the emblem."""

    def make(**game):
        rig = Rig(tmp_path / "state", pictures="all", rules=named_rules("simple"), **game)
        crowned, add = with_emblem(rig.tray._drawer[-1], 6, CROWN), rig.tray.add
        rigs.append(rig)

        def with_the_emblem_up(faces, places=None, seconds=0.0):
            add(faces, places, seconds)
            flights = rig.tray._flights
            if six := next((each for each in flights if each.die.face == 6), None):
                make = replace(crowned, size=six.die.make.size)
                flights[flights.index(six)] = replace(six, die=replace(six.die, make=make))

        rig.tray.add = with_the_emblem_up
        return rig.start()

    rigs = []
    with drawing_emblems():
        yield make
    rigs[0].box.close()


def teach(rig, face=6):
    rig(f"{THROW}; wait 3")
    assert rig.dialog.code == "emblem"
    rig(f"choose {face}; choose yes; wait 1")
    return rig


def test_it_asks_once_and_then_reads_the_emblem_even_after_a_restart(table):
    rig = teach(table())
    assert (rig.game.dice, rig.game.turn_points) == ((2, 3, 4, 6, 6, 6), 600)
    rig("bank; restart; throw 1 1 6 2 3 3; wait 4")
    assert (rig.game.dice, rig.dialog, rig.snapshot.unsure) == ((1, 1, 2, 3, 3, 6), None, False)


def test_an_emblem_that_was_not_thrown_is_asked_about_too_but_only_once(table):
    rig = table()
    rig("throw 1 1 1 2 3 4; wait 3")
    die = rig.tray.dice[-1]
    rig.tray.slide(die, replace(die, face=6, make=with_emblem(die.make, 6, CROWN)))
    rig("wait 8")
    assert rig.dialog.code == "emblem"
    rig("choose cancel; wait 8")
    assert not rig.dialog or rig.dialog.code != "emblem"


def test_with_hands_free_off_it_asks_at_roll_and_the_answer_scores(table):
    rig = table(hands_free=False)
    rig(f"{THROW}; roll; wait 3; choose 6; choose yes; wait 1")
    assert rig.game.turn_points == 600


@pytest.mark.parametrize("lifted", ["6 6 6", "6 6 6 2 3 4"])
def test_the_answer_counts_for_a_die_that_has_been_picked_up(table, lifted):
    rig = table()
    rig(f"{THROW}; wait 3; take {lifted}; wait 2; choose 6; choose yes; wait 4")
    assert (rig.game.turn_points, rig.snapshot.unsure, rig.dialog) == (600, False, None)


def test_an_undone_throw_is_asked_about_again_once_its_emblem_is_forgotten(table):
    rig = teach(table(), 1)
    rig("hold bank")
    rig.menu("box", "emblems", "forget")
    rig("wait 3; roll; wait 3; choose 6; choose yes; wait 1")
    assert (rig.game.turn_points, rig.snapshot.unsure) == (600, False)


def test_a_scored_throw_is_in_doubt_once_its_emblem_is_forgotten(table):
    rig = teach(table(), 1)
    rig.menu("box", "emblems", "forget")
    rig("wait 6")
    assert (rig.snapshot.unsure, rig.dialog.code) == (True, "best_guess")


def test_a_roll_and_a_bank_that_were_meant_for_play_teach_nothing(table):
    rig = table()
    rig(f"{THROW}; wait 3; roll; bank; bank; wait 3")
    assert (rig.snapshot.emblems, rig.game.scores) == ((), (0, 0))


def test_a_forgotten_emblem_is_asked_about_again(table):
    rig = teach(table(), 1)
    assert rig.game.dice == (1, 2, 3, 4, 6, 6)
    rig("bank")
    rig.menu("box", "emblems", "forget")
    assert not [*rig.folder.glob("emblems/*")]
    assert teach(rig).game.turn_points == 600


def test_the_folder_is_backed_up_keeps_the_latest_answer_and_leaves_damage_out(table, tmp_path):
    rig = teach(table())
    back_up(tmp_path / "backup.zip", places_for(None, rig.folder))
    with closing(open_backup(tmp_path / "backup.zip")) as backup:
        restore_files(backup.files, places_for(None, tmp_path / "new"), replace=False)
    (tmp_path / "new/emblems/3-empty.png").touch()
    (tmp_path / "new/emblems/4-text.png").write_text("no picture")
    folder = EmblemFolder(tmp_path / "new")
    assert folder.listed == rig.snapshot.emblems != ()
    folder.teach(Emblem(1, folder.emblems[0].picture))
    assert [each.face for each in EmblemFolder(tmp_path / "new").listed] == [1]
