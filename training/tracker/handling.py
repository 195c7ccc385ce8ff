"""The ways in which people move dice about."""

import mujoco
import numpy as np

from training.tracker.film import Array
from training.tracker.hand import (
    CUP_BASE,
    CUP_DOWN,
    CUP_MOUTH,
    CUP_OUTSIDE,
    CUP_UP,
    HEADING,
    IN_CUP,
    IN_FIST,
    LOOSE,
    POINTING,
    RAKING,
    attitude,
    in_tray,
    towards,
)
from training.tracker.physics import Physics, Visit, eased
from training.tracker.scene import HALF

_UPWARD = np.array([0, 0, 1.0])


def _turned(quaternion: Array, axis: Array, angle: float) -> Array:
    result, turn = np.zeros(4), np.array([np.cos(angle / 2), *np.sin(angle / 2) * axis])
    mujoco.mju_mulQuat(result, turn, quaternion)
    return result


class Handling(Physics):
    def leave(self, shut: float = 0.3) -> None:
        """The hand goes out of the picture; or, if it is a quick player's, only to its edge."""
        self.posture = self.posture if self.carries_cup else LOOSE
        near = self.back(self.chance.uniform(70, 150), 45)
        self.move(near if "quick" in self.traits else self.back(290, 75), shut, 0.4)

    def free_spot(self, room: float, margin: float) -> Array:
        """A place so far from every wall, and if possible so far from every die."""
        dice = self.pose[self.lying(), :2]
        spots = self.rng.uniform(-1, 1, (40, 2)) * (HALF - margin)
        clear = np.linalg.norm(spots[:, None] - dice, axis=2).min(axis=1, initial=room)
        return np.asarray(spots[clear.argmax()])

    def reach(self, die: int) -> None:
        far = float(np.linalg.norm(self.pose[die, :2] - self.hand[:2]))
        self.posture, self.pinched = LOOSE, {die}
        above = self.pose[die, :3] + (*self.rng.normal(0, 2, 2), 5)
        self.move(above, 0.7, 0.16 + far / 900, arc=self.chance.uniform(15, 35))
        self.move(self.pose[die, :3], 1, 0.08)

    def gather(self, dice: list[int]) -> None:
        while left := [n for n in dice if n not in self.held]:
            self.reach(min(left, key=lambda n: np.linalg.norm(self.pose[n, :2] - self.hand[:2])))
            self.held += [n for n in left if np.linalg.norm(self.pose[n, :3] - self.hand[:3]) < 38]
        self.lift()

    def lift(self) -> None:
        self.move(self.hand[:3] + 22 * _UPWARD, self.hand[4], 0.1)

    def push(self, die: int, spot: Array) -> None:
        """Takes a die there along the felt, under one finger or between three."""
        if self.chance.happens(0.5):
            self.reach(die)
        else:
            self.posture, self.pinched = POINTING, {die}
            self.move((*self.pose[die, :2], self.sizes[die] + 6), 0, 0.3, arc=15)
            self.move((*self.pose[die, :2], self.sizes[die]), 0, 0.06)
        self.dragged = die
        self.grip = _turned(self.pose[die, 3:], _UPWARD, self.chance.gauss(0, 0.1))
        far = float(np.linalg.norm(spot - self.hand[:2]))
        self.move((*spot, self.hand[2]), self.hand[4], 0.2 + far / self.chance.uniform(300, 600))
        self.wait(0.05)
        self.dragged = -1
        self.lift()

    def lay(self, die: int, spot: Array) -> None:
        """Puts down a die that is in the hand."""
        self.posture, self.pinched = LOOSE, {die}
        self.move((*spot, self.sizes[die] / 2), 1, 0.45, arc=20)
        self.held.remove(die)
        self.pose[die, :3] = *spot, self.sizes[die] / 2 + self.chance.uniform(0.1, 2)
        self.still = 0
        self.move(self.hand[:3] + 25 * _UPWARD, 0.5, 0.2)

    def twirl(self, die: int) -> None:
        """Turns a die to and fro where it lies, or over onto another face."""
        self.reach(die)
        self.dragged, self.grip = die, self.pose[die, 3:].copy()
        over, axes = self.chance.happens(0.3), np.zeros(9)
        mujoco.mju_quat2Mat(axes, self.grip)
        level = min(axes.reshape(3, 3).T, key=lambda axis: abs(axis[2]))
        for _ in range(self.chance.randint(1, 3)):
            grip, hand, angle = self.grip, self.hand, self.chance.gauss(0, 0.9)
            for (part,) in eased(np.zeros(1), np.ones(1), self.chance.uniform(0.2, 0.5)):
                axis, turn = (level, np.pi / 2) if over else (_UPWARD, angle)
                self.grip = _turned(grip, axis, part * turn)
                self.pose[die, 2] = self.sizes[die] * (0.52 + 0.5 * over * np.sin(np.pi * part))
                self.hand = hand + 0.2 * part * angle * np.eye(10)[HEADING]
                self.tick()
        self.dragged = -1
        self.lift()

    def topple(self, die: int) -> None:
        """A die falls onto another face with no hand near."""
        way, size = towards(self.chance.angle()), self.sizes[die]
        self.speed[die], self.still = (*140 * way, 900 / size**0.5, 0, 0, 0), 0
        self.speed[die, 3:] = self.rng.normal(0, 22, 3)
        self.wait(0.1)

    def count(self, dice: list[int]) -> None:
        """A finger hovers low over each die in turn."""
        self.posture = POINTING
        for die in dice:
            self.move(self.pose[die, :3] + 22 * _UPWARD, 0, 0.35, arc=6)
            self.wait(self.chance.uniform(0.05, 0.35))

    def sweep(self, dice: list[int]) -> None:
        """Flat hands come down beyond the dice and draw them together, with any in their way."""
        ahead, left = towards(self.heading), towards(self.heading + np.pi / 2)
        at, facing, both = self.pose[dice, :2], self.heading, self.chance.happens(0.5)
        heap = np.clip(at.mean(axis=0) - self.chance.uniform(20, 45) * ahead, 42 - HALF, HALF - 42)
        far, seconds = ((at - heap) @ ahead).max() + 24, self.chance.uniform(0.3, 0.55)
        spread, inwards = (min(np.ptp(at @ left) / 2, 50) + 10) * both, 0.6 * both

        def way(side: int) -> list[tuple[Array, float]]:
            start = np.clip(heap + far * ahead - side * spread * left, 14 - HALF, HALF - 14)
            end = heap + 18 * ahead - side * 27 * both * left
            stops = (start, 40, 0.4), (start, 8, 0.12), (end, 8, seconds)
            return [(np.array([*xy, z]), time) for xy, z, time in stops]

        if both:
            rest = facing - inwards, 0, *RAKING, -1
            self.visit(self.seat, [(np.array([*to, *rest]), s) for to, s in way(-1)], touches=True)
        self.heading, self.pinched, self.posture = facing + inwards, set(), RAKING
        for to, time in way(1):
            self.move(to, 0, time)
        self.heading, self.posture, self.pinched = facing, LOOSE, set(dice)
        self.move((*heap, 10), 1, 0.15)
        self.held += [n for n in dice if np.linalg.norm(self.pose[n, :2] - heap) < 40]
        self.lift()

    def visit(self, owner: int, stops: list[tuple[Array, float]], touches: bool = False) -> None:
        """Another hand comes in, takes so long to get to each of these, and leaves."""
        first, last = (
            np.array([*-290 * towards(hand[HEADING]), 75, *hand[3:]])
            for hand in (stops[0][0], stops[-1][0])
        )
        path = first[None]
        for hand, seconds in [*stops, (last, 0.5)]:
            path = np.vstack([path, eased(path[-1], hand, seconds)])
        self.visits.append(Visit(owner, len(self.ticks), path, touches))

    def point(self, dice: list[int]) -> None:
        """Somebody across the table points at a few dice."""
        chance, stops = self.chance, list[tuple[Array, float]]()
        heading = self.heading + np.pi + chance.uniform(-1.4, 1.4)
        for die in chance.choices(dice, k=chance.randint(1, 3)):
            short = self.pose[die, :2] - chance.uniform(0, 25) * towards(heading)
            hand = np.array([*short, chance.uniform(24, 45), heading, 0, *POINTING, 1])
            stops += [(hand, 0.35 if stops else 0.55), (hand, chance.uniform(0.2, 0.9))]
        self.visit(2, stops)

    def rest_on_rim(self) -> None:
        """Somebody's fingers lie over the rim for a good while, and stir now and then."""
        heading = self.heading + np.pi + self.chance.uniform(-1.5, 1.5)
        rim = -towards(heading) / np.abs(towards(heading) / HALF).max()
        at = rim - self.chance.uniform(-5, 25) * towards(heading)
        stops = [(np.array([*at, 16, heading, 0, *LOOSE, -1]), 0.7)]
        for _ in range(self.chance.randint(1, 4)):
            stirred = stops[0][0] + self.rng.normal(0, (2, 2, 0, 0.05, 0.04, 0, 0, 0, 0, 0))
            stops += [(stops[-1][0], self.chance.uniform(1, 4)), (stirred, 0.4)]
        self.visit(2, stops)

    def toss(self, dice: list[int], at: Array | None = None, gently: bool = False) -> None:
        """Throws dice that are held, perhaps at a place."""
        chance, self.pinched, self.posture = self.chance, set(dice), LOOSE
        for n in dice:
            self.pose[n, 3:] = (q := self.rng.normal(size=4)) / np.linalg.norm(q)
        if gently:
            above = *self.free_spot(28, 35) + 35 * towards(self.heading), chance.uniform(4, 30)
            self.move(above, 1, 0.35, arc=15)
            self.wait(chance.uniform(0, 0.5))
        else:
            start = self.back(chance.uniform(-25, 70), chance.uniform(25, 70))
            self.move(start, 0.8, 0.3, swing=True)
        slots = in_tray(IN_FIST * (1.25, 1.25, 1), self.hand)
        way = towards(self.heading) if at is None else at - slots[0, :2]
        pace = chance.uniform(0, 100) if gently else chance.uniform(200, 800)
        ahead = np.array([*pace * way / np.linalg.norm(way), -100])
        for n, slot in zip(dice, slots, strict=False):
            spread = self.rng.normal(0, (90, 90, 90, 20, 20, 20)) * (0.4 if gently else 1)
            self.pose[n, :3], self.speed[n] = slot, np.pad(ahead, (0, 3)) + spread
        self._let_go(dice)
        self.move(self.hand[:3] + 15 * _UPWARD, 0, 0.1)
        self.wait(chance.choice([0, 0, 0, 0.15, 0.5, chance.uniform(0, 1.5)]))  # it may linger

    def fetch_cup(self) -> None:
        """From the table, where the camera does not see it."""
        self.posture = CUP_UP
        self.move(self.back(290, 60), 0, 0.3)
        self.cup, self.carries_cup = self.hand, True

    def fill_cup(self, dice: list[int]) -> None:
        """The dice fall loose in the cup, each with any face up."""
        assert self.cup is not None
        square = np.zeros(4)
        mujoco.mju_mat2Quat(square, attitude(self.cup).ravel())
        for n, slot in zip(dice, in_tray(IN_CUP, self.cup), strict=False):
            self.pose[n], self.speed[n] = (*slot, *square), (0, 0, 0, *self.rng.normal(0, 12, 3))
            for axis in np.eye(3)[self.rng.integers(3, size=9)]:
                mujoco.mju_quatIntegrate(self.pose[n, 3:], axis, np.pi / 2)
        self._let_go(dice)

    def gather_into_cup(self, dice: list[int]) -> None:
        """The cup is stood in the tray, the dice are dropped into it, and it is taken up."""
        spot = self.free_spot(CUP_OUTSIDE + 16, CUP_OUTSIDE + 3)
        self.fetch_cup()
        self.move((*spot, 85), 0, 0.45)
        self.move((*spot, 4 - CUP_BASE), 0, 0.25)
        self.carries_cup, self.posture, stood = False, LOOSE, self.hand
        self.move((*spot - 50 * towards(self.heading), 75), 0, 0.25)
        self.gather(dice)
        self.move((*spot + 35 * towards(self.heading), 75), 1, 0.35, arc=25)
        self.fill_cup(dice)
        self.move(self.back(self.chance.choice([0, 0, 150]), 80), 0, 0.3)
        self.posture = CUP_UP
        back = eased(self.hand, stood, 0.35)
        for self.hand in back:
            self.tick()
        self.carries_cup = True
        self.move((*spot, 90), 0, 0.3)

    def shake(self, far: float, height: float) -> None:
        for side in (0, 13, -13, 13, -13)[: self.chance.randint(3, 5)]:
            shut = float(not self.carries_cup)
            self.move(self.back(far + side, height), shut, 0.11 if side else 0.3)

    def pour(self, dice: list[int]) -> None:
        """The wrist rolls, and the dice run out of the cup's mouth."""
        chance, left = self.chance, towards(self.heading + np.pi / 2)
        over = self.rng.uniform(-20, 20, 2) - 45 * left
        self.posture = (0, 0, 1, 0.5)
        self.move((*over - 20 * left, 80), 0, 0.4)
        self.posture = (0, 0, 1, -chance.uniform(0.6, 1.1))
        self.move((*over, chance.uniform(62, 80)), 0, chance.uniform(0.2, 0.45))
        for _ in range(20):
            self.wait(0.05 * (self.pose[dice, 2] > 24).any())
        self.posture = (0, 0, 1, 0.6)
        self.move((*over - 25 * left, 95), 0, 0.25)

    def upend(self, dice: list[int]) -> None:
        """The cup is put down on its mouth, rubbed about and lifted."""
        chance, self.held, self.posture = self.chance, list(dice), CUP_DOWN
        spot = self.free_spot(CUP_OUTSIDE + 22, CUP_OUTSIDE + 12)
        self.move((*spot, CUP_MOUTH + 25), 0, 0.3, arc=15)
        self.move((*spot, CUP_MOUTH + 1), 0, 0.06, swing=True)
        self.fill_cup(dice)
        self.wait(0.25)
        for _ in range(chance.randint(0, 4)):
            self.move((*spot + self.rng.uniform(-9, 9, 2), CUP_MOUTH + 1), 0, 0.1)
        self.wait(chance.scale(0.1, 2))
        self.move(self.hand[:3] + 45 * _UPWARD, 0, chance.uniform(0.2, 0.5))
        self.posture = (0, 0, 1, 0)

    def _let_go(self, dice: list[int]) -> None:
        self.held = [n for n in self.held if n not in dice]
        self.throws = [count + (n in dice) for n, count in enumerate(self.throws)]
        self.still, self.handling = 0, False
