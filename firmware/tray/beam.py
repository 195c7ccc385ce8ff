"""The likeliest accounts of the last turn or two, with their weights."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from heapq import nlargest
from operator import itemgetter
from typing import NamedTuple

from firmware.table.events import Refused
from firmware.tray.account import FAINTEST, Account, Weighed
from firmware.tray.sheet import Sheet
from firmware.tray.successors import successors
from vision.tracking import Observation

_WIDTH = 12
_FOLDED = 0.05  # what a place in the beam is worth to an account whose play already has one
_NEGLIGIBLE = FAINTEST / 30  # of all accounts; less than this is not even worked out


class Entry(NamedTuple):
    """One version of one account."""

    probability: float
    sheet: Sheet
    refusal: Refused | None
    account: Account


class _Play(NamedTuple):
    whole: float  # of each of its accounts
    accounts: list[Weighed]  # the heaviest first


class Beam:
    """Immutable. Accounts that have become the same are merged, and the faintest are dropped."""

    def __init__(self, accounts: Iterable[Weighed]) -> None:
        plays, best = dict[Hashable, _Play](), 0.0
        waiting = _merged(accounts)
        while waiting:
            weight, account = waiting.pop()
            if weight > best * FAINTEST:  # working out the versions is what takes the time
                if (key := account.play) not in plays:
                    # Its versions are large, so a copy works them out and is let go.
                    plays[key] = _Play(replace(account).whole, [])
                plays[key].accounts.append((weight, account))
                best = max(best, weight * plays[key].whole)
        kept = sorted(_narrowed([*plays.values()], best * FAINTEST), key=lambda each: -each[0])
        total = sum(whole for whole, _, _ in kept)
        self.accounts = [(weight / total, account) for _, weight, account in kept]

    @cached_property
    def entries(self) -> list[Entry]:
        """The likeliest first."""
        entries = [
            Entry(weight * version.weight, version.sheet, version.refusal, account)
            for weight, account in self.accounts
            for version in account.versions
            if weight * version.weight > FAINTEST
        ]
        return sorted(entries, key=lambda each: -each.probability)

    @cached_property
    def sheets(self) -> list[tuple[float, list[Entry]]]:
        """The entries that give the same score sheet, with their sum, the likeliest first."""
        alike = defaultdict[Hashable, list[Entry]](list)
        for entry in self.entries:
            alike[entry.sheet.key].append(entry)
        sums = [(sum(each.probability for each in group), group) for group in alike.values()]
        return sorted(sums, key=lambda each: -each[0])

    def after(self, seen: Observation, more: float) -> "Beam":
        return Beam(
            (weight * explanation.probability * likelihood, successor)
            for weight, account in self.accounts
            for explanation in seen.explanations
            if (share := weight * account.whole * explanation.probability) > _NEGLIGIBLE
            for likelihood, successor in successors(
                account, seen, explanation, more, _NEGLIGIBLE / share
            )
        )

    def agreeing(self, sheet: Sheet, count: int) -> "Beam":
        """Keeps the accounts that share this sheet's first `count` steps, and drops those steps."""
        return Beam(
            (weight, replace(account, sheet=account.sheet.since(count)))
            for weight, account in self.accounts
            if account.sheet.shared_with(sheet.steps) >= count
        )


def _narrowed(plays: list[_Play], least: float) -> Iterator[tuple[float, float, Account]]:
    """Yields the accounts that fit in the beam, with their whole weights and their own.

    One that does not fit leaves its weight to the likeliest of the same play. Or a play would lose
    weight, and at last its place, merely for having many dice that may have been mixed up.
    """
    worths = (
        (weight * play.whole * (_FOLDED if rank else 1), id(account))
        for play in plays
        for rank, (weight, account) in enumerate(play.accounts)
        if weight * play.whole > least
    )
    fitting = {each for _, each in nlargest(_WIDTH, worths, key=itemgetter(0))}
    for whole, ((weight, first), *others) in plays:
        if id(first) in fitting:
            weight = sum((w for w, each in others if id(each) not in fitting), weight)
            yield weight * whole, weight, first
            yield from ((w * whole, w, each) for w, each in others if id(each) in fitting)


def _merged(accounts: Iterable[Weighed]) -> list[Weighed]:
    """The heaviest account of each key, with the weight of them all. The heaviest comes last."""
    sums = defaultdict[Hashable, float](float)
    heaviest: dict[Hashable, Weighed] = {}
    for weight, account in accounts:
        sums[key := account.key] += weight
        if key not in heaviest or weight > heaviest[key][0]:
            heaviest.pop(key, None)  # so that equals stay in the order in which they came
            heaviest[key] = weight, account
    in_order = sorted(heaviest.items(), key=lambda each: -each[1][0])
    return [(sums[key], account) for key, (_, account) in reversed(in_order)]
