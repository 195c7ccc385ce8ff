"""What is written on the score sheet: turns as they were played, and notes between them.

Each line leads back to the one before, so a move costs the same however long the game is.
"""

from typing import NamedTuple

from rules.combinations import Faces
from rules.game import Ending, Game, Outcome
from rules.moves import Change, Throw
from rules.scoring import Counters


class PlayedThrow(NamedTuple):
    dice: Faces
    kept: Counters | None  # None for a bust, and for the throw in play
    number: int  # how many throws were made before it in the game, whatever was edited since


class Note(NamedTuple):
    """A change to the seats, a score or the rules; or a throw for order."""

    move: Change | Throw
    column: int  # the column of the player whom it is about


class Turn(NamedTuple):
    column: int
    throws: tuple[PlayedThrow, ...] = ()
    took_over: bool = False  # it began on the last player's points
    ended: Outcome | None = None  # None while it is in play, or if it was broken off
    written: int | None = None  # points that a player wrote in, in place of the throws'
    notes: tuple[Note, ...] = ()  # made while it was in play
    is_edited: bool = False

    def keeping(self, counters: Counters | None) -> tuple[PlayedThrow, ...]:
        """Its throws, with these counters taken from the last."""
        if not self.throws:
            return ()
        last = self.throws[-1]
        return *self.throws[:-1], PlayedThrow(last.dice, counters, last.number)


class Line(NamedTuple):
    """A turn or a note, with what the rules made of it."""

    before: Game
    entry: Turn | Note
    ending: Ending | None = None  # None too for a turn that came after the player's last
    score: int = 0  # of the turn's player, after it


def lines_of(game: Game) -> list[Line]:
    """The lines of the game's sheet, oldest first."""
    lines, line = [], game.line
    while line:
        lines.append(line)
        line = line.before.line
    return lines[::-1]


def latest_throws(game: Game) -> tuple[PlayedThrow, ...]:
    """The throws of one turn, up to the one that the game shows. A throw for order has none.

    That need not be the sheet's last: a later turn may have no throws, or an edit may have left
    later throws that count for nothing.
    """
    line = game.line
    while line:
        throws = line.entry.throws if isinstance(line.entry, Turn) else ()
        for at in reversed(range(len(throws))):
            if (throws[at].dice, throws[at - 1].kept if at else None) == (game.dice, game.kept):
                return throws[: at + 1]
        line = line.before.line
    return ()


def turn_in_play(game: Game) -> tuple[Game, Turn]:
    """The game as the turn began, and the turn so far. It may have no throw yet."""
    line = game.line
    if game.mid_turn and line and isinstance(line.entry, Turn) and not line.entry.ended:
        return line.before, line.entry
    return game, Turn(game.player.column)
