"""From the buttons going down and up to presses and holds, through bounce, mashing and sticking."""

import math
from dataclasses import dataclass
from enum import Enum

from hardware import Button

HOLD_SECONDS = 0.8
STUCK_SECONDS = 8.0
_SHORTEST_PRESS = 0.01  # anything shorter is a contact bouncing
_SHORTEST_GAP = 0.04  # and so is a press that follows a release sooner than this


class Gesture(Enum):
    ROLL = "roll"
    BANK = "bank"
    HOLD_ROLL = "hold roll"
    HOLD_BANK = "hold bank"


@dataclass
class _State:
    down: float | None = None  # since when
    released: float = -math.inf
    spent: bool = False  # this time down has had its effect, or is to have none
    stuck: bool = False


class PressDecoder:
    """A short press acts on release, a hold while the button is still down, and never both."""

    def __init__(self) -> None:
        self._states = {button: _State() for button in Button}
        self._deaf_until = -math.inf

    @property
    def stuck(self) -> list[Button]:
        return [button for button, state in self._states.items() if state.stuck]

    @property
    def pushed(self) -> bool:
        """Whether a finger is on a button."""
        return any(state.down is not None and not state.stuck for state in self._states.values())

    @property
    def deadline(self) -> float:
        """When `hold` next has something to do."""
        return min(
            math.inf
            if state.down is None or state.stuck
            else state.down + (STUCK_SECONDS if state.spent else HOLD_SECONDS)
            for state in self._states.values()
        )

    def ignore_until(self, time: float) -> None:
        """Drop every press that began before this time."""
        self._deaf_until = time
        for state in self._states.values():
            state.spent = True

    def change(self, button: Button, down: bool, time: float) -> Gesture | None:
        state = self._states[button]
        if down:
            pushed = [s for s in self._states.values() if s.down is not None and not s.stuck]
            for other in pushed:
                other.spent = True  # both at once mean nothing
            too_soon = time < max(self._deaf_until, state.released + _SHORTEST_GAP)
            state.down, state.spent = time, too_soon or bool(pushed)
            return None
        since, state.down, state.stuck = state.down, None, False
        if since is None or time - since < _SHORTEST_PRESS:
            return None
        state.released = time
        return None if state.spent else Gesture[button.name]

    def hold(self, now: float) -> Gesture | None:
        """The hold that is due by now, if any. Call it before each change too."""
        for button, state in self._states.items():
            if state.down is None:
                continue
            if not state.spent and now >= state.down + HOLD_SECONDS:
                state.spent = True
                return Gesture[f"HOLD_{button.name}"]
            state.stuck = now >= state.down + STUCK_SECONDS
        return None
