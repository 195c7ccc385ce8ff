"""The page in real Chromium: two phones and the buttons share one game."""

import os
from contextlib import closing

import pytest
from playwright.sync_api import expect, sync_playwright

from rules import named_rules, rules_as_values
from tests.support.browser import QUIET, find_chromium
from tests.support.phones import FORGET, SHOW_CODE, LiveBox, page_service, scanned, until

pytestmark = pytest.mark.skipif(
    not (find_chromium() or os.environ.get("CI")),
    reason="no Chromium on PATH: install it, or set TENK_CHROMIUM",
)
MARKUP = "<img src=x onerror=alert(1)>"
LISTEN = "window.said = []; speechSynthesis.speak = (words) => said.push(words.text)"
FITS = "[...document.querySelectorAll('html, main')].every(e => e.scrollWidth <= e.clientWidth)"
expect.set_options(timeout=30_000)


class Hand:
    """A person with a phone."""

    def __init__(self, browser, width, height, colours):
        size = {"width": width, "height": height}
        context = browser.new_context(viewport=size, has_touch=True, color_scheme=colours)
        self.page, self.asked_for, self.complaints = context.new_page(), [], []
        self.page.add_init_script(LISTEN)
        self.page.on("request", lambda request: self.asked_for.append(request.url))
        self.page.on("pageerror", self.complaints.append)

    def tap(self, *names):
        """Buttons and links, by their words. In a dialog, only its own."""
        for name in names:
            where = self.page.locator("dialog[open], body:not(:has(dialog[open]))")
            named = f':is(button, a):is([aria-label="{name}"], :has-text("{name}")):visible'
            where.locator(named).first.tap()

    def enter(self, label, text):
        self.page.locator(f'input[aria-label="{label}"]').fill(text)
        self.page.keyboard.press("Enter")

    def sees(self, selector, text):
        expect(self.page.locator(selector)).to_have_text(text)
        assert self.page.evaluate(FITS)


def test_two_phones_and_the_buttons_share_a_game(tmp_path):
    with (
        closing(LiveBox(tmp_path, players=None, auto_bank=False)) as box,
        page_service(box.socket),
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)
        upright, sideways = Hand(browser, 360, 640, "light"), Hand(browser, 640, 360, "dark")
        box.rig.box.online = False
        box(SHOW_CODE)
        link = until(lambda: scanned(box.screen()))
        pair(upright, sideways, link)
        until(lambda: box.rig.snapshot.today)
        begin(box, upright, sideways)
        correct(box, upright, sideways)
        lose_touch(box, upright, sideways)
        look_back(upright, sideways)
        box(FORGET)
        upright.sees("label[for=code]", "Type the code that the box shows.")
        for hand in (upright, sideways):
            assert hand.complaints == []
            assert all(url.startswith(link.partition("#")[0]) for url in hand.asked_for)
        browser.close()


def pair(upright, sideways, link):
    upright.page.route("**/board.js", lambda route: route.abort(), times=1)  # a weak signal
    upright.page.goto(link)
    upright.tap("Try again")
    address, code = link.split("#")
    sideways.page.goto(address)
    for typed in ("x", code):
        sideways.page.fill("#code", typed)
        sideways.tap("Join the table")
        if typed != code:
            sideways.sees("#trouble", "That is not the code on the box.")
    sideways.tap("Box")
    sideways.page.get_by_label("Speak the scores").tap()
    sideways.tap("Board")
    expect(sideways.page.locator("#awake")).to_have_js_property("paused", False)


def begin(box, upright, sideways):
    upright.tap("Start a game")
    for name in ("Bob", MARKUP):
        upright.enter("A new name", name)
    upright.tap("Move Bob down", "House rules")
    upright.page.fill("[name=target]", "500")
    fields = upright.page.locator("form [name]").evaluate_all("all => all.map(each => each.name)")
    assert {*fields, "name"} == set(rules_as_values(named_rules()))
    upright.sees(".go .trouble", "“To get on the board” is more than the target of 500.")
    upright.page.fill("[name=target]", "3,000")
    expect(upright.page.locator(".score-card")).to_contain_text("banks to 3,000")
    upright.enter("The rules' name", "Short")
    expect(upright.page.locator("#rules option").first).to_have_text("Short")
    upright.tap("Start with 2 players")
    sideways.sees(".scores .name", [MARKUP, "Bob"])
    assert sideways.page.locator("main img").count() == 0
    box("throw 6; roll; throw 2; roll")
    assert (box.game.rules.name, box.game.rules.target) == ("Short", 3000)


def correct(box, upright, sideways):
    def both_see(figure):
        for hand in (upright, sideways):
            hand.sees(".figure", figure)

    box("throw 1 5 2 3 4 4; roll")
    both_see("150")
    assert sideways.page.evaluate("said.at(-1)").endswith("150.")
    upright.tap("Fix", "Change the 2", "It is a 1", "Change the 3", "It is a 1", "Score these")
    both_see("1,050")
    sideways.tap("Fix", "1,000")
    both_see("1,000")
    upright.tap("Undo")
    both_see("1,050")
    sideways.tap("Redo")
    both_see("1,000")

    upright.tap("Fix")  # and is too slow
    box("throw 1 5 2 3 4 4; roll")
    sideways.tap("Banked")
    sideways.sees(".figure", "150")
    upright.tap("End the turn")
    upright.sees("#toast", "The game has moved on. Look, and try again.")

    box("throw 5 2 3 4 4; roll")
    both_see("150")
    upright.tap("Fix", "50")  # the counters before this throw
    until(lambda: box.game.counters.points == 50)
    box("throw 2 3 4 6; roll; throw 1 5 2 3 4 4; roll; bank")

    sideways.tap("Game", MARKUP)
    sideways.enter("Name", "Ann")
    upright.tap("Sheet", "Ann, round 1: +1,000")
    expect(upright.page.locator("dialog img")).to_have_js_property("naturalWidth", 480)
    upright.tap("Change")
    upright.enter("The turn's points", "1 025")
    upright.sees("dialog .trouble", "Not allowed. Scores go in steps of 50.")
    upright.enter("The turn's points", "2 500")
    upright.sees("tbody .turn small", ["+2,500*", "bust", "+150"])
    sideways.tap("Ann", "Later")
    upright.sees("tfoot td", ["", "0", "2,650"])


def lose_touch(box, upright, sideways):
    upright.tap("Board")
    box.stop()
    expect(upright.page.locator("#stale")).to_contain_text("The table is not running")
    upright.page.context.set_offline(True)
    box.start()
    box("throw 2 2 3 3 4 6; roll; wait 4")  # The dice were moved while nothing watched, so it asks.
    sideways.tap("Board")
    expect(sideways.page.locator(".clip img")).not_to_have_js_property("naturalWidth", 0)
    sideways.tap("Yes")
    until(lambda: not box.rig.snapshot.unsure)
    box("throw 4 4 4 2 3 6; roll")
    sideways.sees(".figure", "400")
    sideways.tap("BANK")
    sideways.sees(".label", "Final round")
    upright.page.context.set_offline(False)
    upright.sees(".scores b", ["0", "3,050"])
    expect(upright.page.locator("#stale")).to_be_hidden()
    box("throw 2 2 3 3 4 6; roll")
    upright.sees(".won h1", "Ann")


def look_back(upright, sideways):
    upright.tap("History", "Game 1")
    upright.sees("figcaption b", ["3,050", "0"])
    sideways.tap("History", "Statistics")
    expect(sideways.page.locator(".figures dd").first).to_have_text("1 of 1")
    sideways.tap("Box")
    with sideways.page.expect_download() as download:
        sideways.tap("Download")
    sideways.page.set_input_files("[type=file]", download.value.path())
    sideways.tap("Restore")
    expect(sideways.page.locator("dialog")).to_contain_text("1 game already here.")
    sideways.asked_for[:] = [url.removeprefix("blob:") for url in sideways.asked_for]
