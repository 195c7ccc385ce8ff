from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import product
from random import Random

import pytest
from hypothesis import given, settings

from rules import (
    FACES,
    Bank,
    EndTurn,
    IllegalMove,
    Keep,
    Phase,
    SetDice,
    Strength,
    Throw,
    WrongPhase,
    named_rules,
    new_game,
    play,
)
from rules.strategy import Coach, shipped_table, solve
from tests.rules.positions import board, house, in_turn, throw
from tests.rules.random_games import ENDINGS, HOUSES, games

SMALL = 'target=1500; opening=500; tie="shared"'
EXACT = 'target=1500; opening=500; least_bank=300; overshoot="bust"'
LOST_DIE = "dice=5"


@cache
def coach_of(rules):
    return Coach(rules, solve(rules) if rules in (house(SMALL), house(EXACT)) else None)


def advise(game):
    return coach_of(game.rules).advise(game)


def summary(advice):
    return advice.counters and "".join(map(str, advice.counters.dice)), advice.throw


def follow(game, advice, faces):
    game = play(game, Keep(advice.counters.dice)) if advice.counters else game
    return play(game, Throw(faces) if advice.throw else Bank())


def chance_of(seat, game):
    """With two players, or with nobody but `seat` to hand the win to."""
    if game.phase is Phase.OVER:
        return (seat in game.winners) / len(game.winners)
    wins = advise(game)[0].wins
    return wins if game.seat == seat else 1 - wins


@cache
def throws(dice):
    return Counter(tuple(sorted(faces)) for faces in product(FACES, repeat=dice))


@pytest.mark.parametrize(
    ("rules", "scores", "faces", "set_aside"),
    [
        ("ten-thousand", (0, 3000), "1523", 850),  # either side of the opening
        ("ten-thousand", (9000, 9500), "15", 850),  # hot dice, and either side of the target
        ("ten-thousand", (9500, 0), "153", 400),  # the chaser is not on the board
        ("ten-thousand", (9500, 10_200), "153", 600),  # a tie loses
        ("kingdom-come", (3500, 3900), "153", 400),
        ("zilch", (9900, 10_000), "153", 150),  # the least bank, in the last turn
        (SMALL, (1000, 1200), "1534", 400),
        (SMALL, (1000, 1500), "153", 400),  # a tie is half a win
        (EXACT, (1000, 1200), "1153", 250),  # either side of the target
        (EXACT, (1350, 1450), "15", 0),  # under the least bank, on hot dice
        (EXACT, (1000, 1200), "152", 250),  # the next throw's hot dice could hit it
        ("five-thousand", (4000, 4500), "15", 350),
        (LOST_DIE, (0, 3000), "153", 850),
        ("rounds=1; opening=0", (500, 700), "153", 150),
        ("rounds=1; opening=0; target=1000; final_round=false", (600, 700), "153", 250),
    ],
)
def test_each_chance_is_the_average_of_what_the_rules_let_happen(rules, scores, faces, set_aside):
    game = in_turn(board(*scores, rules=rules), faces, set_aside)
    for advice in advise(game):
        outcomes = throws(advice.throw).items()
        average = sum(ways * chance_of(0, follow(game, advice, f)) for f, ways in outcomes)
        assert advice.exact
        assert advice.wins == pytest.approx(average / 6**advice.throw, abs=2e-7)


def test_the_start_of_a_turn_is_the_tables_chance():
    (advice,) = advise(board(1000, 5000))
    assert summary(advice) == (None, 6)
    assert advice.wins == pytest.approx(shipped_table(named_rules()).chances[20, 100], abs=1e-7)
    assert advice.points == pytest.approx(552.036397)


@pytest.mark.parametrize(
    ("rules", "scores", "faces", "set_aside", "best"),
    [
        ("ten-thousand", (1000, 1000), "152336", 0, ("1", 5)),
        ("ten-thousand", (1000, 1000), "152", 400, ("15", 0)),
        ("ten-thousand", (1000, 10_000), "152", 4000, ("15", 1)),  # a bank would lose
        ("ten-thousand", (9500, 9900), "152", 400, ("5", 0)),  # short of the final round
        ("ten-thousand", (1000, 1000), "111555", 20_000, ("11155", 0)),  # short of hot dice
        ('based_on="zilch"; final_round=false', (9000, 0), "111555", 0, ("111555", 0)),
    ],
)
def test_the_best_play(rules, scores, faces, set_aside, best):
    assert summary(advise(in_turn(board(*scores, rules=rules), faces, set_aside))[0]) == best


@pytest.mark.parametrize(
    ("rules", "scores", "exact"),
    [
        ("bank_hot_dice=true", (0, 0), True),
        ("ten-thousand", (0, 0, 0), False),
        ("zilch", (0, 0), False),
        ("piggyback=true", (0, 0), False),
        ("run=2000", (0, 0), False),
        ("run=2000", (0, 10_000), True),
        ("ten-thousand", (0, 0, 10_000), True),
        ("ten-thousand", (0, 0, 0, 10_000), False),
        ("five=51", (0, 10_000), False),
        ("five-thousand", (0, 0), True),
        (LOST_DIE, (0, 0), True),
        (EXACT, (0, 0), True),
        ('overshoot="bust"', (0, 0), False),
        ("six_ones_win=true", (0, 0), False),
        ("six_ones_win=true", (0, 10_000), False),
        ("equal_turns=true", (0, 0), False),
        ("rounds=10", (0, 0), False),
        ('bust_penalty="all"', (0, 0), False),
    ],
)
def test_an_estimate_says_so(rules, scores, exact):
    assert advise(board(*scores, rules=rules))[0].exact is exact


def test_the_last_but_one_player_allows_for_the_last():
    game = in_turn(board(9500, 9800, 10_000), "152", 500)
    banked = next(advice for advice in advise(game) if summary(advice) == ("15", 0))
    assert banked.wins == pytest.approx(chance_of(0, follow(game, banked, ())))


@pytest.mark.parametrize("name", ["farkle", "kingdom-come"])
def test_without_its_table_the_coach_gives_little_away(name, monkeypatch):
    rules, rng, losses, errors = named_rules(name), Random(1), [], []
    exact = coach_of(rules)
    monkeypatch.setattr("rules.strategy.coach.shipped_table", lambda _: None)
    estimating = Coach(rules)
    for _ in range(60):
        scores = [rng.choice([0, *range(500, rules.target, 50)]) for _ in range(2)]
        game = in_turn(board(*scores, rules=rules), "15236", rng.randrange(50, 600, 50))
        wins = {summary(advice): advice.wins for advice in exact.advise(game)}
        guess = estimating.advise(game)[0]
        losses.append(max(wins.values()) - wins[summary(guess)])
        errors.append(abs(guess.wins - wins[summary(guess)]))
    assert not guess.exact
    assert sum(losses) / len(losses) < 0.0005
    assert max(errors) < 0.05


@pytest.mark.parametrize("players", [3, 6, 12])
def test_of_level_players_the_thrower_is_a_little_ahead(players):
    assert 1 / players < advise(board(*[3000] * players))[0].wins < 1.3 / players


def test_the_coach_follows_a_lost_die():
    coach, game = coach_of(named_rules()), play(board(1000, 5000), SetDice(5))
    (advice,) = coach.advise(game)
    assert (advice.throw, advice.exact) == (5, True)
    assert advice.wins == pytest.approx(shipped_table(house(LOST_DIE)).chances[20, 100], abs=1e-7)
    assert coach.advise(play(game, SetDice(6))) == coach.advise(board(1000, 5000))


def test_with_a_die_lost_after_a_throw_of_six_one_counter_may_still_be_banked():
    game = play(board(1000, 1000), throw("111555"), SetDice(5))
    plays = {summary(advice) for advice in coach_of(named_rules()).advise(game)}
    assert plays >= {("1", 0), ("1", 5), ("111555", 5)}
    assert ("111555", 0) not in plays


def test_with_equal_turns_only_the_last_of_the_round_is_sure_of_a_win():
    first = board(9900, 9900, rules="equal_turns=true")
    banks = [
        next(advice for advice in advise(play(game, throw("123346"))) if not advice.throw)
        for game in (first, play(first, EndTurn()))
    ]
    assert banks[0].wins < 0.5 < banks[1].wins == 1


def test_a_lead_counts_for_more_as_the_rounds_run_out():
    game = board(3000, 2000, rules="rounds=10")
    early, middle, late = (advise(replace(game, round=n))[0].wins for n in (1, 5, 9))
    assert 0.55 < early < middle < late < 0.9


def test_a_penalty_that_is_due_makes_the_coach_careful():
    game = in_turn(board(2000, 2000, rules="zilch"), "12346", 600)
    on_two_busts = replace(game, players=(replace(game.player, busts=2), game.players[1]))
    assert (advise(game)[0].throw, advise(on_two_busts)[0].throw) == (4, 0)


@pytest.mark.parametrize(("faces", "dice"), [("111234", 3), ("115534", 6)])
def test_piggyback_is_taken_when_it_is_worth_it(faces, dice):
    game = play(board(1000, 1000, rules="piggyback=true"), throw(faces), Bank())
    assert [advice.throw for advice in advise(game)] == [dice, game.piggyback[0] + 6 - dice]


@settings(derandomize=True, database=None, deadline=None, max_examples=35)
@given(games(HOUSES + ENDINGS))
def test_the_advice_is_every_legal_play_and_no_other(changes):
    for game, _, _ in changes[::12]:
        advice, legal = advise(game), set()
        if game.phase in (Phase.PLAY, Phase.FINAL) and not game.mid_turn:
            legal = {(None, dice) for dice in game.dice_to_throw}
        for counters in game.choices:
            legal.add((counters, game.dice_left(counters)))
            with suppress(IllegalMove):
                play(game, Keep(counters.dice), Bank())
                legal.add((counters, 0))
        assert Counter((a.counters, a.throw) for a in advice) == Counter(legal)
        assert all(0 <= a.wins <= advice[0].wins + 1e-7 <= 1 + 1e-7 for a in advice)


@pytest.mark.parametrize("strength", Strength)
@pytest.mark.parametrize(
    ("rules", "scores"),
    [
        ("ten-thousand", [9950] * 12),
        ("ten-thousand", [9950, 0]),
        ("zilch", [8000, -900_000]),
        ("target=100000", [98_000, 0, 1000]),
        ('based_on="simple"; target=100000', [0, 99_000]),
        ("one=33; five=7; piggyback=true; target=2999", [0, 0]),
        ('one=1; five=1; triple=1; three_ones=100000; six_of_a_kind="99T"', [0, 0]),
        ("target=1; opening=0", [0, 0]),
        ("bust_penalty=500; busts_in_a_row=1", [8000, 8000]),
        *((rules, [0, 0]) for rules in ENDINGS),
    ],
)
def test_the_computer_finishes_its_games(rules, scores, strength):
    game, rng = board(*scores, rules=rules), Random(1)
    for _ in range(400):
        advice = coach_of(game.rules).choose(game, strength)
        game = follow(game, advice, tuple(rng.choices(FACES, k=advice.throw)))
        if game.phase is Phase.OVER:
            break
    assert game.winners


@pytest.mark.parametrize(
    ("scores", "faces", "set_aside", "plays"),
    [
        ((1000, 1000), "152336", 0, [("15", 4), ("1", 5), ("1", 5)]),
        ((1000, 1000), "152336", 1500, [("15", 0), ("1", 5), ("1", 5)]),
        ((1000, 9000), "12346", 1100, [("1", 0), ("1", 0), ("1", 4)]),
        ((1000, 10_000), "12", 1100, [("1", 1)] * 3),
    ],
)
def test_the_three_strengths(scores, faces, set_aside, plays):
    game = in_turn(board(*scores), faces, set_aside)
    assert [summary(coach_of(game.rules).choose(game, s)) for s in Strength] == plays


def test_before_the_first_turn_and_after_the_last():
    coach, over = coach_of(named_rules()), play(board(0, 10_000), EndTurn())
    assert coach.advise(new_game("AB")) == coach.advise(over) == ()
    assert coach.choose(new_game("AB"), Strength.BEST).throw == 1
    with pytest.raises(WrongPhase):
        coach.choose(over, Strength.BEST)


def test_a_bank_is_no_gift_to_a_player_who_may_not_take_it_over():
    def wins_by_banking(rules):
        advice = advise(play(board(1000, 0, rules=rules), throw("111234")))
        assert not advice[0].exact
        return max(each.wins for each in advice if not each.throw)

    closed = wins_by_banking("piggyback=true; piggyback_opens=false")
    assert closed > wins_by_banking("piggyback=true")


def test_a_full_house_that_adds_to_its_triple_is_weighed_and_has_a_table_of_its_own():
    game = play(board(1000, 1000, rules='full_house="T+250"'), throw("444223"))
    best = advise(game)[0]
    assert (best.counters.points, best.exact) == (650, False)
    assert shipped_table(board(0, 0, rules='full_house="T+0"').rules) is None
