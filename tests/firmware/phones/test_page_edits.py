"""Editing the sheet on the page, in real Chromium."""

from contextlib import closing

from playwright.sync_api import sync_playwright

from tests.firmware.phones.test_page import Hand, pytestmark  # noqa: F401
from tests.support.browser import QUIET, find_chromium
from tests.support.phones import SHOW_CODE, LiveBox, page_service, scanned, until


def test_turns_are_edited_and_a_game_is_ended_and_taken_up(tmp_path):
    with (
        closing(LiveBox(tmp_path, players="Ann,Bob,Cy")) as box,
        page_service(box.socket),
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)
        hand = Hand(browser, 360, 640, "light")
        box(f"bank; choose Ann; throw 1 1 1 2 3 4; roll; bank; {SHOW_CODE}")
        hand.page.goto(until(lambda: scanned(box.screen())))
        box("bank")
        hand.tap("Sheet", "Ann, round 1: +1,000", "Change")
        hand.tap("Throw 1", "Change the 4", "It is a 5")
        hand.tap("Change the face")
        hand.sees("tfoot td", ["", "1,050", "0", "0"])
        hand.tap("Ann, round 1: +1,050", "Change", "After this one", "Bob")
        hand.enter("The turn's points", "500")
        hand.sees("dialog .stack p", "This turn will not count.")
        hand.tap("Yes")
        hand.sees("tbody .turn small", ["+1,050*", "(500)*"])
        hand.tap("Ann, round 1: +1,050", "Change", "Cy", "Cancel")
        until(lambda: not box.rig.snapshot.question)
        hand.tap("Game", "Bob", "Sit out")
        until(lambda: box.game.players[1].sits_out)
        hand.tap("End the game now", "Yes", "Board")
        hand.sees(".won h1", "Ann")
        hand.tap("Undo")
        until(lambda: not box.game.winners)
        box("hold roll; choose new_game; choose yes; choose 2")
        until(lambda: len(box.game.players) == 2)
        hand.tap("History", "Game 1")
        hand.tap("Take this game up")
        hand.sees(".scores .name", ["Ann", "(Bob)", "Cy"])
        assert hand.complaints == []
        browser.close()
