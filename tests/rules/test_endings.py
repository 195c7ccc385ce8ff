"""The other ways to end a game, and to punish busts: whole games, then what holds in any."""

from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules import (
    FACES,
    AddPlayer,
    Bank,
    EndTurn,
    ImpossibleScore,
    Keep,
    MustRoll,
    NotCounters,
    Outcome,
    Phase,
    RemovePlayer,
    SetScore,
    Start,
    Throw,
    new_game,
    play,
)
from tests.rules.positions import BUST, board, house, throw
from tests.rules.random_games import ENDINGS, games

THOUSAND = throw("111234"), Bank()
EXACT = 'overshoot="bust"; target=2100; final_round=false'

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=30)


def begun(players, rules, starter=0):
    return play(new_game(players, house(rules)), Start(starter))


def test_six_ones_win_at_once_whatever_the_scores():
    game = begun("ABC", 'six_ones_win=true; six_of_a_kind="none"; tie="shared"')
    game = play(game, *(*THOUSAND, BUST, BUST) * 2, *THOUSAND, throw("111111"))
    assert (game.scores, game.winners, game.ranking) == ((3000, 2000, 0), (1,), (1, 0, 2))


def test_six_ones_over_two_throws_do_not_win():
    assert play(begun("AB", "six_ones_win=true"), throw("111234"), throw("111")).mid_turn


def test_a_game_to_an_exact_target():
    game = play(begun("AB", EXACT), *THOUSAND, BUST, *THOUSAND, BUST, throw("222346"))
    assert (game.ending.overshot, game.scores) == (True, (2000, 0))
    game = play(game, BUST, throw("523346"), throw("12346"))
    assert (game.ending.outcome, game.ending.points) == (Outcome.BUST, 50)
    game = play(game, BUST, throw("111534"))
    assert [choice.dice for choice in game.choices] == [(1,), (5,)]
    with pytest.raises(NotCounters):
        play(game, Keep((1, 1, 1)))
    assert (play(game, Bank()).scores, play(game, Bank()).winners) == ((2100, 0), (0,))


def test_the_bank_that_hits_the_target_may_be_under_the_least():
    game = board(2000, 0, rules=f"{EXACT}; least_bank=300")
    assert play(game, throw("123346"), Bank()).winners == (0,)


def test_hot_dice_that_hit_the_target_may_be_banked():
    with pytest.raises(MustRoll):
        play(board(0, 0, rules=EXACT), throw("555666"), Bank())
    assert play(board(1000, 0, rules=EXACT), throw("555666"), Bank()).winners == (0,)


def test_no_piggyback_on_points_that_would_pass_the_target():
    game = play(board(0, 2000, rules=f"{EXACT}; piggyback=true"), *THOUSAND)
    assert game.dice_to_throw == (6,)


def test_no_correction_passes_an_exact_target():
    with pytest.raises(ImpossibleScore):
        play(board(0, 0, rules=EXACT), SetScore(1, 2150))
    with pytest.raises(ImpossibleScore):
        play(board(0, 0, rules=EXACT), throw("222346"), SetScore(0, 2000))


def test_with_equal_turns_the_game_ends_with_the_round():
    game = play(begun("ABC", "equal_turns=true; target=1000", starter=1), BUST, *THOUSAND)
    assert (game.phase, game.player.name, game.still_to_come) == (Phase.FINAL, "A", ())
    assert play(game, throw("111235"), Bank()).winners == (0,)


def test_with_equal_turns_the_last_of_the_round_wins_at_once():
    game = play(begun("ABC", "equal_turns=true; target=1000"), BUST, BUST, *THOUSAND)
    assert game.winners == (2,)
    assert play(game, SetScore(2, 0)).phase is Phase.PLAY


def test_the_throw_for_order_decides_where_a_round_begins():
    game = play(new_game("ABC", house("rounds=1")), RemovePlayer(0), throw("2"), throw("6"))
    assert (game.player.name, game.round, game.still_to_come) == ("C", 1, (0,))


def test_a_game_of_rounds_ends_after_them_whatever_the_scores():
    game = play(begun("AB", "rounds=3"), throw("111111"), throw("123346"), Bank(), BUST)
    assert (game.scores, game.phase, game.round) == ((10_100, 0), Phase.PLAY, 2)
    game = play(game, BUST, EndTurn())
    assert (game.phase, game.still_to_come) == (Phase.FINAL, (1,))
    assert play(game, BUST, *THOUSAND).winners == (0,)


def test_rounds_can_end_in_a_shared_tie():
    game = begun("AB", 'rounds=1; tie="shared"; final_round=false')
    assert play(game, *THOUSAND, *THOUSAND).winners == (0, 1)


def test_with_rounds_and_a_target_the_sooner_ends_the_game():
    game = begun("ABC", "rounds=2; target=1000")
    assert play(game, BUST, *THOUSAND, BUST, BUST).winners == (1,)
    assert play(game, *[BUST] * 4, *THOUSAND, BUST).winners == (1,)


@pytest.mark.parametrize(
    ("moves", "to_play"),
    [
        ([RemovePlayer(0)], "BC"),
        ([BUST, RemovePlayer(0)], "BC"),
        ([BUST, BUST, RemovePlayer(0)], "C"),
        ([BUST, BUST, RemovePlayer(2)], ""),
        ([BUST, AddPlayer(3, "D")], "BCD"),
        ([BUST, BUST, AddPlayer(1, "D")], "C"),
    ],
)
def test_the_round_survives_players_who_come_and_go(moves, to_play):
    game, played = play(begun("ABC", "rounds=1"), *moves), ""
    while game.phase is not Phase.OVER:
        played, game = played + game.player.name, play(game, BUST)
    assert played == to_play


@pytest.mark.parametrize(
    ("rules", "score", "left"),
    [
        ("bust_penalty=1500; lowest_score=0", 1000, 0),
        ("bust_penalty=1500; lowest_score=0", 2000, 500),
        ("bust_penalty=1500; lowest_score=-200", 0, -200),
        ("bust_penalty=1500; lowest_score=1000", 0, 0),
        ('bust_penalty="all"', 9000, 0),
        ('bust_penalty="all"; lowest_score=1000', 9000, 1000),
    ],
)
def test_what_three_busts_in_a_row_leave(rules, score, left):
    game = play(board(score, 0, rules=rules), *[BUST, EndTurn()] * 2, BUST)
    ann = game.players[0]
    assert (ann.score, game.ending.penalty) == (left, score - left)
    assert (ann.busts, ann.on_board) == (0, score > 0)


@seeded
@given(games(ENDINGS))
def test_every_state_is_possible(changes):
    for game, _, _ in changes:
        rules, best = game.rules, max(game.scores)
        outright = [seat for seat, player in enumerate(game.players) if player.won_outright]
        assert bool(game.winners) == (game.phase is Phase.OVER) == (not game.dice_to_throw)
        assert game.mid_turn == (game.turn_points > 0)
        assert not outright or list(game.winners) == outright
        assert outright or all(game.scores[seat] == best for seat in game.winners)
        assert not rules.exact_target or best <= rules.target
        assert not rules.exact_target or game.player.score + game.turn_points <= rules.target
        assert game.winners or not 0 < rules.rounds < game.round
        assert game.phase is not Phase.PLAY or not rules.reaches_target(best)
        if game.winners and not outright:
            assert rules.reaches_target(best) or game.round > rules.rounds > 0


@seeded
@given(games(ENDINGS))
def test_those_said_to_be_still_to_come_are_the_ones_who_play(changes):
    for game, _, _ in changes[::5]:
        if game.phase is Phase.FINAL:
            expected, seats = [game.seat, *game.still_to_come], []
            while game.phase is not Phase.OVER:
                seats.append(game.seat)
                game = play(game, EndTurn())
            assert seats == expected


@pytest.mark.parametrize("rules", ENDINGS)
@settings(seeded, max_examples=8)
@given(st.integers(0, 2**32), st.integers(2, 5))
def test_any_whole_game_ends_as_its_rules_say(rules, seed, players):
    rng, turns = Random(seed), Counter()
    game = begun("ABCDE"[:players], rules, rng.randrange(players))
    while game.phase is not Phase.OVER:
        banks = game.mid_turn and game.turn_points >= game.least_to_bank and not game.hot_dice
        dice = tuple(rng.choices(FACES, k=rng.choice(game.dice_to_throw)))
        game = play(game, Bank() if banks else Throw(dice))
        turns.update([game.ending.seat] if game.ending else [])
    rules, best = game.rules, max(game.scores)
    had = {turns[seat] for seat in range(players)}
    assert not rules.exact_target or best == rules.target
    assert not rules.equal_turns or len(had) == 1
    assert not rules.rounds or max(had) <= rules.rounds
    assert rules.reaches_target(best) or had == {rules.rounds}
