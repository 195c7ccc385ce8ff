"""Plays the page in WebKitGTK, which is Safari's engine: make test-webkit

It needs Debian's webkit2gtk-driver and xvfb. Given a folder, it leaves pictures there.
"""

import shutil
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.support.browser import PATIENCE_SECONDS, Server

CONTROL = """const [name] = arguments;
const where = document.querySelector(".dialog") ?? document;
const words = (each) => each.getAttribute("aria-label") ?? each.textContent.trim();
const fits = (each) => (/^\\d$/.test(name) ? words(each) === name : words(each).includes(name));
const found = [...where.querySelectorAll("button:enabled, a")].find(fits);
found?.scrollIntoView({ block: "center" });
return document.querySelector("#shield[hidden]") && found;"""
TEXTS = "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent.trim())"
COLOURS = """const pen = document.createElement("canvas").getContext("2d");
pen.drawImage(document.querySelector(".shared"), 0, 0, 300, 150);
return new Set(new Uint32Array(pen.getImageData(0, 0, 300, 150).data.buffer)).size;"""
NOTE_ERRORS = """window.errors = [];
console.error = (error) => errors.push(String(error));
for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"])
  addEventListener(kind, (event) => errors.push(String(event.message ?? event.reason ?? kind)));"""


class Hand:
    def __init__(self, driver, folder):
        self.driver, self._folder = driver, folder
        self.until = WebDriverWait(driver, PATIENCE_SECONDS, 0.05, [WebDriverException]).until

    def open(self, url):
        assert not self.driver.execute_script("return window.errors ?? []")
        self.driver.get(url)
        self.driver.execute_script(NOTE_ERRORS)

    def control(self, name):
        return self.until(lambda driver: driver.execute_script(CONTROL, name), name)

    def tap(self, *names):
        for name in names:
            self.until(lambda _, name=name: self.control(name).click() or True, name)

    def enter(self, label, text):
        field = f'input[aria-label="{label}"]'
        self.until(lambda d: d.find_element("css selector", field)).send_keys(text + Keys.ENTER)

    def sees(self, selector, *texts):
        self.until(lambda d: d.execute_script(TEXTS, selector) == [*texts], f"{selector} {texts}")

    def photograph(self, name):
        if self._folder:
            time.sleep(1)
            self.driver.save_screenshot(Path(self._folder, f"webkit-{name}.png"))


def play(hand, url):
    hand.open(url)
    hand.tap("Name the players")
    for name in ("Bob", "Zoe", "Cy"):
        hand.enter("A name", name)
    dragging = webdriver.ActionChains(hand.driver).click_and_hold(hand.control("Move Zoe"))
    dragging.move_by_offset(0, -25).move_by_offset(0, -25).release().perform()
    hand.tap("2,000", "Simple")
    hand.photograph("new-game")
    hand.tap("Start with 3 players")
    hand.sees(".scores .name", "Zoe", "Bob", "Cy")
    hand.tap("Zoe", "Throw 6 dice")
    hand.sees(".pit .figure", "200")
    hand.tap("Keep the 1")
    hand.sees(".pit .figure", "100")
    hand.photograph("tray")
    hand.tap("Bank 100")
    hand.sees(".scores b", "100", "0", "0")

    hand.tap("Board", "By hand", "3", "5", "0")
    hand.photograph("by-hand")
    hand.tap("Bank 350, next")
    hand.sees("#dialog-title", "Cy's turn")
    hand.tap("Bust, next")
    hand.sees("#dialog-title", "Zoe's turn")
    hand.tap("Close", "Sheet", "Zoe, round 1", "Change the 6")
    hand.photograph("edit")
    hand.tap("It is a 5")
    hand.sees(".dialog")
    hand.photograph("sheet")
    hand.tap("Bob, round 1", "Change", "2", "0", "5", "0", "Make it 2,050", "Change it")
    hand.sees(".dialog")
    hand.tap("Board")
    hand.sees(".won h1", "Bob wins!")
    hand.photograph("win")
    hand.tap("Share as a picture")
    hand.until(lambda driver: driver.execute_script(COLOURS) > 100, "the picture is blank")
    hand.photograph("picture")

    hand.open(f"{url}phone#history")
    hand.tap("Leaderboard", "Bob", "Rename, or merge")
    hand.enter("The right name", "Rob")
    hand.sees("h1", "Rob")
    hand.tap("Game 1")
    hand.sees(".card h2", "Won by Rob")
    hand.photograph("past-game")
    hand.open("about:blank")


def main(pictures=None):
    service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver") or sys.exit(__doc__))
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Server("--state", folder, "--seed", 7)) as server,
        webdriver.WebKitGTK(service=service) as driver,
    ):
        driver.set_window_size(500, 800)
        play(Hand(driver, pictures), server.url)
        print(f"played in WebKitGTK {driver.capabilities['browserVersion']}, with no error")


if __name__ == "__main__":
    main(*sys.argv[1:])
