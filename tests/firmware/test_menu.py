"""Setup, undo and the menu's corrections."""

from dataclasses import replace

import pytest

from firmware.config.names import named_players
from rules import Player, named_rules, parse_rules
from tests.firmware.stored_games import saved_games
from tests.support.rig import has
from vision import Reading

THOUSAND = "throw 1 1 1 2 3 4; roll"
WON = "throw 1 1 1 1 1 1; roll; throw 5 2 3 4 6 6; roll; bank; throw 2 2 3 3 4 6; roll"


@pytest.fixture
def table(rig):
    return rig().start()


def test_a_new_box_asks_who_is_playing(rig):
    table = rig(players=None)
    has(table("wait 0"), phase="setup", asks="players", player=None, scores=[])
    has(table("hold bank"), asks="players")
    has(table("choose 3"), phase="order", player=0, names=["P1", "P2", "P3"])


def test_names_come_from_the_settings(rig):
    table = rig(players=None, known=named_players(["Ann", "Bob", "Cy"]))
    has(table("bank"), names=["Ann", "Bob", "Cy"])
    has(table.menu("new_game", "yes", "4"), names=["Ann", "Bob", "Cy", "P4"])


def test_a_tie_for_order_is_thrown_again_by_the_tied_alone(rig):
    table = rig("3")
    states = table.states(
        "throw 6; roll; throw 2; roll; throw 6; roll; throw 1; roll; throw 3; roll"
    )
    assert [(s["phase"], s["player"]) for s in states] == [
        ("order", 1),
        ("order", 2),
        ("order", 0),
        ("order", 2),
        ("play", 2),
    ]


def test_undo_goes_back_step_by_step_and_says_what(table):
    table(f"{THOUSAND}; throw 5 6 6; roll; bank")
    said = []
    for _ in range(5):
        state = table("hold bank")
        said.append(table.notice.detail)
    assert said == ["bank of 1050", "throw 5 6 6", "throw 1 1 1 2 3 4", "start by Ann", ""]
    has(state, refused="nothing_to_undo", phase="order")


def test_redo_survives_a_restart_and_ends_with_a_new_step(table):
    table(f"{THOUSAND}; bank; hold bank; hold bank; restart")
    has(table.menu("redo"), event="redo", turn=1000)
    table("throw 5 6 6; roll")
    has(table.menu("redo"), refused="nothing_to_redo", turn=1050)


def test_the_win_can_be_undone(table):
    has(table(WON), phase="over", winner=0, player=None)
    has(table("roll"), refused="game_over")
    has(table("hold bank"), phase="final", winner=None, player=1)


def test_holds_leave_and_go_back(table):
    has(table.menu("players", "score"), asks="who")
    has(table("hold bank"), asks="seats")
    has(table("hold roll"), asks=None, event=None)


def test_mashing_one_button_in_a_question_changes_nothing(table):
    before = table(THOUSAND)
    table("hold roll" + "; roll" * 25 + "; hold roll; hold roll; bank")
    assert table("wait 0") == before | {"event": None, "events": [], "said": None}


def misread(table, face, taken_for):
    def distort(reading):
        wrong = {"face": taken_for, "confidence": 0.7, "other_faces": (face, 1)}
        return Reading(tuple(replace(d, **wrong) if d.face == face else d for d in reading.dice))

    table.reader.distort = distort


def test_a_misread_face_takes_few_presses(table):
    misread(table, 5, taken_for=4)
    has(table("throw 5 2 3 3 6 6; roll"), event="bust")
    fixed = table("hold roll" + "; roll; bank" * 4)  # always the first answer after cancel
    has(fixed, event="throw", dice=[2, 3, 3, 5, 6, 6], turn=50, player=0)
    has(table("restart; roll"), event="repeat", turn=50)
    has(table("hold bank"), dice=[2, 3, 3, 4, 6, 6], player=1)
    assert sum(step.misread for step in table.record.steps) == 1


def test_a_fix_keeps_what_happened_to_the_players_since(table):
    table(THOUSAND)
    table.menu("players", "add", "Bob")
    has(table.menu("fix", "face", "2", "5"), turn=1050, names=["Ann", "Bob", "P3"])


def test_other_counters_hold_for_the_next_throw(table):
    table("throw 1 5 2 3 4 4; roll")
    has(table.menu("fix", "counters", "5"), turn=50)
    has(table("throw 1 2 2 3 6; roll"), kept=[5], turn=150)


def test_unmoved_dice_can_be_counted_as_a_new_throw(table):
    has(table("throw 1 5 2 3 4 4; roll; take 1; roll"), event="repeat")
    has(table.menu("fix", "new_throw"), event="throw", kept=[1], turn=150)


def test_a_throw_can_be_given_to_the_next_player(table):
    table("throw 1 5 2 3 4 4; roll")
    has(table.menu("fix", "next_player"), player=1, turn=150)


def test_giving_on_a_throw_after_hot_dice_asks_how_that_turn_ended(rig):
    table = rig(rules=named_rules("farkle")).start()
    has(table("throw 1 2 3 4 5 6; roll; throw 1 2 2 3 4 6; roll"), turn=1600)
    has(table.menu("fix", "next_player", "banked"), scores=[1500, 0], player=1, turn=100)


def test_a_whole_game_with_the_camera_unplugged(rig):
    table = rig()
    table.box.camera.fault = "unplugged"

    def enter(*answers):
        has(table("roll"), refused="no_camera", asks="no_camera")
        return table("; ".join(f"choose {answer}" for answer in ("enter", *answers)))

    enter(6)
    has(enter(2), phase="play", player=0)
    enter(1, 1, 1, 1, 1, 1)
    enter(6, 1, 2, 2, 3, 4, 6)
    has(enter(5, 2, 3, 3, 4), turn=10_150, kept=[1])
    has(table("bank"), phase="final")
    has(enter(2, 2, 3, 3, 4, 6), phase="over", winner=0)


def test_dice_entered_by_hand_are_not_scored_again_by_the_camera(table):
    table.menu("hands_free")
    table("throw 1 2 3 4 5 6")
    table.menu("fix", "enter", 1, 2, 3, 4, 5, 6)
    has(table("bank"), refused="must_roll", turn=1500)


def test_end_turn(table):
    table(THOUSAND)
    has(table.menu("end_turn"), event="end_turn", player=1, scores=[0, 0])


def test_players_come_and_go_without_moving_the_turn(table):
    table(f"{THOUSAND}; bank; throw 1 5 2 3 4 4; roll")
    has(table.menu("players", "add", "Ann"), names=["Ann", "P3", "Bob"], player=2, turn=150)
    has(table.menu("players", "remove", "Ann"), names=["P3", "Bob"], player=1, turn=150)
    has(table("restart; hold bank"), scores=[1000, 0, 0], player=2)


def test_a_set_score_goes_through_the_rules(table):
    assert "done" not in table.menu("players", "score", "Bob", "+100")["question"]["answers"]
    has(table("hold roll"), asks=None, scores=[0, 0])
    has(table.set_score("Bob", 10), phase="final", scores=[0, 10_000], player=0)


def test_the_menu_has_what_is_needed_often_first_and_power_off_one_step_back(table):
    answers = table(f"{THOUSAND}; hold roll")["question"]["answers"]
    assert (answers[:4], answers[-2:]) == (["cancel", "fix", "sheet", "redo"], ["box", "power_off"])


def test_a_new_box_offers_names_by_phone_first_unless_it_knows_the_players(rig):
    has(rig(None)("wait 5; bank"), asks="pairing", phase="setup")
    has(rig(None, known=(Player("Ann"), Player("Bob")))("bank"), names=["Ann", "Bob"])


def test_a_new_game_is_confirmed_and_can_be_undone(table):
    table(f"{THOUSAND}; bank")
    assert table.menu("new_game", "yes")["question"]["answers"][:3] == ["cancel", "same", "2"]
    has(table("choose same"), phase="order", names=["Ann", "Bob"], scores=[0, 0])
    has(table("restart; hold bank; restart"), scores=[1000, 0], player=1)
    has(table.menu("redo"), phase="order")
    assert len(list(saved_games(table.folder))) == 1


def test_house_rules_apply_from_the_next_game_and_are_remembered(table):
    table.menu("rules", "kingdom-come")
    has(table("restart"), rules="ten-thousand")
    has(table.menu("new_game", "yes", "same"), rules="kingdom-come")


def test_banking_hot_dice_is_a_switch(table):
    table.menu("rules", "hot_dice")
    has(table("throw 1 2 3 4 5 6; roll; bank"), refused="must_roll")
    table.menu("new_game", "yes", "same")
    has(table.start()("throw 2 2 3 3 4 4; roll; bank"), scores=[1500, 0])


def test_a_changed_setting_beats_an_older_choice_in_the_menu(rig):
    rig().menu("rules", "zilch")
    assert rig().game.rules.name == "zilch"
    table = rig(rules=parse_rules("target = 500\nopening = 0", "ours"))
    assert table.game.rules.name == "ours"
    assert "own" in table.menu("rules")["question"]["answers"]


def test_power_off_is_confirmed(table):
    has(table.menu("power_off"), asks="power_off", event=None)
    has(table("choose yes"), event="power_off")


def test_the_coach_is_off_until_switched_on(table):
    table("throw 1 2 2 3 4 6; roll")
    assert table.view.hint == ""
    table.menu("coach")
    table("restart")
    assert table.view.hint.startswith("keep 1, throw 5: wins ")


def test_one_person_can_play_the_computer_to_the_end(rig):
    table = rig(players=None)
    table("choose solo; bank; choose Computer")
    has(table("bank"), refused="computers_turn")
    assert len(table("wait 4.1")["dice"]) == 6
    for _ in range(400):
        if table.game.winners:
            break
        table("wait 5") if table.game.player.computer else table.menu("end_turn")
    has(table("wait 0"), phase="over", winner=1)


def test_the_computer_waits_after_an_undo(rig):
    table = rig("Hal=easy,Ann").start()
    table("wait 4.1; hold bank")
    has(table("wait 20"), dice=[], player=0)
    assert len(table("roll")["dice"]) == 6
    has(table("hold bank; restart; wait 20"), dice=[], player=0)


def test_a_bust_can_be_fixed_before_the_computer_throws(rig):
    table = rig("Ann,Hal=easy").start()
    table("throw 2 2 3 3 4 6; roll; wait 3.5")
    has(table.menu("fix", "face", "6", "1"), player=0, turn=100)


def test_a_throw_can_be_retyped_for_whoever_threw_it(table):
    table("throw 2 2 3 3 4 6; roll")
    has(table.menu("fix", "retype", 1, 1, 1, 3, 4, 6), event="throw", player=0, turn=1000)


@pytest.mark.parametrize("meanwhile", ["take 1 1 1", "bank"])
def test_retyped_dice_that_still_lie_there_are_not_thrown(table, meanwhile):
    table("throw 1 1 1 2 3 4; roll")
    table.menu("fix", "retype", 1, 1, 1, 3, 4, 6)
    has(table(f"restart; {meanwhile}; roll"), dice=[1, 1, 1, 3, 4, 6], unsure=False)


def test_a_die_that_the_reader_missed_can_be_retyped_and_then_changed(table):
    table("throw 1 5 2 3 4 4; roll; throw 1 2 3 4; roll")
    table.menu("fix", "retype", 5, 1, 2, 3, 4, 6)
    has(table.menu("fix", "face", 6, 5), dice=[1, 2, 3, 4, 5], turn=250)
    has(table("roll"), event="repeat")


def test_a_die_that_came_back_counts_when_the_computer_is_next(rig):
    table = rig("Ann,Hal=good").start()
    has(table("throw 1 1 1 2 3 4; roll; throw 2 3 4 6; roll; add 1; roll"), player=0, turn=200)


def test_real_dice_are_never_given_to_the_computer(rig):
    table = rig("Ann,Hal=good").start()
    table("throw 1 1 1 2 3 4; roll")
    has(table.menu("fix", "next_player"), player=1, turn=0)


def test_a_die_that_came_back_can_undo_the_bust_that_ended_the_game(table):
    table.set_score("Ann", 10)
    has(table("throw 1 5 2 3 4 4; roll; throw 2 3 4 6; roll"), phase="over")
    has(table("add 1; roll"), phase="final", player=1, turn=200)


def test_dice_handed_on_after_the_last_turn_just_end_it(table):
    table.set_score("Ann", 10)
    has(
        table(f"{THOUSAND}; throw 2 2 3 4 5 6; roll"),
        event="bank",
        phase="over",
        scores=[10_000, 1000],
    )


def test_the_last_games_dice_are_not_scored_by_a_stray_bank(table):
    table(THOUSAND)
    table.menu("new_game", "yes", "same")
    has(table.start()("bank"), refused="nothing_to_bank")


def test_a_corrected_score_can_owe_somebody_a_last_turn(table):
    table.set_score("Ann", 10)
    has(table("throw 1 1 1 1 1 1; roll; throw 5 2 3 4 6 6; roll; bank"), phase="over", winner=1)
    has(table.menu("players", "score", "Ann", "-100", "done"), phase="final", player=0)


def test_an_unchanged_score_keeps_its_place_in_a_tie(table):
    table.set_score("Ann", 10)
    table.set_score("Bob", 10)
    table.menu("end_turn")
    has(table.menu("players", "score", "Ann", "done"), phase="over", winner=0)


def test_a_correction_keeps_a_piggyback_on_offer(rig):
    table = rig(rules=parse_rules("piggyback = true")).start()
    table(f"{THOUSAND}; bank")
    table.set_score("Ann", 1)
    table.menu("players", "add", "Bob")
    has(table("throw 5 6 6; roll"), player=1, turn=1050)


def test_a_game_from_the_command_line_leaves_a_way_back_to_an_unfinished_one(table, rig):
    table(f"{THOUSAND}; bank")
    for _ in range(2):
        table = rig("Cy,Di")
        has(table("wait 10"), phase="order", names=["Cy", "Di"])
        assert table.notice.detail == "Hold BANK to go back"
    has(table("hold bank"), event="undo", names=["Ann", "Bob"], scores=[1000, 0])
    table.set_score("Ann", 9)
    table.menu("end_turn")
    table = rig("Cy,Di")
    assert table.notice is None
    has(table("hold bank"), refused="nothing_to_undo")
