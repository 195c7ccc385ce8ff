"""The table takes commands from any source, with no button, camera or screen."""

import json
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from firmware.config.preferences import Preferences
from firmware.config.settings import GameSettings
from firmware.storage import Store
from firmware.table import commands as do
from firmware.table.computer import Computer
from firmware.table.events import Refused
from firmware.table.record import Mark, Source, Step
from firmware.table.table import Table
from rules import Bank, EndTurn, Keep, Phase, Player, SetScore, Start, Throw, named_rules
from rules.strategy import Coach
from tests.support.rig import has


def throw(*dice):
    return do.Play((Throw(dice),))


BANK = do.Play((Bank(),))


@pytest.fixture
def table(tmp_path):
    with closing(Store(tmp_path)) as store:
        preferences = Preferences(store, GameSettings(), {})
        yield Table(store, preferences, Computer(Coach, Random(1)), now=lambda: 0.0)


def test_a_whole_game_with_corrections(table, tmp_path):
    steps = [
        (do.NewGame((Player("Ann"), Player("Bob"))), "new_game", (0, 0), 0),
        (do.Play((Start(0),)), "start", (0, 0), 0),
        (throw(1, 1, 2, 3, 4, 6), "throw", (0, 0), 200),
        (BANK, "not_on_board", (0, 0), 200),
        (do.ChangeFace(6, 1), "throw", (0, 0), 1000),
        (throw(1, 3, 5), "throw", (0, 0), 1150),
        (throw(2, 4), "bust", (0, 0), 0),
        (do.Retype((4, 5)), "throw", (0, 0), 1150),
        (do.ChangeKept((5,)), "throw", (0, 0), 1100),
        (BANK, "bank on_board", (1100, 0), 0),
        (do.ChangeFace(4, 1), "nothing_to_fix", (1100, 0), 0),
        (throw(1, 1, 1, 5, 5, 5), "throw hot_dice", (1100, 0), 1500),
        (throw(2, 2, 2, 3, 4, 6), "throw", (1100, 0), 1700),
        (do.GiveToNext("bust"), "bust throw", (1100, 0), 200),
        (do.Undo(), "undo", (1100, 0), 1700),
        (do.Undo(), "undo", (1100, 0), 1500),
        (do.Redo(), "redo", (1100, 0), 1700),
        (BANK, "bank on_board", (1100, 1700), 0),
        (do.Play((SetScore(0, 9500),)), "players", (9500, 1700), 0),
        (throw(1, 5, 5, 5, 2, 3), "throw", (9500, 1700), 600),
        (do.Play((Keep((5, 5, 5)),)), "keep", (9500, 1700), 500),
        (BANK, "bank final_round", (10_000, 1700), 0),
        (throw(2, 2, 3, 4, 6, 6), "bust win", (10_000, 1700), 0),
    ]
    for command, codes, scores, turn in steps:
        events = table.carry_out(do.Request(command, table.snapshot.revision))
        game = table.snapshot.game
        assert ([e.code for e in events], game.scores, game.turn_points) == (
            codes.split(),
            scores,
            turn,
        ), command
    assert (game.phase, game.winners) == (Phase.OVER, (0,))
    with closing(Store(tmp_path)) as store:
        assert store.game().game == game


BUST = Step((Throw((2, 4, 6)),), Source.CAMERA)
SIX = Throw((2, 2, 3, 4, 6, 6))


@pytest.mark.parametrize(
    ("marked", "later", "dice", "outcome"),
    [
        ([BUST], [], (1, 4, 6), 1100),
        ([Step((Keep((1, 1, 1)),)), BUST], [], (1, 4, 6), 1100),
        ([BUST], [Step((SIX,), Source.CAMERA)], (2, 3, 6), 0),
        ([BUST], [Step((SIX,), Source.CAMERA)], (1, 4, 6), "played_on"),
        ([BUST, Step((SIX,), Source.CAMERA)], [], (1, 4, 6), "played_on"),
        ([BUST], [Step((SIX,), Source.CAMERA)], (1, 4), "wrong_count"),
        ([BUST], [Step((SIX,), Source.COMPUTER)], (1, 1, 5), "played_on"),
        ([BUST], [Step((EndTurn(bust=True),))], (1, 4, 6), "played_on"),
        ([Step((Throw((1, 4, 6)),))], [Step((Bank(),))], (2, 4, 6), "played_on"),
    ],
)
def test_dice_that_are_changed_in_a_question_are_scored_or_truly_refused(
    table, marked, later, dice, outcome
):
    def send(command):
        return table.carry_out(do.Request(command, table.snapshot.revision))

    send(do.NewGame((Player("Ann"), Player("Bob"))))
    steps = Step((Start(0), Throw((1, 1, 1, 2, 3, 4)))), *marked, *later
    send(do.Score(0, steps, (Mark(1, 1 + len(marked)),)))
    send(do.Review())
    before, events = table.snapshot.record, send(do.Choose(1, dice))
    if isinstance(outcome, str):
        assert ([each.code for each in events], table.snapshot.record) == ([outcome], before)
    else:
        assert (table.snapshot.game.turn_points, table.snapshot.unsure) == (outcome, False)


def test_of_two_sources_that_race_the_later_is_refused(rig):
    table = rig().start()
    table("throw 1 1 1 2 3 4; roll")
    loop, heard, together = table.box.loop, [], threading.Barrier(2)
    loop.listen(lambda snapshot, events: heard.extend((snapshot.record, e) for e in events))

    def send(command):
        request = do.Request(command, loop.snapshot.revision)
        together.wait()
        loop.send(request)

    sources = [threading.Thread(target=send, args=[each]) for each in (BANK, throw(2, 3, 4))]
    for act in threading.Thread.start, threading.Thread.join:
        for source in sources:
            act(source)
    loop.poll()
    (won, first), (after, last) = heard[0], heard[-1]
    assert first.code in ("bank", "bust")
    assert last == Refused("stale")
    assert after is won is table.record
    assert len(won.steps) == 3


def test_an_answer_about_a_throw_that_has_been_banked_meanwhile_is_refused(rig):
    table = rig().start()
    table("throw 1 1 1 2 3 4; roll; hold roll; choose fix; choose face; choose 4")
    for command in BANK, throw(1, 2, 2, 3, 6, 6):
        table.box.loop.send(do.Request(command, table.snapshot.revision))
        table("wait 0")
    before = table.record
    has(table("choose 5"), refused="stale", dice=[1, 2, 2, 3, 6, 6], asks=None)
    assert table.record is before


def test_a_bank_and_the_next_throw_are_both_reported(rig):
    table = rig().start()
    state = table("throw 1 1 1 2 3 4; roll; throw 5 2 3 4 6 6; wait 1")
    assert state["events"] == [
        {"code": "bank", "seat": 0, "points": 1000, "score": 1000},
        {"code": "on_board", "seat": 0},
        {"code": "throw", "seat": 1, "dice": [2, 3, 4, 5, 6, 6], "turn": 50},
    ]


def test_a_coach_that_always_fails_can_be_switched_off(rig, monkeypatch, survived):
    monkeypatch.setattr(Computer, "_coach", lambda computer, game: 1 / 0)
    table = rig(coach=True).start()
    has(table("throw 1 1 1 2 3 4; roll; hold roll; wait 5"), asks="menu")
    has(table("choose coach"), event="coach")
    errors = len(survived)
    has(table("throw 1 2 3; roll; wait 5"), turn=1100, refused=None)
    assert len(survived) == errors > 0


def test_a_choice_in_the_menu_does_not_return_with_the_old_setting(rig):
    rig().menu("rules", "zilch")
    assert rig(rules=named_rules("farkle")).game.rules.name == "farkle"
    assert rig().game.rules.name == "ten-thousand"


def test_an_error_that_the_loop_survives_fails_a_test(tmp_path):
    (tmp_path / "test_it.py").write_text(
        "def test_it(rig):\n"
        "    table = rig().start()\n"
        "    table.reader.distort = lambda reading: 1 / 0\n"
        "    table('throw 1 1 1 2 3 4; roll')\n"
    )
    command = [sys.executable, "-m", "pytest", "-p", "tests.conftest", tmp_path]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 1
    assert "an unexpected error was survived" in done.stdout


def test_the_flags_and_script_lines_for_habits(tenk, tmp_path):
    lines = "bank; choose P1; slow 0.4; toss 1 1 1 2 3 4; wait 1; aside 1 1 1; take 2 3 4; wait 1"
    lines += "; toss 5 2 3; wait 1; throw 1 2 2 3 4 6; wait 0.3; wait 1"
    (script := tmp_path / "script.txt").write_text(lines.replace(";", "\n"))
    flags = "--hands-free", "--auto-bank"
    status, out, _ = tenk("play", "--script", script, "--players", 2, "--json", *flags)
    still_reading, read = map(json.loads, out[-2:])
    assert status == 0
    has(still_reading, scores=[0, 0], turn=1050)
    has(read, scores=[1050, 0], turn=100, asks=None)
