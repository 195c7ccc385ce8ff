"""Which of the trays that come to rest are throws. No press vouches for them, so it is wary."""

from dataclasses import dataclass
from functools import partial

from firmware.record import Place
from firmware.table.judge import UNMOVED, LastThrow, Verdict, judge, places_of
from firmware.table.messages import Action
from firmware.table.referee import Referee
from firmware.table.scorekeeper import Scorekeeper
from rules import without
from vision import Reading

_REFUSALS = (Verdict.NO_DICE, Verdict.NOT_THROWN, Verdict.WRONG_COUNT)


@dataclass(frozen=True)
class Sighting:
    """Dice at rest, and what the watch saw before; or a tray that has long been unreadable."""

    reading: Reading
    emptied: bool = False
    handled: bool = False
    tumbled: bool = False

    @property
    def thrown(self) -> bool:
        return self.emptied or self.tumbled


class HandsFree:
    def __init__(self, keeper: Scorekeeper, referee: Referee) -> None:
        self._keeper = keeper
        self._referee = referee
        # Dice that are not to be scored, where they last lay: they may slide on, wave by wave.
        self._idle: tuple[Place, ...] = ()

    def action(self, sighting: Sighting) -> Action | None:
        """What to do about it; None to let it pass without a word."""
        reading = sighting.reading
        ruled_out = [Verdict.SAME_FACES] if sighting.thrown else []
        verdict: Verdict | None = judge(self._keeper.now, reading, ruled_out)
        if reading.sure and verdict:
            self._keeper.mark_unread(False)
            verdict = self._allowing_for_leftovers(verdict, sighting)
            idle = verdict in (None, Verdict.EXTRA_DIE, Verdict.HANDED_ON)
            self._idle = places_of(reading) if idle else ()
        if not verdict or verdict in _REFUSALS:
            return None
        return partial(self._referee.act_on, verdict, reading, ruled_out)

    def _allowing_for_leftovers(self, verdict: Verdict, sighting: Sighting) -> Verdict | None:
        """None for dice that were in the tray before, and have only been pushed about."""
        last, reading = LastThrow.before(self._keeper.now), sighting.reading
        if self._referee.is_stale(reading, sighting.thrown):
            return None
        if sighting.emptied:
            return verdict
        earlier = [last, LastThrow.at(self._keeper.tray), LastThrow.at(self._idle)]
        old_faces = not without(reading.faces, last.faces)
        # With no hand to throw them, even a new face is only a die that a wave tipped over.
        adrift = not sighting.handled and (
            old_faces or any(dice.lay_near(reading.dice) for dice in earlier)
        )
        if not sighting.tumbled and (adrift or any(dice.slid_to(reading.dice) for dice in earlier)):
            return None
        if verdict in (Verdict.EXTRA_DIE, Verdict.COUNTER_IN_TRAY):
            return verdict
        if any(dice.lies_among(reading.dice) for dice in earlier):
            return None
        if sighting.tumbled or verdict in _REFUSALS:
            return verdict
        unmoved = last.lying_within(UNMOVED, reading.dice)
        return Verdict.SAME_FACES if old_faces or unmoved else verdict
