"""`tenk phones`: serves the page on the network, for as long as phones are on at the box."""

import logging
import signal
import socket
import threading
import time
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path

import msgspec
from flask import Flask, redirect
from werkzeug import Response

from firmware.runtime.systemd import notify
from firmware.table.network import Network
from firmware.web import link
from firmware.web.guard import RateLimit, guard
from firmware.web.pairing import require_pairing
from firmware.web.past import Past
from firmware.web.routes import BACKUP_TOO_LARGE, page_routes
from firmware.web.server import Listener, serving
from firmware.web.table import RemoteTable
from firmware.web.wifi import Wifi

log = logging.getLogger(__name__)

PER_SECOND, BURST = 20, 120  # requests from one address

_SETTLED_SECONDS, _SEARCHING_SECONDS = 10.0, 2.0  # between looks at the network


def create_app(table: RemoteTable, cache: Path | None = None) -> Flask:
    app = Flask(__name__, static_folder=None)
    name = socket.gethostname().partition(".")[0].lower()
    app.before_request(RateLimit(PER_SECOND, BURST).check)
    guard(app, (name, f"{name}.local", "localhost"), link.LARGEST_BACKUP, BACKUP_TOO_LARGE)
    require_pairing(app, lambda: table.access)
    past = Past(lambda: table.places, cache)
    app.register_blueprint(page_routes(table.feed, past, table.request))

    @app.get("/")
    def entrance() -> Response:
        return redirect("/phone")

    return app


def serve(path: Path, host: str | None, port: int, cache: Path | None) -> None:
    """Until SIGTERM or Ctrl-C. With a `host` it listens only there, and leaves the Wi-Fi alone."""
    for ending in (signal.SIGTERM, signal.SIGINT):
        signal.signal(ending, signal.default_int_handler)
    changed = threading.Event()
    table = RemoteTable(path, changed.set)
    app, wifi = create_app(table, cache), Wifi(time.monotonic)
    notify("READY=1")
    with closing(table), ExitStack() as stack, suppress(KeyboardInterrupt):
        open_at: int | None = None
        pause: float | None = None
        while True:
            changed.wait(pause)
            changed.clear()
            access = table.access
            if access.on and open_at is None:
                listener = Listener.at(host or "", port)
                open_at = listener.getsockname()[1]
                stack.enter_context(serving(app, listener, link.LARGEST_BACKUP))
                log.info("phones are on, at port %d", open_at)
            elif open_at is not None and not access.on:
                stack.close()
                open_at = None
                log.info("phones are off")
            in_use = table.feed.followers > 0
            network = Network("known", host) if host else wifi.step(access, in_use)
            if network.address and open_at != 80:
                network = replace(network, address=f"{network.address}:{open_at}")
            reached = network if access.on else Network("searching")
            table.request("POST", link.PATH, msgspec.json.encode(reached))
            searching = network.kind == "searching"
            pause = (_SEARCHING_SECONDS if searching else _SETTLED_SECONDS) if access.on else None
