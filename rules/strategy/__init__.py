"""Best play, computed from a rule set. docs/coach.md gives the method and its limits."""

from rules.strategy.coach import Advice, Coach
from rules.strategy.odds import Odds, bare, odds_of
from rules.strategy.solver import TooBigToSolve, solve
from rules.strategy.table import BadTable, WinTable, shipped_table

__all__ = [
    "Advice",
    "BadTable",
    "Coach",
    "Odds",
    "TooBigToSolve",
    "WinTable",
    "bare",
    "odds_of",
    "shipped_table",
    "solve",
]
