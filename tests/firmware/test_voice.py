"""What the voice says, as a script's `said` has it."""

import re
from pathlib import Path
from typing import get_args

import pytest

import firmware
from firmware.config.preferences import Preference
from firmware.table import events
from firmware.table.commands import CANCEL, Answer, Ask, Question, Refuse, Request
from firmware.table.snapshot import Fault, Prompt, Snapshot
from firmware.words import calibration, questions, trouble
from firmware.words.events import news
from rules import named_rules, parse_rules
from tests.support.rig import has
from vision import Doubt

THOUSAND = "throw 1 1 1 2 3 4; roll"
BUST = "throw 2 2 3 3 4 6; roll"
SMALL = "throw 1 5 2 3 4 4; roll"
SIX = "throw 1 1 1 5 5 5; roll"
FINAL = "throw 1 1 1 1 1 1; roll; throw 5 2 3 4 6 6; roll; bank"
SOURCE = "".join(path.read_text("utf-8") for path in Path(firmware.__file__).parent.rglob("*.py"))


def menu(*codes):
    return "; ".join(["hold roll", *(f"choose {code}" for code in codes)])


# Each is played after Ann has been chosen to start, and gives the words for its last line.
EVENTS = [
    ("throw", SMALL, "150."),
    ("hot_dice", SIX, "1500. Hot dice!"),
    ("bust", BUST, "Bust. Bob is next."),
    ("on_board", f"{THOUSAND}; bank", "Ann banks 1000. On the board. Bob is next."),
    (
        "bank",
        f"{THOUSAND}; bank; {BUST}; {SMALL}; bank",
        "Ann banks 150, total 1150. Bob is next.",
    ),
    (
        "bank",
        f"{THOUSAND}; throw 1 5 2 3 4 4; roll",
        "Ann banks 1000. On the board. Bob: 150.",
    ),
    (
        "final_round",
        FINAL,
        "Ann banks 10050. On the board. Final round! Bob is next. It takes 10100 to lead.",
    ),
    ("throw", f"{FINAL}; {SMALL}", "150. 9950 more to lead."),
    (
        "throw",
        f"{FINAL}; {SMALL}; throw 1 1 1 5; roll; throw 1 1 1 1 1 1; roll",
        "11200. Enough to lead. Hot dice!",
    ),
    ("read_faces", menu("box", "sound", "read_faces"), "Read faces out on."),
    ("throw", f"{menu('box', 'sound', 'read_faces')}; {SMALL}", "1, 2, 3, 4, 4, 5. 150."),
    (
        "bust",
        f"{menu('box', 'sound', 'read_faces')}; {BUST}",
        "2, 2, 3, 3, 4, 6. Bust. Bob is next.",
    ),
    ("win", f"{FINAL}; {BUST}", "Bust. Ann wins with 10050!"),
    ("keep", f"{SMALL}; {menu('fix', 'counters', '5')}", "50."),
    ("throw", f"{SMALL}; {menu('fix', 'face', '2', '5')}", "Corrected. 200."),
    ("end_turn", menu("end_turn"), "No points for Ann. Bob is next."),
    ("start", "hold bank; bank; choose Bob", "Bob starts."),
    ("throw", "hold bank; throw 4; roll", "4. Bob, throw 1 die."),
    ("throw", "hold bank; throw 4; roll; throw 2; roll", "2. Ann starts."),
    ("new_game", menu("new_game", "yes", "same"), "New game. Ann, throw 1 die."),
    ("undo", f"{THOUSAND}; bank; hold bank", "Undone. Ann has 1000."),
    ("undo", f"{SMALL}; hold bank", "Undone. Ann is next."),
    ("redo", f"{SMALL}; hold bank; {menu('redo')}", "Redone. Ann has 150."),
    ("players", menu("players", "add", "Bob"), "P3 joins."),
    (
        "players",
        f"{menu('players', 'add', 'Bob')}; {menu('players', 'remove', 'Ann')}",
        "Ann leaves. Bob is next.",
    ),
    (
        "players",
        f"{menu('players', 'add', 'Bob')}; {menu('players', 'move', 'P3', 'Ann')}",
        "P3 sits after Ann.",
    ),
    ("players", menu("players", "score", "Bob", "+1000", "done"), "Bob, total 1000."),
    (
        "players",
        f"{THOUSAND}; bank; {menu('sheet', 1, 'correct', '+50', 'done')}",
        "Ann, total 1050.",
    ),
    ("players", menu("players", "rename", "Bob", "new", "abcde", "e", "done"), "Hello, E."),
    ("players", menu("players", "computer", "Bob", "good"), "The computer plays for Bob."),
    ("rules", menu("rules", "target", 2000), "Playing to 2000."),
    ("rules", menu("rules", "farkle"), "From the next game: Farkle, to 10000."),
    (
        "end_game",
        f"{THOUSAND}; bank; {menu('end_game', 'yes')}",
        "The game is over. Ann wins with 1000!",
    ),
    (
        "take_up",
        f"{menu('new_game', 'yes', 'same')}; {menu('take_up', 1)}",
        "The game goes on. Ann is next.",
    ),
    ("lost_die", menu("lost_die", "yes"), "Playing with 5 dice."),
    ("coach", menu("coach"), "Coach on."),
    ("hands_free", menu("hands_free"), "Hands free off."),
    ("auto_bank", menu("box", "auto_bank"), "Auto bank off."),
    ("large_type", menu("box", "large_type"), "Large type on."),
    ("on_battery", menu("box", "on_battery"), "Battery mode on."),
    ("sound", menu("box", "sound", "voice"), "Sound: voice."),
    ("volume", menu("box", "sound", "volume", 2), "Volume: 2."),
    ("date", menu("box", "date", "done"), r"Today is \d+ \w+ \d{4}."),
    ("phones", menu("box", "phones", "show"), "The code is on the screen."),
    ("repeat", f"{SMALL}; roll", "150."),
    ("wake", "wait 601; roll", "Awake."),
    ("power_off", menu("power_off", "yes"), "Powering off."),
]
REFUSALS = {
    "unclear": "I cannot read a die.",
    "no_dice": "No dice in the tray.",
    "not_thrown": "Not thrown yet.",
    "wrong_count": "I see 3 dice, and expected 4 or 5.",
    "no_camera": "No camera.",
    "nothing_to_bank": "Nothing to bank.",
    "already_banked": "Already banked.",
    "not_on_board": "850 more to get on the board.",
    "too_few_points": "850 more to bank.",
    "must_roll": "Hot dice must be thrown again.",
    "computers_turn": "It is the computer's turn.",
    "game_over": "The game is over.",
    "no_game": "No game yet.",
    "nothing_to_undo": "Nothing to undo.",
    "nothing_to_take_up": "No game to take up.",
    "nothing_to_redo": "Nothing to redo.",
    "nothing_to_fix": "No throw to fix.",
    "played_on": "Later play does not fit those dice.",
    "illegal": "Not allowed: the game has started.",
    "stale": "The game has moved on. Try again.",
    "invalid": "Not possible: the game has started.",
    "unconfirmed": "Not changed.",
    "busy": "One moment.",
    "power_off": "I cannot power off.",
    "error": "Something went wrong. The game is safe.",
}
QUESTIONS = {
    "same_faces": "Were these thrown: 1, 5?",
    "handed_on": "Is Ann's turn over?",
    "lost_die": "Are you playing with 2 dice now?",
    "which_thrown": "Which dice were thrown?",
    "which_kept": "Which counters were kept?",
    "whose_throw": "Whose throw is that?",
    "bank_unread": "A throw was not read. Bank anyway?",
    "best_guess": "I may have missed a throw. Is this right: 1, 5?",
    "who_starts": "Who starts?",
    "emblem": "A die shows an emblem. Which face is that?",
    "edit": "Change it?",
    "end_game": "End the game now?",
    "undo_win": "Undo the win?",
    "take_up": "Take up which game?",
}


@pytest.fixture
def table(rig):
    return rig(pictures="quick").start()


def said_after(table, command):
    table.box.loop.send(Request(command, table.snapshot.revision))
    return table("wait 0")["said"]


@pytest.mark.parametrize(("code", "script", "words"), EVENTS)
def test_events(table, code, script, words):
    state = table(script)
    assert code in [event["code"] for event in state["events"]]
    assert re.fullmatch(words.replace(".", r"\."), state["said"])
    has(table("wait 0.5"), said=None)


def test_every_refusal(table):
    for code, words in REFUSALS.items():
        cause = "the game has started" * (code in ("illegal", "invalid"))
        assert said_after(table, Refuse(events.Refused(code, 3, (4, 5), 850, cause))) == words
    doubts = {said_after(table, Refuse(events.Refused("unclear", cause=d))) for d in trouble.DOUBTS}
    assert len(doubts - {REFUSALS["unclear"]}) == len(trouble.DOUBTS) > len(Doubt) / 2


def test_every_question_is_asked_once(table):
    for code, words in QUESTIONS.items():
        question = Question(code, (CANCEL,), (1, 5), "Ann")
        assert said_after(table, Ask(question)) == words
        has(table("wait 1"), said=None)
        has(table("bank"), said=None, asks=None)


def test_those_lists_are_whole():
    codes = {getattr(kind, "code", None) for kind in get_args(events.Event)} - {None}
    milestones = {"hot_dice", "on_board", "final_round", "win"}
    spoken = (codes - {"delete_rules", "rename_all", "forget", "edit"}) | milestones  # or a phone's
    assert {code for code, *_ in EVENTS} == spoken | set(get_args(Preference))
    assert set(re.findall(r'Refus(?:al|ed)\(\s*"(\w+)"', SOURCE)) == set(REFUSALS)
    assert set(trouble.REFUSALS) == set(REFUSALS)
    assert set(questions.QUESTIONS) == set(QUESTIONS)


def test_every_fault_and_step_of_calibration_but_two_is_said():
    def said(before, now):
        return [words.said for words in news(before, now, []) if words.said]

    changes = {code: Snapshot(faults=(Fault(code),)) for code in trouble.FAULTS}
    changes |= {code: Snapshot(calibrating=Prompt(code, 1)) for code in calibration.PROMPTS}
    silent = [code for code, now in changes.items() if not said(Snapshot(), now)]
    assert silent == ["camera_moved", "working"]
    assert not any(said(now, now) for now in changes.values())


def test_a_refusal_and_a_question_from_real_presses(table):
    has(table(f"{SMALL}; bank"), said="850 more to get on the board.")
    table.menu("end_turn")
    has(table("throw 1 2 3 4 6; wait 2"), said="I see 5 dice, and expected 6.")
    has(table("wait 3"), said="Are you playing with 5 dice now?")


@pytest.mark.parametrize(
    ("answers", "words"),
    [
        (["banked", "bust"], "Did Ann bank, or bust?"),
        (["banked", "no"], "Did Ann bank?"),
        (["bust", "no"], "Is Ann's turn over?"),
    ],
)
def test_it_offers_only_the_endings_that_can_be_true(table, answers, words):
    offered = CANCEL, *(Answer(code, Ask(None)) for code in answers)
    assert said_after(table, Ask(Question("handed_on", offered, player="Ann"))) == words


def test_every_refusal_fault_and_question_is_whole_sentences_on_the_page(table):
    refusals = (events.Refused(code, 3, (4,), 850, "a cause") for code in trouble.REFUSALS)
    asked = (Question(c, (CANCEL,), (1,), "Ann", None, ("It ends",)) for c in questions.QUESTIONS)
    for words in (
        *(trouble.refusal(each, table.game) for each in refusals),
        *(trouble.fault(Fault(code, "the cause")) for code in trouble.FAULTS),
        *(questions.question(each, table.record) for each in asked),
        *(calibration.prompt(Prompt(code, 1)) for code in calibration.PROMPTS),
    ):
        assert re.fullmatch(r"[A-Z][^{}]+[.?]", words.page), words
        assert words.title[-1] not in ":,", words


def test_a_fault_and_its_refusal_are_one_sentence(table):
    table.box.camera.fault = "unplugged"
    has(table("wait 1"), said="No camera.")
    has(table("roll"), said="No camera.")


def test_a_penalty_and_a_shared_win(rig):
    rules = parse_rules("bust_penalty = 500\nbusts_in_a_row = 1")
    has(rig(rules=rules).start()(BUST), said="Bust. Ann is fined 500, total -500. Bob is next.")
    table = rig(rules=parse_rules('target = 1000\ntie = "shared"')).start()
    said = table(f"{THOUSAND}; bank; {THOUSAND}; bank")["said"]
    assert said.endswith("Ann and Bob win with 1000!")


def test_six_ones(rig):
    table = rig(rules=parse_rules("six_ones_win = true")).start()
    said = table("throw 1 1 1 1 1 1; roll")["said"]
    assert said == "Ann banks 10000. Ann wins with 10000!"


def test_the_computers_turn_is_told(rig):
    table = rig("Hal=good,Ann", rules=named_rules("simple")).start()
    assert table("wait 60")["said"].endswith("Ann is next.")


@pytest.mark.parametrize("sound", ["off", "chimes"])
def test_without_the_voice_nothing_is_said_also_after_a_restart(table, sound):
    has(table.menu("box", "sound", sound), said=None)
    has(table(f"restart; {SMALL}"), turn=150, said=None)
