"""Five dice at the box, and the other ways for a game to end there."""

import pytest

from firmware.panel.dialogs import Notice
from rules import named_rules, parse_rules
from tests.support.rig import has

SHORT = "throw 1 5 2 3 4; roll"


@pytest.fixture
def table(rig):
    return rig().start()


def test_five_dice_where_six_are_due_offer_to_play_on_with_five(table):
    has(table(SHORT), refused="wrong_count")
    assert table.notice == Notice("I see 5 dice", "Expected 6")
    has(table("wait 4"), asks="lost_die")
    has(table("choose yes"), dice_in_play=5, turn=150, unsure=False)


def test_it_is_confirmed_saved_and_undone_like_any_move(table):
    has(table.menu("lost_die", "cancel"), dice_in_play=6)
    table.menu("lost_die", "yes")
    has(table("restart"), dice_in_play=5)
    has(table("hold bank"), event="undo", dice_in_play=6)
    has(table.menu("redo"), dice_in_play=5)


def test_six_dice_again_bring_the_lost_one_back(table):
    table.menu("lost_die", "yes")
    has(table("throw 1 2 3 4 5 6; wait 5"), asks="lost_die")
    has(table("choose yes"), dice_in_play=6, turn=1500, unsure=False)


def test_five_are_hot_dice_and_can_be_handed_on(table):
    table.menu("lost_die", "yes")
    has(table("throw 1 1 1 5 5; roll; bank"), refused="must_roll")
    assert table.notice.detail == "Throw all five again"
    has(table("throw 2 2 2 3 4; roll"), turn=1300)
    has(table("throw 1 3 3 4 6; roll"), scores=[1300, 0], player=1, turn=100)


def test_by_hand_it_asks_for_five(table):
    table.menu("lost_die", "yes")
    has(table.menu("fix", "enter", *"11123"), turn=1000, asks=None)


def test_hands_free_with_counters_that_stay(rig):
    five = named_rules("five-thousand")
    table = rig(rules=five).start()
    has(table("toss 1 1 1 3 4; wait 2; take 3 4; wait 1; toss 5 2; wait 2"), turn=1050, asks=None)
    state = table("take 1 1 1 5 2; wait 1; toss 2 2 2 4 6; wait 2")
    has(state, scores=[1050, 0], player=1, turn=200)
    assert "lost_die" not in table("hold roll")["question"]["answers"]


def test_the_computer_and_the_coach_throw_five(rig):
    table = rig("Hal=best,Bob", coach=True).start()
    table.menu("lost_die", "yes")
    assert len(table("roll")["dice"]) == 5
    has(table("wait 60; throw 1 2 3 3 6; roll"), player=1, turn=100)
    assert (table.snapshot.hint.throw, table.snapshot.hint.exact) == (4, True)


def test_the_menu_has_the_familys_rules_before_the_named_sets(rig):
    answers = rig(rules=parse_rules("target = 5000")).menu("rules")["question"]["answers"]
    assert answers[:6] == ["cancel", "target", "opening", "hot_dice", "own", "ten-thousand"]
    assert "five-thousand" in answers


def test_six_ones_win_at_once_and_a_misread_one_can_be_fixed(rig):
    table = rig(rules=parse_rules("six_ones_win = true")).start()
    state = table("throw 1 1 1 1 1 1; roll")
    assert [event["code"] for event in state["events"]] == ["throw", "bank", "win"]
    has(table.menu("fix", "face", "1", "2"), phase="play", scores=[0, 0], turn=1200)


def test_a_game_of_one_round_and_a_bust_past_the_target(rig):
    table = rig(rules=parse_rules('rounds = 1\ntarget = 1000\novershoot = "bust"')).start()
    has(table("throw 1 1 1 2 3 4; roll; throw 5 2 3; roll"), event="bust", phase="final")
    has(table("throw 1 1 1 5 3 4; roll; bank"), scores=[0, 1000], winners=[1])
