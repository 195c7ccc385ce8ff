"""A rig that plays on by itself behind its Unix socket, and phones to reach it with."""

import http.client
import json
import subprocess
import sys
import tempfile
import time
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread

import cv2
import numpy as np

from firmware.phones.listening import listening
from firmware.table.commands import Request
from tests.support.rig import Rig

TICK_SECONDS = 0.01
PATIENCE_SECONDS = 30
SHOW_CODE = "hold roll; choose box; choose phones; choose show"
FORGET = "hold roll; choose box; choose phones; choose forget; choose yes"
SWITCH_OFF = "hold roll; choose box; choose phones; choose off"


def until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.02)
    return outcome


def scanned(screen):
    """The text of the QR code on the OLED, from its pixels alone, in the dark around them."""
    pixels = np.pad(np.array(screen.convert("L")), 8).repeat(4, 0).repeat(4, 1)
    return cv2.QRCodeDetectorAruco().detectAndDecode(pixels)[0]


class LiveBox:
    """Calling it plays a script's lines. Between those, its clock ticks along."""

    def __init__(self, folder, *arguments, **options):
        self._scratch = tempfile.TemporaryDirectory()  # a socket's path must be short
        self.socket = Path(self._scratch.name, "socket")
        self._jobs, self._resources, self.rig = SimpleQueue(), ExitStack(), None
        self._thread = Thread(target=self._run, daemon=True)
        self._thread.start()
        self._make = lambda: Rig(folder, *arguments, **options)
        self._inside(self._start)
        self._make = lambda: Rig(folder, **options | {"players": None})

    def __call__(self, script):
        return self._inside(lambda: self.rig(script))

    def skip(self, seconds):
        """They pass with no frame drawn."""
        self._inside(lambda: self.rig.box.clock.sleep(seconds))

    def send(self, command):
        """As a phone would, but at once. Gives the events."""

        def carry_out():
            loop = self.rig.box.loop
            outcome = loop.ask(Request(command, loop.snapshot.revision))
            loop.poll()
            return outcome.result(0)

        return self._inside(carry_out)

    @property
    def game(self):
        return self.rig.game

    def screen(self):
        return self._inside(self.rig.box.panel.screen)

    def stop(self):
        self._inside(self._stop)

    def start(self):
        self._inside(self._start)

    def close(self):
        self.stop()
        self._jobs.put(None)
        self._thread.join()
        self._scratch.cleanup()

    def _start(self):
        self.rig = self._make()
        self._resources.callback(self.rig.box.close)
        self._resources.enter_context(listening(self.rig.box.loop, self.socket, None))

    def _stop(self):
        self._resources.close()
        self.rig = None

    def _inside(self, job):
        self._jobs.put((job, outcome := Future()))
        return outcome.result(10 * PATIENCE_SECONDS)

    def _run(self):
        while True:
            try:
                if not (item := self._jobs.get(timeout=TICK_SECONDS)):
                    return
                job, outcome = item
                outcome.set_result(job())
            except Empty:
                if self.rig:
                    self.rig.box.clock.sleep(TICK_SECONDS)
                    self.rig.box.loop.poll()
            except Exception as error:
                outcome.set_exception(error)


@contextmanager
def page_service(socket, port=0, command=(sys.executable, "-m", "firmware")):
    """`tenk phones`, on loopback."""
    options = ["--socket", socket, "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen([*command, "phones", *options], stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


class Phone:
    """A client with no browser. Each `number` has a loopback address of its own."""

    def __init__(self, address, number=1):
        self.address, self.source, self.cookie = address, (f"127.0.0.{number}", 0), ""

    def connect(self):
        return http.client.HTTPConnection(
            self.address, timeout=PATIENCE_SECONDS, source_address=self.source
        )

    def request(self, method, path, body=None, **headers):
        """The status, and the body: decoded, if it is JSON."""
        body = json.dumps(body) if isinstance(body, dict) else body
        with closing(self.connect()) as connection:
            connection.request(method, path, body, {"Cookie": self.cookie} | headers)
            reply = connection.getresponse()
            self.cookie = reply.getheader("Set-Cookie", self.cookie).partition(";")[0]
            data = reply.read()
        is_json = reply.getheader("Content-Type") == "application/json" and data
        return reply.status, json.loads(data) if is_json else data

    def pair(self, code):
        return self.request("POST", "/phone/pair", {"code": code})[0]

    def get(self, path):
        status, body = self.request("GET", f"/phone/{path}")
        assert status == 200, body
        return body

    @contextmanager
    def following(self):
        """The states as they are pushed; and None for each beat between them."""
        with closing(self.connect()) as connection:
            connection.request("GET", "/phone/events", headers={"Cookie": self.cookie})
            with closing(connection.getresponse()) as reply:
                assert reply.status == 200, reply.read()
                yield (json.loads(line[6:]) or None for line in reply if line[:6] == b"data: ")
