"""A hand that works at the virtual tray, in view of the camera."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from hardware.virtual import Hand, VirtualDie, VirtualTray

_STEP_SECONDS = 1 / 15
_OUTSIDE = Hand(x=30, y=230)
_AT_THE_RIM = Hand(x=45, y=150)
_FINGERS = 55.0  # millimetres from the middle of the palm
_TUMBLE_SECONDS = 0.6


class Hands:
    """`wait` lets time pass."""

    def __init__(self, tray: VirtualTray, wait: Callable[[float], None]) -> None:
        self._tray, self._wait = tray, wait

    def toss(self, faces: Sequence[int]) -> None:
        """Ends as the last die comes to rest, with the hand gone."""
        self._move(_AT_THE_RIM, steps=5)
        self._tray.toss(faces, seconds=_TUMBLE_SECONDS)
        self._withdraw()
        while self._tray.moving:
            self._wait(_STEP_SECONDS)

    def push_aside(self, faces: Sequence[int]) -> None:
        pushed: list[VirtualDie] = []
        for face in faces:
            dice = [die for die in self._tray.dice if die.face == face and die not in pushed]
            die = min(dice, key=self._tray.is_aside)
            self._move(_over(die), steps=4)
            pushed.append(self._tray.push_aside(die, seconds=4 * _STEP_SECONDS))
            self._move(_over(pushed[-1]), steps=4)
        self._withdraw()

    def _withdraw(self) -> None:
        self._move(_OUTSIDE, steps=3)
        self._tray.hand = False

    def _move(self, to: Hand, steps: int) -> None:
        start = self._tray.hand if isinstance(self._tray.hand, Hand) else _OUTSIDE
        for step in range(1, steps + 1):
            x, y = (a + (b - a) * step / steps for a, b in ((start.x, to.x), (start.y, to.y)))
            self._tray.hand = replace(to, x=x, y=y)
            self._wait(_STEP_SECONDS)


def _over(die: VirtualDie) -> Hand:
    heading = Hand().heading
    return Hand(die.x - _FINGERS * math.sin(heading), die.y + _FINGERS * math.cos(heading))
