"""The routes of `tenk play`, served on loopback to this machine's browser alone."""

import signal
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec
from flask import Flask, Response, abort, request

from firmware.errors import InputError
from firmware.phones.routes import TableRoutes
from firmware.tray.clips import as_jpeg
from firmware.virtual.session import Session
from firmware.virtual.table_dice import die_id
from firmware.virtual.thrower import Thrower
from firmware.web.feed import Feed
from firmware.web.guard import guard, respond
from firmware.web.past import Past
from firmware.web.routes import page_routes
from firmware.web.server import Listener, serving
from hardware import Button
from hardware.virtual import VirtualDie
from vision import PictureError, decode_photo
from vision.pictures import check_view

HOST = "127.0.0.1"
USUAL_PORT = 10_000
LARGEST_PHOTO = 25 << 20

_SHORTEST_PRESS = 0.05  # a click can be quicker than any finger, and would pass for a bounce
_PHOTO_SIDE = 2048  # the camera reduces it again for every frame
_LARGEST_UPLOAD = 1 << 30  # a body up to this size is read, so its sender hears the refusal
_PATIENCE_SECONDS = 15.0


def listen(port: int | None) -> Listener:
    """Listens on this port. With none given it tries the usual one, and then any free one."""
    if port is None:
        with suppress(InputError):
            return Listener.at(HOST, USUAL_PORT)
    return Listener.at(HOST, port or 0)


def address(listener: Listener) -> str:
    return f"http://{HOST}:{listener.getsockname()[1]}/"


def serve(session: Session, listener: Listener, open_browser: bool) -> None:
    """Serves until Ctrl-C or SIGTERM. The loop runs on this thread, as it does on the Pi."""
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[address(listener)], daemon=True).start()
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda *_: session.stop())
    with serving(create_app(session), listener, _LARGEST_UPLOAD):
        session.run()


def create_app(session: Session) -> Flask:
    """The page for phones with no pairing, and beside it the routes of the tray and the buttons."""
    app, table = Flask(__name__, static_folder=None), TableRoutes(session.reporter, None)
    guard(
        app, (HOST, "localhost"), LARGEST_PHOTO, f"A photo may be {LARGEST_PHOTO >> 20} MB at most."
    )
    states, lines = Feed(), Feed()

    def publish() -> None:
        states.publish(msgspec.json.encode(session.state))
        lines.publish(msgspec.json.encode(session.line))

    session.on_state = publish
    publish()
    app.register_blueprint(page_routes(states, Past(lambda: table.places), table.answer))
    app.add_url_rule("/", "index", app.view_functions["page.index"])
    app.add_url_rule(
        "/race.svg", "race", lambda: respond(table.answer("GET", "/phone/race.svg", b""))
    )
    app.add_url_rule("/events", "events", lines.response)
    app.add_url_rule("/state", "state", lambda: session.line)

    @app.get("/tray.jpg")
    def picture() -> Response:
        return Response(as_jpeg(session.stage.picture(), quality=85), mimetype="image/jpeg")

    _add_buttons(app, session)
    _add_dice(app, session)
    return app


def _add_buttons(app: Flask, session: Session) -> None:
    box, fingers = session.box, threading.Lock()

    @app.post("/button/<any(roll, bank):name>/<any(down, up):way>")
    def button(name: str, way: str) -> dict[str, Any]:
        with fingers:
            if way == "up":
                box.fingers.release(Button(name))
            elif not session.is_off:
                box.line.forget()
                box.fingers.push(Button(name))
            box.clock.sleep(_SHORTEST_PRESS)
        return {}

    @app.post("/button/<any(roll, bank):name>/cancel")
    def cancel(name: str) -> dict[str, Any]:
        """A press counts for nothing if the other button goes down well after it."""
        with fingers:
            if box.fingers.buttons.is_down(Button(name)):
                box.clock.sleep(2 * _SHORTEST_PRESS)
                for move in (box.fingers.push, box.fingers.release):
                    for each in Button:
                        move(each)
                    box.clock.sleep(_SHORTEST_PRESS)
        return {}

    @app.post("/answer/<dialog>/<int:index>")
    def answer(dialog: str, index: int) -> dict[str, Any]:
        _done(session, lambda: session.answer(dialog, index))
        return {}

    @app.post("/throw")
    def throw() -> dict[str, Any]:
        aside = "aside" in request.args
        _done(session, lambda: session.throw(aside))
        return {}


def _add_dice(app: Flask, session: Session) -> None:
    tray, decoding = session.box.tray, threading.Lock()

    def by_hand(job: Callable[[Thrower], Any]) -> Any:
        if not isinstance(thrower := session.stage, Thrower):
            abort(409, "These dice are real.")
        return _done(session, lambda: not session.is_off and job(thrower))

    def move(way: str, find: Callable[[Thrower], list[VirtualDie]]) -> bool:
        """Keeps the first that it finds, or returns them all. False if it finds none."""
        aside = "aside" in request.args

        def job(thrower: Thrower) -> bool:
            if (dice := find(thrower)) and way == "lift":
                thrower.keep(dice[0], aside)
            elif dice:
                thrower.put_back(dice)
            return bool(dice)

        return bool(by_hand(job))

    @app.post("/<any(lift, return):way>/<int:index>")
    def move_by_place(way: str, index: int) -> dict[str, Any]:
        if not move(way, lambda _: (tray.dice if way == "lift" else tray.rail)[index:][:1]):
            abort(404, "That die is not there.")
        return {}

    @app.post("/die/<name>/<any(lift, return):way>")
    def move_by_name(name: str, way: str) -> dict[str, Any]:
        move(way, lambda thrower: [die for die in thrower.dice.every if die_id(die) == name])
        return {}

    @app.post("/keep/<int:face>")
    def keep(face: int) -> dict[str, Any]:
        move("lift", lambda thrower: thrower.dice.free_showing(face))
        return {}

    @app.post("/return")
    def return_all() -> dict[str, Any]:
        move("return", lambda thrower: thrower.dice.every)
        return {}

    @app.post("/throw/other")
    def throw_other() -> dict[str, Any]:
        by_hand(Thrower.throw_other)
        return {}

    @app.post("/photo")
    def photo() -> dict[str, Any]:
        try:
            with decoding:  # one at a time, for the memory's sake
                shown = decode_photo(request.get_data(), _PHOTO_SIDE)
            check_view(shown.size)
        except PictureError as error:
            abort(400, f"That photo cannot be used: {error}.")
        if not by_hand(lambda thrower: thrower.show(shown.picture)):
            abort(409, "A photo stands in for a throw, and none is due just now.")
        return {}


def _done(session: Session, job: Callable[[], Any]) -> Any:
    outcome = session.submit(job)
    try:
        return outcome.result(_PATIENCE_SECONDS)
    except TimeoutError:
        outcome.cancel()
        abort(503, "The table is busy. Try again.")
