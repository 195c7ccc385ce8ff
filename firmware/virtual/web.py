"""The virtual table's page, served on loopback to this machine's browser alone."""

import signal
import socket
import threading
import webbrowser
from contextlib import suppress
from random import Random
from typing import Any

import cv2
from flask import Flask, Response, abort, request

from firmware.errors import InputError
from firmware.stats import race_chart
from firmware.virtual.box import VirtualBox
from firmware.virtual.thrower import Thrower
from firmware.web.beside import add_phone_page
from firmware.web.guard import guard
from firmware.web.server import serving
from hardware import Button
from hardware.virtual import VirtualDie
from vision import PictureError, decode_picture

HOST = "127.0.0.1"
USUAL_PORT = 10_000
LARGEST_PHOTO = 25 << 20

_SHORTEST_PRESS = 0.05  # a click can be quicker than any finger, and would pass for a bounce
_PAGE_WIDTH, _MOVING_WIDTH = 1280, 640


def listen(port: int | None) -> socket.socket:
    """On this port; or with none on the usual one, and failing that on any."""
    try:
        return socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return socket.create_server((HOST, 0))
        raise InputError(f"cannot listen on port {port}: {error.strerror}") from None


def address(listener: socket.socket) -> str:
    return f"http://{HOST}:{listener.getsockname()[1]}/"


def serve(box: VirtualBox, listener: socket.socket, seed: int | None, open_browser: bool) -> None:
    """Until Ctrl-C or SIGTERM. The loop keeps this thread, as it does on the Pi."""
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[address(listener)], daemon=True).start()
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda *_: box.loop.stop())
    with serving(create_app(box, Random(seed)), listener):
        box.loop.run()


def create_app(box: VirtualBox, random: Random) -> Flask:
    app = Flask(__name__, static_folder="page", static_url_path="")
    too_large = f"A photo may be {LARGEST_PHOTO >> 20} MB at most."
    guard(app, (HOST, "localhost"), LARGEST_PHOTO, too_large)
    add_phone_page(app, box.loop)
    thrower, tray = Thrower(box, random), box.tray
    hands = threading.Lock()  # there is one pair, however many requests arrive

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/state")
    def state() -> dict[str, Any]:
        plan, photo, snapshot = thrower.plan(), box.camera.photo, box.loop.snapshot
        record = snapshot.record
        return box.state() | {
            "screen": box.panel.screen().tobytes().hex(),
            "dim": box.panel.brightness < 16,
            "tray": [_placed(die, box) for die in tray.dice if photo is None],
            "rail": [_described(die) for die in tray.rail],
            "picture": str(hash((*tray.dice, id(photo)))),
            "moving": tray.moving,
            "unread": thrower.unread,
            "hands_free": bool(record and snapshot.preferences.hands_free),
            "computer": bool(record and record.game.player.computer),
            "throw": {"label": plan.label, "count": plan.count},
            "step": record and f"{record.key}-{record.position}",
        }

    @app.get("/tray.jpg")
    def picture() -> Response:
        shown = box.camera.photo
        if shown is None:
            shown = tray.picture(_MOVING_WIDTH if tray.moving else _PAGE_WIDTH)
        return Response(cv2.imencode(".jpg", shown)[1].tobytes(), mimetype="image/jpeg")

    @app.get("/race.svg")
    def race() -> Response:
        record = box.loop.snapshot.record or abort(404, "There is no game yet.")
        return Response(race_chart(record), mimetype="image/svg+xml")

    @app.post("/button/<any(roll, bank):name>/<any(down, up):way>")
    def button(name: str, way: str) -> dict[str, Any]:
        with hands:
            if way == "down":
                box.line.forget()
            (box.fingers.push if way == "down" else box.fingers.release)(Button(name))
            box.clock.sleep(_SHORTEST_PRESS)
        return {}

    @app.post("/throw")
    def throw() -> dict[str, Any]:
        with hands:
            thrower.throw()
        return {}

    @app.post("/<any(lift, return):way>/<int:index>")
    def move_die(way: str, index: int) -> dict[str, Any]:
        with hands:
            dice, move = (tray.dice, tray.lift) if way == "lift" else (tray.rail, tray.put_back)
            move(dice[index] if index < len(dice) else abort(404, "That die is not there."))
        return {}

    @app.post("/keep/<int:face>")
    def keep(face: int) -> dict[str, Any]:
        with hands, suppress(ValueError):  # a key for a face that is not there does nothing
            tray.take([face])
        return {}

    @app.post("/photo")
    def photo() -> dict[str, Any]:
        try:
            picture = decode_picture(request.get_data())
        except PictureError as error:
            abort(400, str(error))
        with hands:
            thrower.show(picture)
        return {}

    return app


def _described(die: VirtualDie) -> dict[str, Any]:
    body, pips = (bytes(colour[::-1]).hex() for colour in (die.make.body, die.make.pips))
    return {"face": die.face, "body": f"#{body}", "pips": f"#{pips}"}


def _placed(die: VirtualDie, box: VirtualBox) -> dict[str, Any]:
    """With its top face in fractions of the picture, so that it can be clicked."""
    lens, size = box.tray.lens, die.make.size
    x, y = lens.project((die.x, die.y, size)) / (lens.width, lens.height)
    return _described(die) | {"x": x, "y": y, "size": size * lens.scale(size) / lens.width}
