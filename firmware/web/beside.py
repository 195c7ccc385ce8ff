"""The page for phones in the table's own process, as `tenk play` has it."""

from collections.abc import Sequence

import msgspec
from flask import Blueprint, Flask, Response

from firmware.runtime.loop import Loop
from firmware.table.events import Event
from firmware.table.snapshot import Snapshot
from firmware.web.feed import Feed


def add_phone_page(app: Flask, loop: Loop) -> None:
    """At /phone, with no pairing."""
    feed, page = Feed(), Blueprint("phone", __name__, "page", "/page", url_prefix="/phone")

    def follow(snapshot: Snapshot, _events: Sequence[Event]) -> None:
        players = snapshot.game.players if snapshot.game else ()
        feed.publish(msgspec.json.encode({"players": players}))

    @page.get("")
    def index() -> Response:
        return page.send_static_file("index.html")

    page.add_url_rule("/events", "events", feed.response)
    loop.listen(follow)
    app.register_blueprint(page)
