"""Restless players on a boat, hands-free: python -m tests.soak.hands_free THROWS [SEED]

The watch sees rendered small frames. In nine rounds of ten the readings are injected, by a reader
that is sure of a wrong face for any die that still moves; the tenth uses the real reader.
"""

import math
import sys
import tempfile
from collections import Counter
from contextlib import closing
from dataclasses import replace
from random import Random

import rules
from firmware.table.record import Source
from firmware.tray.camera_loop import FRAME_SECONDS
from hardware.virtual import Hand
from tests.support.rig import Rig

ROUND = 20  # throws
ENDLESS = rules.parse_rules('target = 100000\nopening = "none"')
SKINS = [(132, 164, 222), (70, 100, 150), (45, 62, 95), (170, 195, 240)]


class Players:
    def __init__(self, rig, random):
        self.rig, self.tray, self.random = rig, rig.tray, random
        self.rocking = random.choice([0, 0.5, 1.2])  # millimetres of sway
        self.shadow_from = -math.inf
        self.skin = random.choice(SKINS)
        rig.reader.distort = self.misread_moving_dice

    def misread_moving_dice(self, reading):
        if not self.tray.moving:
            return reading
        wrong = [replace(die, face=self.random.choice(rules.FACES)) for die in reading.dice]
        return replace(reading, dice=tuple(wrong), doubt=None)

    def chance(self, probability):
        return self.random.random() < probability

    def wait(self, least, most=None):
        """Time passes, the table rocks, shadows pass and the exposure steps."""
        for _ in range(math.ceil(self.random.uniform(least, most or least) / FRAME_SECONDS)):
            now, tray = self.rig.box.clock.now(), self.tray
            tray.shift = (self.rocking * math.sin(3 * now), self.rocking * math.sin(2.1 * now) / 2)
            if self.chance(0.006):
                tray.light = self.random.uniform(0.5, 1.5)
            if now > self.shadow_from + 2 and self.chance(0.01):
                self.shadow_from = now
            tray.shadow = (now - self.shadow_from - 1) * 250 if now < self.shadow_from + 2 else None
            self.rig.actor.wait(FRAME_SECONDS)

    def move_hand(self, *depths):
        for y in depths:
            self.tray.hand = Hand(self.random.uniform(25, 35), y, skin=self.skin)
            self.wait(FRAME_SECONDS)

    def reach_in(self):
        if not self.tray.hand:
            self.move_hand(165, 125, 90)
        self.move_hand(60, 55)

    def withdraw(self):
        self.move_hand(90, 130, 170)
        self.tray.hand = False

    def handle(self, change, leave):
        """A hand changes the tray, perhaps brushes the other dice, and perhaps leaves."""
        self.reach_in()
        change()
        if self.chance(0.2):
            self.tray.nudge()
        if self.chance(leave):
            self.withdraw()
            self.wait(0.2, 1.5)

    def take_up_dice(self):
        """Returns how many are to be thrown."""
        game, tray = self.rig.game, self.tray
        if game.counters and not game.hot_dice and self.chance(0.3):
            self.rig("bank")
            game = self.rig.game
        count = rules.DICE
        if game.counters:
            count = game.dice_left(game.counters)
            for face in game.counters.dice:
                self.handle(lambda face=face: tray.take([face]), leave=0.25)
        if len(tray.dice) > 1 and self.chance(0.3):
            some = self.random.sample(tray.dice, len(tray.dice) // 2)
            self.handle(lambda: tray.take([die.face for die in some]), leave=0.7)
        self.reach_in()
        tray.clear()
        if self.chance(0.8):
            self.withdraw()
            self.wait(0.3, 1)
        else:
            self.move_hand(*[70, 90] * 3)  # shaken over the tray
        return count

    def throw(self, faces):
        tray = self.tray
        self.move_hand(160, 130)
        one_by_one = self.random.randrange(1, len(faces) + 1) if self.chance(0.2) else len(faces)
        self.rig.box.throw(faces[:one_by_one], self.random.uniform(0.6, 1.1))
        hovers = self.chance(0.1)
        if not hovers:
            self.move_hand(150, 175)
            tray.hand = False
        for face in faces[one_by_one:]:
            self.let_land()
            self.wait(0, 0.45)
            tray.add([face], seconds=0.5)
        self.let_land()
        if hovers:
            self.wait(0.5, 2.5)
            self.withdraw()
        self.wait(*self.random.choice([(0.3, 0.4), (0.4, 2)]))
        if self.chance(0.08):
            self.wait(0.8)
            tray.nudge(seconds=0.4)  # a wave
            self.wait(0.8, 1.5)

    def let_land(self):
        while self.tray.moving:
            self.wait(FRAME_SECONDS)

    def press_for_throw(self):
        table = self.rig.table
        if table.question and table.question.code == "handed_on":
            self.rig("choose cancel")  # these players always press BANK
        if not table.question:
            self.rig("roll")
        while table.question:
            self.rig("choose yes")

    def scored(self):
        steps = self.rig.record.steps
        return [step.moves[-1].dice for step in steps if step.source is Source.CAMERA]

    def play(self, throws, tally):
        expected = []
        for _ in range(throws):
            faces = self.random.choices(rules.FACES, k=self.take_up_dice())
            tally["asked needlessly"] += bool(self.rig.dialog)
            self.throw(faces)
            expected.append(tuple(sorted(faces)))
            self.move_hand(165, 125, 90)  # the next reach begins
            if len(self.scored()) < len(expected):
                tally["needed a press"] += 1
                self.withdraw()
                self.press_for_throw()
            tally["throws"] += 1
            if self.scored() != expected:
                tally["scored falsely or twice"] += 1
                return


def soak(throws, seed=0):
    tally = Counter({"scored falsely or twice": 0, "needed a press": 0})
    while tally["throws"] < throws:
        pictures = "all" if seed % 10 == 9 else "small"
        with tempfile.TemporaryDirectory() as folder:
            rig = Rig(folder, "3", pictures, seed, rules=ENDLESS, hands_free=True).start()
            with closing(rig.box):
                before = tally.copy()
                Players(rig, Random(seed)).play(min(ROUND, throws - tally["throws"]), tally)
        if len(tally - before) > 1:
            print(f"seed {seed}: {dict(tally - before)}", flush=True)
        seed += 1
    return tally


if __name__ == "__main__":
    tally = soak(*map(int, sys.argv[1:]))
    print(dict(tally))
    sys.exit(tally["scored falsely or twice"] or tally["needed a press"] > tally["throws"] / 100)
