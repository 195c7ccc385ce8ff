"""A tray with no pictures: what is done to its dice comes out as observations, with errors."""

import json
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from random import Random

import numpy as np

from vision import Die, Doubt
from vision.tracking import Departure, Observation
from vision.tracking.arrivals import ROLLED, explanations

ERRORS = Path(__file__).with_name("errors.json")
# By how many nats the network prefers a mistake, named like "thrown as laid", to the truth.
Margin = Callable[[str], float]

NEW, MOVES = ("thrown", "laid", "unreal"), ("stayed", "rolled", "pushed")  # in the network's order
PLAIN = ", plainly"  # dice have just stopped rolling, and no hand is over the tray
NEVER = -30.0


def measured_margins(random: Random) -> Margin:
    """Draws from those that the network gave on the films that it never learnt from."""
    margins = json.loads(ERRORS.read_text())
    return lambda name: float(
        random.choice(margins.get(name) or margins.get(name.removesuffix(PLAIN), [NEVER]))
    )


def mistake(truth: str, changed_face: bool, taken_for: str) -> str:
    return f"{truth}{' over' * changed_face} as {taken_for}"


@dataclass(eq=False)
class TrueDie:
    die: Die
    came: str  # since it was last observed: thrown, laid, unreal, stayed, rolled or pushed
    is_hidden: bool = False
    seen: tuple[int, int] | None = None  # its number and its face in the last observation

    @property
    def face(self) -> int:
        return self.die.face


class Tray:
    def __init__(self, random: Random, now: Callable[[], float], margin: Margin) -> None:
        self.dice: list[TrueDie] = []
        self.margin, self._random, self._now, self._numbers = margin, random, now, count(1)
        self._hid = False  # a hand did, in the last observation
        self._gone: dict[tuple[int, int], Departure] = {}

    def add(self, faces: Iterable[int], came: str = "thrown") -> list[TrueDie]:
        dice = [TrueDie(Die(face, *self._spot(), 60), came) for face in faces]
        self.dice += dice
        return dice

    def showing(self, faces: Iterable[int], among: Sequence[TrueDie] = ()) -> list[TrueDie]:
        found: list[TrueDie] = []
        for face in faces:
            dice = reversed(among or self.dice)
            found.append(next(each for each in dice if each.face == face and each not in found))
        return found

    def take(self, dice: Iterable[TrueDie]) -> None:
        for each in list(dice):
            self.dice.remove(each)
            if each.seen:
                self._gone[each.seen] = Departure(self._now() - 0.2, self._now() + 0.2)

    def move(self, die: TrueDie, how: str, face: int | None = None) -> None:
        x, y = self._spot()
        die.die = replace(die.die, face=face or die.face, x=x, y=y, doubt=None)
        die.came = die.came if die.came in NEW else how

    def doubt(self, die: TrueDie, doubt: Doubt | None, face: int | None = None) -> None:
        die.die = replace(die.die, face=face or die.face, doubt=doubt)

    def renumber(self) -> None:
        """As after a restart, when the dice of the last observation are remembered from 1."""
        self._numbers = count(1)
        for each in self.dice:
            each.seen = each.seen and (next(self._numbers), each.seen[1])

    def observe(self, watched: bool = True) -> Observation:
        later = [each for each in self.dice if not each.is_hidden]
        earlier = [*(each.seen for each in self.dice if each.seen), *self._gone]
        made, hid = set[str](), self._hid
        self._hid = len(later) < len(self.dice)
        is_plain = not (hid or self._hid) and any(each.came == "thrown" for each in later)

        def margin(name: str) -> float:
            """Margins are the worst of a picture, so each is drawn once."""
            again = name in made
            made.add(name)
            return NEVER if again else self.margin(name + PLAIN * is_plain)

        self._random.shuffle(later)
        ways = np.full((len(later), 3), NEVER, np.float32)
        pairs = np.full((len(earlier), len(later), 3), NEVER, np.float32)
        for j, each in enumerate(later):
            over = bool(each.seen and each.seen[1] != each.face)
            for column, way in enumerate(NEW):
                ways[j, column] = way != each.came and margin(mistake(each.came, over, way))
            if each.seen:
                for column, how in enumerate(MOVES):
                    logit = how != each.came and margin(mistake(each.came, over, how))
                    pairs[earlier.index(each.seen), j, column] = logit
        for j, new in ((j, each) for j, each in enumerate(later) if each.came == "thrown"):
            for i, (_, face) in enumerate(earlier):
                own = next((n for n, each in enumerate(later) if each.seen == earlier[i]), None)
                like = "its like" if face == new.face else "another"
                if own is None:  # a die that was picked up may seem to have come here
                    pairs[i, j, ROLLED] = margin(mistake("gone", False, like))
                else:  # or the two may seem to have come the other way round
                    swap = mistake(later[own].came, later[own].face != face, like)
                    pairs[i, j, ROLLED] = margin(swap) - ways[own, NEW.index("thrown")]

        unseen = any(each.is_hidden and not each.seen for each in self.dice)
        more = -margin("more as none") if unseen else margin("none as more")
        hidden = frozenset(each.seen[0] for each in self.dice if each.is_hidden and each.seen)
        departures = {number: departure for (number, _), departure in self._gone.items()}
        explained = explanations(ways, pairs, [number for number, _ in earlier])
        for each in later:
            each.came, each.seen = "stayed", (next(self._numbers), each.face)
        dice, self._gone = {each.seen[0]: each.die for each in later if each.seen}, {}
        probability = 1 / (1 + math.exp(-more))
        return Observation(self._now(), dice, explained, hidden, departures, probability, watched)

    def _spot(self) -> tuple[float, float]:
        return self._random.uniform(100, 1100), self._random.uniform(100, 850)
