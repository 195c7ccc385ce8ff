"""Dice, hands and a cup, tick by tick. Units are millimetres, grams and seconds."""

from collections.abc import Callable
from copy import copy
from typing import Any, NamedTuple

import mujoco
import numpy as np

from training.reader.chance import Chance
from training.tracker import scene
from training.tracker.film import Array
from training.tracker.hand import (
    CUP_MOUTH,
    IN_CUP,
    IN_FIST,
    KNUCKLES,
    LOOSE,
    POSTURE,
    TIPS,
    attitude,
    in_tray,
    joints,
    towards,
)
from training.tracker.scene import HALF, PADS, RATE, STEPS, UP

NOWHERE = np.array([0, 900, 90.0])
_AT_REST = np.array([0.3] * 3 + [0.01] * 4)  # a die's pose stays within this
_STUCK = np.array([6, 6, 10, 0.7, 0.7, 0.7])  # and below these speeds the felt holds it


class Tick(NamedTuple):
    dice: Array  # the place and the attitude of each
    hands: list[tuple[Array, int]]  # and whose they are
    cup: Array | None  # as the hand that holds it, or last did
    held: list[int]
    throws: list[int]  # of each die, so far
    handling: bool  # so whatever moves is moved by a hand


class Visit(NamedTuple):
    """Another hand's whole way in and out, a row for each tick."""

    owner: int
    start: int
    path: Array
    touches: bool = False


class NoGoodTake(Exception):
    pass


def eased(start: Array, end: Array, seconds: float, swing: bool = False) -> Array:
    t = np.linspace(0, 1, max(2, int(seconds * RATE)))[1:, None]
    return np.asarray(start + (end - start) * (t * t if swing else t * t * (3 - 2 * t)))


def top_face(attitude: Array) -> int:
    w, x, y, z = attitude
    up = np.array([2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)])
    return max(UP, key=lambda face: float(up @ UP[face]))


class Physics:
    def __init__(self, chance: Chance, sizes: list[float], traits: frozenset[str]) -> None:
        self.chance, self.rng, self.traits = chance, chance.arrays(), traits
        self.sizes, self.pace = np.array(sizes), chance.uniform(0.7, 1.3)
        self._model = scene.physics(chance, sizes, rucked=chance.happens(0.2))
        self._data = mujoco.MjData(self._model)
        self.pose = self._data.qpos[:42].reshape(6, 7)
        self.speed = self._data.qvel[:36].reshape(6, 6)
        self._geoms = [self._model.geom(f"die{n}").id for n in range(6)]
        self.held, self.railed, self.throws = list[int](), set(range(6)), [0] * 6
        self.pinched = set[int]()  # fingers pass through these
        self.dragged, self.grip = -1, np.zeros(4)  # a die under the fingers, and its attitude
        self.hand = np.array([*NOWHERE, 0, 0, *LOOSE, 1], float)
        self.seat, self.heading, self.side, self.handling = 0, 0.0, 1, True
        self.posture: tuple[float, ...] = LOOSE  # that the hand takes as it next moves
        self.cup: Array | None = None
        self.carries_cup = False
        self.visits, self.ticks = list[Visit](), list[Tick]()
        self.still, self._rested = 0, self.pose.copy()  # ticks for which no die left this pose
        self._pads = np.tile(NOWHERE, (PADS, 1))
        self._slip = np.zeros((6, 2))

    def lying(self) -> list[int]:
        return [n for n in range(6) if n not in self.held and n not in self.railed]

    def back(self, distance: float, height: float) -> Array:
        """A place between the middle of the tray and the player."""
        return np.array([*-distance * towards(self.heading), height])

    def wait(self, seconds: float) -> None:
        for _ in range(int(seconds * RATE)):
            self.tick()

    def move(
        self, to: Any, shut: float, seconds: float, arc: float = 0, swing: bool = False
    ) -> None:
        """The hand eases to a place, or with `swing` arrives there at speed."""
        heading = self.heading + self.chance.gauss(0, 0.03 if self.carries_cup else 0.1)
        end = np.array([*to, heading, shut, *self.posture, self.side])
        path = eased(self.hand, end, seconds * self.pace * self.chance.uniform(0.8, 1.25), swing)
        midway = np.sin(np.linspace(0, np.pi, len(path)))
        path[:, 2] += arc * midway
        if self.cup is not None and not self.carries_cup:  # over it, not through it
            apart = np.linalg.norm(path[:, :2] - 20 * towards(heading) - self.cup[:2], axis=1)
            over = np.clip((90 - apart) / 30, 0, 1) * np.minimum(1, 3 * midway)
            path[:, 2] += over * np.maximum(0, 80 - path[:, 2])
        for self.hand in path:
            self.tick()

    def settle(self) -> bool:
        """Waits for the dice to rest, and says whether they all lie on the felt."""
        for _ in range(3 * RATE):
            if self.still >= RATE // 15:
                at, sizes = self.pose[self.lying()], self.sizes[self.lying()]
                return bool((np.abs(at[:, :2]) < HALF).all() and (at[:, 2] < sizes / 2 + 8).all())
            self.tick()
        return False

    def retake(self, act: Callable[[], None], wanted: Callable[[], bool] = lambda: True) -> None:
        """A take is shot again if the dice do not then lie on the felt, or it is not `wanted`."""
        lists = {name: copy(v) for name, v in vars(self).items() if isinstance(v, list | set)}
        saved, state = dict(vars(self)), (self._data.qpos.copy(), self._data.qvel.copy())
        for take in range(12):
            act()
            if self.settle() and (take > 6 or wanted()):
                return
            vars(self).update(saved | {name: copy(v) for name, v in lists.items()})
            self._data.qpos[:], self._data.qvel[:] = state
        raise NoGoodTake

    def tick(self) -> None:
        before, lying, now = self.pose.copy(), self.lying(), len(self.ticks)
        others = [(v.path[now - v.start], v) for v in self.visits if now < v.start + len(v.path)]
        for n, geom in enumerate(self._geoms):
            self._model.geom_contype[geom] = (n in lying) * 9
            self._model.geom_conaffinity[geom] = (n in lying) * (1 if n in self.pinched else 3)
        if "boat" in self.traits:
            self._rock(lying)
        if self.dragged >= 0:
            pull = np.clip(60 * (self.hand[:2] - self.pose[self.dragged, :2]), -500, 500)
            self.speed[self.dragged], self.pose[self.dragged, 3:] = (*pull, 0, 0, 0, 0), self.grip
        self._drive_fingers([self.hand, *(hand for hand, visit in others if visit.touches)])
        self._drive_cup()
        if self._is_awake(lying):
            self._step(lying)
        for n in self.railed:
            self.pose[n, :3], self.speed[n] = (30 * n, -900, 10), 0
        slots = in_tray(IN_CUP if self.carries_cup else IN_FIST, self.hand) if self.held else ()
        for n, slot in zip(self.held, slots, strict=False):
            gap = slot - before[n, :3]
            jumps = self.carries_cup or np.abs(gap).max() > 200
            self.pose[n, :3], self.speed[n] = slot if jumps else before[n, :3] + 0.5 * gap, 0
        self.still += 1
        if (np.abs(self.pose - self._rested)[lying] > _AT_REST).any():
            self.still, self._rested = 0, self.pose.copy()
        hands = [(self.hand, self.seat), *((hand, visit.owner) for hand, visit in others)]
        held = [*self.held, *(n for n in lying if self._is_in_cup(n))]
        self.ticks.append(
            Tick(self.pose.copy(), hands, self.cup, held, [*self.throws], self.handling)
        )

    def _is_in_cup(self, die: int) -> bool:
        if self.cup is None:
            return False
        x, y, z = (self.pose[die, :3] - self.cup[:3]) @ attitude(self.cup)
        return bool(np.hypot(x, z) < 36 and -40 < y < CUP_MOUTH)

    def _is_awake(self, lying: list[int]) -> bool:
        if self.still < RATE // 3 and (self.speed[lying].any() or not self.still):
            return bool(lying)
        near = np.abs(self._pads[:, None] - self.pose[lying, :3]).max(axis=2).min(initial=99) < 24
        return bool(near or self.dragged >= 0 or (self.carries_cup and lying))

    def _step(self, lying: list[int]) -> None:
        """MuJoCo lets a resting die creep. Felt holds it."""
        before, slow = self.pose.copy(), (np.abs(self.speed) < _STUCK).all(axis=1)
        mujoco.mj_step(self._model, self._data, STEPS)
        slow &= (np.abs(self.speed) < _STUCK).all(axis=1)
        slow &= self.pose[:, 2] < self.sizes / 2 + 0.02
        for n in lying:
            if slow[n]:
                self.pose[n], self.speed[n] = before[n], 0

    def _rock(self, lying: list[int]) -> None:
        """Now and then a wake makes some dice slip downhill for a third of a second."""
        if len(self.ticks) % (RATE // 3) == 0:
            slips = self.rng.uniform(8, 50, (6, 1)) * (self.rng.random((6, 1)) < 0.4)
            self._slip = slips * towards(self.chance.angle()) * self.chance.happens(0.08)
        for n in lying if self._slip.any() else ():
            if np.abs(self.speed[n, 2:]).max() < 3:
                self.pose[n, :2] += self._slip[n] / RATE

    def _drive_fingers(self, hands: list[Array]) -> None:
        """They are given their speed too, or they would sink into the dice that they push."""
        was, self._pads = self._pads, np.tile(NOWHERE, (PADS, 1))
        for k, hand in enumerate(hands[:2]):
            if hand[2] < 60 and not self.carries_cup:
                # A picking hand is careful: only its thumb and two fingertips brush other dice.
                used = np.arange(10) if hand[POSTURE][1] > 0.5 else np.array([0, 1, 4])
                at = joints(hand)
                pads = np.vstack([at[TIPS], 0.6 * at[TIPS] + 0.4 * at[KNUCKLES]])
                self._pads[10 * k + used] = pads[used]
        was = np.where(np.abs(self._pads - was).max(axis=1, keepdims=True) > 30, self._pads, was)
        self._data.qpos[49:], self._data.qvel[42:] = was.ravel(), (self._pads - was).ravel() * RATE

    def _drive_cup(self) -> None:
        was, pose, speed = self.cup, self._data.qpos[42:49], self._data.qvel[36:42]
        if self.carries_cup:
            self.cup = self.hand
        if self.cup is None:
            pose[:3], speed[:] = NOWHERE, 0
            return
        was, turned = self.cup if was is None else was, np.zeros(4)
        pose[:3], speed[:3] = was[:3], (self.cup - was)[:3] * RATE
        mujoco.mju_mat2Quat(pose[3:], attitude(was).ravel())
        mujoco.mju_mat2Quat(turned, attitude(self.cup).ravel())
        mujoco.mju_subQuat(speed[3:], turned, pose[3:])
        speed[3:] *= RATE
