"""The number of dice belongs to the game."""

import pytest

from rules import (
    BadDice,
    Bank,
    EndTurn,
    Keep,
    MustRoll,
    SetDice,
    Start,
    WrongCount,
    WrongPhase,
    new_game,
    play,
)
from tests.rules.positions import board, throw

LOST, FOUND = SetDice(5), SetDice(6)


def test_play_goes_on_with_five_dice_and_with_six_again():
    game = play(board(1000, 1000), LOST)
    with pytest.raises(WrongCount, match="expected 5"):
        play(game, throw("111234"))
    game = play(game, throw("11123"), Bank())
    assert (game.scores, game.dice_to_throw) == ((2000, 1000), (5,))
    assert play(game, FOUND, throw("123456")).turn_points == 1500
    assert play(board(0, 0), LOST, FOUND) == board(0, 0)


def test_five_counters_are_hot_dice():
    game = play(board(1000, 1000), LOST, throw("11123"), throw("55"))
    assert (game.hot_dice, game.dice_to_throw) == (True, (1, 5))
    with pytest.raises(MustRoll):
        play(game, Bank())


def test_a_turn_keeps_its_points_and_the_dice_that_it_had_left():
    game = play(board(1000, 1000), throw("152336"), LOST)
    assert (game.turn_points, game.dice_to_throw) == (150, (4, 5))
    assert play(game, throw("1115"), throw("52346")).turn_points == 1250


def test_a_run_that_was_thrown_before_the_loss_still_counts():
    game = play(board(1000, 1000), throw("123456"), LOST)
    assert play(game, throw("52346")).turn_points == 1550
    assert play(game, Keep((1,)), throw("52346")).turn_points == 150


def test_a_die_that_is_found_in_mid_turn_joins_in_at_hot_dice():
    game = play(board(1000, 1000), LOST, throw("11123"), FOUND, throw("55"))
    assert game.dice_to_throw == (1, 6)


def test_a_die_can_be_missing_from_the_start():
    assert play(new_game("AB"), LOST, Start(0)).dice_to_throw == (5,)


def test_piggyback_offers_five_fresh_dice():
    game = play(board(1000, 1000, rules="piggyback=true"), throw("111234"), Bank(), LOST)
    assert game.dice_to_throw == (3, 5)


@pytest.mark.parametrize(
    ("rules", "moves"),
    [
        ("ten-thousand", [FOUND]),
        ("ten-thousand", [LOST, LOST]),
        ("ten-thousand", [LOST, SetDice(4)]),
        ("five-thousand", [LOST]),
        ("five-thousand", [FOUND]),
    ],
)
def test_no_other_change_of_dice_is_allowed(rules, moves):
    with pytest.raises(BadDice):
        play(board(0, 0, rules=rules), *moves)


def test_nor_any_once_the_game_is_over():
    with pytest.raises(WrongPhase):
        play(board(0, 10_000), EndTurn(), LOST)


def test_a_whole_game_of_five_thousand():
    game = play(board(0, 0, rules="five-thousand"), throw("12345"), throw("23456"), throw("11123"))
    game = play(game, Bank(), throw("22334"), throw("11146"), Bank(), throw("22334"))
    assert (game.scores, game.winners) == ((5000, 0), (0,))
