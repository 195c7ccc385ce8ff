"""The page for phones in the table's own process, as `tenk play` has it."""

import threading

from flask import Flask

from firmware.phones.desk import Desk
from firmware.runtime.loop import Loop
from firmware.table.network import Network
from firmware.web.routes import phone_page
from firmware.web.table import Table


def add_phone_page(app: Flask, loop: Loop) -> None:
    """At /phone, with no pairing."""
    desk = Desk(loop, settings_file=None, always_on=True)
    desk.note_network(Network("loopback"))
    table, updates = Table(desk.serve), desk.updates()
    table.take(next(updates))
    page, started = phone_page(table), threading.Lock()

    def follow() -> None:
        for update in updates:
            table.take(update)

    @page.before_request
    def follow_once_it_is_wanted() -> None:
        if started.acquire(blocking=False):
            table.take(next(desk.updates()))
            threading.Thread(target=follow, name="phones", daemon=True).start()

    app.register_blueprint(page)
