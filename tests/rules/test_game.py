import pytest

from rules import (
    AddPlayer,
    BadSeats,
    Bank,
    EndTurn,
    Keep,
    MustRoll,
    NotOnBoard,
    Outcome,
    Phase,
    RemovePlayer,
    SetScore,
    Start,
    TooFewPoints,
    WrongCount,
    WrongPhase,
    new_game,
    play,
)
from tests.rules.positions import BUST, board, throw

BANK_1000 = (throw("111234"), Bank())


class TestOrder:
    def test_the_highest_starts_and_play_goes_clockwise(self):
        game = play(new_game("ABC"), *map(throw, "564"))
        assert (game.phase, game.seat) == (Phase.PLAY, 1)
        assert play(game, BUST).seat == 2

    def test_only_the_tied_throw_again(self):
        game, throwers = new_game("ABCD"), []
        for face in "6266" + "455" + "12":
            throwers.append(game.player.name)
            game = play(game, throw(face))
        assert "".join(throwers) == "ABCD" + "ACD" + "CD"
        assert (game.phase, game.player.name) == (Phase.PLAY, "D")

    def test_it_takes_one_die(self):
        with pytest.raises(WrongCount):
            play(new_game("AB"), throw("12"))

    def test_a_starter_is_chosen_only_once(self):
        with pytest.raises(WrongPhase):
            play(new_game("AB"), Start(1), Start(0))

    @pytest.mark.parametrize("players", [0, 1, 13])
    def test_two_to_twelve_play(self, players):
        with pytest.raises(BadSeats):
            new_game(map(str, range(players)))


class TestTurn:
    @pytest.mark.parametrize(
        ("next_throw", "kept", "points"),
        [("12346", (1,), 200), ("1234", (1, 5), 250), ("123", (2, 2, 2), 300), ("1", None, 450)],
    )
    def test_the_number_of_dice_says_what_was_kept(self, next_throw, kept, points):
        game = play(board(0, 0), throw("122256"), throw(next_throw))
        assert game.kept.dice == (kept or (1, 2, 2, 2, 5))
        assert game.turn_points == points

    def test_a_number_that_no_counters_explain(self):
        with pytest.raises(WrongCount) as refusal:
            play(board(0, 0), throw("222346"), throw("1234"))
        assert (refusal.value.thrown, refusal.value.expected) == (4, (3,))

    def test_named_counters_stand_in_for_the_best(self):
        game = play(board(0, 0), throw("152346"), Keep((5,)), throw("12346"))
        assert game.set_aside == 50

    def test_no_combination_across_throws(self):
        assert play(board(0, 0), throw("112346"), throw("1234")).turn_points == 300

    def test_a_bust_loses_the_turns_points(self):
        game = play(board(1000, 0), throw("111234"), throw("234"))
        assert (game.scores, game.seat) == ((1000, 0), 1)
        assert (game.ending.outcome, game.ending.points) == (Outcome.BUST, 1000)

    def test_hot_dice_carry_on_unless_fewer_are_taken(self):
        game = play(board(0, 0), throw("111555"))
        with pytest.raises(MustRoll):
            play(game, Bank())
        assert play(game, throw("123346"), Bank()).scores == (1600, 0)
        assert play(game, Keep((1, 1, 1, 5, 5)), Bank()).scores == (1100, 0)

    def test_getting_on_the_board(self):
        with pytest.raises(NotOnBoard) as refusal:
            play(board(0, 0), throw("666123"), Bank())
        assert refusal.value.missing == 300
        assert play(board(0, 0), *BANK_1000, BUST, throw("523346"), Bank()).scores == (1050, 0)

    def test_the_least_bank_holds_in_every_turn(self):
        with pytest.raises(TooFewPoints) as refusal:
            play(board(5000, 0, rules="zilch"), throw("115234"), Bank())
        assert refusal.value.missing == 50
        assert not isinstance(refusal.value, NotOnBoard)


class TestEnd:
    def test_every_other_player_gets_one_turn_even_if_the_lead_changes(self):
        game = play(board(9000, 9500, 0), *BANK_1000)
        assert game.phase is Phase.FINAL
        game = play(game, *BANK_1000)
        assert (game.phase, game.seat, game.winners) == (Phase.FINAL, 2, ())
        with pytest.raises(NotOnBoard):
            play(game, throw("123346"), Bank())
        game = play(game, BUST)
        assert (game.phase, game.winners) == (Phase.OVER, (1,))
        with pytest.raises(WrongPhase):
            play(game, BUST)

    def test_a_tie_goes_to_whoever_was_first(self):
        assert play(board(9000, 9000), BUST, *BANK_1000, *BANK_1000).winners == (1,)

    def test_a_shared_tie(self):
        game = board(9000, 9000, 9000, rules='tie="shared"')
        assert play(game, *BANK_1000, BUST, *BANK_1000).winners == (0, 2)

    def test_a_win_at_once(self):
        assert play(board(3000, 3950, rules="kingdom-come"), *BANK_1000).winners == (0,)

    def test_a_correction_reopens_a_finished_game(self):
        game = play(board(9000, 0), *BANK_1000, BUST, SetScore(0, 9900))
        assert (game.phase, game.seat) == (Phase.PLAY, 0)


class TestPenalty:
    ZILCH = (throw("123346"), throw("23346"))

    def test_the_third_bust_in_a_row_costs_and_the_count_restarts(self):
        game, scores = board(0, 0, rules="zilch"), []
        for _ in range(6):
            game = play(game, *self.ZILCH, EndTurn())
            scores.append(game.scores[0])
        assert scores == [0, 0, -500, -500, -500, -1000]
        assert game.scores[1] == 0  # a turn given up is no bust

    def test_a_bank_restarts_the_count(self):
        turns = (self.ZILCH, self.ZILCH, BANK_1000, self.ZILCH, self.ZILCH)
        moves = [move for turn in turns for move in (*turn, EndTurn())]
        assert play(board(0, 0, rules="zilch"), *moves).scores[0] == 1000


class TestPiggyback:
    game = play(board(0, 0, rules="piggyback=true"), *BANK_1000)

    def test_the_next_player_takes_over_the_dice_and_the_points(self):
        assert self.game.dice_to_throw == (3, 6)
        assert play(self.game, throw("523"), Bank()).scores == (1000, 1050)

    def test_or_starts_afresh(self):
        assert play(self.game, throw("523346")).turn_points == 50

    def test_a_bust_leaves_nothing(self):
        assert play(self.game, throw("234")).dice_to_throw == (6,)

    def test_not_in_the_default_game(self):
        assert play(board(0, 0), *BANK_1000).dice_to_throw == (6,)


class TestSeats:
    def test_a_newcomer_does_not_take_the_turn(self):
        game = play(board(0, 0), throw("123346"), AddPlayer(0, "Cy"))
        assert (game.player.name, game.turn_points) == ("P1", 100)

    def test_when_the_thrower_leaves_the_next_starts_afresh(self):
        game = play(board(0, 0, 0), BUST, BUST, throw("123346"), RemovePlayer(2))
        assert (game.player.name, game.turn_points) == ("P1", 0)

    def test_when_the_leader_leaves_the_final_round_is_off(self):
        assert play(board(9000, 0, 0), *BANK_1000, RemovePlayer(0)).phase is Phase.PLAY

    @pytest.mark.parametrize("move", [RemovePlayer(0), SetScore(2, 0), AddPlayer(3, "Cy")])
    def test_refusals(self, move):
        with pytest.raises(BadSeats):
            play(board(0, 0), move)
