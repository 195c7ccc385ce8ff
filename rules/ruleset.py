"""The values that families disagree about. The named sets are data, in sets/."""

from dataclasses import dataclass
from enum import StrEnum


class Tie(StrEnum):
    """Who wins when the highest scores are equal."""

    FIRST = "first"  # whoever reached the score first
    SHARED = "shared"


@dataclass(frozen=True)
class OfAKind:
    """What four, five or six alike are worth: fixed points, or so many times their triple."""

    points: int = 0
    triples: int = 0

    def worth(self, triple: int) -> int:
        return self.points + self.triples * triple


@dataclass(frozen=True)
class RuleSet:
    """One way to play. A combination worth 0 does not exist.

    Get one from `named_rules` or `parse_rules`, which check it. docs/rules.md explains each value.
    """

    name: str

    one: int
    five: int
    triple: int  # times the face
    three_ones: int
    four_of_a_kind: OfAKind
    five_of_a_kind: OfAKind
    six_of_a_kind: OfAKind
    run: int
    low_run: int
    high_run: int
    three_pairs: int
    four_and_pair: bool  # whether it counts as three pairs
    two_triples: int
    nothing: int  # for six dice of which none scores

    opening: int
    least_bank: int
    bank_hot_dice: bool
    bust_penalty: int
    busts_in_a_row: int
    piggyback: bool

    target: int
    final_round: bool
    tie: Tie

    def triple_of(self, face: int) -> int:
        return self.three_ones if face == 1 else self.triple * face
