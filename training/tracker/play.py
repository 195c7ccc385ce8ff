"""What the players of a film do. The seeing knows no game, so their play need not be legal."""

from contextlib import suppress
from functools import partial

import numpy as np

from training.tracker.film import Array
from training.tracker.hand import LOOSE
from training.tracker.handling import Handling
from training.tracker.physics import NoGoodTake
from training.tracker.scene import HALF, RATE

# Each trait, and the part of the films that have it.
TRAITS = {
    "matching": 0.6,
    "boat": 0.2,
    "cup": 0.35,
    "sweep": 0.2,
    "crowd": 0.22,
    "quick": 0.3,
    "fidget": 0.3,
    "knocks": 0.3,  # throw after throw knocks the counters, and little else happens
}
_SECONDS = 20


class Play(Handling):
    def film(self) -> None:
        with suppress(NoGoodTake):
            while len(self.ticks) < _SECONDS * RATE:
                self._turn()

    def _does(self, trait: str, chance: float) -> bool:
        return trait in self.traits and "knocks" not in self.traits and self.chance.happens(chance)

    def _turn(self) -> None:
        chance, kept = self.chance, list[int]()
        if self.ticks:  # the last player's hand leaves, perhaps only after the next has come
            stay = self.hand.copy()
            if self._does("crowd", 0.5):
                stay[:3] = self.back(45, 30)
            self.visit(self.seat, [(stay, 0.01), (stay, chance.uniform(0, 1.2))])
        self.seat, self.heading = 1 - self.seat, chance.angle()
        self.side = -1 if "cup" not in self.traits and chance.happens(0.2) else 1
        self.hand = np.array([*self.back(290, 75), self.heading, 0.3, *LOOSE, self.side])
        knocks = "knocks" in self.traits
        habit = "stay" if knocks else chance.choice(["rail", "aside", "aside", "stay", "stay"])
        corner = self.rng.choice([-1, 1], 2)
        while len(self.ticks) < _SECONDS * RATE:
            if self._does("crowd", 0.25):
                self.rest_on_rim()
            dice = [n for n in range(6) if n not in kept]
            self.retake(partial(self._load, dice))
            lay = {n: self.pose[n].copy() for n in kept if knocks}
            self.retake(partial(self._throw, dice), partial(self._has_tipped, lay))
            self._look(dice)
            if knocks and len(kept) > 1 and chance.happens(0.8):
                continue
            self._idle(dice)
            if len(dice) == 1 or chance.happens(0.2 * (not knocks)):
                return
            counters = chance.sample(dice, min(chance.choice([1, 1, 1, 2, 2, 3, 4]), len(dice) - 1))
            self.retake(partial(self._set_aside, counters, habit, corner))
            kept += counters

    def _has_tipped(self, lay: dict[int, Array]) -> bool:
        """Whether a die that lay so has another face up. With no such dice, it is true."""
        return not lay or any(
            _upward(pose) @ _upward(self.pose[n]) < 0.5 for n, pose in lay.items()
        )

    def _load(self, dice: list[int]) -> None:
        """Gets the dice of the next throw into the hand or the cup."""
        chance, lying = self.chance, [n for n in dice if n in self.lying()]
        at_hand = lying == dice and not self.held
        if at_hand and self._does("cup", 0.7):
            self.gather_into_cup(dice)
            self.shake(chance.uniform(40, 130), 90)
            self.wait(chance.uniform(0, 0.5))
            self.leave()
        else:
            if len(lying) > 1 and self._does("sweep", 0.85):
                self.sweep(lying)
            self.gather(lying)
            if at_hand and chance.happens(0.8 if "quick" in self.traits else 0.3):
                self.shake(chance.uniform(30, 90), 50)
            else:
                self.leave(1)
                self.wait(chance.scale(0.05, 0.8))
        self.railed, self.held = (self.railed | set(self.held)) - set(dice), list(dice)

    def _throw(self, dice: list[int]) -> None:
        chance, lying = self.chance, self.lying()
        if "cup" in self.traits:
            self.fetch_cup()
            self.fill_cup(dice)
            self.shake(chance.choice([120, 290]), 90)
            chance.choice([self.pour, self.upend])(dice)
        else:
            # Throws at the counters are common, since a knocked counter is the hardest case.
            aims = lying and ("knocks" in self.traits or chance.happens(0.35))
            at = self.pose[chance.choice(lying), :2] if aims else None
            late = len(dice) > 1 and chance.happens(0.06)
            self.toss(dice[late:], at, gently=chance.happens(0.12))
            if late:
                self.move(self.back(120, 60), 1, chance.uniform(0.2, 1))
                self.toss(dice[:1])
        self.leave()

    def _look(self, dice: list[int]) -> None:
        if self._does("crowd", 0.6):
            self.point(dice)
        if self.carries_cup:
            self.move(self.back(290, 75), 0, 0.2)
            self.carries_cup, self.cup = False, None
        self.wait(self.chance.uniform(0.15, 0.5 if "quick" in self.traits else 1))
        if self.chance.happens(0.12):
            self.retake(partial(self.topple, self.chance.choice(dice)))
            self.wait(0.3)
        self.handling = True

    def _idle(self, dice: list[int]) -> None:
        """What hands do while their owners think or talk."""
        chance = self.chance
        for trait, act in (
            ("crowd", lambda: self.count(dice[:3])),
            ("fidget", lambda: self.twirl(chance.choice(dice))),
            ("fidget", lambda: self._line_up(dice[:4])),
            ("fidget", lambda: self._drop(chance.choice(dice))),
            ("fidget", lambda: self._put_back(dice)),
        ):
            if self._does(trait, 0.3):
                self.retake(act)
                self.leave()
                self.handling = True
                self.wait(chance.uniform(0.1, 0.6))

    def _drop(self, die: int) -> None:
        self.gather([die])
        self.toss([die], gently=True)

    def _put_back(self, dice: list[int]) -> None:
        """Dice are laid in the tray again: from the rail, or after a change of mind."""
        if not (back := sorted(self.railed)[:3]):
            self.gather(back := dice[: self.chance.randint(1, 2)])
        self.leave(1)
        self.railed, self.held = self.railed - set(back), list(back)
        self.wait(self.chance.uniform(0.1, 1))
        for die in back:
            self.lay(die, self.free_spot(24, 20))

    def _line_up(self, dice: list[int]) -> None:
        start = self.rng.uniform(-1, 1, 2) * (60, 55)
        for k, die in enumerate(dice):
            self.push(die, start - (np.sign(start[0]) * k * (self.sizes.max() + 1), 0))

    def _set_aside(self, counters: list[int], habit: str, corner: Array) -> None:
        if len(counters) > 1 and self._does("sweep", 0.5):
            self._line_up(counters)
        if habit == "rail":
            self.gather(counters)
            if self.chance.happens(0.7):  # otherwise all go in one handful
                self.leave(1)
                self.railed, self.held = self.railed | set(counters), []
                self.wait(self.chance.uniform(0.05, 0.5))
        carries, pitch = self.chance.happens(0.25), self.chance.uniform(1.03, 1.5)
        for die in counters if habit == "aside" else ():
            steps = pitch * self.sizes.max() * np.mgrid[:2, :4].reshape(2, -1).T
            spots = corner * (HALF - 0.8 * self.sizes.max() - steps)
            others = self.pose[[n for n in self.lying() if n != die], :2]
            room = np.linalg.norm(spots[:, None] - others, axis=2).min(axis=1, initial=99)
            spot = spots[np.minimum(room, self.sizes.max() + 1).argmax()]
            if carries:
                self.gather([die])
            (self.lay if carries else self.push)(die, spot)


def _upward(pose: Array) -> Array:
    """In the die's own axes."""
    w, x, y, z = pose[3:]
    return np.array([2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)])
