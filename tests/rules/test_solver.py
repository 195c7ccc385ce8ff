import zlib
from dataclasses import replace

import numpy as np
import pytest

from rules import Start, Throw, named_rules, new_game, play
from rules.par import judged_plays
from rules.strategy import (
    BadTable,
    Coach,
    TooBigToSolve,
    WinTable,
    legal_plays,
    odds_of,
    shipped_table,
    solve,
)
from rules.strategy.__main__ import shipped_rules
from rules.strategy.solver import turn_values
from rules.strategy.table import SHIPPED
from tests.rules.positions import house
from tests.rules.random_games import HOUSES
from tests.rules.simulated_turns import simulated_points_per_turn


def test_bust_chances():
    ways = [odds_of(named_rules()).bust(dice) * 6**dice for dice in range(1, 7)]
    assert ways == pytest.approx([4, 16, 60, 204, 600, 1080])


@pytest.mark.parametrize(
    ("name", "points"),
    [("ten-thousand", 552.036397), ("farkle", 542.063244), ("simple", 446.571440)],
)
def test_published_points_per_turn(name, points):
    assert round(odds_of(named_rules(name)).points_per_turn, 6) == points


@pytest.mark.parametrize("name", HOUSES)
def test_the_statistics_get_the_same_figures_without_numpy(name):
    game = play(new_game(["Ann", "Bob"], rules := house(name)), Start(0))
    thrown = play(game, Throw((1, 1, 1, 5, 2, 3)[: rules.dice]))
    near_a_fine = replace(game.player, on_board=True, score=2000, busts=rules.busts_in_a_row - 1)
    far_on = replace(thrown, set_aside=20_000, players=(near_a_fine, game.players[1]))
    for each in (game, thrown, far_on):
        expected = [(p.throw, p.points, pytest.approx(p.expected)) for p in legal_plays(each)]
        assert [(p.throw, p.points, p.expected) for p in judged_plays(each)] == expected


def test_published_chance_of_getting_on_the_board():
    assert round(odds_of(named_rules()).reach(1000), 6) == 0.306018


@pytest.mark.parametrize("rules", ["five-thousand", "dice=5"])
def test_five_dice_points_per_turn_agree_with_a_simulation(rules):
    mean, error = simulated_points_per_turn(rules, 30_000)
    assert error < 0.01 * mean
    assert odds_of(house(rules)).points_per_turn == pytest.approx(mean, abs=3 * error)


def test_published_win_chances():
    table = shipped_table(named_rules("simple"))
    assert round(table.first_player_wins, 6) == 0.536953
    assert round(table.chances[0, 200 // 50], 6) == 0.504002


def largest_error(table, own, other):
    """How far these entries are from one turn of best play that ends in the table."""
    played = turn_values(odds_of(table.rules), table.to_the_end, own, other)[0, -1]
    return abs(played - table.chances[own, other]).max()


@pytest.mark.parametrize("rules", shipped_rules(), ids=lambda rules: rules.name)
def test_the_shipped_tables_are_current(rules):
    """If not, run: python -m rules.strategy"""
    table = shipped_table(rules)
    top = len(table.chances) - 1
    own, other = np.random.default_rng(1).integers(top + 1, size=(2, 200))
    own[:4], other[:4] = (0, 0, top, top), (0, top, 0, top)
    assert largest_error(table, own, other) < 1e-7


def test_that_check_notices_one_changed_rule():
    stale = replace(shipped_table(named_rules()), rules=house("bank_hot_dice=true"))
    assert largest_error(stale, np.arange(200), np.arange(200)) > 1e-5


def test_nothing_else_is_shipped():
    assert len(list(SHIPPED.iterdir())) == len(shipped_rules())


def test_a_table_is_found_by_values_not_by_name():
    assert shipped_table(house('based_on="farkle"; name="ours"')).rules.name == "farkle"
    assert shipped_table(house('based_on="farkle"; name="farkle"; run=2000')) is None


@pytest.fixture(scope="module")
def small():
    shares = []
    return solve(house('target=1230; opening=500; tie="shared"'), shares.append), shares


def test_a_solve_settles_every_position_and_reports_progress(small):
    table, shares = small
    assert largest_error(table, *np.indices((25, 25)).reshape(2, -1)) < 1e-7
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_a_fresh_solve_agrees_with_the_end_of_the_shipped_table():
    """With no opening only the distance to the target matters."""
    fresh = solve(house('based_on="simple"; target=1000')).chances
    assert abs(fresh - shipped_table(named_rules("simple")).chances[-20:, -20:]).max() < 1e-7


def test_a_target_that_must_be_hit_exactly_is_solved():
    """With 50 to go, it takes a 5 among six dice, and each player has that chance in turn."""
    table, a_five = solve(house('target=1000; opening=0; overshoot="bust"')), 1 - (5 / 6) ** 6
    assert table.chances[-1, -1] == pytest.approx(1 / (2 - a_five), abs=1e-7)
    assert largest_error(table, *np.indices((20, 20)).reshape(2, -1)) < 1e-7


def test_a_table_survives_its_bytes(small):
    back = WinTable.from_bytes(small[0].to_bytes())
    assert back.rules == small[0].rules
    assert abs(back.chances - small[0].chances).max() < 1e-8


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-1],
        lambda data: data[:900] + bytes([data[900] ^ 1]) + data[901:],
        lambda data: data.replace(b"table 1", b"table 2"),
        lambda data: data[:17] + zlib.compress(b"{}\n1234"),
        lambda data: data[:17] + zlib.compress(b"[1]\n"),
    ],
)
def test_a_damaged_table_is_refused(small, damage):
    with pytest.raises(BadTable):
        WinTable.from_bytes(damage(small[0].to_bytes()))


def test_the_coach_refuses_a_table_for_other_rules(small):
    with pytest.raises(BadTable):
        Coach(named_rules(), small[0])


@pytest.mark.parametrize(
    ("rules", "why"),
    [("five=51", "steps of 1 "), ("target=50000", "25000"), ("rounds=5", "no target")],
)
def test_rules_too_big_to_solve(rules, why):
    with pytest.raises(TooBigToSolve, match=why):
        solve(house(rules))
