"""Ranking a player's choices, and making the computer's."""

from dataclasses import dataclass

import numpy as np

from rules.errors import WrongPhase
from rules.game import Game, Phase, Strength
from rules.ruleset import RuleSet
from rules.scoring import DICE, Counters
from rules.strategy.odds import odds_of
from rules.strategy.stakes import Judge, penalty_at_stake
from rules.strategy.table import BadTable, WinTable, shipped_table

BANK = 0
DECIMALS = 7  # win chances that agree this far are equal, and the points decide
EASY_BANKS_AT = 0.75  # of an average throw of six dice: 300 in the default game


@dataclass(frozen=True)
class Advice:
    """One legal play: `Keep` the counters, if any, then throw or bank."""

    counters: Counters | None  # None at the start of a turn
    throw: int  # dice to throw next; 0 is a bank
    wins: float | None  # the chance of winning, with best play from here; a shared win in part
    points: float  # what the turn ends with on average, if the rest of it is played for points
    exact: bool  # False where `wins` is an estimate


@dataclass(frozen=True)
class _Play:
    counters: Counters | None
    dice_left: int
    points: int  # of the turn, with these counters
    banks: bool = False


class Coach:
    """Best play under one rule set. It never solves: with no table it estimates.

    >>> from rules import Start, Throw, named_rules, new_game, play
    >>> game = play(new_game(["Ann", "Bob"]), Start(0), Throw((1, 5, 2, 3, 3, 6)))
    >>> best = Coach(named_rules()).advise(game)[0]
    >>> best.counters.dice, best.throw, best.exact
    ((1,), 5, True)
    """

    def __init__(self, rules: RuleSet, table: WinTable | None = None) -> None:
        if table and not table.fits(rules):
            raise BadTable(f"the win table is for {table.rules.name}, not for {rules.name}")
        self.rules = rules
        self.table = table or shipped_table(rules)
        self._odds = odds_of(rules)
        self._judge = Judge(rules, self.table)
        for on_board in (True, False):  # now, so that no hint waits for it
            self._odds.points(on_board=on_board, penalty=rules.bust_penalty)

    def advise(self, game: Game) -> tuple[Advice, ...]:
        """Every legal play, best first. There are none before the first turn or after the last."""
        if game.phase not in (Phase.PLAY, Phase.FINAL):
            return ()
        plays, turn = _legal_plays(game), self._odds.turn
        points = np.array([play.points for play in plays], dtype=float)
        start = int(points.min())
        level_of = np.minimum(np.rint((points - start) / turn.unit), turn.horizon).astype(int)
        score_to_pass = max(self.rules.target, *game.scores)
        needed = max(score_to_pass - game.player.score, game.least_to_bank) - start
        levels = max(
            turn.levels_to(-(-needed // turn.unit)), int(level_of.max()) + 1 + turn.horizon // 2
        )
        ahead = start + turn.unit * np.arange(turn.rows(levels), dtype=float)

        stakes = self._judge.stakes(game, np.concatenate([points, ahead]))
        banking_now, banking_later = np.split(stakes.bank, [len(plays)])
        gain = np.where(ahead[:, None] >= game.least_to_bank, banking_later - stakes.bust, 0)
        throwing = stakes.bust + turn.values(gain[:, :, None], levels)[:, :, 0]

        advice = []
        for play, level, banking in zip(plays, level_of, banking_now, strict=True):
            by_dice_left = np.broadcast_to(banking, DICE) if play.banks else throwing[level]
            advice.append(self._advice(game, play, by_dice_left[play.dice_left - 1], stakes.exact))
        return tuple(sorted(advice, key=_rank, reverse=True))

    def choose(self, game: Game, strength: Strength) -> Advice:
        """The computer's play. In the throw for order that is one die, and `wins` is None."""
        if game.phase is Phase.OVER:
            raise WrongPhase("the game is over")
        if game.phase is Phase.ORDER:
            return Advice(None, 1, None, 0.0, exact=False)
        advice = self.advise(game)
        # Even a beginner takes a win, and doesn't bank a losing score in the last turn.
        if strength is Strength.BEST or game.phase is Phase.FINAL or _takes_the_win(advice[0]):
            return advice[0]
        if strength is Strength.GOOD or not game.mid_turn:
            return max(advice, key=lambda play: play.points)
        takes_all = [play for play in advice if play.counters == game.choices[0]]
        points = game.set_aside + game.choices[0].points
        content = points >= EASY_BANKS_AT * self._odds.turn.average_throw
        return min(takes_all, key=lambda play: (play.throw == BANK) != content)

    def _advice(self, game: Game, play: _Play, wins: float, exact: bool) -> Advice:
        wins = min(max(float(wins), 0.0), 1.0)
        if play.banks:
            return Advice(play.counters, BANK, wins, float(play.points), exact)
        expected = self._odds.points(
            play.dice_left,
            play.points,
            on_board=game.player.on_board,
            penalty=penalty_at_stake(game),
        )
        return Advice(play.counters, play.dice_left, wins, expected, exact)


def _legal_plays(game: Game) -> list[_Play]:
    if not game.mid_turn:
        taken_over = dict([game.piggyback] if game.piggyback else [])
        return [_Play(None, dice, taken_over.get(dice, 0)) for dice in game.dice_to_throw]
    plays = []
    for counters in game.choices:
        dice_left, points = game.dice_left(counters), game.set_aside + counters.points
        plays.append(_Play(counters, dice_left, points))
        if points >= game.least_to_bank and (dice_left < DICE or game.rules.bank_hot_dice):
            plays.append(_Play(counters, dice_left, points, banks=True))
    return plays


def _takes_the_win(advice: Advice) -> bool:
    return advice.throw == BANK and advice.wins == 1


def _rank(advice: Advice) -> tuple[float, bool, float]:
    return round(advice.wins or 0, DECIMALS), _takes_the_win(advice), advice.points
