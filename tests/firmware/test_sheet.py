"""Looking back, correcting a past turn, and the date."""

import json
from datetime import date, timedelta

import pytest

from firmware.panel.dating import _moved
from tests.support.rig import has

THOUSAND = "throw 1 1 1 2 3 4; roll"
BUST = "throw 2 2 3 3 4 6; roll"


@pytest.fixture
def table(rig):
    table = rig().start()
    table(f"{THOUSAND}; bank; {BUST}; throw 1 2 3 3 4 6; roll; throw 5 2 2 3 4; roll; bank")
    return table


def rows(table):
    table.menu("sheet")
    listed = [f"{option.label} {option.note}" for option in table.dialog.options[1:]]
    table("hold roll")
    return listed


def history(tenk, table, *more):
    return [
        json.loads(line) for line in tenk("history", *more, "--json", "--state", table.folder)[1]
    ]


def test_the_turns_are_newest_first_and_looking_changes_nothing(table):
    before = table.record
    assert rows(table) == ["Ann +150 = 1150", "Bob Bust = 0", "Ann +1000 = 1000"]
    table.menu("sheet", 1)
    kept = [(throw.dice, throw.kept.dice) for throw in table.dialog.throws[0]]
    assert kept == [((1, 2, 3, 3, 4, 6), (1,)), ((2, 2, 3, 4, 5), (5,))]
    table("choose older; choose older")
    assert table.dialog.title == "+1000: Ann"
    has(table("hold roll"), asks=None, events=[], said=None)
    assert table.record is before


def test_a_past_turn_is_corrected_and_the_later_ones_stand(table, tenk):
    table("throw 1 5 2 3 4 4; roll")
    fixed = table.menu("sheet", 3, "correct", "+100", "+100", "done")
    has(fixed, scores=[1350, 0], player=1, turn=150)
    table("restart")
    assert rows(table) == ["Ann +150 = 1350", "Bob Bust = 0", "Ann +1200* = 1200"]
    turns = [(turn["points"], turn["score"]) for turn in history(tenk, table, "last")]
    assert turns == [(1200, 1200), (0, 0), (150, 1350)]
    has(table("hold bank"), scores=[1150, 0], turn=150)


def test_a_bust_can_become_a_bank_and_a_bank_nothing(table):
    table.menu("sheet", 2, "correct", "+1000", "done")
    has(table.menu("sheet", 1, "correct", "-1000", "done"), scores=[1000, 1000])
    assert rows(table)[:2] == ["Ann +0* = 1000", "Bob +1000* = 1000"]


def test_a_total_that_the_rules_cannot_have_is_not_offered(table):
    assert "done" not in table.menu("sheet", 2, "correct", "+100")["question"]["answers"]


def test_a_correction_that_is_put_back_costs_nobody_a_turn(table):
    has(table.menu("sheet", 2, "correct", *["+1000"] * 10, "done"), phase="final", player=0)
    has(table.menu("sheet", 2, "correct", *["-1000"] * 9, "done"), phase="play", player=1)
    assert rows(table)[1] == "Bob +1000* = 1000"


def test_fixing_a_bust_drops_a_correction_of_that_same_turn(table):
    table(BUST)
    table.menu("sheet", 1, "correct", "+1000", "done")
    has(table.menu("fix", "face", 6, 1), scores=[1150, 0], player=1, turn=100)


def test_the_turn_of_someone_who_has_left_can_only_be_looked_at(table):
    table.menu("players", "add", "Bob")
    table.menu("players", "remove", "Bob")
    assert "correct" not in table.menu("sheet", 2)["question"]["answers"]


def test_a_game_with_no_date_says_so_until_one_is_set(rig, tenk):
    table = rig(players=None)
    table.box.online = False
    table("wait 1.5; choose 2")
    table.start().menu("sheet")
    assert table.dialog.title == "Sheet: no date"
    assert "no date" in tenk("history", "--state", table.folder)[1][-1]
    assert [game["dated"] for game in history(tenk, table)] == [False]

    table("hold roll")
    has(table.menu("box", "date", "+day", "+day", "done"), event="date")
    today = table.snapshot.today
    assert today - date.today() in (timedelta(2), timedelta(3))  # a game's date is in UTC
    table.box.clock.sleep(86_400)
    table("wait 1; roll")
    table.menu("new_game", "yes", "same")
    table.start()
    days = [
        date.fromisoformat(game["started"][:10]) for game in history(tenk, table) if game["dated"]
    ]
    assert days[1] - days[0] == timedelta(1)
    assert f"{today}" in tenk("history", "1", "--state", table.folder)[1][0]

    table("restart")
    assert table.snapshot.today is None
    assert table.record.dated


@pytest.mark.parametrize(
    ("days", "months", "moved"),
    [
        (1, 0, date(2028, 2, 1)),
        (0, 1, date(2028, 2, 29)),
        (0, -1, date(2027, 12, 31)),
        (0, -120, date(2028, 1, 31)),
    ],
)
def test_a_step_leads_to_a_day_that_exists(days, months, moved):
    assert _moved(date(2028, 1, 31), days, months) == moved
