"""Fits the odds, so that the true score sheet of simulated games is as likely as it can be.

The accounts run unchanged, on numbers that carry their slopes along. The present values are the
prior, and stand where the games say little.
"""

import math
import re
from collections import Counter
from dataclasses import asdict
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from firmware.table.marks import outcome
from firmware.tray import odds
from firmware.tray.odds import ODDS, Odds
from training.tracker.film import Array
from training.tracker.players import Players

_PRIOR = 0.6  # how far, in nats, a value is expected to be off
_ROUNDS = 3
_FIRST_SEED = 1_000_000  # far from those that are measured on


class Sloped(float):
    """A number, and how it changes with the logarithm of each of the odds."""

    slopes: Any

    def __add__(self, other: float) -> "Sloped":
        return _sloped(float(self) + float(other), self.slopes + _slopes(other))

    def __mul__(self, other: float) -> "Sloped":
        one, two = float(self), float(other)
        return _sloped(one * two, self.slopes * two + _slopes(other) * one)

    def __pow__(self, power: float) -> "Sloped":  # type: ignore[override]
        return _sloped(float(self) ** power, power * float(self) ** (power - 1) * self.slopes)

    def __sub__(self, other: float) -> "Sloped":
        return self + other * -1

    def __rsub__(self, other: float) -> "Sloped":
        return self * -1 + other

    def __truediv__(self, other: float) -> "Sloped":
        return self * other**-1

    def __rtruediv__(self, other: float) -> "Sloped":
        return self**-1 * other

    __radd__, __rmul__ = __add__, __mul__


def _sloped(value: float, slopes: Array) -> Sloped:
    number = Sloped(value)
    number.slopes = slopes
    return number


def _slopes(number: float) -> Any:
    return getattr(number, "slopes", 0.0)


def fit(throws: int) -> dict[str, tuple[float, float]]:
    """Rewrites firmware/tray/odds.py, and returns each value before and after."""
    before = asdict(ODDS)
    prior = logs = np.log([*before.values()])
    seeds = count(_FIRST_SEED)
    for _ in range(_ROUNDS):
        sloped = map(_sloped, np.exp(logs).tolist(), np.diag(np.exp(logs)))
        table, tally, slopes = Odds(*sloped), Counter[str](), list[Array]()
        while tally["throws"] < throws / _ROUNDS:
            players = Players(next(seeds), tally, table)
            players.on_throw = partial(_note_slopes, players, slopes)
            players.play()
        each = np.array(slopes)
        curvature = each.T @ each + np.eye(len(logs)) / _PRIOR**2
        step = np.linalg.solve(curvature, each.sum(0) - (logs - prior) / _PRIOR**2)
        logs = np.minimum(logs + step.clip(-_PRIOR, _PRIOR), np.maximum(prior, math.log(0.9)))
    after = {name: float(f"{value:.2g}") for name, value in zip(before, np.exp(logs), strict=True)}
    path = Path(odds.__file__)
    text = re.sub(
        r"(\w+): float = \S+", lambda m: f"{m[1]}: float = {after[m[1]]:g}", path.read_text()
    )
    path.write_text(text)
    return {name: (before[name], after[name]) for name in before}


def _note_slopes(players: Players, slopes: list[Array]) -> None:
    """Of the logarithm of the probability that the accounts give to the truth."""
    books, truth, probability = players.table.referee.books, outcome(players.game), 0.0
    for entry in books.beam.entries if books else ():
        risk = sum(entry.sheet.risks[-1:])
        probability += entry.probability * (
            1 - risk if outcome(entry.sheet.game) == truth else risk
        )
    if isinstance(probability, Sloped) and probability > 0:
        slopes.append(probability.slopes / float(probability))
