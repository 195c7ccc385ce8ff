"""`tenk play` in a process of its own, and Chromium on its page."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]


def find_chromium():
    return os.environ.get("TENK_CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)


@contextmanager
def table_page(*arguments, **page_options):
    command = [sys.executable, "-m", "firmware", "play", "--no-browser", "--json", "--port", "0"]
    with subprocess.Popen([*command, *arguments], stdout=subprocess.PIPE) as server:
        try:
            url = json.loads(server.stdout.readline())["url"]
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)
                page = browser.new_page(
                    **{"viewport": {"width": 1280, "height": 720}} | page_options
                )
                page.goto(url)
                yield Seat(page)
                browser.close()
        finally:
            server.terminate()


class Seat:
    """A player at the page."""

    def __init__(self, page):
        self.page = page

    def state(self):
        return self.page.request.get(self.page.url + "state").json()

    def until(self, condition):
        for _ in range(600):
            if condition(state := self.state()):
                return state
            self.page.wait_for_timeout(50)
        raise AssertionError(f"still not so: {state | {'screen': ''}}")

    def throw(self):
        """Throw, and return the faces that really lie in the tray."""
        before = self.state()["picture"]
        self.page.click("#throw")
        state = self.until(lambda s: s["tray"] and s["picture"] != before and not s["moving"])
        return sorted(die["face"] for die in state["tray"])

    def press(self, button, **options):
        """Click a button, and return the state once the game has moved."""
        before = self.state()["step"]
        self.page.click(f"#{button}", **options)
        return self.until(lambda state: state["step"] != before)
