"""What a player's hands do at the virtual tray, on a table that rocks under changing light."""

import math
from dataclasses import replace

from firmware.tray.camera_loop import FRAME_SECONDS
from hardware.virtual import Hand
from hardware.virtual.tray import _fits
from rules import FACES

SKINS = [(132, 164, 222), (70, 100, 150), (45, 62, 95), (170, 195, 240), (145, 140, 140), (38,) * 3]
OUTSIDE, AT_THE_RIM = (30, 230), (45, 150)


class Hands:
    def __init__(self, rig, random):
        self.rig, self.tray, self.random = rig, rig.tray, random
        self.rocking = random.choice([0, 0, 0.5, 1.2])  # millimetres of sway
        self.skin = random.choice(SKINS)
        self.shadow_from = -math.inf
        self.picked_up = []  # the dice that were gathered for the next throw

    def chance(self, probability):
        return self.random.random() < probability

    def wait(self, least, most=None):
        """Time passes, the table rocks, shadows pass and the exposure steps."""
        for _ in range(math.ceil(self.random.uniform(least, most or least) / FRAME_SECONDS)):
            now, tray = self.rig.box.clock.now(), self.tray
            tray.shift = (self.rocking * math.sin(3 * now), self.rocking * math.sin(2.1 * now) / 2)
            if self.chance(0.004):
                tray.light = self.random.uniform(0.6, 1.4)
            if now > self.shadow_from + 2 and self.chance(0.004):
                self.shadow_from = now
            tray.shadow = (now - self.shadow_from - 1) * 250 if now < self.shadow_from + 2 else None
            self.rig.actor.wait(FRAME_SECONDS)

    def move(self, to, steps):
        x, y = (self.tray.hand.x, self.tray.hand.y) if self.tray.hand else OUTSIDE
        for step in range(1, steps + 1):
            at = x + (to[0] - x) * step / steps, y + (to[1] - y) * step / steps
            self.tray.hand = Hand(*at, skin=self.skin)
            self.wait(FRAME_SECONDS)

    def reach(self, die):
        self.move((die.x + 15, die.y + 45), 2 if self.tray.hand else 3)

    def withdraw(self):
        if self.tray.hand:
            self.move(OUTSIDE, 2)
        self.tray.hand = False

    def lift(self, dice):
        """In handfuls of those that lie together."""
        left = list(dice)
        while left:
            self.reach(first := left[0])
            for die in [d for d in left if math.dist((d.x, d.y), (first.x, first.y)) < 35]:
                self.tray.lift(die)
                left.remove(die)

    def push_aside(self, die):
        self.reach(die)
        aside = self.tray.push_aside(die, seconds=3 * FRAME_SECONDS)
        self.move((aside.x + 15, aside.y + 45), 3)
        return aside

    def lay_down(self, dice):
        for die in dice:
            self.tray.put_back(die)
            laid = self.tray.dice[-1]
            self.tray.lift(laid)
            self.reach(laid)
            self.tray.put_back(laid)
        self.withdraw()

    def throw(self, faces):
        """They land anywhere, and now and then on the spot of an old die of their face."""
        tray, before = self.tray, self.tray.dice
        self.move(AT_THE_RIM, 2)
        for face in faces:
            self._toss(face)
        landing = [die for die in tray.dice if die not in before]
        lingers = self.chance(0.1)
        self.move((40, 110) if lingers else OUTSIDE, 3)
        tray.hand = tray.hand if lingers else False
        if before and self.chance(0.15):
            self._knock(self.random.choice(before), tip=self.chance(0.15))
        return landing

    def let_land(self):
        while self.tray.moving:
            self.wait(FRAME_SECONDS)
        if self.tray.hand:
            self.wait(0, 0.6)
            self.withdraw()

    def _toss(self, face):
        tray, seconds = self.tray, self.random.uniform(0.55, 0.8)
        tray.toss([face], seconds=seconds)
        old = next((die for die in self.picked_up if die.face == face), None)
        if old and self.chance(0.1):
            x, y = (at + self.random.uniform(-2, 2) for at in (old.x, old.y))
            flight = tray._flights[-1]
            if _fits(there := replace(flight.die, x=x, y=y), tray.dice[:-1]):
                tray._flights[-1] = replace(flight, die=there)

    def _knock(self, die, tip):
        way, angle = self.random.uniform(3, 22), self.random.uniform(0, math.tau)
        face = self.random.choice([f for f in FACES if f not in (die.face, 7 - die.face)])
        there = replace(
            die,
            x=die.x + way * math.cos(angle),
            y=die.y + way * math.sin(angle),
            face=face if tip and way > 12 else die.face,
        )
        if _fits(there, [other for other in self.tray.dice if other != die]):
            self.tray.slide(die, there, seconds=0.15)
