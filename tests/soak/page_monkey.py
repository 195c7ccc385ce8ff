"""Clicks, double-clicks, types, reloads and restarts the virtual table's page in real Chromium.

The seed fixes its choices. The table runs on the real clock, so no two runs meet the same races.
"""

import argparse
import json
import tempfile
import threading
import time
from collections import Counter, deque
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from random import Random

import cv2

from hardware.virtual import VirtualTray
from tests.support.browser import table_page

RULES = "target = 3000\nopening = 300\n"
CONTROLS = "#throws button, .arcade, #dice button, #rail button, #answers button, [type=checkbox]"
KEYS = [*"123456011155tthrb", "Space", "Space", "Tab", "Tab", "Shift+Tab", "Enter", "Escape", "?"]
WAYS_OUT = {"calibrate_clear": "yes"}  # else the first answer
SIZES = [(800, 600), (390, 664), (664, 390), (960, 600)]
# The middle of one of the controls that a finger could reach.
AIM = """([selector, chance]) => {
  const spots = [...document.querySelectorAll(selector)].flatMap((control) => {
    const { x, y, width, height } = control.getBoundingClientRect();
    const spot = [x + width / 2, y + height / 2];
    return control.contains(document.elementFromPoint(...spot)) ? [spot] : [];
  });
  return spots[Math.floor(chance * spots.length)];
}"""
ORDER = """async (order) => {
  const { revision } = await (await fetch("phone/state")).json();
  const body = JSON.stringify({ ...order, revision });
  return (await fetch("phone/do", { method: "POST", body })).status;
}"""
SHOWN = """(faces) => JSON.stringify(["dice", "rail"].map((id) =>
  [...document.querySelectorAll(`#${id} .die`)].map((die) => +die.ariaLabel).sort()
)) === JSON.stringify(faces)"""


def faces(state, *roles, places=("tray", "rail")):
    return sorted(d["face"] for p in places for d in state[p] if not roles or d["role"] in roles)


def check_agreement(state):
    """Whenever no throw is under way, the dice on the table are those of the game."""
    calibrating = state["dialog"] and state["dialog"]["code"].startswith("calibrate_")
    if state["unread"] or state["moving"] or state["source"] == "photo" or calibrating:
        return
    assert faces(state, "thrown", "kept") == state["dice"], "another throw lies there"
    counters, on_table = faces(state, "counter"), len(faces(state))
    if state["kept"] and len(state["dice"]) < 5:
        assert not Counter(state["kept"]) - Counter(counters), "a counter is missing"
    assert on_table <= 6, "there are too many dice"
    assert state["kept"] or not counters, "counters are left from another turn"


def check_fate_of_throw(before, state):
    """A throw stops waiting only because it is scored as it lies, or at a player's word."""
    if not before["unread"] or state["unread"] or before["source"] == "photo":
        return False
    if state["dice"] == faces(before, "thrown", "kept") and state["step"] != before["step"]:
        return True
    told = {event["code"] for event in state["events"]} & {"undo", "redo"}
    assert told or before["disputed"] or before["dialog"] or state["computer"], "a throw was lost"
    return False


class Watcher(threading.Thread):
    """Checks every state that the table pushes, also between the monkey's actions."""

    def __init__(self, server, counts):
        super().__init__(daemon=True)
        self.server, self.counts, self.failure = server, counts, None
        self.start()

    def run(self):
        before = None
        with suppress(OSError, HTTPException, ValueError), self.server.open("events") as stream:
            for line in (line for line in stream if line.startswith(b'data: {"')):
                state = json.loads(line[6:])
                try:
                    check_agreement(state)
                    self.counts["throws scored"] += check_fate_of_throw(before or state, state)
                except AssertionError as error:
                    self.failure = f"{error}\nbefore: {brief(before or state)}\nnow: {brief(state)}"
                    return
                self.counts["states checked"] += 1
                self.counts["games won"] += bool(before and state["winners"] > before["winners"])
                before = state


def brief(state):
    dice = {place: [(d["face"], d["role"]) for d in state[place]] for place in ("tray", "rail")}
    return {k: v for k, v in (state | dice).items() if k not in ("screen", "card", "dialog")}


class Monkey:
    def __init__(self, seat, random, options, folder):
        self.page, self.server, self.random = seat.page, seat.server, random
        self.options, self.folder = options, folder
        self.counts, self.trail, self.errors = Counter(), deque(maxlen=25), []
        self.watcher = Watcher(self.server, self.counts)
        self.page.on("pageerror", self.errors.append)
        self.page.on("filechooser", lambda _chooser: None)
        self.page.context.on("page", lambda tab: tab.close())

    def act(self):
        weights = {
            self.follow_advice: 30,
            self.click: 20,
            self.type: 28,
            self.double_click: 8,
            self.pause: 6,
            self.menu: 2.5,
            self.undo: 1.5,
            self.use_phone: 3,
            self.swipe: 1,
            self.resize: 0.5,
            self.show_photo: 0.4,
            self.reload: 1,
            self.restart: 0.4,
        }
        [action] = self.random.choices(list(weights), list(weights.values()))
        self.trail.append((action.__name__, action()))
        self.counts[action.__name__] += 1
        self.check_for_errors()

    def aim(self, selector):
        self.page.evaluate("() => { document.getElementById('lesson').close(); scrollTo(0, 0) }")
        return self.page.evaluate(AIM, [selector, self.random.random()])

    def click(self, selector=CONTROLS, count=1):
        if spot := self.aim(selector):
            self.page.mouse.click(*spot, click_count=count)
        return selector[:30], spot

    def double_click(self):
        return self.click(self.random.choice(["#throw", CONTROLS]), count=2)

    def type(self):
        self.page.keyboard.press(key := self.random.choice(KEYS))
        return key

    def follow_advice(self):
        """So that games get somewhere."""
        state = self.server.until(lambda state: not state["moving"])
        if state["dialog"]:
            return self.click("#answers button")
        free = "other" if state["other_throw"] and self.random.random() < 0.3 else "bank"
        button = state["advice"]["button"] or self.random.choice(["throw", free])
        return self.click(f"#{button}")

    def pause(self):
        time.sleep(self.random.uniform(0, 0.6))

    def menu(self):
        self.click("#menu")
        time.sleep(1.1)
        return self.click(self.random.choice(["#answers button", '[data-code="fix"]']))

    def undo(self):
        return self.click("#undo")

    def use_phone(self):
        """An order of the page for phones, which the table may refuse."""
        dice = self.server.state()["dice"] or [1]
        order = self.random.choice(
            [
                *({"do": code} for code in ("roll", "bank", "undo", "redo")),
                {"do": "counters", "dice": [self.random.choice(dice)]},
                {"do": "retype", "dice": [self.random.randint(1, 6), *dice[1:]]},
            ]
        )
        return order, self.page.evaluate(ORDER, order)

    def swipe(self):
        if spot := self.aim("#roll, #bank"):
            self.page.mouse.move(*spot)
            self.page.mouse.down()
            self.page.mouse.move(spot[0], spot[1] - 60)
            self.page.mouse.up()

    def resize(self):
        width, height = self.random.choice(SIZES)
        self.page.set_viewport_size({"width": width, "height": height})

    def show_photo(self):
        tray = VirtualTray(self.random.randrange(99))
        tray.throw(self.random.choices(range(1, 7), k=self.random.choice([6, 6, 3, 0])))
        cv2.imwrite(str(path := self.folder / "photo.jpg"), tray.picture(800))
        self.page.set_input_files("#photo", path)

    def reload(self):
        self.page.reload()

    def restart(self):
        self.server.close(kill=True)
        self.watcher.join()
        self.check_for_errors()
        self.server.start(*self.options, "--seed", self.random.randrange(10**6))
        self.watcher = Watcher(self.server, self.counts)
        if self.random.random() < 0.5:
            self.page.reload()

    def check_for_errors(self):
        assert not self.watcher.failure, self.watcher.failure
        assert not self.errors, self.errors
        assert not (log := (self.folder / "log").read_text()), log

    def check_for_dead_end(self):
        """By the page's own controls and advice, a few clicks make the game move."""
        self.page.wait_for_function("() => !document.querySelector('.down')")
        start = self.server.state()["step"]
        for _ in range(25):
            state = self.server.until(lambda state: not state["moving"])
            if state["step"] != start:
                return
            codes = [answer["code"] for answer in (state["dialog"] or {"answers": []})["answers"]]
            if codes:
                way_out = WAYS_OUT.get(state["dialog"]["code"])
                self.choose(way_out if way_out in codes else codes[0])
            elif state["throw"]["enabled"]:
                self.click("#throw")
            else:
                self.click("#roll") if state["unread"] or state["computer"] else self.type_key("0")
            self.trail.append(("escape", codes, state["throw"]["label"]))
            time.sleep(0.35)
        raise AssertionError(f"a dead end: {brief(self.server.state())}")

    def choose(self, code):
        """It may lie below the others, out of view."""
        click = "(code) => document.querySelector(`[data-code='${code}']`)?.click()"
        self.page.evaluate(click, code)

    def type_key(self, key):
        self.aim("#throw")
        self.page.keyboard.press(key)

    def check_page_shows_the_dice(self):
        def shows(state):
            dice = [faces(state, places=[place]) for place in ("tray", "rail")]
            return self.page.evaluate(SHOWN, dice)

        self.server.until(shows)


def run(actions, seed=0, players="Ann,Bob,Hal=good"):
    with tempfile.TemporaryDirectory() as name, (Path(name) / "log").open("a") as log:
        folder, random = Path(name), Random(seed)
        (folder / "rules.toml").write_text(RULES)
        options = ["--state", folder / "state", "--rules", folder / "rules.toml"]
        first = [*options, "--players", players, "--seed", seed]
        with table_page(*first, log=log, viewport={"width": 800, "height": 600}) as seat:
            monkey = Monkey(seat, random, options, folder)
            try:
                for done in range(1, actions + 1):
                    monkey.act()
                    if done % 50 == 0 or done == actions:
                        monkey.check_page_shows_the_dice()
                        monkey.check_for_dead_end()
                        monkey.check_for_errors()
            except Exception as error:
                error.add_note(f"seed {seed}, action {done}, after {list(monkey.trail)}")
                raise
            return monkey.counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m tests.soak.page_monkey", description=__doc__)
    parser.add_argument("actions", type=int)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    counts = run(arguments.actions, arguments.seed)
    print(f"{arguments.actions} actions, with no dead end, error or disagreement: {dict(counts)}")
