"""Films of the virtual tray, so that the same networks follow scripts and the page.

In a script dice also come and go with no hand. One that appears so was thrown, and one that
appears while a hand is in view was laid down.
"""

import math
from dataclasses import replace

import cv2
import numpy as np

from firmware.virtual.hands import Hands
from hardware.virtual import MOST_DICE, Hand, Make, VirtualDie, VirtualTray, scenery
from training.reader.chance import Chance
from training.tracker.film import (
    COLOURS,
    FPS,
    HAND,
    HEIGHT,
    OPACITY,
    PLANES,
    TRUTH,
    WIDTH,
    Array,
    Film,
    State,
    packed,
)

_SECONDS = 25


def shoot(seed: int) -> Film:
    script = _Script(seed)
    while script.now < _SECONDS:
        script.throw()
        script.idle()
    return Film(frozenset({"virtual"}), script.frames, np.array(script.truth), np.zeros((3, 4, 2)))


class _Script:
    def __init__(self, seed: int) -> None:
        self.now, self.frames, self.truth = 0.0, list[bytes](), list[Array]()
        self._chance, self._tray = Chance(f"script {seed}"), VirtualTray(seed, now=lambda: self.now)
        self._hands, self._lens = (
            Hands(self._tray, self._wait),
            replace(self._tray.lens, width=WIDTH),
        )
        self._counts = np.zeros((MOST_DICE, 2), int)  # of throws, and of touches
        self._makes, self._was = list[Make](), dict[Make, VirtualDie]()
        self._laying = self._pushing = False
        self._wait(0.3)

    def throw(self) -> None:
        chance, tray = self._chance, self._tray
        stay = chance.sample(tray.dice, min(len(tray.dice), chance.choice([0, 0, 0, 1, 2, 3, 4])))
        taken = [die for die in tray.dice if die not in stay]
        for die in taken:
            tray.remove(die)
            self._wait(chance.choice([0, 0, 0, 0.2, 0.8]))
        self._was = {die.make: die for die in stay}
        self._wait(chance.choice([0, 0.1, 0.5, 0.5, 1]) if taken else 0.1)
        faces = chance.choices(range(1, 7), k=chance.randint(1, 6 - len(stay)))
        if taken and chance.happens(0.35):
            self._throw_back(taken)
        elif chance.happens(0.4):
            self._hands.toss(faces)
        else:
            tray.toss(faces, seconds=chance.choice([0, 0, 0.6, 0.6, chance.uniform(0.3, 1.2)]))
        self._settle()

    def idle(self) -> None:
        chance, tray = self._chance, self._tray
        die = chance.choice(tray.dice)
        match chance.randrange(9):
            case 0:
                for _ in range(chance.randint(1, 3)):
                    tray.nudge(0.3)
                    self._wait(0.3)
            case 1 | 2:
                self._pushing = True
                self._hands.push_aside([each.face for each in tray.dice[: chance.randint(1, 2)]])
            case 3:
                x, y = die.x + chance.gauss(0, 8), die.y + chance.gauss(0, 8)
                tray.slide(die, replace(die, x=x, y=y, face=chance.randint(1, 6)), 0.15)
            case 4 | 5:
                far = Hand(chance.uniform(-80, 80), chance.uniform(0, 190))
                tray.hand, self._laying = chance.choice([Hand(), far]), True
                self._wait(chance.uniform(0.1, 0.6))
                for each in chance.sample(tray.dice, chance.randint(0, len(tray.dice))):
                    tray.lift(each)
                self._wait(chance.uniform(0, 0.6))
                tray.rail = []
                tray.add(
                    chance.choices(range(1, 7), k=chance.randint(0, max(0, 6 - len(tray.dice))))
                )
                self._wait(chance.uniform(0.1, 1))
                tray.hand = False
            case 6 if len(tray.dice) < 7:
                tray.add([chance.randint(1, 6)])
        self._settle()
        self._laying = self._pushing = False

    def _throw_back(self, dice: list[VirtualDie]) -> None:
        """Some land just where they lay, with their faces, which chance would seldom show."""
        chance, tray = self._chance, self._tray
        self._wait(0.1)
        for die in dice:
            off = chance.choice([0, 0.5, 2, 8])
            again = replace(die, x=die.x + chance.gauss(0, off), y=die.y + chance.gauss(0, off))
            tray.put(replace(again, face=chance.choice([die.face, die.face, chance.randint(1, 6)])))
            flight = tray._flights[-1]
            start, lands = (80, chance.uniform(-60, 60)), self.now + chance.uniform(0.3, 0.7)
            tray._flights[-1] = replace(flight, start=start, lands=lands)

    def _settle(self) -> None:
        while self._tray.moving:
            self._wait(1 / FPS)
        self._wait(self._chance.uniform(0.2, 0.7))

    def _wait(self, seconds: float) -> None:
        end = self.now + seconds
        while (due := len(self.frames) / FPS) < end:
            self.now = due
            self._take_frame()
        self.now = end

    def _take_frame(self) -> None:
        tray, planes = self._tray, np.zeros((PLANES, HEIGHT, WIDTH), np.uint8)
        planes[COLOURS], planes[OPACITY] = tray.picture(WIDTH).transpose(2, 0, 1), 255
        if tray.hand:
            sprite = scenery.hand_sprite(Hand() if tray.hand is True else tray.hand, self._lens)
            sprite.paint(white := np.full((HEIGHT, WIDTH, 3), 255, np.uint8))
            sprite.paint(black := np.zeros_like(white))
            planes[HAND] = 255 * (cv2.absdiff(white, black)[..., 0] < 64)
        truth = np.zeros(MOST_DICE, TRUTH)
        for die in tray.dice_now():
            self._makes += [die.make] * (die.make not in self._makes)
            number, was = self._makes.index(die.make), self._was.get(die.make)
            moves = State.HANDLED if self._pushing else State.ROLLING
            state = moves if (was and was != die) or die not in tray.dice else State.RESTING
            touched = state is State.HANDLED or (not was and self._laying)
            self._counts[number] += not (was or self._laying), touched
            top = die.make.size + die.lift
            x, y = self._lens.project((die.x, die.y, top))
            covered = cv2.getRectSubPix(planes[HAND], (7, 7), (x - 0.5, y - 0.5)).mean() / 255
            seen = x, y, die.make.size * self._lens.scale(top), 1 - covered
            inside = math.isfinite(x) and 0 < x < WIDTH and 0 < y < HEIGHT
            truth[number] = *seen, die.face, state * inside, *self._counts[number]
        self._was = {die.make: die for die in tray.dice_now()}
        self.frames.append(packed(planes))
        self.truth.append(truth)
