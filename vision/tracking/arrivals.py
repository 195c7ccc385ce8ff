"""The second network: it weighs the ways in which each die may have come to be where it is."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from vision.networks import Floats
from vision.tracking.clues import PRESENCE, Clues
from vision.tracking.observation import Explanation, Origin, Way

NEW_WAYS = Way.THROWN, Way.LAID, Way.UNREAL
STAYED, ROLLED, PUSHED = range(3)

_BEAM = 40
_FAINTEST = 1e-5  # of the explanations that are reported
# On a table unlike any in the films, the network would miss all the dice of a throw alike.
# So this much of the probability goes to a second opinion that favours throws by so many nats.
_STRANGE_TABLE, _FAVOUR = 2e-3, 7.0
# On held-out films its log odds were this much too large, where a die had been hidden or knocked.
_TOO_SURE = 1.3


class Logits(NamedTuple):
    ways: Any  # by later die and one of NEW_WAYS
    pairs: Any  # by earlier die, later die, and STAYED, ROLLED or PUSHED
    lies: Any  # by earlier die: that it is still in the tray, if the picture does not show it
    more: Any  # that dice have been thrown which no picture has shown


def logits(weights: Mapping[str, Any], clues: Clues[Any], arrays: Any = np) -> Logits:
    """For a batch of clues of one shape. `arrays` is numpy here, and torch in training."""

    def layer(name: str, values: Any) -> Any:
        return values @ weights[name] + weights[f"{name}_bias"]

    def hidden(name: str, values: Any) -> Any:
        return layer(name, values).clip(0)

    def join(*parts: Any) -> Any:
        return arrays.concatenate(parts, -1)

    steps, count = clues.series, clues.pairs.shape[1]
    for name in ("quick", "slow"):  # each halves the slots, and then mixes each with the last two
        *rows, slots, width = steps.shape
        steps = hidden(name, steps.reshape(*rows, slots // 2, 2 * width))
        before = arrays.concatenate((steps[:, :, :2] * 0, steps), 2)
        steps = steps + hidden(f"{name}_mix", join(before[:, :, :-2], before[:, :, 1:-1], steps))
    dice = hidden("die", join(steps.reshape(*rows, -1), arrays.amax(steps, 2), clues.facts))
    dice = dice + hidden("among", join(dice, dice * 0 + arrays.amax(dice, 1)[:, None]))
    alone = layer("alone", dice)

    def both(name: str, values: Any) -> Any:
        earlier, later = values[:, :count, None], values[:, None, count:-1]
        return earlier @ weights[f"{name}_earlier"] + later @ weights[f"{name}_later"]

    together = hidden("together", (both("slots", steps) + layer("path", clues.paths)).clip(0))
    pairs = both("dice", dice) + layer("pair", join(arrays.amax(together, 3), clues.pairs))
    pairs = layer("how", join(hidden("pair_mix", pairs.clip(0)), clues.pairs))
    presence = clues.facts[:, :count, PRESENCE]
    ways, lies, more = alone[:, count:-1, :3], alone[:, :count, 3], alone[:, -1, 4]
    return Logits(ways, pairs + presence[..., None, None], lies + presence, more)


def explanations(
    ways: Floats, pairs: Floats, numbers: Sequence[int], was_hidden: bool = False
) -> tuple[Explanation, ...]:
    """Each later die came in one of the new ways, or is an earlier die that no other one is.

    `was_hidden` says whether the last picture may have lacked one of the earlier dice.
    """
    if not was_hidden:
        plainly = _explained(ways, pairs, numbers)
        if all(origin.rolled < 0.5 for origin in plainly[0].origins):
            return plainly
    return _explained(ways / _TOO_SURE, pairs / _TOO_SURE, numbers)


def _explained(ways: Floats, pairs: Floats, numbers: Sequence[int]) -> tuple[Explanation, ...]:
    known = np.logaddexp.reduce(pairs, axis=-1)
    how = np.exp(pairs - known[..., None]).tolist()

    def choices(die: int, favour: float) -> Iterator[tuple[float, Origin]]:
        for way, logit in zip(NEW_WAYS, ways[die].tolist(), strict=True):
            yield logit + favour * (way is Way.THROWN), Origin(way)
        for number, logit, shares in zip(numbers, known[:, die].tolist(), how, strict=True):
            yield logit, Origin(Way.KNOWN, number, shares[die][ROLLED], shares[die][PUSHED])

    found = defaultdict[tuple[Origin, ...], float](float)
    for share, favour in ((1 - _STRANGE_TABLE, 0.0), (_STRANGE_TABLE, _FAVOUR)):
        for probability, origins in _likeliest([[*choices(n, favour)] for n in range(len(ways))]):
            found[origins] += share * probability
    whole = sum(found.values())
    likely = (Explanation(p / whole, origins) for origins, p in found.items() if p > _FAINTEST)
    return tuple(sorted(likely, key=lambda each: -each.probability))


def _likeliest(
    choices: list[list[tuple[float, Origin]]],
) -> Iterator[tuple[float, tuple[Origin, ...]]]:
    """A beam search. It judges each beginning with the best that it leaves to the other dice."""
    choices = [sorted(each, key=itemgetter(0), reverse=True) for each in choices]

    @cache
    def best_rest(first: int, taken: frozenset[int]) -> float:
        free = (next(x for x, way in each if way.number not in taken) for each in choices[first:])
        return sum(free)

    beam: list[tuple[float, float, frozenset[int], tuple[Origin, ...]]] = [(0, 0, frozenset(), ())]
    for die, ways in enumerate(choices, 1):
        longer = [
            (total + logit + best_rest(die, more), total + logit, more, (*origins, origin))
            for _, total, taken, origins in beam
            for logit, origin in ways[:7]
            if origin.number not in taken
            for more in [taken | {origin.number} if origin.number else taken]
        ]
        beam = heapq.nlargest(_BEAM, longer, key=itemgetter(0))
        beam = [each for each in beam if each[0] > beam[0][0] + 1.3 * math.log(_FAINTEST)]
    whole = sum(math.exp(total - beam[0][0]) for total, *_ in beam)
    for total, _, _, origins in beam:
        yield math.exp(total - beam[0][0]) / whole, origins
