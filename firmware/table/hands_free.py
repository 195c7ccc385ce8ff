"""Which of the trays that come to rest are throws. No press vouches for them, so it is wary."""

from dataclasses import dataclass
from functools import partial

from firmware.table.judge import UNMOVED, LastThrow, Verdict, judge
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


class HandsFree:
    def __init__(self, keeper: Scorekeeper, referee: Referee) -> None:
        self._keeper = keeper
        self._referee = referee

    def action(self, sighting: Sighting) -> Action | None:
        """What to do about it; None to let it pass without a word."""
        reading = sighting.reading
        if reading.sure:
            self._keeper.mark_unread(False)
        thrown = sighting.emptied or sighting.tumbled
        ruled_out = [Verdict.SAME_FACES] if thrown else []
        verdict: Verdict | None = judge(self._keeper.now, reading, ruled_out)
        if verdict in _REFUSALS or (reading.sure and self._referee.is_stale(reading, thrown)):
            return None
        if verdict and reading.sure and not sighting.emptied:
            verdict = self._allowing_for_leftovers(verdict, sighting)
        return partial(self._referee.act_on, verdict, reading, ruled_out) if verdict else None

    def _allowing_for_leftovers(self, verdict: Verdict, sighting: Sighting) -> Verdict | None:
        """The tray was never seen empty, so these may be the last throw's dice, pushed about."""
        last, reading = LastThrow.before(self._keeper.now), sighting.reading
        old_faces = not without(reading.faces, last.faces)
        # With no hand to throw them, even a new face is only a die that a wave tipped over.
        adrift = not sighting.handled and (old_faces or last.lay_near(reading.dice))
        if (last.slid_to(reading.dice) or adrift) and not sighting.tumbled:
            return None  # they only slid
        if verdict not in (Verdict.SCORED, Verdict.HANDED_ON):
            return verdict
        if last.lies_among(reading.dice):
            return None
        unmoved = last.lying_within(UNMOVED, reading.dice)
        return Verdict.SAME_FACES if (old_faces or unmoved) and not sighting.tumbled else verdict
