"""Everyday slips. Each ends in the right score, by way of a question where it takes one."""

import pytest

from rules import named_rules
from tests.support.rig import has


@pytest.fixture
def table(rig):
    return rig(rules=named_rules("simple"), hands_free=False).start()


@pytest.fixture
def hands_free(rig):
    return rig(rules=named_rules("simple")).start()


@pytest.mark.parametrize(
    ("thrower", "outcome"),
    [("Bob", {"scores": [1500, 0], "player": 0}), ("Ann", {"scores": [0, 0], "player": 1})],
)
def test_bank_after_hot_dice_were_handed_on(table, thrower, outcome):
    table("throw 1 1 1 5 5 5; roll; throw 2 2 3 4 6 6; wait 1")
    has(table("bank"), asks="whose_throw", unsure=True)
    has(table(f"choose {thrower}"), turn=0, **outcome)


def test_bank_after_a_bust_that_nobody_pressed_for(table):
    table("throw 1 5 2 3 4 4; roll; take 1 5; wait 1; throw 2 3 4 6; wait 2")
    has(table("throw 1 1 1 2 3 4; wait 2; bank"), scores=[0, 0], player=1, turn=1000)


def test_bank_after_an_unpressed_throw_beside_a_counter(table):
    table("throw 1 2 3 4 6 6; roll; take 2 3 4 6 6; wait 1; add 5 5 5 2 3; wait 1")
    has(table("bank"), turn=600, scores=[0, 0])


def test_a_die_that_jumped_out_comes_back_before_bank(table):
    table("throw 1 1 2 3 4 6; roll; take 1; wait 1; throw 5 5 2 3; roll; add 5; wait 1")
    has(table("roll; bank"), scores=[600, 0])


def test_a_counter_in_the_tray_does_not_hide_a_bust(table):
    table("throw 1 5 2 3 4 4; roll; take 1 2 3 4 4; wait 1; nudge; wait 1; add 2 2 3 6; wait 1")
    has(table("roll"), event="bust", player=1)


def test_roll_is_forgotten(table):
    table("throw 1 5 5 2 3 3; roll; take 1; wait 1; throw 1 2 3 4 6; wait 2; take 1; wait 1")
    has(table("throw 5 2 3 4; roll"), turn=250, dice=[2, 3, 4, 5], asks=None)


def test_play_goes_on_after_the_screen_fell_asleep(hands_free):
    hands_free("throw 1 5 2 3 4 4; wait 2; bank; take 1 5 2 3 4 4; wait 700")
    has(hands_free("throw 2 2 3 5 5 5; wait 1"), turn=500, player=1)


def test_a_throw_that_is_a_die_short_is_named_within_two_seconds(hands_free):
    hands_free("throw 1 2 3 4 6 6; wait 1.5; take 1; slow 0.4")
    has(hands_free("throw 5 5 5 2; wait 2"), refused="wrong_count", turn=100)
    has(hands_free("bank"), asks="bank_unread")
    has(hands_free("choose cancel; add 3; wait 1"), turn=600)


def test_hot_dice_are_laid_back_by_a_hand(hands_free):
    hands_free("throw 1 1 1 2 3 4; wait 1.5; take 1 1 1; throw 1 5 5; wait 1.5")
    hands_free("hand on; wait 0.4; take 1 5 5; wait 0.3; hand off; wait 1")
    hands_free("hand on; wait 0.4; add 1 1 1 1 5 5; wait 0.3; hand off; wait 2")
    has(hands_free("bank"), scores=[1200, 0])


def test_the_last_die_of_a_bust_lands_late(hands_free):
    hands_free("throw 1 1 2 4 5 6; wait 1.5; take 1 1 5; throw 2 4; wait 1.5")
    has(hands_free("add 6; wait 3"), event="bust", dice=[2, 4, 6], player=1)


def test_dice_land_one_by_one_with_the_faces_they_had(hands_free):
    hands_free("throw 1 1 1 5 2 2; wait 3; take 1 1 1 5 2 2; wait 2; add 2; wait 2.5")
    has(hands_free("add 2; wait 10"), event="bust", scores=[0, 0], player=1)


def test_the_scoreboard_is_left_open(hands_free):
    hands_free("throw 1 5 2 3 4 4; wait 2; bank; hold roll; throw 2 2 3 3 4 6; wait 3")
    has(hands_free("throw 1 1 1 2 3 4; wait 3"), scores=[150, 0], player=0, turn=1000)


def test_counters_that_are_dropped_back_in_before_bank_leave_a_doubt_at_worst(hands_free):
    hands_free("throw 1 1 1 2 3 4; roll; take 1 1 1; wait 1; throw 1 5 5; roll")
    state = hands_free("add 1 1 1; wait 1; nudge; wait 1; bank")
    assert state["scores"] == [1200, 0] or state["unsure"]


def test_the_fives_are_kept_and_not_the_best(table):
    table("throw 1 5 5 2 3 4; roll; take 5 5; wait 1.5")
    has(table("throw 1 2 3 6; roll"), turn=200, kept=[5, 5])


def test_a_counter_is_lifted_before_roll(table):
    table("throw 1 2 2 3 4 5; roll; take 1; wait 1; throw 1 3 4 4 6; wait 1.5; take 1; wait 1")
    has(table("roll"), turn=200, dice=[1, 3, 4, 4, 6], player=0)
