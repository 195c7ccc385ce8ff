"""Games and steps as JSON. This is a stored format: names here never change, and new keys are
optional."""

import json
import zlib
from collections.abc import Iterable
from datetime import datetime
from itertools import accumulate
from typing import Any

import rules
from firmware.table.record import GameRecord, Moment, Place, Source, Step

_MOVES: dict[str, type[rules.Move]] = {
    "throw": rules.Throw,
    "keep": rules.Keep,
    "bank": rules.Bank,
    "end_turn": rules.EndTurn,
    "start": rules.Start,
    "add_player": rules.AddPlayer,
    "remove_player": rules.RemovePlayer,
    "set_score": rules.SetScore,
    "set_computer": rules.SetComputer,
}
_NAMES = {kind: name for name, kind in _MOVES.items()}


class Damaged(Exception):
    """Stored data is not what was written."""


def seal(value: object, slot: str = "") -> str:
    """JSON behind a checksum: SQLite would not notice one face turning into another.

    The checksum also covers the `slot` that the value belongs in, so it cannot stray to another.
    """
    text = json.dumps(value, separators=(",", ":"))
    return f"{_checksum(slot + text)} {text}"


def unseal(sealed: object, slot: str = "") -> Any:
    return json.loads(verified(sealed, slot))


def verified(sealed: object, slot: str = "") -> str:
    checksum, _, text = str(sealed).partition(" ")
    if checksum != _checksum(slot + text):
        raise Damaged("a checksum does not match")
    return text


def step_slot(game_key: str, number: object) -> str:
    return f"{game_key}/{number}"


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"


def encode_game(record: GameRecord) -> str:
    """Everything but the steps."""
    first = record.moments[0].game
    return seal(
        {
            "key": record.key,
            "started": record.started.isoformat(),
            "rules": rules.rules_as_values(first.rules),
            "players": [{"name": p.name, "computer": p.computer} for p in first.players],
            "position": record.position,
            "doubts": record.doubts,
            "unread": record.unread,
            "tray": _encode_places(record.tray),
            "previous": record.previous,
            "following": record.following,
        }
    )


def encode_step(record: GameRecord, number: int) -> str:
    step = record.steps[number]
    return seal(
        {
            "moves": [{"move": _NAMES[type(move)], **vars(move)} for move in step.moves],
            "source": step.source,
            "places": _encode_places(step.places),
            "replaces": step.replaces,
        },
        step_slot(record.key, number),
    )


def decode_game(head: object, steps: Iterable[object]) -> GameRecord:
    """Replay a stored game."""
    stored = unseal(head)
    players = [rules.Player(p["name"], _strength(p["computer"])) for p in stored["players"]]
    first = rules.new_game(players, rules.rules_from_values(stored["rules"]))
    played = [_decode_step(unseal(s, step_slot(stored["key"], n))) for n, s in enumerate(steps)]
    if len(played) < stored["position"]:
        raise Damaged("steps are missing")
    return GameRecord(
        key=stored["key"],
        started=datetime.fromisoformat(stored["started"]),
        moments=tuple(accumulate(played, Moment.after, initial=Moment(first))),
        steps=tuple(played),
        position=stored["position"],
        doubts=stored["doubts"],
        unread=stored["unread"],
        tray=_decode_places(stored["tray"]),
        previous=stored["previous"],
        following=stored["following"],
    )


def _decode_step(stored: dict[str, Any]) -> Step:
    return Step(
        tuple(_MOVES[move.pop("move")](**_typed(move)) for move in stored["moves"]),
        Source(stored["source"]),
        _decode_places(stored["places"]),
        stored["replaces"],
    )


def _encode_places(places: Iterable[Place]) -> list[object]:
    return [[p.face, p.x, p.y, p.size, p.confidence, p.other_faces, p.misread_as] for p in places]


def _decode_places(stored: list[Any]) -> tuple[Place, ...]:
    return tuple(
        Place(face, x, y, size, confidence, tuple(others), misread_as)
        for face, x, y, size, confidence, others, misread_as in stored
    )


def _typed(values: dict[str, Any]) -> dict[str, Any]:
    """JSON has neither tuples nor enums."""
    typed = {key: tuple(v) if isinstance(v, list) else v for key, v in values.items()}
    return typed | ({"strength": _strength(values["strength"])} if "strength" in values else {})


def _strength(name: str | None) -> rules.Strength | None:
    return rules.Strength(name) if name else None
