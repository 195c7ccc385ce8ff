"""Choosing, naming and seating people with the two buttons."""

import json

import pytest

from firmware.config.names import named_players
from rules import Strength
from tests.support.rig import has

THOUSAND = "throw 1 1 1 2 3 4; roll"
BUST = "throw 2 2 3 3 4 6; roll"
FAMILY = named_players(["Ann", "Bob", "Cy", "Di", "Hal=good"])
ED = ("new", "abcde", "e", "abcde", "d", "done")


def choose(table, *codes):
    return table("; ".join(f"choose {code}" for code in codes))


def answers(state):
    return state["question"]["answers"]


def test_people_are_picked_seat_by_seat(rig):
    table = rig(players=None, known=FAMILY)
    assert "done" not in answers(choose(table, "pick", "Di"))
    has(choose(table, "Hal", *ED, "guest", "done"), names=["Di", "Hal", "Ed", "P4"])
    assert table.game.players[1].computer is Strength.GOOD


def test_twelve_is_a_full_table(rig):
    state = choose(rig(players=None), "pick", *["guest"] * 12)
    assert answers(state) == ["cancel", "done"]


def test_a_name_is_spelt_with_capitals_accents_and_second_thoughts(rig):
    table = rig(players=None)
    choose(table, "pick", "new", "uvwxyz", "z", "klmno", "o", "klmno", "o", "erase")
    choose(table, "more", "çèéêëíîï", "ë", "more", "-'.", "space", "abcde", "b", "done")
    has(choose(table, "computer", "done"), names=["Zoë B", "Computer"])


def test_a_name_that_is_seated_cannot_be_spelt_again(rig):
    table = rig(players=None)
    assert "done" not in answers(choose(table, "pick", *ED, *ED[:-1]))


def test_the_roster_has_the_settings_and_then_past_games(rig):
    rig("Eve,P2,Max=easy,Bbo").start().menu("players", "rename", "Bbo", *ED)
    rig("Fay,ANN").start()
    state = rig("2", known=FAMILY[:2]).menu("new_game", "yes", "pick")
    assert answers(state) == [
        "cancel",
        "Ann",
        "Bob",
        "Fay",
        "Eve",
        "Ed",
        "new",
        "guest",
        "computer",
    ]


def test_a_guest_never_gets_an_absent_persons_name(rig):
    table = rig(players=None, known=FAMILY)
    table("bank")
    table.menu("players", "remove", "Bob")
    has(table.menu("players", "add", "Ann"), names=["Ann", "P5", "Cy", "Di", "Hal"])


def test_someone_joins_by_name_and_the_computer_stays_the_computer(rig):
    table = rig(known=FAMILY).start()
    has(table.menu("players", "join", "Ann", "Hal"), names=["Ann", "Hal", "Bob"], event="players")
    assert table.game.players[1].computer is Strength.GOOD
    has(table("hold bank"), names=["Ann", "Bob"])


def test_the_one_person_of_a_solo_game_is_not_named_after_a_computer(rig):
    table = rig(players=None, known=named_players(["Hal=good", "Ann"]))
    has(table("choose solo"), names=["Ann", "Computer"])


@pytest.mark.parametrize(
    ("who", "after", "names"),
    [
        ("Ann", "Cy", "Bob Cy Ann Di"),
        ("Di", "Ann", "Ann Di Bob Cy"),
        ("Bob", "Di", "Ann Cy Di Bob"),
    ],
)
def test_changing_seats_keeps_the_scores_and_the_turn(rig, who, after, names):
    table = rig("Ann,Bob,Cy,Di").start()
    table(f"{THOUSAND}; bank; throw 1 5 2 3 4 4; roll")
    table.menu("players", "move", who, after)
    seats = names.split()
    scores = [1000 * (name == "Ann") for name in seats]
    has(table("restart"), names=seats, scores=scores, player=seats.index("Bob"), turn=150)


def test_the_statistics_follow_a_renamed_player(rig, tenk, tmp_path):
    table = rig("P1,Bob", known=FAMILY).start()
    table(f"{THOUSAND}; bank; {BUST}")
    has(table.menu("players", "rename", "P1", "Ann"), names=["Ann", "Bob"])
    table("throw 1 2 3 3 4 6; roll; bank")
    _, lines, _ = tenk("stats", "players", "--json", "--state", table.folder)
    rows = {row["player"]: (row["turns"], row["best_turn"]) for row in map(json.loads, lines)}
    assert rows == {"Ann": (2, 1000), "Bob": (1, 0)}
    assert tenk("history", "--chart", tmp_path / "race.svg", "--state", table.folder)[0] == 0
    assert "P1" not in (tmp_path / "race.svg").read_text()
    has(table("hold bank; hold bank; hold bank"), names=["P1", "Bob"])
