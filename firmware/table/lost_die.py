"""Notices when throw after throw is a die short, or has the lost one in it again."""

from dataclasses import replace

from firmware.table.events import Refused
from rules import DICE, FEWEST_DICE, Game

_THROWS = 2  # one may be a die that jumped out


class LostDieWatch:
    def __init__(self) -> None:
        self._game: Game | None = None
        self._rests: set[int] = set()  # of the throws that were refused since the game moved

    def noticed(self, refusal: Refused, game: Game | None, rest: int) -> Refused:
        """The refusal, with the cause `lost_die` once that is likely."""
        if game is not self._game:
            self._game, self._rests = game, set()
        if game and refusal.code == "wrong_count" and _fits(refusal, game):
            self._rests.add(rest)
            if len(self._rests) >= _THROWS:
                return replace(refusal, cause="lost_die")
        return refusal


def _fits(refusal: Refused, game: Game) -> bool:
    if game.lost_die:
        return refusal.seen == DICE
    return refusal.seen == FEWEST_DICE and DICE in refusal.expected
