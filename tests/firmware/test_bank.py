"""Each case of BANK with hands-free off, through pins, rendered pictures and the real reader."""

import pytest

from rules import named_rules
from tests.support.rig import has

THOUSAND = "throw 1 1 1 2 3 4; roll"


@pytest.fixture
def table(rig):
    return rig(pictures="all", hands_free=False).start()


def test_it_takes_the_best_counters(table):
    has(table("throw 1 1 1 5 2 3; roll; bank"), event="bank", scores=[1050, 0], player=1, turn=0)


def test_a_throw_that_nobody_pressed_for_is_scored_first(table):
    has(table(f"{THOUSAND}; throw 5 6 6; bank"), event="throw", turn=1050, scores=[0, 0])
    has(table("bank"), event="bank", scores=[1050, 0])


def test_a_bust_that_nobody_pressed_for_is_not_banked(table):
    has(table(f"{THOUSAND}; throw 2 6 6; bank"), event="bust", scores=[0, 0])


@pytest.mark.parametrize(
    "meanwhile",
    ["hand on", "take 1 1 1", "take 1 1 1 2 3 4", "nudge", "take 3 4; nudge"],
)
def test_otherwise_it_banks_at_once(table, meanwhile):
    has(table(f"{THOUSAND}; {meanwhile}; bank"), event="bank", scores=[1000, 0])


def test_it_banks_with_no_camera(table):
    table(THOUSAND)
    table.box.camera.fault = "unplugged"
    has(table("bank"), event="bank", scores=[1000, 0])


def test_it_banks_although_the_next_player_has_thrown(table):
    has(table(f"{THOUSAND}; throw 1 5 5 6 6 2; bank"), scores=[1000, 0], player=1, turn=200)


def test_after_an_unclear_throw_it_asks_and_mashing_does_no_harm(table):
    has(table(f"{THOUSAND}; throw 2 6 6; hand on; roll"), refused="unclear")
    has(table("bank; bank; bank"), asks="bank_unread", scores=[0, 0])
    has(table("choose yes"), event="bank", scores=[1000, 0])


def test_an_unclear_throw_is_still_asked_about_after_a_restart(table):
    table(f"{THOUSAND}; throw 2 6 6; hand on; roll; restart")
    has(table("bank"), asks="bank_unread", scores=[0, 0])


def test_a_bank_over_an_unclear_throw_that_was_forgotten_gets_a_mark(table):
    table(f"{THOUSAND}; throw 2 6 6; hand on; roll; hold bank; hold roll; choose redo")
    has(table("bank"), scores=[1000, 0], unsure=True)


@pytest.mark.parametrize("meanwhile", ["restart", "nudge"])
def test_an_undone_throw_is_not_scored_again_by_bank(table, meanwhile):
    has(table(f"{THOUSAND}; throw 2 6 6; roll; hold bank; {meanwhile}; bank"), scores=[1000, 0])


def test_counters_dropped_back_in_are_not_the_next_players_throw(table):
    table(f"{THOUSAND}; throw 5 3 4; roll; bank")
    has(table("add 1 1 1; bank"), refused="nothing_to_bank", scores=[1050, 0], turn=0)


def test_a_counter_put_back_beside_one_die_is_no_throw(table):
    table("throw 1 5 2 3 4 4; roll; throw 1 1 1 3; roll")
    has(table("take 1 1 1; add 1; bank"), event="bank", scores=[1150, 0])


def test_the_dice_of_a_throw_entered_by_hand_are_not_scored_again(table):
    table("throw 1 1 1 5 3 4")
    table.menu("fix", "enter", 1, 1, 1, 3, 4, 5)
    has(table("take 3 4; bank"), event="bank", scores=[1050, 0])


def test_a_throw_after_one_entered_by_hand_is_scored(table):
    table("throw 1 1 1 5 3 4")
    table.menu("fix", "enter", 1, 1, 1, 3, 4, 5)
    has(table("throw 1 1 3; bank"), event="throw", turn=1200, scores=[0, 0])


def test_an_unread_throw_outlasts_a_change_of_players(table):
    table(f"{THOUSAND}; throw 2 6 6; hand on; roll")
    meanwhile = "hold roll; choose players; choose add; choose Bob"
    has(table(f"{meanwhile}; bank"), asks="bank_unread")


def test_nothing_to_bank(table):
    has(table("bank"), refused="nothing_to_bank")


def test_not_on_the_board_says_how_much_is_missing(table):
    has(table("throw 1 5 2 3 4 4; roll; bank"), refused="not_on_board", turn=150, player=0)
    assert table.notice.detail == "850 more needed"


def test_hot_dice_must_roll_unless_fewer_counters_are_chosen(table):
    has(table("throw 1 1 1 5 5 5; roll; bank"), refused="must_roll", turn=1500)
    has(table.menu("fix", "counters", "1 1 1 5 5"), turn=1100)
    has(table("bank"), event="bank", scores=[1100, 0])


def test_a_least_bank_has_its_own_code(rig):
    table = rig(rules=named_rules("zilch")).start()
    has(table("throw 1 5 2 3 4 4; roll; bank"), refused="too_few_points")


def test_at_the_throw_for_order_it_asks_who_starts(rig):
    table = rig()
    assert table("bank")["question"]["answers"] == ["cancel", "Ann", "Bob"]
    has(table("choose Bob"), phase="play", player=1)
