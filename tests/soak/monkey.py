"""Random presses, holds, tray changes and faults: python -m tests.soak.monkey ACTIONS [SEED]

Most evenings inject readings, and one in four of those draws its screens. One in two hundred goes
through rendered pictures, the real reader and the OLED's bytes.
"""

import logging
import sqlite3
import sys
import tempfile
from collections import Counter
from contextlib import closing
from functools import cache
from pathlib import Path
from random import Random
from unittest.mock import patch

import rules
from firmware.panel import screens
from firmware.storage import Store
from firmware.table.record import Source
from hardware import Button, Display
from rules.strategy import Coach
from tests.support.errors import failing_on_survived_errors
from tests.support.rig import Rig
from tests.support.scenes import CROWD

EVENING = 500  # actions
PLAYERS = [None, "2", "3", "Ann,Hal=easy", CROWD]
QUICK = "target = 1500\nopening = 300\n"
RULES = [
    *map(rules.named_rules, rules.rule_names()),
    *(
        rules.parse_rules(QUICK + more)
        for more in ("", "piggyback = true", 'tie = "shared"', 'based_on = "zilch"')
    ),
]
BLANK = screens.message("", "")
MEMORY = "/dev/shm" if Path("/dev/shm").is_dir() else None

coach_of = cache(Coach)  # loading one takes as long as a hundred presses


class Monkey:
    def __init__(self, rig, random, seen):
        self.rig, self.random, self.seen = rig, random, seen
        self.disk_full = False
        self.actions, self.weights = zip(
            (lambda: self.press("roll"), 300),
            (lambda: self.press("bank"), 170),
            (lambda: self.press("hold roll"), 45),
            (lambda: self.press("hold bank"), 35),
            (lambda: self.press("both"), 40),
            (self.answer, 60),
            (self.throw, 200),
            (self.disturb_tray, 150),
            (self.fiddle_with_buttons, 25),
            (self.wait, 30),
            (self.fault, 25),
            (self.mend, 15),
            (self.undo_and_redo, 4),
            (self.restart, 1),
            strict=True,
        )

    def play(self, actions):
        for action in self.random.choices(self.actions, self.weights, k=actions):
            action()
        self.restart()
        self.find_the_way_on()

    def press(self, line):
        state = self.rig(line)
        question = state["question"] and state["question"]["code"]
        self.seen.update(filter(None, [state["event"], state["refused"], question, state["phase"]]))
        return state

    def answer(self):
        """Single presses seldom get deep into the menu."""
        if question := self.rig.dialog:
            for _ in range(self.random.randrange(len(question.options))):
                self.rig("roll")
            self.press("bank")

    def faces(self, count):
        return self.random.choices(rules.FACES, k=count)

    def throw(self):
        legal = self.rig.game.dice_to_throw if self.rig.game else ()
        sensible = legal and self.random.random() < 0.8
        self.rig.box.throw(self.faces(self.random.choice(legal if sensible else range(1, 8))))

    def disturb_tray(self):
        tray, kind = self.rig.tray, self.random.randrange(6)
        if kind < 2 and tray.dice:
            tray.lift(self.random.choice(tray.dice))
        elif kind == 2 and len(tray.dice) < 8:
            tray.add(self.faces(1))
        elif kind == 3:
            tray.nudge()
        else:
            tray.hand = self.random.random() < 0.1

    def fiddle_with_buttons(self):
        fingers = self.rig.box.fingers
        for _ in range(self.random.randrange(1, 6)):
            self.random.choice([fingers.push, fingers.release])(self.random.choice(list(Button)))
            self.rig.actor.wait(self.random.choice([0.001, 0.02, 0.1, 0.1, 1]))
        if self.random.random() < 0.95:
            self.release_buttons()

    def release_buttons(self):
        for button in Button:
            self.rig.box.fingers.release(button)

    def wait(self):
        idle = self.random.random() < 0.005
        self.rig.actor.wait(700 if idle else self.random.choice([0.5, 1, 3, 9]))

    def fault(self):
        box, kind = self.rig.box, self.random.randrange(5)
        if kind == 0:
            box.camera.fault = "unplugged"
        elif kind == 1:
            box.panel.unplug(self.random.randrange(2000))
        elif kind == 2:
            self.disk_full = True
        elif kind == 3:
            box.tray.light = 0.01
        else:
            (self.rig.folder / "calibration.toml").write_text("[damaged")

    def mend(self):
        box = self.rig.box
        box.camera.fault, box.tray.light, box.tray.hand, self.disk_full = None, 1.0, False, False
        box.panel.plug_in()
        (self.rig.folder / "calibration.toml").unlink(missing_ok=True)

    def calm_down(self):
        """With every fault gone, the table must come back to its game by itself."""
        self.mend()
        self.release_buttons()
        self.rig("wait 1.1")
        while self.rig.box.loop.oled.asleep or (self.rig.dialog and self.rig.game):
            self.press("hold roll")

    def undo_and_redo(self):
        self.calm_down()
        record = self.rig.record
        if (
            record
            and record.position
            and not (self.rig.snapshot.preferences.hands_free or self.has_computer())
        ):
            state = self.press("hold bank")
            if self.rig.dialog and self.rig.dialog.code == "undo_win":
                state = self.press("choose yes")
            assert state["event"] == "undo"
            while self.rig.dialog:  # the undo may have brought a ? back, and its question
                self.press("hold roll")
            self.rig.menu("redo")
            after = self.rig.record
            assert (after.game, after.steps) == (record.game, record.steps)
            self.seen["undo and redo"] += 1

    def has_computer(self):
        return any(player.computer for player in self.rig.game.players)

    def restart(self):
        self.calm_down()
        self.rig("wait 1.1")
        shown = self.rig.record
        self.rig.box.restart()
        if shown:
            saved = self.rig.record
            assert [m.game for m in saved.moments] == [m.game for m in shown.moments]
            assert replay(saved) == shown.game
            self.seen["steps replayed"] += len(saved.steps)

    def find_the_way_on(self):
        """No dead end: a plain throw, or a new game, moves the table on."""
        self.calm_down()
        rig, before = self.rig, self.rig.game
        if not before:
            rig("bank")
        elif before.phase is rules.Phase.OVER:
            rig.menu("new_game", "yes", "same")
        else:
            faces = self.faces(before.dice_to_throw[0])
            rig(f"throw {' '.join(map(str, faces))}; wait 1")
            for _ in range(50):  # one for each throw that was never pressed for
                if rig.game is before:
                    rig(f"choose {self.way_on(rig.dialog)}" if rig.dialog else "roll")
        assert rig.game is not before

    def way_on(self, dialog):
        offered = [option.code for option in dialog.options]
        return "bust" if "bust" in offered else offered[1]


def replay(record):
    """The saved moves through the rules alone."""
    moves = []
    for step in record.steps[: record.position]:
        moves[len(moves) - step.replaces :] = step.moves
        assert step.source is Source.CAMERA or not step.places
    return rules.play(record.moments[0].game, *moves)


def evening(seed, seen, actions=EVENING, real=False):
    random, write, show = Random(seed), Store._write, Display.show

    def write_unless_full(store, connection):
        if monkey and monkey.disk_full:
            raise sqlite3.OperationalError("database or disk is full")
        write(store, connection)

    monkey = None
    with (
        tempfile.TemporaryDirectory(dir=MEMORY) as folder,
        patch.object(Store, "_write", write_unless_full),
        patch("firmware.storage.win_tables.coach_for", lambda rule_set, folder: coach_of(rule_set)),
        patch.object(screens, "draw", screens.draw if real or seed % 4 == 0 else lambda _: BLANK),
        patch.object(Display, "show", show if real else lambda display, *_: display.check()),
    ):
        pictures, game = (
            "all" if real else "quick",
            {"rules": random.choice(RULES), "hands_free": random.random() < 0.5},
        )
        rig = Rig(folder, random.choice(PLAYERS), pictures, seed, **game)
        with closing(rig.box):
            monkey = Monkey(rig, random, seen)
            monkey.play(actions)


def soak(actions, first_seed=0):
    """Counts of what the table did and said."""
    seen = Counter()
    with patch.object(logging.getLogger("firmware"), "propagate", False):
        for seed in range(first_seed, first_seed + actions // EVENING):
            try:
                with failing_on_survived_errors():
                    evening(seed, seen, real=seed % 200 == 199)
            except BaseException as error:
                error.add_note(f"again: python -m tests.soak.monkey {EVENING} {seed}")
                raise
            seen["actions"] += EVENING
    return seen


if __name__ == "__main__":
    print(", ".join(f"{what} {n}" for what, n in soak(*map(int, sys.argv[1:])).most_common()))
    print("no crash and no dead end")
