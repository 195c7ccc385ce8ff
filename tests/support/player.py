"""A player at the page's session, on the virtual clock and with dice that can be loaded."""

import math
from random import Random

from firmware.panel.presses import HOLD_SECONDS
from firmware.virtual.session import Session
from firmware.virtual.thrower import Thrower
from hardware import Button


class LoadedDice(Random):
    due = ()

    def choice(self, faces):
        face, *self.due = self.due or [super().choice(faces)]
        return face


class Player:
    def __init__(self, box, stage=None):
        self.box, self.random = box, LoadedDice(1)
        self.session = Session(box, stage or Thrower(box, self.random))
        self.wait(1)

    @property
    def state(self):
        return self.session.line

    @property
    def hands(self):
        return self.session.stage

    @property
    def advice(self):
        return " ".join(filter(None, (self.state["advice"]["news"], self.state["advice"]["next"])))

    def faces(self, place):
        return sorted(die["face"] for die in self.state[place])

    def wait(self, seconds):
        clock, loop = self.box.clock, self.box.loop
        end = clock.now() + seconds
        self.session.poll()
        while clock.now() < end:
            due = math.inf if self.session.is_off else loop.deadline
            clock.sleep(max(min(due, end) - clock.now(), 1e-6))
            self.session.poll()
        return self.state

    def do(self, job):
        outcome = self.session.submit(job)
        for _ in range(200):
            self.wait(0.05)
            if outcome.done() and not self.state["moving"]:
                return self.state
        raise AssertionError("the hands never finished")

    def throw(self, faces="", aside=False):
        self.random.due = [int(face) for face in faces]
        return self.do(lambda: self.session.throw(aside))

    def hand_on(self, faces):
        self.random.due = [int(face) for face in faces]
        return self.do(self.hands.throw_other)

    def keep(self, faces, aside=False):
        for face in map(int, faces):
            self.do(lambda face=face: self.hands.keep(self.hands.dice.free_showing(face)[0], aside))
        return self.state

    def press(self, button, seconds=0.1):
        self.box.line.forget()
        self.box.fingers.push(Button(button))
        self.wait(seconds)
        self.box.fingers.release(Button(button))
        self.wait(0.1)
        while self.box.loop.is_deciding:
            self.wait(0.05)
        return self.state

    def play(self, faces, aside=False):
        self.throw(faces, aside)
        return self.press("roll")

    def undo(self):
        return self.press("bank", HOLD_SECONDS + 0.1)

    def choose(self, *codes):
        for code in codes:
            dialog = self.state["dialog"]
            index = [answer["code"] for answer in dialog["answers"]].index(code)
            self.do(lambda at=(dialog["id"], index): self.session.answer(*at))
        return self.state

    def menu(self, *codes):
        self.press("roll", HOLD_SECONDS + 0.1)
        return self.choose(*codes)

    def restart(self):
        """The virtual tray is a new one too, as in a new process."""
        self.box.tray.clear()
        self.box.tray.rail = []
        self.box.restart()
        self.session = Session(self.box, Thrower(self.box, self.random))
        return self.wait(3)
