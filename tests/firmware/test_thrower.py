"""The virtual tray, its rail and the page's advice follow the game."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

from firmware.clock import VirtualClock
from firmware.config.names import parse_players
from firmware.config.settings import Settings
from firmware.table.commands import Calibrate, EndTurn, RemoveTurn, Request, SetFace, WriteTurn
from firmware.table.corrections import faces_of
from firmware.table.record import Moment, Step
from firmware.virtual.box import VirtualBox
from firmware.virtual.layout import layout_at
from firmware.virtual.real_dice import open_camera, stage_for
from hardware.virtual import VirtualTray
from rules import IllegalMove, named_rules, new_game
from tests.rules.positions import house
from tests.rules.random_games import ENDINGS, HOUSES, any_edit, any_evening_move, any_move
from tests.support.films import film_a_throw
from tests.support.player import Player
from tests.support.rig import has


@pytest.fixture
def seated(rig):
    def seat(*arguments, pictures="quick", **options):
        return Player(rig(*arguments, pictures=pictures, **options).start().box)

    return seat


@pytest.fixture
def ann(seated):
    return seated(hands_free=False)


def shows(player, tray, rail=""):
    wanted = [sorted(map(int, faces)) for faces in (tray, rail)]
    assert [player.faces("tray"), player.faces("rail")] == wanted


def test_a_turn_goes_on_after_a_restart(ann):
    ann.play("111234")
    ann.play("136")
    ann.restart()
    shows(ann, "136", rail="111")
    ann.keep("1")
    has(ann.press("bank"), scores=[1100, 0])


def test_a_throw_that_waits_is_still_there_after_a_restart(ann):
    ann.play("111234")
    ann.throw("356")
    has(ann.restart(), unread=True)
    shows(ann, "356", rail="111")
    has(ann.press("roll"), dice=[3, 5, 6], turn=1050)


def test_play_goes_on_from_a_throw_that_was_entered_by_hand(ann):
    ann.menu("fix", "enter", *"152344")
    shows(ann, "152344")
    has(ann.press("roll"), event="repeat")
    has(ann.play("1226"), turn=250, kept=[1, 5])


def test_a_bust_is_mended_after_a_restart(ann):
    ann.play("152344")
    ann.play("2346")
    ann.restart()
    ann.menu("fix", "face", "4", "1")
    shows(ann, "2316", rail="15")
    has(ann.play("522"), turn=300)


def test_a_person_takes_the_computers_seat_in_mid_turn(seated):
    ann = seated("Ann,Hal=best")
    ann.play("223346")
    while not ann.state["turn"]:
        ann.press("roll") if ann.box.loop.snapshot.game.player.computer else ann.play("223346")
    dice = ann.menu("players", "computer", "Hal", "person")["dice"]
    assert ann.faces("tray") == dice
    ann.do(lambda: ann.hands.dice.keep_faces(ann.box.loop.snapshot.game.counters.dice, False))
    has(ann.press("roll"), refused="not_thrown", dice=dice)
    count = ann.state["throw"]["count"]
    has(ann.play("1" * count), dice=[1] * count)


@pytest.mark.parametrize("hands_free", [False, True])
def test_undo_lays_each_earlier_throw_again(seated, hands_free):
    ann = seated(hands_free=hands_free)
    for faces in ("152344", "2346", "111234"):
        ann.throw(faces)
        ann.wait(2) if hands_free else ann.press("roll")
    ann.undo()
    shows(ann, "2346", rail="15")
    ann.undo()
    has(ann.wait(5), turn=150, player=0, question=None)
    shows(ann, "152344")
    assert ann.advice.startswith("Keeping 1 5 scores 150.")
    ann.throw("1226")
    has(ann.wait(2) if hands_free else ann.press("roll"), turn=250)


def send(player, command):
    loop = player.box.loop
    return player.do(lambda: loop.send(Request(command, loop.snapshot.revision)))


def test_the_tray_follows_edits_of_the_sheet_and_a_turn_that_is_written_in(ann):
    ann.play("111234")
    ann.play("236")
    ann.play("152344")
    send(ann, WriteTurn(1000))
    send(ann, RemoveTurn(1, confirmed=True))
    shows(ann, "236", rail="111")
    send(ann, SetFace(0, 0, 2, 6, confirmed=True))
    send(ann, WriteTurn(1000))
    shows(ann, "")


def test_a_turn_with_no_throw_keeps_no_dice_of_another_as_its_own(ann):
    ann.play("111234")
    ann.play("236")
    has(send(ann, EndTurn()), dice=[2, 3, 6], kept=[1, 1, 1])
    shows(ann, "236", rail="111")
    has(send(ann, WriteTurn(0)), dice=[], kept=[])
    shows(ann, "")
    ann.play("152344")
    send(ann, WriteTurn(0))
    assert "No die scored" not in ann.advice


def test_chosen_counters_stay_on_the_rail_when_a_throw_is_taken_back(ann):
    ann.play("155234")
    ann.keep("5")
    ann.throw("12236")
    ann.box.tray.add([4, 4])
    has(ann.press("roll"), disputed=True)
    ann.do(ann.hands.throw)
    assert ann.faces("rail") == [5]


@pytest.mark.parametrize("rules", [*HOUSES[:2], HOUSES[-2], *ENDINGS[:2]])
def test_the_layout_has_the_games_dice_after_any_move_or_edit(rules):
    random = Random(rules)
    for _ in range(8):
        now = Moment(new_game("ABC", house(rules)))
        for _ in range(100):
            [pick] = random.choices([any_move, any_evening_move, any_edit], [12, 1, 4])
            with suppress(IllegalMove):
                now = now.after(Step((pick(now.game, random),)))
            game, layout = now.game, layout_at(now)
            counters, kept = faces_of(layout.counters), game.kept.dice if game.kept else ()
            assert faces_of(layout.throw) == game.dice
            assert len(counters + game.dice) <= 6
            assert kept or not counters
            assert len(game.dice) >= 5 or Counter(kept) <= Counter(counters)


def test_a_new_game_has_an_empty_tray_and_rail(ann):
    ann.play("152344")
    ann.throw("1226")
    ann.menu("new_game", "yes", "same")
    shows(ann, "")
    has(ann.press("roll"), refused="no_dice")


def test_after_a_win_the_green_button_starts_the_next_game(seated):
    ann = seated(rules=replace(named_rules("ten-thousand"), target=1000, final_round=False))
    ann.play("111234")
    assert ann.press("bank")["throw"]["label"] == "Play again"
    has(ann.throw(), phase="order", names=["Ann", "Bob"], tray=[], rail=[])


def test_a_throw_is_never_thrown_over(ann):
    ann.throw("111234")
    ann.throw("223346")
    ann.press("roll", 1)
    ann.throw("223346")
    ann.choose("coach")
    has(ann.press("roll"), dice=[1, 1, 1, 2, 3, 4])


def test_a_throw_waits_through_a_correction_of_the_one_before(ann):
    ann.play("152344")
    ann.throw("1226")
    ann.menu("fix", "face", "5", "1")
    shows(ann, "1226", rail="11")
    has(ann.press("roll"), turn=300)


@pytest.mark.parametrize("mended_again", [False, True])
def test_a_throw_that_a_correction_makes_illegal_is_not_lost(ann, mended_again):
    ann.play("152344")
    ann.throw("1226")
    ann.menu("fix", "face", "5", "6")
    shows(ann, "1226", rail="15")
    if mended_again:
        ann.menu("fix", "face", "6", "5")
        has(ann.press("roll"), turn=250)
    else:
        has(ann.press("roll"), refused="wrong_count", disputed=True)
        ann.do(ann.hands.throw)
        shows(ann, "123446")


def test_the_throw_follows_what_was_kept(ann):
    ann.play("152344")
    assert ann.state["throw"]["label"] == "Keep 1 5, throw 4 dice"
    refused = {"label": "Keep only dice that score", "count": 0, "enabled": False}
    assert ann.keep("2")["throw"] == refused
    assert "2 would not score" in ann.advice
    ann.do(lambda: ann.hands.put_back(ann.hands.dice.every))
    assert ann.keep("5")["throw"]["label"] == "Throw 5 dice"
    has(ann.play("12236"), kept=[5], turn=150)


def put_back(player):
    return player.do(lambda: player.hands.put_back(player.hands.dice.every))


@pytest.mark.parametrize("before", ["a change of mind", "an undo", "a restart", "other counters"])
def test_the_dice_that_are_clicked_are_those_that_are_scored(seated, before):
    ann = seated()
    ann.play("155234")
    if before == "a change of mind":
        ann.keep("15")
    elif before == "an undo":
        ann.play("236")
        ann.undo()
    elif before == "other counters":
        ann.menu("fix", "counters", "1")
    has(put_back(ann), turn=200)
    has(ann.keep("55"), turn=100)
    if before == "a restart":
        ann.restart()
    shows(ann, "1234", rail="55")
    has(ann.play("1236"), kept=[5, 5], turn=200, unsure=False)


def test_bank_takes_what_is_on_the_rail_also_after_other_counters(seated):
    ann = seated(rules=named_rules("simple"))
    ann.play("155234")
    ann.menu("fix", "counters", "5")
    ann.keep("1")
    has(ann.press("bank"), scores=[150, 0])


def test_undo_takes_a_click_back_and_hot_dice_can_be_clicked_one_by_one(seated):
    ann = seated()
    ann.play("111555")
    has(ann.keep("1"), turn=100)
    has(ann.undo(), turn=1500, rail=[])
    assert ann.keep("111555")["throw"]["label"] == "Hot dice! Throw all 6"
    has(ann.play("123346"), turn=1600)


def test_dice_that_are_put_back_are_no_throw(seated):
    ann = seated()
    ann.throw("155234")
    ann.wait(2)
    ann.keep("155234")
    ann.do(lambda: ann.hands.put_back([d for d in ann.hands.dice.every if d.face in (2, 3, 4)]))
    has(ann.wait(5), turn=200, question=None)


def test_counters_are_pushed_aside(ann):
    ann.play("152344")
    ann.keep("15", aside=True)
    has(ann.play("1226"), turn=250)
    has(ann.play("523", aside=True), turn=300, question=None)
    shows(ann, "151523")


def test_the_dice_are_handed_on(ann):
    ann.play("111234")
    ann.hand_on("111556")
    has(ann.press("roll"), scores=[1000, 0], turn=1100)
    ann.hand_on("152344")
    has(ann.press("roll"), scores=[1000, 1100], turn=150)


def test_the_next_player_may_play_on_from_a_bank(seated):
    ann = seated(rules=replace(named_rules(), piggyback=True))
    ann.play("111234")
    assert ann.press("bank")["other_throw"]["label"] == "Throw 3 on 1,000"
    ann.hand_on("523")
    has(ann.press("roll"), player=1, turn=1050)


def test_advice_on_hot_dice_offers_no_bank_that_is_refused(ann):
    ann.play("123456")
    assert "hot dice" in ann.advice
    assert "bank" not in ann.advice.lower()


def test_the_advice_and_the_green_button_follow_the_coach(seated):
    ann = seated(coach=True)
    assert ann.play("152344")["throw"]["label"] == "Keep 1, throw 5 dice"
    assert "The coach would keep 1 and throw 5" in ann.advice


def test_a_throw_wakes_a_sleeping_screen(ann):
    ann.box.clock.sleep(600)
    ann.wait(1)
    assert ann.box.loop.oled.asleep
    has(ann.play("152344"), turn=150)


def test_advice_for_a_computer_that_waits(seated):
    ann = seated("Ann,Hal=best")
    ann.play("223346")
    ann.press("roll")
    ann.undo()
    assert ann.advice == "Hal is waiting. Press ROLL to let it play on."


def test_a_box_that_is_off_resumes_its_game(ann):
    ann.play("152344")
    assert set(ann.menu("power_off", "yes")["screen"]) == {"0"}
    assert ann.advice == "The box is off. Switch it on, and the game resumes."
    has(ann.throw(), off=False, turn=150)
    has(ann.play("1226"), turn=250)


def test_a_photo_is_a_throw_and_then_gives_way_to_dice_that_can_be_kept(seated):
    ann, tray = seated(pictures="all", hands_free=False), VirtualTray(2)
    tray.throw([1, 1, 1, 2, 3, 4])
    ann.do(lambda: ann.hands.show(tray.picture(800)))
    assert ann.advice == "Press ROLL, and the table reads the photo."
    has(ann.press("roll"), turn=1000, source="photo")
    has(ann.wait(5), source="virtual")
    shows(ann, "111234")
    has(ann.play("523"), turn=1050)


def test_the_box_is_calibrated_in_mid_turn(seated):
    ann = seated(pictures="all")
    ann.play("111234")
    ann.menu("box", "calibrate")
    while (dialog := ann.wait(0.5)["dialog"]) is not None:
        ann.choose("yes") if dialog["answers"] else None
    assert ann.box.loop.snapshot.calibrated
    shows(ann, "111234")
    has(ann.play("523"), turn=1050)


def test_a_throw_that_calibration_interrupts_lies_still_and_is_not_lost(seated):
    ann = seated()
    ann.random.due = [1, 1, 1, 2, 3, 4]
    ann.session.throw()
    while not ann.state["unread"]:
        ann.wait(0.05)
    ann.box.loop.send(Request(Calibrate("start"), ann.box.loop.snapshot.revision))
    has(ann.wait(3), moving=False, tray=[])
    ann.choose("cancel")
    has(ann.wait(3), disputed=True)
    shows(ann, "111234")
    ann.menu("fix", "new_throw")
    has(ann.wait(3), turn=1000)


def test_a_video_waits_for_the_first_turn_and_is_scored(tmp_path):
    film_a_throw(path := tmp_path / "throw.avi", "MJPG")
    camera = open_camera(str(path), clock := VirtualClock())
    box = VirtualBox(Settings().with_state(tmp_path), clock, {"hands_free": True}, camera=camera)
    box.begin(parse_players("Ann,Bob"))
    ann = Player(box, stage_for(camera, box.loop))
    has(ann.wait(3), tray=[], source="video")
    has(ann.throw(), asks="who_starts", tray=[])
    ann.choose("Ann")
    has(ann.wait(4), turn=1000)
    assert ann.faces("tray") == [1, 1, 1, 2, 3, 4]
    assert ann.state["throw"]["label"] == "Play it again"
    box.close()
