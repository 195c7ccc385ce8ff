"""All that the page shows, as plain values: a script's state, and more."""

from dataclasses import asdict
from functools import lru_cache
from typing import Any

from firmware.config import score_card
from firmware.panel.dialogs import Dialog
from firmware.virtual.advice import WHEN_OFF, advice
from firmware.virtual.box import VirtualBox
from firmware.virtual.stage import Offer, Scene
from rules import RuleSet

_DIM = 16


def page_state(box: VirtualBox, scene: Scene) -> dict[str, Any]:
    loop = box.loop
    snapshot, view = loop.snapshot, loop.panel.view()
    record = snapshot.record
    return box.state() | {
        **vars(scene),
        "tray": [vars(die) for die in scene.tray],
        "rail": [vars(die) for die in scene.rail],
        "throw": vars(scene.throw),
        "other_throw": scene.other_throw and vars(scene.other_throw),
        "screen": box.panel.screen().tobytes().hex(),
        "dim": box.panel.brightness < _DIM,
        "notice": view.notice and vars(view.notice),
        "dialog": view.dialog and _dialog(view.dialog, snapshot.revision),
        "advice": vars(advice(snapshot, scene, view.dialog, loop.oled.asleep)),
        "card": _card(record.game.rules if record else snapshot.preferences.rules),
        "hands_free": bool(record and snapshot.preferences.hands_free),
        "computer": bool(record and record.game.player.computer),
        "step": record and f"{record.key}-{record.position}",
        "off": False,
    }


def when_off(state: dict[str, Any]) -> dict[str, Any]:
    return state | {
        "off": True,
        "screen": "0" * len(state["screen"]),
        "notice": None,
        "dialog": None,
        "advice": asdict(WHEN_OFF),
        "throw": asdict(Offer("Switch the box on", enabled=True)),
        "other_throw": None,
    }


def _dialog(dialog: Dialog, revision: int) -> dict[str, Any]:
    answers = [
        {"code": each.code, "label": each.label, "dice": each.dice, "note": each.note}
        for each in dialog.options
    ]
    return {
        "id": str(
            hash((revision, dialog.code, dialog.title, dialog.text, dialog.dice, str(answers)))
        ),
        "code": dialog.code,
        "title": dialog.title,
        "text": dialog.text,
        "dice": dialog.dice,
        "answers": answers,
        "selected": dialog.selected,
    }


@lru_cache(maxsize=1)
def _card(rules: RuleSet) -> dict[str, Any]:
    return {
        "name": rules.name,
        "points": list(score_card.points(rules)),
        "conditions": list(score_card.conditions(rules)),
    }
