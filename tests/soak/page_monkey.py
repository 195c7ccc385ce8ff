"""Clicks, double-clicks, types, reloads, drops and restarts the page of `tenk play` in Chromium.

Each score is checked against what was clicked, by the tests' own scorer. The seed fixes the
monkey's choices. The table runs on the real clock, so no two runs meet the same races.
"""

import argparse
import json
import tempfile
import threading
import time
from collections import Counter, deque
from contextlib import closing, suppress
from http.client import HTTPException
from pathlib import Path
from random import Random

import cv2
from playwright.sync_api import Error as PlaywrightError

from hardware.virtual import VirtualTray
from tests.rules.reference_scorer import CARDS, choices
from tests.support.browser import Hand, Server, chromium

RULES = 'name = "quick"\ntarget = 3000\nopening = 300\n'
AT_THE_TRAY = ".play button, .arcade"
ANYWHERE = "button, summary, a:not([download])"
KEYS = [*"123456011155thrb", "Space", "Tab", "Tab", "Shift+Tab", "Enter", "Escape", "?"]
SIZES = [(800, 600), (390, 664), (664, 390), (960, 600)]
BRIEF = "phase player dice counters kept set_aside turn unsure ending lost_die"
SHIELD_SECONDS = 0.4
READING_SECONDS = 1.5  # a BANK that comes sooner after a throw may be taken for the turn before
# One of the controls that a finger could reach: its middle, and its words.
AIM = """([selector, chance]) => {
  const spots = [...document.querySelectorAll(selector)].flatMap((control) => {
    const { x, y, width, height } = control.getBoundingClientRect();
    const spot = [x + width / 2, y + height / 2];
    const words = control.getAttribute("aria-label") ?? control.textContent.trim();
    return control.contains(document.elementFromPoint(...spot)) ? [[...spot, words]] : [];
  });
  return spots[Math.floor(chance * spots.length)];
}"""
SHOWN = """() => ["thrown", "kept"].map((role) =>
  [...document.querySelectorAll(`.rolled.${role} .die`)].map((die) => +die.ariaLabel).sort())"""
AWAITED = (
    """document.querySelector("#shield:not([hidden]), #away, [aria-busy], .down")?.outerHTML"""
)
IS_IDLE = (
    f"""() => document.querySelector("main") && document.querySelector("#shield") && !{AWAITED}"""
)
# Nothing on the page shows an action that waits its turn, once its view has been left.
ALL_SENT = """() => import("/phone/page/table.js").then((table) => table.enqueue(() => {}))"""


class Seen:
    """One state, in the monkey's terms."""

    def __init__(self, state):
        self.state, self.revision, self.game = state, state["revision"], state["game"]
        self.top, self.scene = state["tabletop"], state["tabletop"]["scene"]
        seat, dialog = self.game["player"], self.top["dialog"]
        self.is_persons = seat is not None and not self.game["players"][seat]["computer"]
        self.is_open = bool(dialog or self.top["off"] or state["waiting"])
        calibrating = state["calibrating"] or (dialog and "calibrate_" in dialog["code"])
        is_busy = self.scene["unread"] or self.scene["moving"] or calibrating
        self.is_at_rest = not is_busy and self.scene["source"] == "virtual"

    def faces(self, *roles):
        dice = self.scene["tray"] + self.scene["rail"]
        return sorted(die["face"] for die in dice if not roles or die["role"] in roles)

    def worth(self, dice):
        """By each legal choice of counters from them."""
        name = self.game["rules"]["name"]
        return choices(dice, CARDS["ten-thousand" if name == "quick" else name])

    def __repr__(self):
        game = {k: v for k, v in self.game.items() if k in BRIEF.split()}
        dice = {role: self.faces(role) for role in ("thrown", "kept", "counter")}
        scene = {k: v for k, v in self.scene.items() if k not in ("tray", "rail")}
        news = [each["events"] or each["refused"] for each in self.state["news"][-3:]]
        return str([self.revision, game, dice, scene, self.state["question"], news])


def check_agreement(now):
    """Whenever no throw is under way, the dice on the table are those of the game."""
    game, counters = now.game, now.faces("counter")
    assert now.faces("thrown", "kept") == game["dice"], "another throw lies there"
    if game["kept"] and len(game["dice"]) < 5:
        assert not Counter(game["kept"]) - Counter(counters), "a counter is missing"
    assert len(now.faces()) <= 6, "there are too many dice"
    assert game["kept"] or not counters, "counters are left from another turn"
    if game["mid_turn"]:
        points = now.worth(game["dice"])[tuple(game["counters"])]
        assert game["turn"] == game["set_aside"] + points, "the turn is added up wrongly"


def check_throw(rested, landed, now):
    """A throw is scored as it lies, on the dice that were on the rail when it was thrown."""
    before, game = rested.game, now.game
    assert game["dice"] == landed.faces("thrown", "kept"), "it was scored with other faces"
    kept = sorted((Counter(landed.faces("counter")) - Counter(rested.faces("counter"))).elements())
    if not (before["mid_turn"] and kept):
        return False
    assert game["kept"] == kept, "other counters were scored than those that were clicked"
    so_far = game["set_aside"] if game["mid_turn"] else game["ending"]["points"]
    assert so_far == before["set_aside"] + now.worth(before["dice"])[tuple(kept)], "wrong points"
    return True


def check_fate_of_throw(before, now):
    """A throw stops waiting only because it is scored as it lies, or at a player's word."""
    if now.game["dice"] == before.faces("thrown", "kept") and now.revision != before.revision:
        return
    is_ended_by_hand = now.codes & {"bank", "bust"} and not now.has_throw
    told = now.codes - {"throw", "bust", "hot_dice", "bank", "on_board"} or is_ended_by_hand
    excused = told or now.was_by_hand or before.scene["disputed"] or before.is_open
    assert excused or not now.is_persons, "a throw was lost"


class Watcher(threading.Thread):
    """Checks every state that the table pushes, also between the monkey's actions."""

    def __init__(self, server, counts):
        super().__init__(daemon=True)
        self.server, self.counts, self.failure = server, counts, None
        self.rested = self.before = None
        self.start()

    def run(self):
        errors = OSError, HTTPException, json.JSONDecodeError
        with suppress(*errors), self.server.open("phone/events") as stream:
            for line in (line for line in stream if line.startswith(b'data: {"')):
                now = Seen(json.loads(line[6:]))
                try:
                    self.check(self.before or now, now)
                except Exception as error:
                    self.failure = (
                        f"{error!r}\nrested: {self.rested}\nwas: {self.before}\nnow: {now}"
                    )
                    return
                self.before, self.rested = now, now if now.is_at_rest else self.rested

    def check(self, before, now):
        told = max((each["number"] for each in before.state["news"]), default=0)
        fresh = [each for each in now.state["news"] if each["number"] > told]
        events = [event for each in fresh for event in each["events"]]
        now.codes = {event["code"] for event in events}
        # A bust that is written in has no dice.
        now.has_throw = any(e["code"] in ("throw", "bust") and e["dice"] for e in events)
        now.was_by_hand = any("Corrected" in (each["said"] or "") for each in fresh)
        if now.is_at_rest:
            check_agreement(now)
        if (
            before.scene["unread"]
            and not now.scene["unread"]
            and before.scene["source"] == "virtual"
        ):
            check_fate_of_throw(before, now)
            is_plain = now.has_throw and not (now.was_by_hand or before.is_open)
            if is_plain and self.rested and self.rested.revision == before.revision:
                self.counts["throws checked"] += 1
                self.counts["counters checked"] += check_throw(self.rested, before, now)
        self.counts["states checked"] += 1
        self.counts["games won"] += "win" in now.codes


class Monkey:
    def __init__(self, hand, server, random, options, folder):
        self.page, self.errors, self.server = hand.page, hand.complaints, server
        self.random, self.options, self.folder = random, options, folder
        self.counts, self.trail = Counter(), deque(maxlen=25)
        self.watcher = Watcher(server, self.counts)
        self.page.on("filechooser", lambda _chooser: None)

    def act(self):
        weights = {
            self.play_on: 5,
            self.keep_and_look: 8,
            self.bank_and_look: 6,
            self.undo_and_look: 1.5,
            self.write_and_look: 1.5,
            self.click_at_the_tray: 14,
            self.click_anywhere: 26,
            self.double_click: 9,
            self.type: 20,
            self.pause: 2,
            self.menu: 0.7,
            self.swipe: 1,
            self.resize: 1,
            self.show_photo: 0.2,
            self.drop_the_connection: 1,
            self.lose_a_reply: 0.7,
            self.reload: 1,
            self.restart: 0.25,
        }
        [action] = self.random.choices(list(weights), list(weights.values()))
        self.trail.append((action.__name__, action()))
        self.counts[action.__name__] += 1
        self.check_for_errors()

    def look(self):
        return Seen(self.server.get("phone/state"))

    def until(self, condition, seconds=30):
        deadline = time.monotonic() + seconds
        while not condition(now := self.look()):
            assert time.monotonic() < deadline, f"still not so: {now}"
            self.page.wait_for_timeout(25)
        return now

    def go(self, view):
        if self.page.evaluate("document.querySelector('.dialog') !== null"):
            self.page.keyboard.press("Escape")
        self.page.evaluate("(view) => (location.hash = view)", view)
        self.page.wait_for_selector(f"main.view-{view} > *")
        self.page.evaluate("document.querySelector('main').scrollTo(0, 0)")

    def finish(self):
        """Waits until the table has answered every action so far, and the page is idle."""
        self.page.wait_for_function(IS_IDLE)
        self.page.evaluate(ALL_SENT)

    def calm(self, view="tray"):
        """A person's turn with nothing under way, as the page shows it; or None."""
        self.page.evaluate(ALL_SENT)
        now = self.until(lambda now: not now.scene["moving"])
        if not (now.is_at_rest and now.is_persons and not now.is_open):
            return None
        self.go(view)
        self.finish()
        self.page.wait_for_timeout(60)  # for a key or a click that was still on its way
        return now if self.look().state == now.state else None

    def click(self, selector, count=1):
        if not (found := self.page.evaluate(AIM, [selector, self.random.random()])):
            return None
        self.page.mouse.click(*found[:2], click_count=count)
        return found[2][:40]

    def once_or_twice(self, selector):
        return self.click(selector, self.random.choice([1, 2]))

    def keep_and_look(self):
        """The die moves, and the turn is worth what lies on the rail."""
        if not ((was := self.calm()) and was.game["mid_turn"]):
            return self.play_on()
        which = self.random.choice([".rolled.scores", ".rolled.scores", ".rolled.kept", ".thrown"])
        if not (words := self.once_or_twice(which)) or words.startswith("A "):
            return None
        kept, face = Counter(was.faces("kept")), int(words.partition(",")[0][-1])
        kept[face] += 1 if words.startswith("Keep") else -1
        rail, worth = sorted(kept.elements()), was.worth(was.game["dice"])
        points = worth.get(tuple(rail)) if rail else max(worth.values())
        turn = was.game["set_aside"] + points if points else was.game["turn"]
        self.until(lambda now: (now.faces("kept"), now.game["turn"]) == (rail, turn), 10)
        self.counts["clicks checked"] += 1
        return words

    def last_gains(self, count):
        return [turn["gain"] for turn in self.server.get("phone/sheet")["turns"][count:]]

    def bank_and_look(self):
        """The button's figure is what lies on the rail, and is what reaches the sheet."""
        if (was := self.calm()) and was.game["can_bank"]:
            self.page.wait_for_timeout(1000 * READING_SECONDS)
            was = self.calm()
        if not (was and was.game["can_bank"]):
            return self.play_on()
        count, rail = len(self.last_gains(0)), tuple(was.faces("kept"))
        if not (words := self.once_or_twice(".bank:enabled")):
            return None
        worth = was.worth(was.game["dice"])
        points = was.game["set_aside"] + worth[rail or tuple(was.game["counters"])]
        assert words == f"Bank {points:,}", f"{words}, at {was}"
        now = self.until(lambda now: now.revision != was.revision, 10)
        if not now.state["question"]:
            assert self.last_gains(count) == [points], f"{words}, at {was}, gave {now}"
            self.counts["banks checked"] += 1
        return words

    def undo_and_look(self):
        """A double click takes back one step."""
        if not ((was := self.calm()) and self.click(".tool:first-child:enabled", 2)):
            return
        self.finish()
        counts = [int(each.revision.split("-")[1]) for each in (was, self.look())]
        assert counts[1] == counts[0] + 1, f"from {was} to {self.look()}"
        self.counts["undos checked"] += 1

    def write_and_look(self):
        """Quick taps on the keys all count, and a double click on Next writes one turn."""
        if not ((was := self.calm("board")) and self.click(".tool:nth-child(4):enabled")):
            return None
        count, points = len(self.last_gains(0)), self.random.choice([0, 1000, 1100, 1550, 2200])
        for key in str(points):
            self.page.click(f'.keys [aria-label="{key}"]')
        self.page.dblclick(".keypad .main")
        self.finish()
        gains = self.last_gains(count)
        assert [max(0, gain) for gain in gains] == [points], f"{points} at {was} gave {gains}"
        self.counts["written turns checked"] += 1
        return points

    def play_on(self):
        """So that games get somewhere."""
        self.go("tray")
        now = self.until(lambda now: not now.scene["moving"])
        if now.top["dialog"] and not now.state["question"] and self.random.random() < 0.7:
            return self.page.keyboard.press("Escape")
        if now.top["dialog"]:
            return self.click(".answers button")
        if now.is_at_rest and not now.scene["throw"]["enabled"] and now.is_persons:
            return self.page.keyboard.press("0")
        if not now.is_persons and not now.game["winners"]:
            return self.page.keyboard.press("r")
        if now.game["phase"] == "order" and self.random.random() < 0.8:
            return self.click("button.standing")
        return self.click("#throw")

    def click_at_the_tray(self):
        self.go("tray")
        return self.click(AT_THE_TRAY)

    def click_anywhere(self):
        return self.click(self.random.choice([ANYWHERE, f"main :is({ANYWHERE}), .dialog button"]))

    def double_click(self):
        return self.click(self.random.choice(["#throw", ANYWHERE]), count=2)

    def type(self):
        self.page.keyboard.press(key := self.random.choice(KEYS))
        return key

    def pause(self):
        self.page.wait_for_timeout(self.random.uniform(0, 600))

    def menu(self):
        self.go("tray")
        self.page.keyboard.press("m")
        self.page.wait_for_timeout(1100)
        return self.click(self.random.choice([".answers button", '[data-code="fix"]']))

    def swipe(self):
        if found := self.page.evaluate(AIM, [".arcade, .grip", self.random.random()]):
            self.page.mouse.move(*found[:2])
            self.page.mouse.down()
            self.page.mouse.move(found[0], found[1] - 60)
            self.page.mouse.up()

    def resize(self):
        width, height = self.random.choice(SIZES)
        self.page.set_viewport_size({"width": width, "height": height})

    def show_photo(self):
        self.go("tray")
        tray = VirtualTray(self.random.randrange(99))
        tray.throw(self.random.choices(range(1, 7), k=self.random.choice([6, 6, 3, 0])))
        cv2.imwrite(str(path := self.folder / "photo.jpg"), tray.picture(800))
        self.page.set_input_files("#photo", path)

    def drop_the_connection(self):
        self.page.context.set_offline(True)
        words = self.click(ANYWHERE)
        self.page.wait_for_timeout(self.random.uniform(0, 600))
        self.page.context.set_offline(False)
        return words

    def lose_a_reply(self):
        """The table does what was asked, and the page never hears so."""

        def lose(route):
            with suppress(PlaywrightError):  # the route may have been taken away meanwhile
                route.fetch()
                route.abort()

        self.page.route("**/phone/do", lose, times=1)
        words = self.click(".actions button:enabled")
        self.page.wait_for_timeout(150)
        self.page.unroute_all(behavior="wait")
        return words

    def reload(self):
        self.page.reload()
        self.page.wait_for_selector("main")

    def restart(self):
        self.server.close(kill=True)
        self.watcher.join()
        self.check_for_errors()
        self.server.start(*self.options, "--seed", self.random.randrange(10**6))
        self.watcher = Watcher(self.server, self.counts)
        if self.random.random() < 0.5:
            self.reload()

    def check_for_errors(self):
        assert not self.watcher.failure, self.watcher.failure
        assert not self.errors, self.errors
        assert not (log := (self.folder / "log").read_text()), log

    def check_for_dead_end(self):
        """By the page's own controls, a few clicks make the game move."""
        self.go("tray")
        self.finish()
        start = self.server.position()
        for step in range(40):
            now = self.until(lambda now: not now.scene["moving"])
            if self.server.position() != start:
                return
            if (dialog := now.top["dialog"]) and dialog["code"] == "calibrate_clear":
                self.click('[data-code="yes"]')
            elif dialog and now.game["phase"] == "over" and now.state["question"]:
                # Dice that were changed in the question may not fit the game. Escape drops them.
                if step % 4 == 3 or not self.click(".answer"):
                    self.page.keyboard.press("Escape")
            elif dialog:
                self.page.keyboard.press("Escape")
            elif not self.click('#throw[aria-disabled="false"]'):
                self.page.keyboard.press("0" if now.is_persons else "r")
            label, toast = now.scene["throw"]["label"], self.page.text_content(".toasts").strip()
            self.trail.append(("escape", dialog and dialog["code"], label, toast))
            self.page.wait_for_timeout(1000 * SHIELD_SECONDS)
        raise AssertionError(f"a dead end: {self.look()}")

    def check_page_shows_the_dice(self):
        def is_shown(now):
            has_dice = not (now.top["dialog"] or now.game["winners"])
            dice = [now.faces("thrown"), now.faces("kept")]
            is_hidden = not has_dice or now.scene["source"] != "virtual"
            return is_hidden or self.page.evaluate(SHOWN) == dice

        self.go("tray")
        self.until(is_shown)


def run(actions, seed=0, players="Ann,Bob,Hal=good"):
    with tempfile.TemporaryDirectory() as name, (Path(name) / "log").open("a") as log:
        folder, random = Path(name), Random(seed)
        (folder / "rules.toml").write_text(RULES)
        options = ["--state", folder / "state", "--rules", folder / "rules.toml"]
        first = [*options, "--players", players, "--seed", seed]
        with closing(Server(*first, log=log)) as server, chromium() as browser:
            hand = Hand(browser, 800, 600, has_touch=False)
            hand.page.goto(server.url)
            hand.page.wait_for_selector("main")
            monkey = Monkey(hand, server, random, options, folder)
            try:
                for done in range(1, actions + 1):
                    monkey.act()
                    if done % 50 == 0 or done == actions:
                        monkey.check_page_shows_the_dice()
                        monkey.check_for_dead_end()
                        monkey.check_for_errors()
                    if done % 500 == 0:
                        print(f"{done} actions", flush=True)
            except Exception as error:
                error.add_note(f"the page waits for {hand.page.evaluate(AWAITED)}")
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
