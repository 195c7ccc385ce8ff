"""The line that scripts print. docs/commands.md explains the keys."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from firmware.panel.dialogs import Dialog
from firmware.table.events import Event, Milestone, Refused, Repeated, as_values
from firmware.table.snapshot import Snapshot
from rules import Game, Phase

_MOST_EVENTS = 1000  # the page may never ask for them


@dataclass(frozen=True)
class _News:
    snapshot: Snapshot
    events: tuple[Event, ...] = ()
    said: tuple[str, ...] = ()


class StateLine:
    """Follows the loop on its thread, and may be read from any other."""

    def __init__(self) -> None:
        self._news = _News(Snapshot())

    def follow(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        events = (*self._news.events, *events)[-_MOST_EVENTS:]
        self._news = replace(self._news, snapshot=snapshot, events=events)

    def hear(self, text: str) -> None:
        self._news = replace(self._news, said=(*self._news.said, text)[-_MOST_EVENTS:])

    def forget(self) -> None:
        """So that nothing is told twice."""
        self._news = replace(self._news, events=(), said=())

    def state(self, dialog: Dialog | None) -> dict[str, Any]:
        news = self._news
        game = news.snapshot.game
        told = [e for e in news.events if not isinstance(e, Milestone)]
        # A press that races the camera must not hide the throw that it was for.
        latest = ([e for e in told if not isinstance(e, Repeated)] or told or [None])[-1]
        refused = isinstance(latest, Refused)
        question = dialog and {
            "code": dialog.code,
            "answers": [option.code for option in dialog.options],
            "selected": dialog.selected,
        }
        return (
            _NO_GAME
            | (_game_state(game, news.snapshot.winners) if game else {})
            | {
                "event": latest.code if latest and not refused else None,
                "refused": latest.code if latest and refused else None,
                "question": question,
                "unsure": news.snapshot.unsure,
                "faults": [fault.code for fault in news.snapshot.faults],
                "events": [as_values(e) for e in news.events if not isinstance(e, Refused)],
                "said": " ".join(news.said) or None,
            }
        )


_NO_GAME: dict[str, Any] = {
    "phase": "setup",
    "player": None,
    "scores": [],
    "turn": 0,
    "kept": [],
    "dice": [],
    "event": None,
    "refused": None,
    "question": None,
    "winner": None,
    "winners": [],
    "names": [],
    "rules": None,
    "dice_in_play": None,
}


def _game_state(game: Game, winners: tuple[int, ...]) -> dict[str, Any]:
    return {
        "phase": game.phase.value,
        "player": None if game.phase is Phase.OVER else game.seat,
        "scores": list(game.scores),
        "turn": game.turn_points,
        "kept": list(game.kept.dice if game.kept else ()),
        "dice": list(game.dice),
        "winner": winners[0] if winners else None,
        "winners": list(winners),
        "names": [player.name for player in game.players],
        "rules": game.rules.name,
        "dice_in_play": game.rules.dice,
    }
