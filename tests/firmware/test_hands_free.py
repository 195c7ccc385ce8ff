"""Hands-free play. The watch sees rendered frames."""

import json
from contextlib import closing

import cv2
import pytest
from PIL import Image

from firmware.virtual.video import Video
from hardware import Button
from hardware.virtual import VirtualTray
from tests.support.rig import has
from vision.tracking import Activity

FIRST = "throw 1 5 2 3 4 4; wait 1"
DROPPED_BACK = """throw 1 1 1 2 3 4; wait 1; throw 5 2 3; wait 1; bank
    hand on; wait 1; add 1 1 1; hand off; wait 2;"""


@pytest.fixture
def table(rig):
    return rig(pictures="small").start()


def quiet(state, **expected):
    has(state, event=None, refused=None, asks=None, unsure=False, **expected)


def test_it_can_be_switched_off_and_on_in_the_menu(rig):
    table = rig(pictures="small").start()
    table.menu("hands_free")
    has(table(FIRST), dice=[])
    has(table.menu("hands_free"), turn=150)
    has(table("restart; wait 1; throw 2 2 2 6; wait 1.5"), event="throw", turn=350)


def test_a_still_tray_is_left_alone(table):
    table(f"{FIRST}; wait 2")
    reads = table.reader.reads
    quiet(table("wait 20"), turn=150)
    assert table.reader.reads == reads


def test_the_sign_tells_empty_hand_moving_and_still_apart(table):
    def sign(script):
        table(script)
        return table.view.activity

    assert sign("wait 1") is Activity.EMPTY
    assert sign("hand on; wait 1") is Activity.HAND
    assert sign("hand off; throw 1 5 2 3 4 4") is Activity.MOVING
    assert sign("wait 1") is Activity.STILL


@pytest.mark.parametrize("meanwhile", ["take 1 5", "nudge", "take 1; nudge", "take 1 5 2; nudge"])
def test_what_is_no_throw_passes_without_a_word(table, meanwhile):
    table(FIRST)
    quiet(table(f"hand on; wait 0.5; {meanwhile}; hand off; wait 3"), turn=150)


def test_counters_dropped_back_in_are_not_the_next_players_throw(table):
    table("throw 1 1 1 2 3 4; wait 1; take 1 1 1; throw 5 6 6; wait 1; bank")
    quiet(table("hand on; add 1 1 1; wait 0.5; hand off; wait 3"), turn=0, player=1)


def test_counters_dropped_back_in_may_slide_on(table):
    quiet(table(DROPPED_BACK + "nudge; wait 2; " * 3), turn=0, player=1)
    has(table("bank"), refused="nothing_to_bank")


def test_counters_dropped_back_in_may_slide_on_in_the_computers_turn(rig):
    table = rig("Ann,Hal=best", pictures="small").start()
    has(table(f"{DROPPED_BACK} nudge; wait 60"), turn=0, player=0, asks=None)


def test_after_a_restart_dice_that_may_have_slid_are_not_scored_unmarked(table):
    state = table(f"{DROPPED_BACK} nudge; wait 2; restart; wait 3")
    assert state["unsure"] or not state["turn"]


def test_it_goes_on_watching_while_the_screen_sleeps(table):
    table("throw 1 1 1 2 3 4; wait 700")
    assert not table.box.panel.lit
    has(table("throw 1 2 3; wait 1"), turn=1100, asks=None)
    assert table.box.panel.lit


def test_a_throw_into_an_empty_tray_counts_after_one_entered_by_hand(table):
    table("wait 1")
    table.menu("fix", "enter", 1, 1, 1, 2, 3, 4)
    has(table("wait 1; throw 1 2 3; wait 2"), turn=1100)


def test_a_prompt_throw_after_the_computers_turn_is_scored_at_once(rig):
    table = rig("Ann,Hal=best", pictures="small").start()
    table("throw 1 1 1 2 3 4; wait 1; bank")
    while table.game.player.computer:
        table("wait 0.1")
    has(table("throw 1 5 2 3 4 4; wait 0.5"), turn=150, player=0)


def test_a_question_steps_aside_for_dice_and_its_mark_stays(rig):
    table = rig(pictures="small", auto_bank=False).start()
    has(table("throw 1 1 1 2 3 4; wait 1; throw 1 2 3 4 6 6; wait 4"), asks="handed_on")
    has(table("throw 5 2 3 4 6; roll"), turn=150, asks=None, unsure=True)
    has(table("restart; both; choose unsure; choose bust"), scores=[0, 0], turn=150, unsure=False)


def test_bank_still_banks_while_a_question_is_open(rig):
    table = rig(pictures="small", auto_bank=False).start()
    has(table("throw 1 1 1 2 3 4; wait 1; throw 1 1 1 5 6 6; wait 4"), asks="handed_on")
    has(table("bank"), scores=[1000, 1050], unsure=True)


def test_a_mark_is_in_the_history_and_on_the_sheet(rig, tenk):
    table = rig(pictures="small", auto_bank=False).start()
    table("throw 1 1 1 2 3 4; wait 1; throw 2 2 3 3 4 6; wait 1; both; choose sheet")
    assert [option.note[0] for option in table.dialog.options[1:-1]] == ["B", "?"]
    turns = tenk("history", "last", "--state", table.folder, "--json")[1]
    assert [json.loads(turn)["unsure"] for turn in turns] == [True, False]


def test_a_throw_outlasts_a_correction_of_the_one_before(table):
    table("throw 1 1 1 2 3 4; wait 1; hold roll; roll; throw 2 3 6; wait 2")
    has(table("choose fix; choose face; choose 4; choose 6; wait 1"), turn=0, dice=[2, 3, 6])


def test_the_same_faces_are_a_new_throw_after_an_empty_tray(table):
    table(FIRST)
    has(table("throw 5 2 3 4 4; wait 1"), event="throw", kept=[1], asks=None)


@pytest.mark.parametrize("late", [0.4, 2])
def test_a_die_that_lands_late_joins_its_throw(table, late):
    has(table(f"{FIRST}; throw 2 2 4 6; wait {late}"), event="bust")
    has(table("add 2; wait 1"), said="Corrected. 300.", player=0, unsure=False)


def test_a_press_and_the_watch_never_score_one_throw_twice(table):
    has(table("throw 1 2 3 4 5 6; roll; nudge; wait 2"), turn=1500, asks=None)


@pytest.mark.parametrize("lead", [0, 0.1, 0.2, 0.3])
def test_a_press_that_races_the_watch_is_not_refused(table, lead):
    table("throw 1 5 2 3 4 4")
    table.actor.wait(lead)
    has(table("roll"), event="throw", refused=None, turn=150)


@pytest.mark.parametrize("meanwhile", ["hand on; wait 0.5; hand off", "nudge; wait 1; " * 8])
def test_an_undone_throw_stays_undone(table, meanwhile):
    table(f"{FIRST}; hold bank; {meanwhile}")
    quiet(table("wait 2"), turn=0)


def test_a_throw_closes_the_scoreboard(table):
    has(table(f"hold roll; {FIRST}"), asks=None, turn=150)


def test_deeper_in_the_menu_throws_wait_in_order(table):
    table(f"hold roll; roll; {FIRST}; take 1 5; wait 1; throw 2 2 2 6; wait 1")
    has(table("throw 3; wait 1"), asks="menu", turn=0)
    state = table("hold roll")
    assert [event["code"] for event in state["events"]] == ["throw", "throw", "bust"]


def test_a_tray_that_stays_unreadable_is_named_once(table):
    table(FIRST)
    table.tray.light = 0.01
    has(table("wait 5"), refused="unclear")
    quiet(table("wait 10"))


def test_a_video_is_played_to_the_camera(rig, tmp_path):
    now = 0.0
    tray, file = VirtualTray(8, now=lambda: now), tmp_path / "throw.avi"
    video = cv2.VideoWriter(str(file), cv2.VideoWriter.fourcc(*"MJPG"), 15, (960, 720))
    for frame in range(32):
        now = frame / 15
        if frame == 5:
            tray.throw([1, 1, 1, 2, 3, 4], seconds=0.8)
        tray.hand = frame > 23
        video.write(tray.picture(960))
    video.release()
    table = rig(pictures="all").start()
    has(table(f"video {file}"), event="throw", turn=1000)


def test_a_video_whose_still_frames_were_dropped_is_played_by_its_timestamps(tmp_path):
    frames = [Image.new("RGB", (160, 120), (80 * n, 0, 0)) for n in range(3)]
    file = tmp_path / "pauses.gif"
    frames[0].save(file, save_all=True, append_images=frames[1:], duration=[100, 2000, 100])
    with closing(Video(file)) as video:
        assert [ends for _, ends in video.frames()][:2] == pytest.approx([0.1, 2.1])


@pytest.mark.parametrize("seed", range(4))
def test_dice_that_slide_far_after_a_hand_are_never_scored_without_a_mark(rig, seed):
    table = rig(pictures="small", seed=seed).start()
    table("throw 1 1 1 2 3 4; wait 1; hand on; wait 0.5; take 1 1 1; hand off")
    state = table("nudge; nudge; nudge; wait 2")
    has(table("wait 3; choose no") if state["unsure"] else state, turn=1000, player=0)


def test_dice_that_slide_far_with_no_hand_pass_without_a_word(table):
    table(FIRST)
    quiet(table("nudge; " * 6 + "wait 2"), turn=150)


def test_a_die_that_a_wave_tips_over_is_not_the_next_players_throw(table):
    table("throw 1 1 1 2 3 4; wait 1; bank; nudge")
    tipped = next(die for die in table.tray.dice if die.face == 4)
    table.tray.take([4])
    table.tray.add([5], places=[(tipped.x, tipped.y)])
    quiet(table("wait 2"), turn=0, player=1)


def test_a_late_die_counts_before_the_computer_throws(rig):
    table = rig("Ann,Hal=easy", pictures="small").start()
    has(table("throw 1 1 1 2 3 4; wait 1; throw 2 3 4 6; wait 1.5"), event="bust")
    has(table("add 1; wait 1"), player=0, turn=200)


def test_dice_that_came_and_went_in_the_computers_turn_are_not_scored(rig):
    table = rig("Ann,Hal=easy", pictures="small").start()
    table("throw 1 1 1 2 3 4; wait 1; bank; throw 1 2 2 3 4 6; wait 0.6; take 1 2 2 3 4 6")
    has(table("wait 60"), player=0, turn=0)


def test_a_stuck_bank_loses_nothing_to_the_next_throw(table):
    table("throw 1 1 1 2 3 4; wait 1")
    table.box.fingers.push(Button.BANK)
    has(table("wait 1; throw 5 6 6; wait 10"), turn=1050, faults=["bank_stuck"])


def test_dice_played_with_after_the_game_are_not_scored_when_its_end_is_undone(table):
    table.set_score("Ann", 10)
    has(table("throw 2 2 3 3 4 6; wait 1"), phase="over")
    quiet(table("throw 1 1 1 2 3 4; wait 2; hold bank; wait 2"), phase="final", turn=0)
