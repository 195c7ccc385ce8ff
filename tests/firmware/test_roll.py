"""Every row of what ROLL means, through pins, rendered pictures and the real reader."""

import pytest

from tests.support.rig import has


@pytest.fixture
def table(rig):
    return rig(pictures="all").start()


def test_a_throw_is_scored(table):
    has(table("throw 1 5 2 3 4 4; roll"), event="throw", turn=150, dice=[1, 2, 3, 4, 4, 5], kept=[])


def test_the_number_of_dice_says_what_was_kept(table):
    table("throw 1 5 2 3 4 4; roll")
    has(table("throw 2 2 2 3 6; roll"), kept=[1], turn=300)
    has(table("throw 3 4; roll"), event="bust", kept=[2, 2, 2], turn=0, player=1, dice=[3, 4])


def test_a_hand_is_unclear_and_named(table):
    has(table("throw 1 5 2 3 4 4; hand on; roll"), refused="unclear", dice=[], event=None)
    assert "hand" in table.notice.title
    has(table("hand off; roll"), event="throw", turn=150)


def test_darkness_is_unclear_after_two_seconds_at_most(table):
    table("throw 1 5 2 3 4 4")
    table.tray.light = 0.01
    start = table.box.clock.now()
    has(table("roll"), refused="unclear")
    assert "dark" in table.notice.title
    assert 1.5 < table.box.clock.now() - start - 0.2 <= 2.1


def test_roll_waits_for_dice_that_are_still_tumbling(table):
    table.box.throw([1, 5, 2, 3, 4, 4], seconds=1.2)
    has(table("roll"), event="throw", dice=[1, 2, 3, 4, 4, 5])


def test_an_empty_tray_is_refused(table):
    has(table("roll"), refused="no_dice", player=0)


def test_a_double_press_is_not_a_throw(table):
    has(table("throw 1 5 2 3 4 4; roll; roll"), refused="not_thrown", turn=150)


def test_lifting_counters_is_no_bust(table):
    has(table("throw 1 5 2 3 4 4; roll; take 1 5; roll"), refused="not_thrown", turn=150, player=0)
    assert table.notice.detail == "Throw the other 4"


def test_the_next_player_cannot_be_scored_the_same_dice(table):
    has(table("throw 1 1 1 2 3 4; roll; bank; roll"), refused="not_thrown", player=1, turn=0)


def test_a_die_that_jumped_out_can_be_added_even_to_a_bust(table):
    has(table("throw 1 5 2 3 4 4; roll; throw 2 3 4 6; roll"), event="bust")
    has(table("add 1; roll"), asks="extra_die", player=1)
    has(table("choose yes"), event="throw", player=0, kept=[1], turn=200, dice=[1, 2, 3, 4, 6])
    has(table("hold bank"), event="undo", player=1, dice=[2, 3, 4, 6])


def test_no_die_is_added_after_a_bank(table):
    table("throw 1 1 1 5 3 4; roll; throw 1 2; roll; bank")
    has(table("add 1; roll"), refused="wrong_count", scores=[1150, 0])


def test_no_die_is_added_where_the_larger_count_is_illegal(table):
    has(table("throw 2 2 2 3 4 6; roll; throw 2 3 4; roll; add 1; roll"), refused="wrong_count")


def test_nudged_leftovers_are_asked_about(table):
    state = table("throw 1 5 2 3 4 4; roll; take 1 5; nudge; roll")
    assert state["question"] == {"code": "same_faces", "answers": ["cancel", "yes"], "selected": 0}
    has(table("bank"), asks=None, turn=150, player=0, event=None)
    has(table("roll; choose yes"), event="bust", player=1)


def test_the_same_faces_are_scored_when_they_were_seen_to_be_thrown(table):
    has(table("throw 1 1 1 2 3 5; roll; throw 2 3 5; roll"), event="throw", turn=1050)
    has(table("choose yes"), event=None, turn=1050)  # a script that expects the question


def test_the_same_faces_are_asked_about_when_nothing_watched(table):
    table("throw 1 1 1 2 3 5; roll; wait 700; throw 2 3 5; roll")
    has(table("roll"), asks="same_faces")
    has(table("choose yes"), event="throw", turn=1050)


def test_two_of_the_same_faces_are_asked_about_only_nearby(table):
    has(table("throw 1 1 1 5 3 4; roll; take 1 1 1 5; nudge; roll"), asks="same_faces")
    has(table("choose cancel; throw 3 4; roll"), event="bust")


def test_a_counter_left_in_the_tray_is_asked_about(table):
    table("throw 1 5 2 3 4 4; roll; take 1 2 3 4 4; add 2 2 3 6")
    has(table("roll"), asks="counter_in_tray", turn=150)
    has(table("choose yes"), event="throw", kept=[1], turn=150, dice=[2, 2, 3, 5, 6])
    has(table("hold bank; take 5; roll"), event="bust", kept=[1, 5])


@pytest.mark.parametrize(("answer", "scores"), [("banked", [1000, 0]), ("bust", [0, 0])])
def test_six_dice_in_mid_turn_were_handed_on(table, answer, scores):
    state = table("throw 1 1 1 2 3 4; roll; throw 5 2 3 4 6 6; roll")
    assert state["question"]["answers"] == ["cancel", "banked", "bust", "always"]
    has(state, asks="handed_on", player=0)
    has(table(f"choose {answer}"), event="throw", player=1, scores=scores, turn=50)
    has(table("hold bank"), player=0, turn=1000, scores=[0, 0])


def test_handing_on_cannot_bank_what_the_rules_refuse(table):
    table("throw 1 2 2 3 4 6; roll; throw 5 2 3 4 6 6; roll")
    has(table("choose banked"), refused="not_on_board", player=0, turn=100)


def test_six_dice_after_hot_dice_go_on(table):
    has(table("throw 1 2 3 4 5 6; roll; throw 5 2 3 4 6 6; roll"), turn=1550, player=0)


def test_an_unexplained_count_is_refused_with_both_numbers(table):
    has(table("throw 1 5 2 3 4 4; roll; throw 6 6; roll"), refused="wrong_count", turn=150)
    assert (table.notice.title, table.notice.detail) == ("I see 2 dice", "Expected 4 or 5")


def test_seven_dice_are_refused(table):
    has(table("throw 1 5 2 3 4 4; add 6; roll"), refused="wrong_count")


def test_places_survive_a_restart(table):
    has(table("throw 1 5 2 3 4 4; roll; restart; take 1; roll"), refused="not_thrown", turn=150)
