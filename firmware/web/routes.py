"""The routes under /phone. docs/phones.md is their manual."""

import tempfile
from pathlib import Path
from typing import Any

import msgspec
from flask import Blueprint, Response, abort, g, request

from firmware.backup import open_backup
from firmware.config import score_card
from firmware.config.saved_rules import checked_rules
from firmware.errors import InputError
from firmware.phones import link
from firmware.phones.orders import Order, RuleValues
from firmware.web.past import Past
from firmware.web.table import Table

LARGEST_JSON = 16 << 10
BACKUP_TOO_LARGE = f"A backup may be {link.LARGEST_BACKUP >> 20} MB at most: use tenk restore."

_STATUS = {"invalid": 400, "missing": 404, "busy": 503, "away": 503, "off": 503}  # or else 409
_JSON, _JPEG = "application/json", "image/jpeg"


def phone_page(table: Table, cache: Path | None = None) -> Blueprint:
    """`cache` is for the games' summaries, where the state folder cannot be written."""
    page = Blueprint("phone", __name__, "page", "/page", url_prefix="/phone")
    past = Past(lambda: table.files, cache)

    def relay(errand: link.Errand, mimetype: str = _JSON) -> Response:
        reply = table.serve(errand)
        if not reply.refused:
            return Response(reply.body, mimetype=mimetype)
        refusal = {"error": reply.text, "refused": reply.refused}
        return _json(refusal, _STATUS.get(reply.refused, 409))

    @page.get("")
    def index() -> Response:
        return page.send_static_file("index.html")

    @page.get("/state")
    def state() -> Response:
        return Response(table.feed.latest, mimetype=_JSON)

    @page.get("/events")
    def events() -> Response:
        return table.feed.response(g.get("is_allowed", lambda: True))

    @page.post("/do")
    def do() -> Response:
        return relay(link.Do(posted(Order)))

    @page.get("/sheet")
    def sheet() -> Response:
        return relay(link.GetSheet())

    @page.get("/pictures/<name>.jpg")
    def picture(name: str) -> Response:
        return relay(link.GetPicture(name), _JPEG)

    @page.get("/clips/<name>.gif")
    def clip_to_watch(name: str) -> Response:
        return relay(link.GetClip(name, as_gif=True), "image/gif")

    @page.get("/clips/<name>.clip")
    def clip(name: str) -> Response:
        return relay(link.GetClip(name, as_gif=False), "application/octet-stream")

    @page.get("/camera.jpg")
    def camera() -> Response:
        return relay(link.GetView(), _JPEG)

    @page.get("/rules")
    def rules() -> Response:
        return relay(link.GetRules())

    @page.post("/rules/card")
    def card() -> Response:
        checked = checked_rules(posted(RuleValues))
        points, conditions = score_card.points(checked), score_card.conditions(checked)
        return _json({"points": [*points], "conditions": [*conditions]})

    @page.get("/games")
    def games() -> Response:
        return _json(past.games(request.args.get("before", type=int)))

    @page.get("/games/<int:number>")
    def game(number: int) -> Response:
        return _json(past.sheet(number))

    @page.get("/games/<int:number>.svg")
    def race(number: int) -> Response:
        return Response(past.race(number), mimetype="image/svg+xml")

    @page.get("/stats")
    def stats() -> Response:
        return _json(past.stats())

    @page.get("/backup")
    def backup() -> Response:
        named = {"Content-Disposition": 'attachment; filename="tenk-backup.zip"'}
        return Response(past.backup(), mimetype="application/zip", headers=named)

    @page.post("/restore")
    def restore() -> Response:
        if (request.content_length or 0) > link.LARGEST_BACKUP:
            abort(413, BACKUP_TOO_LARGE)
        with past.alone():
            data = request.get_data()
            _check_backup(data)
            return relay(link.Restore(data, replace=request.args.get("replace") == "true"))

    return page


def posted(kind: Any) -> Any:
    """The request's JSON, as this type."""
    if (request.content_length or 0) > LARGEST_JSON:
        abort(413, f"A request may be {LARGEST_JSON >> 10} kB at most.")
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        abort(400, f"The request is not understood: {str(error)[:200]}")


def _json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, mimetype=_JSON)


def _check_backup(data: bytes) -> None:
    """Here first, so that a wrong file does not pause the game."""
    with tempfile.NamedTemporaryFile(buffering=0) as file:
        file.write(data)
        try:
            open_backup(Path(file.name)).close()
        except InputError as error:
            raise InputError(str(error).replace(file.name, "That file")) from None
