"""Many two-player games at once, with random dice.

Games are played in rising order of the sum of their scores, so that best play is worked out once
for all the games that pass through a sum. It is for rules like the default: a final round, ties to
the first, and nothing carried between turns.
"""

from enum import IntEnum
from itertools import product

import numpy as np

from rules import DICE, FACES, counter_choices
from rules.strategy import odds_of
from rules.strategy.solver import turn_values


class Style(IntEnum):
    """All three play the game's last turn perfectly, so the margins come from the rest."""

    WINS = 0
    POINTS = 1
    BANK_AT_300 = 2  # takes the best counters, and banks as soon as it has 300 and may


def simulate(table, games_by_styles, seed):
    """The share that the first player wins, for each pair of (first, second) styles."""
    counts = list(games_by_styles.values())
    styles = np.repeat(list(games_by_styles), counts, axis=0)
    winners = _Games(table, styles, np.random.default_rng(seed)).play()
    return [np.mean(part == 0) for part in np.split(winners, np.cumsum(counts)[:-1])]


class _Games:
    """Points are in steps of the table throughout."""

    def __init__(self, table, styles, rng):
        self.table, self.styles, self.rng = table, styles, rng
        self.odds = odds_of(table.rules)
        self.unit = self.odds.turn.unit
        self.scores = np.zeros((len(styles), 2), int)
        self.seat = np.zeros(len(styles), int)
        self.gains, self.left = _choices(table.rules, self.unit)
        self.for_points = np.array(
            [
                self.odds.points(dice, level * self.unit, on_board=on_board) / self.unit
                for on_board, level, dice in product((False, True), range(300), range(1, DICE + 1))
            ]
        ).reshape(2, -1, DICE)

    def play(self):
        target = len(self.table.chances)
        for total in range(2 * target - 1):
            own = np.arange(max(0, total - target + 1), min(total, target - 1) + 1)
            for_wins = turn_values(self.odds, self.table.to_the_end, own, total - own)
            games = np.flatnonzero(self.scores[:, 0] + self.scores[:, 1] == total)
            games = games[self.scores[games].max(axis=1, initial=0) < target]
            while len(games):
                games = games[self.ordinary_turn(games, for_wins, own[0]) == 0]
        everyone = np.arange(len(self.seat))
        return np.where(self.last_turn(everyone), self.seat, 1 - self.seat)

    def ordinary_turn(self, games, for_wins, lowest):
        seat, chances = self.seat[games], self.table.to_the_end
        own, other = self.scores[games, seat, None], self.scores[games, 1 - seat, None]
        style = self.styles[games, seat, None]

        def worth(at, points, left):
            by_style = [style[at] == Style.WINS, style[at] == Style.POINTS]
            throwing = [
                _at_level(for_wins, points, left - 1, own[at] - lowest),
                self.for_points[np.sign(own[at]), np.minimum(points, 299), left - 1],
            ]
            banking = [1 - chances[other[at], np.minimum(own[at] + points, chances.shape[1] - 1)]]
            is_best = np.arange(points.shape[1]) == 0
            return (
                np.select(by_style, throwing, is_best),
                np.select(by_style, [*banking, points], 2 * is_best * (points * self.unit >= 300)),
            )

        banked = self.turn(self.least(own), worth)
        self.scores[games, seat] += banked
        self.seat[games] = 1 - seat
        return banked

    def last_turn(self, games):
        """Whether the player who has the last turn wins."""
        own = self.scores[games, self.seat, None]
        needed = np.maximum(self.scores[games, 1 - self.seat, None] - own + 1, self.least(own))
        goal = needed.max()
        reached = (np.arange(2 * goal + 2) >= goal).astype(float)
        chase = self.odds.turn.values(reached[:, None, None], goal + 1)[:, :, 0]

        def worth(at, points, left):
            return chase[np.minimum(goal - needed[at] + points, goal), left - 1], 1

        return self.turn(needed, worth) > 0

    def least(self, own):
        return np.where(own > 0, self.odds.least(True), self.odds.least(False)) // self.unit

    def turn(self, least, worth):
        """What each game's turn banks. `worth` values each choice, thrown on and banked."""
        banked, at = np.zeros(len(least), int), np.arange(len(least))
        dice, so_far = np.full(len(at), DICE), np.zeros(len(at), int)
        while len(at):
            thrown = self.rng.integers(len(FACES) ** dice.astype(int))
            gains, left = self.gains[dice - 1, thrown], self.left[dice - 1, thrown]
            points = so_far[:, None] + gains
            throwing, banking = worth(at, points, left)
            may_bank = (points >= least[at]) & ((left < DICE) | self.table.rules.bank_hot_dice)
            banks = may_bank & (banking >= throwing)
            value = np.where(gains > 0, np.where(banks, banking, throwing), -1)
            chosen = np.arange(len(at)), value.argmax(axis=1)
            scored = gains[chosen] > 0
            banked[at] = points[chosen] * (scored & banks[chosen])
            goes_on = scored & ~banks[chosen]
            at, dice, so_far = at[goes_on], left[chosen][goes_on], points[chosen][goes_on]
        return banked


def _at_level(values, level, *rest):
    """Beyond the levels that matter, throwing is worth nothing, so the turn banks."""
    return np.where(level < len(values), values[np.minimum(level, len(values) - 1), *rest], 0)


def _choices(rules, unit):
    """Each choice's gain and dice left, as [dice - 1, throw, choice]; no gain is no choice."""
    shape = DICE, len(FACES) ** DICE, 15
    gains, left = np.zeros(shape, np.int16), np.ones(shape, np.int8)
    for dice in range(1, DICE + 1):
        for number, faces in enumerate(product(FACES, repeat=dice)):
            for n, counters in enumerate(counter_choices(faces, rules)):
                gains[dice - 1, number, n] = counters.points // unit
                left[dice - 1, number, n] = dice - len(counters.dice) or DICE
    return gains, left
