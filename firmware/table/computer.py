"""The solver at the table: the coach's line, and the computer's moves."""

from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from firmware.table import words
from firmware.table.record import Source, Step
from rules import FACES, Bank, Game, Keep, Move, Phase, RuleSet, Strength, Throw

if TYPE_CHECKING:
    from rules.strategy import Coach


class Computer:
    def __init__(self, state_dir: Path, random: Random) -> None:
        self._state_dir = state_dir
        self._random = random
        self._loaded: tuple[RuleSet, Coach] | None = None

    def prepare(self, game: Game) -> None:
        """Load what these rules need, which takes a moment, before anybody waits for it."""
        self._coach(game)

    def hint(self, game: Game) -> str:
        """Like "keep 1, throw 5: wins 61%"; empty when there is nothing to choose."""
        if not (game.mid_turn or game.piggyback) or game.phase is Phase.OVER:
            return ""
        best = self._coach(game).advise(game)[0]
        play = f"throw {best.throw}" if best.throw else "bank"
        if best.counters and (best.throw or best.counters != game.counters):
            all_dice = best.counters.dice == game.dice
            play = f"keep {'all' if all_dice else words.faces(best.counters.dice)}, {play}"
        if best.wins is None:
            return f"{play}: ~{best.points:.0f}"
        return f"{play}: wins {'' if best.exact else '~'}{best.wins:.0%}"

    def step(self, game: Game, strength: Strength) -> Step:
        """Its next throw, of fair dice of its own, or its bank."""
        moves: list[Move] = []
        count = game.dice_to_throw[-1]
        if game.mid_turn or game.piggyback:
            choice = self._coach(game).choose(game, strength)
            count = choice.throw
            if choice.counters:
                moves.append(Keep(choice.counters.dice))
        dice = tuple(sorted(self._random.choice(FACES) for _ in range(count)))
        return Step((*moves, Throw(dice) if dice else Bank()), Source.COMPUTER)

    def _coach(self, game: Game) -> "Coach":
        from firmware.storage.win_tables import (
            coach_for,  # most games do without, so the start need not wait
        )

        if not self._loaded or self._loaded[0] != game.rules:
            self._loaded = game.rules, coach_for(game.rules, self._state_dir)
        return self._loaded[1]
