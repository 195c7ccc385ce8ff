"""What a throw is worth, and every legal way to take counters from it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, permutations

from rules.errors import BadDice
from rules.house import named_rules
from rules.ruleset import RuleSet

DICE = 6
FACES = (1, 2, 3, 4, 5, 6)

Faces = tuple[int, ...]  # always sorted


@dataclass(frozen=True)
class Counters:
    """Dice set aside from one throw, every one of them part of a scoring combination."""

    dice: Faces
    points: int


def counter_choices(dice: Iterable[int], rules: RuleSet | None = None) -> tuple[Counters, ...]:
    """Every legal choice of counters, best first. A bust has none.

    >>> [(choice.dice, choice.points) for choice in counter_choices([5, 2, 1])]
    [((1, 5), 150), ((1,), 100), ((5,), 50)]
    """
    return _choices(sorted_faces(dice), rules or named_rules())


def score(dice: Iterable[int], rules: RuleSet | None = None) -> int:
    """The most that a throw is worth; 0 for a bust.

    >>> score([1, 1, 1, 1, 5, 5])
    1500
    """
    return max((choice.points for choice in counter_choices(dice, rules)), default=0)


def sorted_faces(dice: Iterable[int]) -> Faces:
    """These dice in order, or BadDice if they are no throw."""
    faces = tuple(dice)
    for face in faces:
        if type(face) is not int or face not in FACES:
            raise BadDice(f"a die has no face {face!r}; faces are 1 to 6")
    if not 1 <= len(faces) <= DICE:
        raise BadDice(f"a throw is 1 to {DICE} dice, not {len(faces)}")
    return tuple(sorted(faces))


def without(dice: Faces, taken: Faces) -> Faces:
    """What is left of these dice when some are lifted out."""
    rest = sorted(dice)
    for face in taken:
        if face in rest:
            rest.remove(face)
    return tuple(rest)


def score_step(rules: RuleSet) -> int:
    """The number that divides every score under these rules: 50 in the named sets."""
    return math.gcd(rules.nothing, rules.bust_penalty, *_combinations(rules).values())


@lru_cache(maxsize=8192)
def _choices(dice: Faces, rules: RuleSet) -> tuple[Counters, ...]:
    worth = _combinations(rules)
    # Parts are visited smallest first, so whatever a combination leaves is already valued.
    best: dict[Faces, int] = {(): 0}
    parts = [part for n in range(1, len(dice) + 1) for part in sorted(set(combinations(dice, n)))]
    present = [part for part in parts if part in worth]
    for part in parts:
        for combination in present:
            rest = without(part, combination)
            if len(rest) + len(combination) == len(part) and rest in best:
                best[part] = max(best.get(part, 0), worth[combination] + best[rest])
    choices = [Counters(part, points) for part, points in best.items() if part]
    if not choices and len(dice) == DICE and rules.nothing:
        return (Counters(dice, rules.nothing),)
    return tuple(sorted(choices, key=lambda c: (-c.points, len(c.dice), c.dice)))


@lru_cache(maxsize=32)
def _combinations(rules: RuleSet) -> dict[Faces, int]:
    """The points of every single combination that exists under these rules."""
    listed: list[tuple[Faces, int]] = [
        ((1,), rules.one),
        ((5,), rules.five),
        (FACES, rules.run),
        (FACES[:5], rules.low_run),
        (FACES[1:], rules.high_run),
    ]
    for face in FACES:
        triple = rules.triple_of(face)
        listed += [
            ((face,) * 3, triple),
            ((face,) * 4, rules.four_of_a_kind.worth(triple)),
            ((face,) * 5, rules.five_of_a_kind.worth(triple)),
            ((face,) * 6, rules.six_of_a_kind.worth(triple)),
        ]
    listed += [(pairs * 2, rules.three_pairs) for pairs in combinations(FACES, 3)]
    listed += [(triples * 3, rules.two_triples) for triples in combinations(FACES, 2)]
    if rules.four_and_pair:
        listed += [((a, a, b) * 2, rules.three_pairs) for a, b in permutations(FACES, 2)]
    return {tuple(sorted(dice)): points for dice, points in listed if points}
