"""Turns with five dice, played with random throws and scored by the second scorer."""

import statistics
from functools import cache
from random import Random

from rules.strategy import odds_of
from tests.rules import reference_scorer
from tests.rules.positions import house

CARDS = {"five-thousand": "five-thousand", "dice=5": "ten-thousand"}


def simulated_points_per_turn(rules, turns):
    """The mean and its standard error. Only the choices are the solver's; hot dice must roll."""
    odds, card, rng = odds_of(house(rules)), reference_scorer.CARDS[CARDS[rules]], Random(1)
    choices = cache(lambda faces: reference_scorer.choices(faces, card))

    @cache
    def best_play(faces, so_far):
        """The points with the counters, and the dice to throw next: none for a bank or a bust."""
        plays = [(0, 0, 0)]
        for kept, points in choices(faces).items():
            left, points = len(faces) - len(kept), so_far + points
            plays.append((odds.points(left or 5, points), points, left or 5))
            plays += [(points, points, 0)] if left else []
        return max(plays)[1:]

    def turn():
        points, dice = 0, 5
        while dice:
            points, dice = best_play(tuple(sorted(rng.choices(range(1, 7), k=dice))), points)
        return points

    results = [turn() for _ in range(turns)]
    return statistics.fmean(results), statistics.stdev(results) / turns**0.5
