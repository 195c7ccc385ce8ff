"""What the end of a turn is worth: the chance of winning after each bank, and after a bust."""

from dataclasses import dataclass

import numpy as np

from rules.game import Game, Phase, Player
from rules.ruleset import RuleSet, Tie
from rules.strategy.estimate import Estimate
from rules.strategy.odds import carries_over, odds_of
from rules.strategy.plays import penalty_at_stake
from rules.strategy.table import WinTable
from rules.strategy.turn import Floats


@dataclass(frozen=True)
class Stakes:
    bank: Floats  # [points, dice left - 1]; one column unless the dice left matter
    bust: float
    exact: bool


class Judge:
    """Values the ends of turns: exactly where it can, and otherwise by an estimate."""

    def __init__(self, rules: RuleSet, table: WinTable | None) -> None:
        self._rules = rules
        self._odds = odds_of(rules)
        self._chances = table.to_the_end if table and not carries_over(rules) else None
        self._estimate = Estimate(rules, table)
        # The chance that a turn ends in a bust is what a penalty of one point costs it.
        self._bust_rate = (
            self._odds.points() - self._odds.points(penalty=1) if rules.bust_penalty else 0.0
        )

    def stakes(self, game: Game, points: Floats) -> Stakes:
        """For the player whose turn it is, and for banking each of these numbers of points."""
        if game.phase is Phase.FINAL:
            return self._in_final_round(game, points)
        if self._chances is not None and self._in_table(game):
            return self._from_table(self._chances, game, points)
        return self._estimated(game, points)

    def _in_table(self, game: Game) -> bool:
        return len(game.players) == 2 and all(
            0 <= player.score < self._rules.target
            and player.score % self._odds.turn.unit == 0
            and self._odds.least(player.on_board) == self._odds.least(player.score > 0)
            for player in game.players
        )

    def _from_table(self, chances: Floats, game: Game, points: Floats) -> Stakes:
        unit, own = self._odds.turn.unit, game.player.score
        wins = 1 - chances[_others(game)[0].score // unit]
        banked = np.minimum((own + points) // unit, len(wins) - 1).astype(np.intp)
        return Stakes(wins[banked, None], float(wins[own // unit]), exact=True)

    def _in_final_round(self, game: Game, points: Floats) -> Stakes:
        others, penalty = _others(game), penalty_at_stake(game)
        to_come = [player for player in others if not player.finished]
        gifts = self._gifts(points)

        def wins(score: Floats, gift: Floats | float, wins_ties: bool) -> Floats:
            highest = max(player.score for player in others)
            sharing = 1 + sum(player.score == highest for player in others)
            tied = 1 / sharing if self._rules.tie is Tie.SHARED else float(wins_ties)
            chance = np.where(score == highest, tied, score > highest)
            for player in to_come:
                behind = score - player.score - (gift if player is to_come[0] else 0)
                chance = chance * (1 - self._odds.overtake(behind, on_board=player.on_board))
            return chance

        own = game.player.score
        bank = wins(own + points[:, None], gifts, wins_ties=False)
        keeps_the_lead = game.ranking[0] == game.seat and not penalty
        bust = wins(np.array([own - penalty], dtype=float), 0.0, keeps_the_lead)
        # With two to come, the first aims past the score to beat, since the second follows.
        plain = not carries_over(self._rules) and self._rules.tie is Tie.FIRST
        exact = self._odds.turn.exact and len(to_come) <= (1 if plain else 0)
        return Stakes(bank, float(bust[0]), exact)

    def _estimated(self, game: Game, points: Floats) -> Stakes:
        player, others = game.player, _others(game)
        standings = np.array([self._standing(other, other.busts) for other in others])
        bank = self._estimate.wins(player.score + points, standings, self._gifts(points))
        bust = self._estimate.wins(
            np.array([self._standing(player, player.busts + 1)]), standings, np.zeros((1, 1))
        )
        return Stakes(bank, float(bust[0, 0]), exact=False)

    def _standing(self, player: Player, busts: int) -> float:
        """The score, less what getting on the board and these busts in a row will likely cost."""
        to_go = max(self._rules.busts_in_a_row - busts, 0)
        owed = self._rules.bust_penalty * self._bust_rate**to_go if busts else 0.0
        return player.score - owed - (0 if player.on_board else self._estimate.opening_costs)

    def _gifts(self, points: Floats) -> Floats:
        return self._odds.head_start(points) if self._rules.piggyback else np.zeros((1, 1))


def _others(game: Game) -> tuple[Player, ...]:
    """In the order in which they will play."""
    return game.players[game.seat + 1 :] + game.players[: game.seat]
