"""A rule set in words."""

from collections.abc import Iterator
from typing import NamedTuple

from rules import DICE, OfAKind, RuleSet, Tie

_THREE = "three of a kind"


class Row(NamedTuple):
    counters: str
    points: str
    example: str  # dice that show it, as digits


def rows(rules: RuleSet) -> Iterator[Row]:
    six = rules.dice == DICE
    house = f"{_THREE} + {rules.full_house:,}" * rules.full_house_adds_triple or rules.full_house
    pairs = "three pairs" + ", or four and a pair" * rules.four_and_pair
    every: list[tuple[str, int | str, str]] = [
        ("each 1", rules.one, "1"),
        ("each 5", rules.five, "5"),
        ("three 1s", rules.three_ones, "111"),
        (f"any other {_THREE}", f"the number x {rules.triple:,}", "444"),
        ("four of a kind", _alike(rules.four_of_a_kind), "4444"),
        ("five of a kind", _alike(rules.five_of_a_kind), "44444"),
        ("six of a kind", six and _alike(rules.six_of_a_kind), "444444"),
        ("run, 1 to 6", six and rules.run, "123456"),
        ("run, 1 to 5", rules.low_run, "12345"),
        ("run, 2 to 6", rules.high_run, "23456"),
        ("full house, three and a pair", house, "33366"),
        (pairs, six and rules.three_pairs, "223366"),
        ("four of a kind and a pair", six and rules.four_and_pair_points, "333366"),
        ("two triples", six and (rules.two_triples or "both scores added"), "222333"),
        ("six dice of which none scores", six and rules.nothing, "223346"),
    ]
    for counters, points, example in every:
        if points:
            yield Row(counters, f"{points:,}" if isinstance(points, int) else points, example)


def _alike(worth: OfAKind) -> int | str:
    return f"{worth.triples} x {_THREE}" if worth.triples else worth.points


def hot_dice(rules: RuleSet) -> str:
    return "hot dice may be banked" if rules.bank_hot_dice else "hot dice must be thrown"


def conditions(rules: RuleSet) -> Iterator[str]:
    if rules.dice < DICE:
        yield f"It is played with {rules.dice} dice."
    if rules.opening:
        yield f'Your first bank must be {rules.opening:,} or more. Then you are "on the board".'
    if rules.least_bank:
        yield f"No bank is less than {rules.least_bank:,}."
    yield f"{hot_dice(rules).capitalize()}."
    if rules.punishes_busts:
        cost = "the whole score" if rules.bust_takes_all else f"{rules.bust_penalty:,}"
        floor = "" if rules.lowest_score is None else f", down to {rules.lowest_score:,}"
        yield f"Bust number {rules.busts_in_a_row} in a row costs {cost}{floor}."
    if rules.piggyback:
        who = "A player" if rules.piggyback_opens else "A player who has banked before"
        yield f"{who} may start from the dice and points that the last one banked on."
    yield from _ending(rules)


def _ending(rules: RuleSet) -> Iterator[str]:
    if rules.six_ones_win:
        yield "Six 1s win at once."
    if rules.exact_target:
        yield f"{rules.target:,} must be hit exactly: a throw that can only pass it is a bust."
    if rules.target and rules.equal_turns:
        yield f"When someone banks to {rules.target:,}, the round is played to its end."
    elif rules.target and rules.final_round:
        yield f"When someone banks to {rules.target:,}, every other player gets one more turn."
    elif rules.target:
        yield f"The first to bank {rules.target:,} wins at once."
    if rules.rounds:
        yield f"The game ends after round {rules.rounds:,}, whatever the scores."
    if rules.final_round or rules.equal_turns or rules.rounds:
        yield "A tie is shared." if rules.tie is Tie.SHARED else "A tie goes to whoever was first."
