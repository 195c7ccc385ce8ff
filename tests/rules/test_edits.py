"""The score sheet: editing its turns, and what an evening does to the seats."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

from rules import (
    AddPlayer,
    AddTurn,
    BadEdit,
    BadSeats,
    Bank,
    CorrectTurn,
    EndGame,
    EndTurn,
    GiveTurn,
    IllegalMove,
    ImpossibleScore,
    MovePlayer,
    NotCounters,
    Outcome,
    Phase,
    RemovePlayer,
    RemoveTurn,
    Return,
    SetCounters,
    SetFace,
    SetPoints,
    SetTarget,
    SitOut,
    Start,
    WrongPhase,
    new_game,
    play,
    score_sheet,
)
from tests.rules.positions import BUST, house, throw
from tests.rules.random_games import any_edit, any_evening_move, any_move
from tests.soak.edits import RULE_SETS, Evening

THOUSAND = throw("111234"), Bank()
THREE_HUNDRED = throw("333246"), Bank()


def game_of(names, *moves, rules="ten-thousand"):
    return play(new_game(names, house(rules)), Start(0), *moves)


def gains(game):
    return [turn.gain for turn in score_sheet(game).turns]


def next_turns(game, count):
    names = ""
    while len(names) < count and not game.winners:
        names, game = names + game.player.name, play(game, BUST)
    return names


@pytest.mark.parametrize("seed", range(len(RULE_SETS)), ids=RULE_SETS)
def test_random_edits_agree_with_a_second_scorekeeper(seed):
    seen = Counter()
    Evening(seed, seen).play()
    assert seen


@pytest.mark.parametrize("seed", range(len(RULE_SETS)), ids=RULE_SETS)
def test_an_edit_and_its_opposite_leave_any_game_as_it_was(seed):
    """So working a game out again gives what playing it gave, whatever was done to its seats."""
    rng, checked = Random(seed), 0
    game = game_of(
        "ABCD", throw("111234"[: house(RULE_SETS[seed]).dice]), EndTurn(), rules=RULE_SETS[seed]
    )
    for _ in range(15):
        for _ in range(10):
            move = rng.choice([any_move] * 5 + [any_evening_move])(game, rng)
            with suppress(IllegalMove):
                game = game if isinstance(move, CorrectTurn) else play(game, move)
        number = rng.randrange(len(score_sheet(game).turns))
        again = play(game, AddTurn(number, 0, 0), RemoveTurn(number))
        if not (game.mid_turn or game.ending):  # the dice that nothing shows may differ
            again = replace(again, dice=game.dice, kept=game.kept)
        assert again == game
        with suppress(IllegalMove):
            checked += bool(score_sheet(play(game, any_edit(game, rng), any_edit(game, rng))))
    assert checked


class TestPoints:
    def test_a_tie_goes_to_whoever_got_there_first_on_the_sheet(self):
        big = throw("111111"), throw("523346"), Bank()
        game = game_of("ABC", *big, *big, BUST, SetPoints(0, 10_100))
        assert play(game, SetPoints(0, 10_050)).winners == (0,)

    @pytest.mark.parametrize(("points", "score"), [(0, 0), (550, 0), (950, 0), (1000, 1300)])
    def test_a_first_turn_under_the_opening_takes_the_next_with_it(self, points, score):
        game = game_of("AB", throw("111523"), Bank(), BUST, *THREE_HUNDRED, SetPoints(0, points))
        assert (game.scores[0], game.players[0].on_board) == (score, score > 0)
        assert score_sheet(game).turns[2].counts == (score > 0)
        assert play(game, SetPoints(0, 1050)).scores == (1350, 0)

    def test_the_game_ends_where_the_rules_now_end_it(self):
        game = game_of("AB", *THOUSAND * 6, throw("123346"))
        over = play(game, SetPoints(0, 10_000))
        assert (over.winners, gains(over)) == ((0,), [10_000, 1000, 0, 0, 0, 0])
        assert play(over, SetPoints(0, 1000)) == game

    def test_a_turn_in_play_that_has_now_passed_an_exact_target_is_a_bust(self):
        moves = *THOUSAND, BUST, throw("555124"), throw("15")
        game = game_of("AB", *moves, SetPoints(0, 1900), rules='overshoot="bust"; target=2000')
        assert (game.player.name, game.ending.overshot) == ("B", True)

    def test_a_penalty_follows_the_busts(self):
        bust = throw("123346"), throw("23346")
        game = game_of("AB", *(*bust, EndTurn()) * 3, rules="zilch")
        assert (game.scores[0], play(game, SetPoints(2, 300)).scores[0]) == (-500, 300)

    def test_whoever_took_the_points_over_has_the_new_ones(self):
        game = game_of("AB", *THOUSAND, throw("523"), Bank(), rules="piggyback=true")
        assert play(game, SetPoints(0, 1200)).scores == (1200, 1250)

    def test_a_change_to_a_total_that_was_stored_becomes_its_turns_points(self):
        game = game_of("AB", *THOUSAND, BUST, *THREE_HUNDRED, CorrectTurn(0, 0, 200))
        assert gains(play(game, SetPoints(2, 400))) == [1200, 0, 400]
        assert play(game, SetPoints(0, 1100)).scores == (1400, 0)

    @pytest.mark.parametrize(
        ("edit", "error"),
        [
            (SetPoints(0, 1025), ImpossibleScore),
            (SetPoints(0, -50), ImpossibleScore),
            (SetPoints(0, 1000), BadEdit),
            (SetPoints(1, 500), BadEdit),
            (RemoveTurn(-1), BadEdit),
            (SetFace(0, 1, 1, 2), BadEdit),
            (SetCounters(0, 0, (2,)), NotCounters),
            (GiveTurn(0, 2), BadSeats),
        ],
    )
    def test_refusals(self, edit, error):
        with pytest.raises(error):
            play(game_of("AB", *THOUSAND), edit)


class TestFacesAndCounters:
    game = game_of("AB", throw("152346"), throw("5234"), Bank(), BUST, rules="simple")

    @pytest.mark.parametrize(
        ("edit", "expected"),
        [
            (SetFace(0, 1, 2, 1), [300, 0]),
            (SetFace(0, 1, 5, 6), [0, 0]),
            (SetFace(0, 0, 5, 1), [250, 0]),
            (SetFace(0, 0, 5, 4), [150, 0]),
            (SetFace(1, 0, 4, 2), [200, 200]),
        ],
    )
    def test_the_turn_counts_for_its_new_dice(self, edit, expected):
        game = play(self.game, edit)
        assert gains(game) == expected
        assert gains(play(game, replace(edit, wrong=edit.right, right=edit.wrong))) == [200, 0]

    def test_counters_must_leave_the_dice_that_were_thrown_next(self):
        game = game_of("AB", throw("152346"), throw("52344"), Bank(), rules="simple")
        assert play(game, SetCounters(0, 0, (5,))).scores == (100, 0)
        with pytest.raises(NotCounters):
            play(game, SetCounters(0, 0, (1, 5)))

    def test_dice_that_were_handed_on_under_the_opening_now_bank(self):
        game = game_of("AB", throw("112346"), EndTurn(), BUST, SetFace(0, 0, 2, 1))
        assert game.scores == (1000, 0)


class TestWhoseTurn:
    def test_play_goes_on_from_whoever_really_had_the_last_turn(self):
        game = game_of("ABC", BUST, *THOUSAND, GiveTurn(1, 2))
        assert (game.scores, game.player.name, game.round) == ((0, 0, 1000), "A", 2)

    def test_a_turn_that_never_happened_is_played_again(self):
        game = game_of("AB", BUST, throw("123346"), RemoveTurn(0))
        assert (game.player.name, game.turn_points) == ("B", 100)
        assert (play(game, GiveTurn(0, 0)).player.name, gains(game)) == ("A", [])

    @pytest.mark.parametrize("rules", ["rounds=1", "equal_turns=true; target=1000"])
    def test_two_swapped_turns_end_the_round_all_the_same(self, rules):
        game = game_of("ABC", BUST, *THOUSAND, BUST, GiveTurn(1, 2), GiveTurn(2, 1), rules=rules)
        assert game.winners == (2,)

    def test_a_turn_is_given_to_somebody_who_threw_before_they_had_a_seat(self):
        game = game_of("AB", BUST, BUST, *THOUSAND, AddPlayer(2, "C"), GiveTurn(2, 2))
        assert (game.scores, game.player.name) == ((0, 0, 1000), "A")

    def test_an_added_turn_can_win_a_game_that_was_ended_early(self):
        assert game_of("AB", *THOUSAND, EndGame(), AddTurn(1, 1, 1500)).winners == (1,)
        assert score_sheet(game_of("AB", AddTurn(0, 0, 0))).turns[0].outcome is Outcome.BUST


class TestEvening:
    @pytest.mark.parametrize("played", range(4))
    @pytest.mark.parametrize("seat", range(4))
    @pytest.mark.parametrize("to", range(4))
    def test_a_change_of_seats_leaves_one_turn_each(self, played, seat, to):
        game = game_of("ABCD", *[BUST] * played, MovePlayer(seat, to, keeps_round=True))
        turns = "ABCD"[:played] + next_turns(game, 8 - played)
        assert sorted(turns[:4]) == sorted(turns[4:]) == list("ABCD")

    def test_whoever_left_comes_back_with_their_score(self):
        game = game_of("ABC", *THOUSAND, RemovePlayer(0), AddPlayer(2, "A", resumes=True))
        assert (game.scores, game.players[2].on_board) == ((0, 0, 1000), True)

    def test_whoever_sits_out_is_passed_over_also_in_the_final_round(self):
        game = game_of("ABC", *THOUSAND, SitOut(1))
        assert (game.scores, next_turns(game, 4)) == ((1000, 0, 0), "CACA")
        assert next_turns(play(game, Return(1)), 4) == "CABC"
        assert next_turns(play(game, SetTarget(1000)), 4) == "C"

    def test_they_finish_the_turn_in_play_first(self):
        game = game_of("ABC", throw("111234"), SitOut(0), Bank())
        assert (game.scores, next_turns(game, 4)) == ((1000, 0, 0), "BCBC")

    def test_a_starter_who_sits_out_costs_nobody_their_equal_turn(self):
        game = game_of("ABC", *THOUSAND, SitOut(0), rules="equal_turns=true; target=1000")
        assert next_turns(game, 4) == "BC"

    def test_two_must_be_left_playing(self):
        with pytest.raises(BadSeats):
            game_of("ABC", SitOut(0), SitOut(1))
        with pytest.raises(BadSeats):
            game_of("ABC", SitOut(0), RemovePlayer(1))

    def test_a_nearer_target_and_an_early_end(self):
        game = game_of("AB", *THOUSAND, SetTarget(2000), BUST)
        assert (game.phase, play(game, *THOUSAND).phase) == (Phase.PLAY, Phase.FINAL)
        assert play(game, BUST, throw("111112"), EndGame()).winners == (0,)
        with pytest.raises(ImpossibleScore, match="opening"):
            play(game, SetTarget(500))
        with pytest.raises(WrongPhase):
            game_of("AB", BUST, EndGame())


def test_only_a_player_on_the_board_takes_over_if_piggyback_does_not_open():
    game = game_of("AB", *THOUSAND, rules="piggyback=true; piggyback_opens=false")
    assert (game.piggyback, game.dice_to_throw) == (None, (6,))
    assert play(game, *THOUSAND).piggyback == (3, 1000)
