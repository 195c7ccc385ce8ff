"""Hypothesis strategies for rule sets, and games with every kind of move and correction."""

from contextlib import suppress
from random import Random

from hypothesis import strategies as st

from rules import (
    FACES,
    AddPlayer,
    AddTurn,
    Bank,
    CorrectTurn,
    EndGame,
    EndTurn,
    GiveTurn,
    IllegalMove,
    Keep,
    MovePlayer,
    RemovePlayer,
    RemoveTurn,
    Rename,
    Return,
    SetCounters,
    SetDice,
    SetFace,
    SetPoints,
    SetScore,
    SetTarget,
    SitOut,
    Start,
    Throw,
    new_game,
    play,
    rule_names,
    score_sheet,
)
from tests.rules.positions import house

HOUSES = (
    *rule_names(),
    'piggyback=true; tie="shared"; target=3000',
    "bust_penalty=1000; busts_in_a_row=1; target=2000",
    "one=33; five=7; target=2999; opening=333",
    'full_house=1500; four_and_pair=2000; bust_penalty="all"; busts_in_a_row=2',
    'full_house="T+250"; piggyback=true; piggyback_opens=false; target=4000',
    "bust_penalty=500; busts_in_a_row=1; lowest_score=-250",
)
# Each ends in another way than by a final round, or at the first to pass the target.
ENDINGS = (
    'overshoot="bust"; target=2000; least_bank=300; piggyback=true',
    'overshoot="bust"; target=2000; equal_turns=true; tie="shared"; dice=5',
    "equal_turns=true; target=2000",
    "rounds=3",
    "rounds=1; opening=0",
    "rounds=3; target=2000",
    "rounds=3; target=2000; final_round=false",
    "six_ones_win=true",
)


@st.composite
def games(draw, houses=HOUSES, moves=120):
    """A list of (before, move, after), in which `after` is None if the move was refused."""
    rng = Random(draw(st.integers(0, 2**32)))
    game = new_game(map(str, range(draw(st.integers(2, 12)))), house(draw(st.sampled_from(houses))))
    changes = []
    for _ in range(moves):
        move, after = any_move(game, rng), None
        with suppress(IllegalMove):
            after = play(game, move)
        changes.append((game, move, after))
        game = after or game
    return changes


def any_move(game, rng):
    seat = rng.randrange(-1, len(game.players) + 1)
    near_target = game.rules.target + 50 * rng.randint(-20, 4)
    weights = {
        Throw(tuple(rng.choices(FACES, k=rng.choice(game.dice_to_throw or [6])))): 20,
        Throw(tuple(rng.choices(FACES, k=rng.randint(1, 6)))): 2,
        Keep(rng.choice(game.choices).dice if game.choices else (1,)): 3,
        Bank(): 14,
        EndTurn(bust=rng.random() < 0.5): 1,
        Start(seat): 1,
        SetDice(rng.randint(4, 7)): 2,
        Throw((1,) * 6): 0.3,
        AddPlayer(seat, f"N{rng.random()}"): 1,
        RemovePlayer(seat): 1,
        Rename(seat, f"R{rng.random()}"): 0.5,
        MovePlayer(seat, rng.randrange(len(game.players))): 1,
        CorrectTurn(seat, 0, 50 * rng.randint(-20, 20)): 1,
        SetScore(seat, rng.choice([near_target, 25 * rng.randint(-40, 80), 0])): 3,
    }
    return rng.choices(list(weights), list(weights.values()))[0]


def any_evening_move(game, rng):
    """Those that `any_move` lacks, but for the edits."""
    seat, seats = rng.randrange(len(game.players)), len(game.players)
    name = rng.choice([player.name for player in game.gone] or [f"N{rng.random()}"])
    weights = {
        SitOut(seat): 4,
        Return(seat): 8,
        SetTarget(500 * rng.randint(2, 12)): 2,
        EndGame(): 0.3,
        AddPlayer(seat, name, resumes=True): 3,
        MovePlayer(seat, rng.randrange(seats), keeps_round=True): 3,
    }
    return rng.choices(list(weights), list(weights.values()))[0]


def any_edit(game, rng):
    turns, seat = score_sheet(game).turns, rng.randrange(len(game.players))
    number = rng.randrange(len(turns) + 1)
    points = rng.choice([0, 50 * rng.randint(1, 24), 50 * rng.randint(1, 240)])
    edits = [AddTurn(number, seat, points), GiveTurn(number, seat)]
    edits += [SetPoints(number, points), SetPoints(number, points), RemoveTurn(number)]
    if throws := number < len(turns) and turns[number].throws:
        index = rng.randrange(len(throws))
        dice = throws[index].dice
        kept = tuple(face for face in dice if face in (1, 5) and rng.random() < 0.6)
        edits += [SetFace(number, index, rng.choice(dice), rng.choice(FACES))] * 3
        edits += [SetCounters(number, index, kept or dice)] * 3
    return rng.choice(edits)
