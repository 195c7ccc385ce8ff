"""`tenk play` in a process of its own, and Chromium on its page."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

from playwright.sync_api import sync_playwright

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]


def find_chromium():
    return os.environ.get("TENK_CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)


class Server:
    """`log` is a file for its standard error."""

    def __init__(self, *arguments, log=None):
        self.url, self._log = "http://127.0.0.1:0/", log
        self.start(*arguments)

    def start(self, *arguments):
        """On the same port as before."""
        options = ["--no-browser", "--json", "--port", urlsplit(self.url).port, *arguments]
        command = [sys.executable, "-m", "firmware", "play", *map(str, options)]
        self._process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=self._log)
        self.url = json.loads(self._process.stdout.readline())["url"]

    def close(self, kill=False):
        with self._process as process:
            process.kill() if kill else process.terminate()

    def interrupt(self):
        """Ctrl-C."""
        with self._process as process:
            process.send_signal(signal.SIGINT)

    def open(self, path, body=None):
        return build_opener(ProxyHandler({})).open(self.url + path, body, timeout=60)

    def state(self):
        with self.open("state") as reply:
            return json.load(reply)

    def until(self, condition, seconds=30):
        deadline = time.monotonic() + seconds
        while not condition(state := self.state()):
            assert time.monotonic() < deadline, (
                f"still not so: {state | {'screen': '', 'card': ''}}"
            )
            time.sleep(0.05)
        return state


@contextmanager
def table_page(*arguments, log=None, **page_options):
    with closing(Server(*arguments, log=log)) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)
        page = browser.new_page(**{"viewport": {"width": 1280, "height": 720}} | page_options)
        page.goto(server.url)
        yield Seat(page, server)
        browser.close()


class Seat:
    """A player at the page."""

    def __init__(self, page, server):
        self.page, self.server = page, server
        self.state, self.until = server.state, server.until

    def throw(self):
        """Throw, and return the faces that really lie in the tray."""
        before = self.state()["picture"]
        self.page.click("#throw")
        state = self.until(lambda s: s["tray"] and s["picture"] != before and not s["moving"])
        return sorted(die["face"] for die in state["tray"] if die["role"] == "thrown")

    def press(self, button, **options):
        """Click a button, and return the state once the game has moved."""
        before = self.state()["step"]
        self.page.click(f"#{button}", **options)
        return self.until(lambda state: state["step"] != before)
