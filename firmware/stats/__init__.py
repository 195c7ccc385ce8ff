"""Figures from stored games. docs/record.md says what each figure means."""

from firmware.stats.chart import race_chart
from firmware.stats.dice import Fairness, ReaderTally
from firmware.stats.players import PlayerTally, Standings
from firmware.stats.turns import PlayedThrow, PlayedTurn, last_corrections, played_turns

__all__ = [
    "Fairness",
    "PlayedThrow",
    "PlayedTurn",
    "PlayerTally",
    "ReaderTally",
    "Standings",
    "last_corrections",
    "played_turns",
    "race_chart",
]
