"""What the accounts make of observations. There are no pictures here, and no networks."""

import math
from dataclasses import replace

import pytest

from firmware.table import commands as do
from firmware.table.record import Place
from firmware.tray.beam import Beam
from rules import SetScore, Throw, named_rules, parse_rules
from tests.support.observed import Observed
from vision import Doubt

EVEN = 0.0  # nats between a mistake and the truth


@pytest.fixture
def table():
    return Observed()


def test_a_turn_is_played_and_banked_with_no_press(table):
    table.throw("152344").shows(turn=150)
    table.throw("2226").shows(turn=350, kept="15")
    table.throw("123466").pause().shows(scores=[350, 0], player=1, turn=100)


def test_counters_may_stay_where_they_lie(table):
    table.throw("152344").throw("22236", keeping="5").pause().shows(turn=250, kept="5")


def test_the_counters_that_were_lifted_first_are_the_ones_kept(table):
    table.throw("155234").take("55").throw("1236").pause().shows(turn=200, kept="55")


def test_with_one_handful_the_counters_are_the_best_of_their_number(table):
    table.throw("155234").throw("1236").pause().shows(turn=250, kept="15")


def test_a_counter_that_is_laid_back_is_not_kept(table):
    table.throw("123556").take("1").add("1", "laid").take("55")
    table.throw("1113").pause().shows(turn=1100, kept="55")


def test_dice_that_are_laid_down_are_no_throw(table):
    table.throw("111234").throw("155").take("155").add("111155", "laid").pause().shows(turn=1200)


def test_counters_that_are_dropped_back_in_after_the_bank_are_no_throw(table):
    table.throw("111234").throw("523").bank().add("111").pause()
    table.shows(scores=[1050, 0], turn=0)


def test_counters_that_tumble_back_in_after_a_bust_leave_it_a_bust(table):
    table.throw("111234").throw("236").pause().add("244").throw("152336")
    assert (table.snapshot.game.scores, table.snapshot.game.seat) == ((0, 0), 1)


def test_a_turn_that_is_handed_on_after_a_short_throw_is_not_just_banked(table):
    table.throw("111234").throw("23").pause().throw("152336").pause()
    table.shows(unsure=True, asks="handed_on", refused="wrong_count")


def test_dice_that_were_put_away_between_two_turns_are_no_sign_of_a_missed_throw(table):
    table.throw("111234").bank().take("111234").restart()
    table.throw("111534").pause().shows(scores=[1000, 0], turn=1050)


def test_a_die_that_is_toyed_with_changes_nothing(table):
    table.throw("123446").take("6").add("5").pause().shows(turn=100, dice="123446")
    table.throw("23455", keeping="1").pause().shows(turn=200)


def test_a_knocked_counter_keeps_the_face_that_it_was_kept_for(table):
    table.throw("123446").take("23446")
    table.tray.move(table.die(1), "rolled", 3)
    table.add("52346").pause().shows(turn=150, dice="23456")


def test_the_rules_overrule_the_seeing_where_its_best_explanation_is_no_legal_throw(table):
    table.throw("123446").take("23446")
    table.margins["rolled over as thrown"] = 1.0
    table.tray.move(table.die(1), "rolled", 3)
    table.add("52346")
    assert {each.sheet.game.dice for each in table.referee.books.beam.entries[:2]} == {
        (2, 3, 4, 5, 6),  # Ann's
        (2, 3, 3, 4, 5, 6),  # or Bob's, with the counter
    }
    assert table.snapshot.unsure


def test_a_throw_that_was_taken_for_dice_laid_down_is_scored_or_marked(table):
    table.margins["thrown as laid"] = 2.0
    table.throw("111234")
    assert table.snapshot.game.dice or table.snapshot.unsure


@pytest.mark.parametrize(("first", "late", "turn"), [("2234", "2", 300), ("234", "16", 200)])
def test_a_late_die_joins_its_throw_even_after_a_bust(table, first, late, turn):
    table.throw("152344").throw(first).wait(1)
    table.events.clear()
    table.add(late).pause().shows(turn=turn, player=0, kept="1")


def test_a_late_die_shows_that_the_dice_were_handed_on(table):
    table.throw("111534").throw("23455").wait(1)
    table.add("4").pause().shows(scores=[1050, 0], player=1, turn=100)


def test_it_waits_for_a_die_that_a_hand_may_hide(table):
    table.throw("152344").take("152344")
    table.tray.add([1])[0].is_hidden = True
    table.add("2346").shows(turn=150, dice="123445")
    table.tray.dice[0].is_hidden = False
    table.look()
    table.shows(turn=200, dice="12346", events=["throw"])


def test_it_marks_a_throw_while_a_hand_may_still_hide_a_die_of_it(table):
    table.throw("152344").take("152344")
    table.margins["none as more"] = -2.0
    table.tray.add([1], "unreal")[0].is_hidden = True
    table.tray.dice[0].seen = (0, 1)
    table.add("2236").wait(2)
    assert table.snapshot.unsure
    table.tray.dice[0].is_hidden = False
    table.wait(0.1)
    table.shows(player=1)


def test_signs_of_unseen_dice_long_after_a_throw_are_of_the_next_one(table):
    table.throw("152344").throw("1236").wait(4)
    table.margins["none as more"] = 2.0  # a picture is taken as the next dice are in the air
    table.look()
    table.margins.clear()
    table.add("23")
    assert (1, 2, 2, 3, 3, 6) not in [e.sheet.game.dice for e in likely(table, 0.2)]


def likely(table, least):
    return [each for each in table.referee.books.beam.entries if each.probability > least]


def test_dice_that_lay_hidden_and_were_not_kept_show_that_nothing_was_thrown(table):
    table.throw("111524").take("15")
    for face in (2, 4):
        table.die(face).is_hidden = True
    table.add("33")
    for die in table.tray.dice:
        die.is_hidden = False
    table.add("")
    assert table.snapshot.unsure or table.snapshot.game.dice == (1, 1, 1, 2, 4, 5)


def test_dice_that_were_pictured_in_flight_count_once_they_have_landed(table):
    table.throw("123466").take("123466", pause=2)
    for die in table.tray.add([2, 5]):
        table.tray.doubt(die, Doubt.MOVING)
    table.add("").take("25", pause=0.1).add("13446").pause().shows(turn=200, dice="13446")


def test_a_die_that_topples_mends_the_throw(table):
    table.throw("223466").shows(player=1)
    table.tray.move(table.die(3), "rolled", 5)
    table.add("").pause().shows(player=0, turn=50, events=["revised", "throw"])


def test_a_die_that_topples_long_afterwards_is_asked_about(table):
    table.throw("123466").pause()
    table.tray.move(table.die(2), "rolled", 1)
    table.add("").pause().shows(unsure=True, asks="which_thrown")
    table.answer("123466").shows(turn=100)


def test_a_toppled_die_that_a_hand_may_have_tipped_is_marked(table):
    table.throw("123466").margins["rolled over as pushed"] = 2
    table.tray.move(table.die(2), "rolled", 1)
    table.add("").pause().shows(unsure=True, asks="which_thrown")


def test_a_late_bank_is_not_just_taken_for_roll_where_the_throw_looks_like_playing_on():
    table = Observed(hands_free=False).throw("111555").roll()
    table.throw("122346").bank(after=0.2)
    assert table.snapshot.unsure


def test_a_die_that_a_hand_tips_changes_nothing(table):
    table.throw("123466")
    table.tray.move(table.die(2), "pushed", 1)
    table.add("").pause().shows(turn=100)


def cock(table, digits, face):
    table.take("".join(str(each.face) for each in table.tray.dice))
    table.tray.doubt(table.tray.add(map(int, digits))[digits.index(str(face))], Doubt.COCKED)
    return table.add("")


def test_a_cocked_die_is_named_and_thrown_again(table):
    cock(table, "111236", 6).wait(1)
    table.shows(refused="unclear", unsure=True, dice="")
    table.take("6").add("5").pause().shows(turn=1050)


def test_play_goes_on_past_a_cocked_die_with_a_mark(table):
    cock(table, "111236", 6).throw("255")
    table.shows(turn=1100, unsure=True, refused="unclear")
    table.pause().shows(asks="best_guess", unsure=True).answer("yes").shows(turn=1100)


def test_a_short_throw_is_named_and_may_be_thrown_again(table):
    table.throw("111234").throw("25").wait(1)
    table.shows(refused="wrong_count", turn=1000)
    table.throw("235").pause().shows(turn=1050)


def test_five_dice_where_six_are_due_offer_to_play_on_without_one(table):
    table.throw("11123").pause().shows(refused="wrong_count", unsure=True, asks="lost_die")
    table.answer("yes").shows(in_play=5, turn=1000)
    table.throw("52").pause().shows(turn=1050)


def test_a_lost_die_is_found_out_when_play_goes_on_without_it(table):
    table.throw("11123").throw("52").throw("22246")
    assert (table.snapshot.game.rules.dice, table.snapshot.game.scores) == (5, (1050, 0))


def test_five_dice_after_a_triple_may_be_the_next_players_with_one_lost(table):
    assert table.throw("555234").throw("23346").snapshot.unsure


def test_a_turn_that_may_not_be_banked_is_handed_on_for_nothing():
    table = Observed(named_rules())
    table.throw("123466").throw("555234").pause().shows(scores=[0, 0], player=1, turn=500)


def test_after_a_gap_a_turn_that_was_handed_on_may_have_bust(table):
    table.throw("111234").take("111234").tray.add([5, 5, 5, 2, 3, 4])
    table.look(watched=False)
    table.pause().shows(unsure=True, asks="handed_on", answers=["banked", "bust"])
    table.answer("bust").shows(scores=[0, 0], player=1, turn=500)


def test_a_restart_with_the_dice_as_they_lay_is_no_gap(table):
    table.throw("111234").restart()
    table.throw("555234").pause().shows(scores=[1000, 0], turn=500)


def test_with_auto_bank_off_it_asks_and_can_be_told_never_to():
    table = Observed(auto_bank=False)
    table.throw("111234").throw("555234").pause()
    table.shows(unsure=True, asks="handed_on", answers=["banked", "bust", "always"])
    table.answer("always").throw("123466").pause().shows(scores=[1000, 500])


def test_with_hands_free_off_the_same_accounts_wait_for_a_press():
    table = Observed(hands_free=False)
    table.throw("152344").throw("2226").pause().shows(dice="")
    table.roll().shows(turn=350, events=["throw", "throw"])
    table.throw("5").bank().shows(turn=400, scores=[0, 0])
    table.bank().shows(scores=[400, 0])


def test_roll_repeats_a_throw_that_has_been_scored(table):
    table.throw("152344").shows().roll().shows(events=[])  # this one was for the throw itself
    table.roll().shows(events=["repeat"])


def test_bank_takes_the_best_counters_however_few_were_moved(table):
    table.throw("111523").take("5").bank().shows(scores=[1050, 0])


def test_bank_takes_the_part_that_is_set_aside_where_hot_dice_may_not_be_banked():
    table = Observed(named_rules())
    table.throw("111534").throw("15").bank().shows(refused="must_roll")
    table.take("1").add("").bank().shows(scores=[1150, 0])


def test_a_bank_that_races_the_next_throw_banks_once(table):
    table.throw("111234").throw("552346").bank(after=-0.4)
    table.shows(refused="already_banked", scores=[1000, 0], turn=100)
    table.bank().shows(scores=[1000, 100])


@pytest.mark.parametrize(
    ("rules", "first", "second"),
    [("simple", "111555", "123466"), (parse_rules("piggyback = true"), "111234", "123")],
)
def test_a_quick_bank_after_what_looks_like_playing_on_asks_whose_throw(rules, first, second):
    table = Observed(named_rules(rules) if rules == "simple" else rules)
    table.throw(first).throw(second).shows(player=0).bank(after=0)
    table.pause().shows(unsure=True, asks="whose_throw")
    assert table.answer("Bob").snapshot.game.seat == 1


def test_bank_asks_about_dice_that_could_not_be_scored(table):
    table.throw("111234").throw("26").bank(after=0).shows(asks="bank_unread")
    table.answer("yes").pause().shows(scores=[1000, 0])


def test_the_next_throw_shows_that_bank_was_meant_as_roll(table):
    table.throw("152344").roll().throw("2226").bank().shows(scores=[350, 0], unsure=True)
    table.throw("3").pause().shows(scores=[0, 0], player=1)


def test_an_undone_throw_waits_for_roll(table):
    table.throw("152344").send(do.Undo())
    table.pause().shows(turn=0).roll().shows(turn=150)


def test_dice_that_were_entered_by_hand_are_not_scored_again():
    table = Observed(hands_free=False)
    table.throw("111234").send(do.Play((Throw((1, 1, 1, 2, 3, 5)),)))
    table.roll().shows(turn=1050).bank().shows(scores=[1050, 0])


def with_a_knocked_counter(table, margin=EVEN):
    """Ann kept a 1. It may be the 3 that now lies there, or else the 1."""
    table.throw("123446").take("23446")
    table.margins = {"rolled over as its like": margin, "rolled over as thrown": -12}
    table.tray.move(table.die(1), "rolled", 3)
    table.add("12246")
    table.margins.clear()
    return table


@pytest.mark.parametrize(("against", "marked"), [(0.4, True), (0.02, True), (0.002, False)])
def test_the_likeliest_sheet_is_shown_at_once_and_marked_unless_nearly_certain(against, marked):
    table = with_a_knocked_counter(Observed(), math.log(against / (1 - against)))
    table.shows(turn=200, unsure=marked)


def test_the_next_throw_settles_a_doubt(table):
    with_a_knocked_counter(table, 0.5).shows(player=1, unsure=True)
    table.throw("2355", keeping="13").pause().shows(player=0, turn=300)


def test_a_tipped_counter_is_no_less_likely_for_being_pushed_about(table):
    doubts = [p for p, _ in with_a_knocked_counter(table, EVEN).referee.books.beam.sheets[:2]]
    for _ in range(3):
        table.tray.move(table.die(3), "pushed")
        table.look()
    assert [p for p, _ in table.referee.books.beam.sheets[:2]] == pytest.approx(doubts, abs=0.01)


def test_a_sheet_keeps_its_weight_however_many_of_its_dice_may_be_mixed_up(table):
    [(_, first), *_] = table.referee.books.beam.accounts
    rival = replace(first, sheet=first.sheet.after(Throw((1, 2, 3, 4, 6, 6))))
    mixed = [(0.03, replace(first, dice={n: Place(1, 0, 0, 60)})) for n in range(32)]
    beam = Beam([*mixed, (0.02, rival), (0.02, replace(rival, dice=mixed[0][1].dice))])
    assert [probability for probability, _ in beam.sheets] == pytest.approx([0.96, 0.04])


def test_a_knocked_counter_is_marked_even_where_the_network_is_nearly_sure(table):
    with_a_knocked_counter(table, 5.9).shows(unsure=True)


def test_a_question_offers_each_account_with_its_dice_and_points(table):
    question = with_a_knocked_counter(table, -1).pause().snapshot.question
    offered = [(each.dice, each.player, each.points) for each in question.answers[1:]]
    assert offered == [((1, 2, 2, 4, 6), "Ann", 200), ((2, 2, 3, 4, 6), "Ann", 0)]


def test_a_question_steps_aside_for_dice_and_can_be_answered_turns_later(table):
    with_a_knocked_counter(table, -2).pause().shows(unsure=True, asks="which_thrown")
    table.throw("555234").shows(unsure=True, scores=[200, 0], unsure_turns={0})
    for _ in range(4):
        table.throw("222346").pause().shows(unsure=True)
    mark = table.snapshot.record.marks[0]
    table.send(do.Settle(mark, mark.others[0]))
    table.shows(scores=[400, 700], turn=200)


def test_correcting_the_throw_takes_its_mark_away_and_undo_brings_it_back(table):
    with_a_knocked_counter(table, -1).send(do.ChangeFace(2, 5))
    table.shows(turn=250).send(do.Undo())
    table.shows(turn=200, unsure=True)


def test_a_doubt_about_counters_that_are_lost_anyway_is_dropped(table):
    table.throw("153466").take("53466")
    table.tray.move(table.die(1), "laid", 5)
    table.add("").add("22334").pause().shows(player=1)


def test_a_doubt_about_faces_that_score_nothing_is_never_asked_and_goes(table):
    table.throw("123446").take("23446")
    table.margins = {"rolled over as another": -3, "rolled over as thrown": -12}
    table.tray.move(table.die(1), "rolled", 3)
    table.add("22446").pause().shows(player=1, unsure=True)
    table.margins.clear()
    for _ in range(5):
        table.throw("223346")
    assert table.asked == []
    table.shows()


def test_no_winner_is_called_past_a_doubt_that_could_change_it():
    table = Observed(parse_rules('target = 1000\nopening = "none"\nfinal_round = false'))
    table.send(do.Play((SetScore(0, 800),)))
    with_a_knocked_counter(table, 2).press(do.BankTurn())
    assert "win" not in [event.code for event in table.events]
    assert table.snapshot.game.winners
    table.shows(winners=(), unsure=True, asks="which_thrown")
    table.answer("12246").shows(winners=(0,), events=["confirmed", "win"])


def test_several_dice_thrown_for_order_offer_to_pick_who_starts(table):
    table.send(do.Undo())
    table.throw("36").wait(1)
    table.shows(asks="who_starts")


@pytest.mark.parametrize("digits", ["1", "15", "152", "1523"])
def test_any_dice_that_lie_alone_and_unscored_get_a_word(table, digits):
    table.throw(digits).pause().shows(refused="wrong_count", turn=0)


def test_so_do_dice_that_seem_only_to_have_been_laid_there(table):
    table.pause().add("15", came="laid").pause().shows(refused="not_thrown").pause().shows()


def test_a_bank_that_was_taken_for_roll_leaves_a_mark_if_the_dice_may_have_been_handed_on():
    table = Observed(hands_free=False)
    table.throw("222333").bank().shows(scores=[0, 0], turn=500)
    table.throw("123446").roll().shows(unsure=True, asks="whose_throw")
