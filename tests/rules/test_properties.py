"""What holds in any game, whatever is played or corrected."""

from hypothesis import given, settings

from rules import (
    AddPlayer,
    Bank,
    EndTurn,
    Phase,
    RemovePlayer,
    SetScore,
    Throw,
    play,
    score_step,
)
from tests.rules.random_games import games

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=30)


@seeded
@given(games())
def test_every_state_is_possible(changes):
    for game, _, _ in changes:
        rules = game.rules
        assert 2 <= len(game.players) <= 12
        assert 0 <= game.seat < len(game.players)
        for player in game.players:
            assert player.score % score_step(rules) == 0
            assert player.on_board or player.score <= 0
            assert rules.punishes_busts or player.score == 0 or player.score >= rules.opening
            assert rules.lowest_score is None or player.score >= rules.lowest_score
        if game.phase is not Phase.ORDER:
            assert (game.phase is Phase.PLAY) == (max(game.scores) < rules.target)
        assert game.phase is not Phase.FINAL or (rules.final_round and not game.player.finished)
        assert bool(game.winners) == (game.phase is Phase.OVER) == (not game.dice_to_throw)
        assert all(game.scores[seat] == max(game.scores) for seat in game.winners)
        assert game.mid_turn == (game.turn_points > 0)
        assert all(count <= rules.dice for count in game.dice_to_throw)


@seeded
@given(games())
def test_a_turn_changes_only_its_players_score_and_by_what_it_says(changes):
    for before, move, after in changes:
        if after and isinstance(move, Throw | Bank | EndTurn) and before.phase is not Phase.ORDER:
            scores = list(before.scores)
            scores[before.seat] += before.turn_points if isinstance(move, Bank) else 0
            scores[before.seat] -= after.ending.penalty if after.ending else 0
            assert list(after.scores) == scores
            if after.phase is Phase.PLAY:
                assert after.seat == (before.seat + bool(after.ending)) % len(scores)


@seeded
@given(games())
def test_a_throw_is_accepted_exactly_when_its_number_of_dice_is_expected(changes):
    for before, move, after in changes:
        if isinstance(move, Throw):
            assert (after is not None) == (len(move.dice) in before.dice_to_throw)


@seeded
@given(games())
def test_a_correction_to_somebody_else_leaves_the_turn_alone(changes):
    for before, move, after in changes:
        if not (after and isinstance(move, AddPlayer | RemovePlayer | SetScore)):
            continue
        own = move.seat == before.seat and not isinstance(move, AddPlayer)
        if before.mid_turn and not own and after.phase is not Phase.OVER:
            assert after.player.name == before.player.name
            assert after.turn_points == before.turn_points


@seeded
@given(games())
def test_a_final_round_gives_nobody_two_turns(changes):
    for game, _, _ in changes[::10]:
        had_a_turn = []
        while game.phase is Phase.FINAL:
            assert game.player.name not in had_a_turn
            had_a_turn.append(game.player.name)
            game = play(game, EndTurn())
