"""What a turn is worth with best play for points, for the statistics.

`rules.strategy` gets the same figures far sooner, as a hint must. This does without numpy, which
would be a third of the memory of the process that serves the page.
"""

from array import array
from dataclasses import replace
from functools import lru_cache

from rules.game import Game
from rules.offers import Offers
from rules.plays import Play, plays_worth
from rules.ruleset import RuleSet

_offers = lru_cache(maxsize=16)(Offers)


def judged_plays(game: Game) -> list[Play]:
    """Every play that is open to the player whose turn it is."""
    offers = _offers(_scoring_of(game.rules))

    def worth(dice: int, so_far: int, *, on_board: bool, penalty: int) -> float:
        start, level = offers.place(so_far)
        values = _throwing(offers, start, offers.least(on_board), penalty)
        return values[level * offers.rules.dice + min(dice, offers.rules.dice) - 1] - penalty

    return plays_worth(game, worth)


def _scoring_of(rules: RuleSet) -> RuleSet:
    """So that games of another length or name share their figures."""
    return replace(rules, name="", target=0, six_ones_win=False)


@lru_cache(maxsize=64)
def _throwing(offers: Offers, start: int, least: int, penalty: int) -> "array[float]":
    """What throwing is worth beside a bust: for each level, and in it for each number of dice."""
    every, levels = offers.rules.dice, 2 * offers.horizon
    worth: list[float] = []  # of having just set counters aside, in the same order
    for level in range(levels + offers.longest_gain):
        points = start + offers.unit * level
        bank = max(0, points + penalty) * (points >= least)
        is_banked = offers.rules.bank_hot_dice or offers.hot_dice_survive * (level >= levels)
        worth += [bank] * (every - 1) + [bank * is_banked]
    kinds = [
        (
            [offers.levels(points) * every + dice - 1 for points, dice in offer],
            [(count, chance) for count, chance in enumerate(chances) if chance],
        )
        for offer, chances in offers.highest.items()
    ]
    throwing = array("d", [0.0]) * (levels * every)
    for here in reversed(range(0, levels * every, every)):
        for leads_to, chances in kinds:
            best = max([worth[here + step] for step in leads_to])
            for count, chance in chances:
                throwing[here + count] += chance * best
        for at in range(here, here + every):
            worth[at] = max(worth[at], throwing[at])
    return throwing
