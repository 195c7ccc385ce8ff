"""What ROLL means with hands-free off, through pins, rendered pictures and the real reader."""

import pytest

from tests.support.rig import has


@pytest.fixture
def table(rig):
    return rig(pictures="all", hands_free=False).start()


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
    has(table("throw 1 5 2 3 4 4; roll; roll"), event="repeat", turn=150)


def test_lifting_counters_is_no_bust(table):
    has(table("throw 1 5 2 3 4 4; roll; take 1 5; roll"), event="repeat", turn=150, player=0)


def test_the_next_player_cannot_be_scored_the_same_dice(table):
    has(table("throw 1 1 1 2 3 4; roll; bank; roll"), refused="not_thrown", player=1, turn=0)


def test_a_die_that_jumped_out_can_be_added_even_to_a_bust(table):
    has(table("throw 1 5 2 3 4 4; roll; throw 2 3 4 6; roll"), event="bust")
    has(table("add 1; roll"), event="throw", player=0, kept=[1], turn=200, dice=[1, 2, 3, 4, 6])


def test_no_die_is_added_after_a_bank(table):
    table("throw 1 1 1 5 3 4; roll; throw 1 2; roll; bank")
    has(table("add 1; roll"), scores=[1150, 0], turn=0, dice=[1, 2])


def test_no_die_is_added_where_the_larger_count_is_illegal(table):
    has(table("throw 2 2 2 3 4 6; roll; throw 2 3 4; roll; add 1; roll"), refused="wrong_count")


def test_nudged_leftovers_are_no_throw(table):
    has(table("throw 1 5 2 3 4 4; roll; take 1 5; nudge; roll"), event="repeat", turn=150)


def test_the_same_faces_are_scored_when_they_were_seen_to_be_thrown(table):
    has(table("throw 1 1 1 2 3 5; roll; throw 2 3 5; roll"), event="throw", turn=1050)


def test_the_press_that_wakes_the_screen_counts_if_a_throw_is_waiting(table):
    table("throw 1 1 1 2 3 5; roll; throw 2 3 5; wait 700")
    assert not table.box.panel.lit
    has(table("roll"), event="throw", turn=1050)


def test_a_counter_that_is_left_in_the_tray_is_not_among_the_thrown(table):
    table("throw 1 5 2 3 4 4; roll; take 1 2 3 4 4; add 2 2 3 6")
    has(table("roll"), event="bust", kept=[1, 5], dice=[2, 2, 3, 6])


@pytest.mark.parametrize(("answer", "scores"), [("banked", [1000, 0]), ("bust", [0, 0])])
def test_with_auto_bank_off_it_asks_about_dice_that_were_handed_on(table, answer, scores):
    table.menu("box", "auto_bank")
    state = table("throw 1 1 1 2 3 4; roll; throw 5 2 3 4 6 6; roll")
    assert state["question"]["answers"] == ["cancel", "banked", "bust", "always", "other"]
    has(table(f"choose {answer}"), player=1, scores=scores, turn=50, unsure=False)
    has(table("hold bank"), player=0, turn=1000, scores=[0, 0])


def test_six_dice_after_hot_dice_go_on(table):
    has(table("throw 1 2 3 4 5 6; roll; throw 5 2 3 4 6 6; roll"), turn=1550, player=0)


def test_an_unexplained_count_is_refused_with_both_numbers(table):
    has(table("throw 1 5 2 3 4 4; roll; throw 6 6; roll"), refused="wrong_count", turn=150)
    assert (table.notice.title, table.notice.detail) == ("I see 2 dice", "Expected 4 or 5")


def test_seven_dice_are_refused(table):
    has(table("throw 1 5 2 3 4 4; add 6; roll"), refused="wrong_count")


def test_places_survive_a_restart(table):
    has(table("throw 1 5 2 3 4 4; roll; restart; take 1; roll"), event="repeat", turn=150)
