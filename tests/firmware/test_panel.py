"""House rules, large type, and what the panel must and must not offer or show."""

from dataclasses import replace

import pytest

import rules
from firmware.panel import screens
from firmware.panel.screens import art, board
from firmware.panel.screens.canvas import WIDTH, legible, name_of
from firmware.panel.screens.font import SMALL
from firmware.table.snapshot import Hint
from firmware.words.board import hint
from rules import named_rules, new_game, parse_rules
from tests.support.rig import has

THOUSAND = "throw 1 1 1 2 3 4; roll"
BUST = "throw 2 2 3 3 4 6; roll"


@pytest.fixture
def table(rig):
    return rig().start()


def labels(table):
    return {option.code: option.label for option in table.dialog.options}


def test_a_bank_that_would_be_refused_is_not_offered(table):
    state = table("throw 1 5 2 3 4 4; roll; throw 1 1 1 6 6 2; roll")
    has(state, asks=None, scores=[0, 0], player=1, turn=1000)


def test_the_starter_is_shown_with_the_die_that_won(rig):
    table = rig("Ann,Bob,Cy")
    table("throw 2; roll; throw 6; roll; throw 3; roll")
    corner = table.box.panel.screen().convert("L").crop((0, 0, 9, 9))
    assert corner.tobytes() == (art.die(6, 9, solid=True).astype("u1") * 255).tobytes()


def test_with_five_players_the_leader_stays_on_the_screen(rig, monkeypatch):
    table, seats = rig("5").start(), []
    table(f"{THOUSAND}; bank; {BUST}")
    monkeypatch.setattr(board, "_score", lambda canvas, game, seat, *_: seats.append(seat))
    screens.draw(table.view)
    assert seats == [0, 1, 2]


def test_rules_chosen_during_the_throw_for_order_apply_to_this_game(rig):
    table = rig()
    table("throw 4; roll")
    has(table.menu("rules", "zilch"), rules="zilch", phase="order", player=1)
    assert table.notice.title == "In this game:"
    has(table("restart; throw 2; roll"), rules="zilch", phase="play", player=0)


@pytest.mark.parametrize(
    ("name", "shown"), [("Zoë 🎲", "Zoë"), ("❤️ Al", "Al"), ("🎲", "P1"), ("Li 李", "P1")]
)
def test_a_name_loses_only_its_emoji(name, shown):
    game = new_game([name, "Bob"])
    assert (name_of(game, 0), legible(f"{name} banked", game)) == (shown, f"{shown} banked")


def test_house_rules_show_their_state(table):
    table.menu("rules")
    assert (labels(table)["hot_dice"], table.dialog.text) == (
        "Bank hot dice: off",
        "Now: Ten Thousand",
    )
    table("choose farkle")
    table.menu("rules")
    assert (labels(table)["hot_dice"], table.dialog.text) == (
        "Bank hot dice: on",
        "Next game: Farkle",
    )


def test_rules_from_a_flag_are_listed_and_never_stored(tenk, tmp_path):
    (tmp_path / "ours.toml").write_text("target = 3000")
    (tmp_path / "one.txt").write_text(
        "hold roll\nchoose rules\nchoose hot_dice\nhold roll\nchoose rules\nchoose file"
    )
    (tmp_path / "two.txt").write_text("wait 0")
    play = "play", "--json", "--players", "2", "--state", tmp_path / "state", "--script"
    status, lines, _ = tenk(*play, tmp_path / "one.txt", "--rules", tmp_path / "ours.toml")
    assert (status, '"rules": "ours"' in lines[-1]) == (0, True)
    assert '"rules": "ten-thousand"' in tenk(*play, tmp_path / "two.txt")[1][-1]


def test_a_short_game(rig):
    table = rig()
    table.menu("rules", "opening", 300)
    table.menu("rules", "target", 1000)
    has(table.start()("throw 3 3 3 2 4 6; roll; bank"), scores=[300, 0], phase="play")
    has(table(f"restart; {THOUSAND}; bank"), phase="final")


def test_no_target_is_offered_that_is_under_the_opening(rig):
    state = rig(rules=parse_rules("opening = 2500")).menu("rules", "target")
    assert state["question"]["answers"][:2] == ["cancel", "3000"]


def test_a_score_that_is_set_back_gives_the_turn_back(table):
    has(table.set_score("Ann", 10), player=1)
    table.set_score("Bob", 1)
    state = table.menu("players", "score", "Ann", "-1000", "done")
    has(state, player=0, phase="play", scores=[9000, 1000], event="players")
    has(table("restart; hold bank"), player=1, scores=[10_000, 1000])


@pytest.mark.parametrize(("wrong", "right", "turn"), [(2, 6, 50), (2, 1, 50), (5, 6, 100)])
def test_chosen_counters_stand_if_the_changed_throw_has_them(table, wrong, right, turn):
    table("throw 1 5 2 3 4 4; roll")
    table.menu("fix", "counters", 5)
    has(table.menu("fix", "face", wrong, right), turn=turn, said=f"Corrected. {turn}.")


@pytest.mark.parametrize("seconds", [4.5, 60])
def test_a_misread_bust_can_be_fixed_after_the_computer_has_played(rig, seconds):
    table = rig("Ann,Hal=easy", rules=named_rules("simple")).start()
    table(f"{BUST}; wait {seconds}")
    assert table.record.steps[-1].source == "computer"
    has(table.menu("fix", "face", 6, 1), player=0, turn=100, scores=[0, 0])
    has(table("restart; bank"), scores=[100, 0])


@pytest.mark.parametrize("dice", [(1, 1, 5), (2, 2, 2, 5), (4, 4, 4, 5, 5)])
def test_the_coachs_chance_is_never_cut_off(dice):
    thrown = (*dice, 3, 6, 3)[:6]
    game = rules.play(rules.new_game("ABC"), rules.Start(0), rules.Throw(thrown))
    best = Hint(game.counters, 6 - len(dice), 500, 0.88, exact=False)
    for each in (best, replace(best, wins=1.0)):
        assert SMALL.width(hint(each, game)) <= WIDTH


def test_large_type_goes_round_the_table_between_turns(rig):
    table = rig("3").start()
    table.menu("box", "large_type")
    table(f"{THOUSAND}; bank; wait 5")
    shown = []
    for _ in range(4):
        shown.append(table.box.panel.screen().tobytes())
        table("wait 2")
    assert len(set(shown)) == 3
    assert shown[3] == shown[0]
    table(THOUSAND)
    assert table.view.large is None
