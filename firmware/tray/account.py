"""One account of the last turn or two."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, pairwise

from firmware.table.commands import Faces
from firmware.table.corrections import faces_of
from firmware.table.record import Place
from firmware.tray.landing import Landed, Landing, Version, versions
from firmware.tray.odds import Odds
from firmware.tray.sheet import Sheet
from vision import Die, Doubt
from vision.tracking import Departure

_APART_SECONDS = 0.3  # between lifting the counters and lifting the rest
FAINTEST = 1e-4  # relative to the likeliest; anything less likely is dropped
UNSURE = 0.5  # the most confidence that a doubted die is given


@dataclass(frozen=True, eq=False)
class Account:
    """A sheet, the landing that follows it, and what each die in the tray is.

    A die is known by the `Place` where it landed, with the face that it counts for.
    """

    odds: Odds
    auto_bank: bool
    sheet: Sheet
    landing: Landing | None = None
    dice: Mapping[int, Place] = field(default_factory=dict)  # by the observation's numbers
    # These have left the tray since the landing.
    left: Mapping[Place, Departure] = field(default_factory=dict)
    pushed: frozenset[Place] = frozenset()  # dice that a hand has moved since the landing
    turned: frozenset[Place] = frozenset()  # dice that show another face than they count for
    covered: frozenset[Place] = frozenset()  # dice that may have lain hidden beside the landing
    missed: float = 0.0  # the probability that a throw since the landing was not seen
    owes_bank: bool = False  # BANK has been pressed since the landing, and banked nothing

    @cached_property
    def versions(self) -> list[Version]:
        if not self.landing:
            return [Version(1.0, self.sheet)]
        every = versions(self.sheet, self.landing, self.odds, self.auto_bank)
        return [each for each in every if each.weight > 0]

    @cached_property
    def whole(self) -> float:
        return sum(version.weight for version in self.versions)

    @property
    def likely_versions(self) -> list[Version]:
        return [each for each in self.versions if each.weight > self.whole * FAINTEST]

    @property
    def play(self) -> Hashable:
        """The same for accounts that differ only in which die in the tray is which."""
        return tuple(step.moves for step in self.sheet.steps), self.sheet.throw, self.landing

    @property
    def key(self) -> Hashable:
        """Accounts with the same key will be weighed alike from now on, so they can be merged."""
        # Thousands of keys may be held at once, and a flat tuple is a fraction of a set's size.
        return self.play, *chain(*sorted(self.dice.items()))

    def apart(self, sheet: Sheet, lying: tuple[Place, ...]) -> frozenset[Faces]:
        """The groups of the last throw's dice that the player may have set apart as counters.

        One is the dice that still lie there. The others add those lifted well before the rest.
        """
        spots = sheet.spots
        stayed = [place for place in lying if place.spot in spots]
        gone = sorted((each for each in self.left if each.spot in spots), key=self.left.__getitem__)
        parts, lifted = [stayed], [*stayed]
        for place, following in pairwise(gone):
            lifted = [*lifted, place]
            latest = max(self.left[each].before for each in lifted[len(stayed) :])
            parts += [lifted] * (self.left[following].after - latest >= _APART_SECONDS)
        return frozenset(faces_of(part) for part in parts if part)


Weighed = tuple[float, Account]


def place_of(die: Die) -> Place:
    confidence = round(min(float(die.confidence), UNSURE if die.doubt else 1), 4)
    x, y, size = (round(float(each), 1) for each in (die.x, die.y, die.size))
    return Place(int(die.face), x, y, size, confidence, tuple(map(int, die.other_faces)))


def landed(die: Die) -> Landed:
    return Landed(place_of(die), die.doubt, die.doubt is Doubt.COCKED)


def with_face(account: Account, die: Die) -> Account:
    """A player's word has changed how this die of the landing is read. It may have left since."""
    if not (landing := account.landing):
        return account
    now, near = landed(die), die.size / 2
    was = next((d for d in landing.dice if math.dist(d.place.spot, now.place.spot) < near), None)
    if not was:
        return account
    dice = tuple(now if each == was else each for each in landing.dice)
    return replace(
        account,
        landing=replace(landing, dice=dice),
        dice={n: now.place if place == was.place else place for n, place in account.dice.items()},
        left={now.place if p == was.place else p: when for p, when in account.left.items()},
        pushed=frozenset(now.place if p == was.place else p for p in account.pushed),
    )
