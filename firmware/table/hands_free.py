"""Which of the trays that come to rest are throws. No press vouches for them, so it is wary."""

from dataclasses import dataclass
from functools import partial

from firmware.table.judge import SLID, UNMOVED, LastThrow, Verdict, judge, places_of
from firmware.table.messages import Action
from firmware.table.referee import Referee
from firmware.table.scorekeeper import Scorekeeper
from vision import Reading

_REFUSALS = (Verdict.NO_DICE, Verdict.NOT_THROWN, Verdict.WRONG_COUNT)


@dataclass(frozen=True)
class Sighting:
    """Dice at rest, and what the watch saw before; or a tray that has long been unreadable."""

    reading: Reading
    emptied: bool = False
    handled: bool = False
    tumbled: bool = False
    unwatched: bool = False  # for a while: asleep, without a camera, or switched off

    @property
    def thrown(self) -> bool:
        return self.emptied or self.tumbled

    @property
    def ruled_out(self) -> list[Verdict]:
        return [Verdict.SAME_FACES] if self.thrown else []


class HandsFree:
    def __init__(self, keeper: Scorekeeper, referee: Referee) -> None:
        self._keeper = keeper
        self._referee = referee

    def lets_lie(self, sighting: Sighting) -> bool:
        """Whether these dice were in the tray before, and have only been pushed about."""
        reading = sighting.reading
        if not reading.sure:
            return False
        self._keeper.mark_unread(False)
        if left_over := self._are_left_over(sighting):
            self._referee.idle = places_of(reading)
        return left_over

    def action(self, sighting: Sighting) -> Action | None:
        """What to do about dice that are not let lie; None to pass without a word."""
        reading, ruled_out = sighting.reading, sighting.ruled_out
        verdict = judge(self._keeper.now, reading, ruled_out)
        if verdict in (Verdict.SCORED, Verdict.HANDED_ON) and self._may_be_left_over(sighting):
            verdict = Verdict.SAME_FACES
        if reading.sure:
            idle = verdict in (Verdict.EXTRA_DIE, Verdict.HANDED_ON)  # if the answer is no
            self._referee.idle = places_of(reading) if idle else ()
        if verdict in _REFUSALS:
            return None
        return partial(self._referee.act_on, verdict, reading, ruled_out)

    def _are_left_over(self, sighting: Sighting) -> bool:
        now, reading, dice = self._keeper.now, sighting.reading, sighting.reading.dice
        if self._referee.is_stale(reading, sighting.thrown):
            return True
        if sighting.emptied:
            return False
        last = LastThrow.before(now)
        earlier = [last, LastThrow.at(self._keeper.tray), LastThrow.at(self._referee.idle)]
        # With no hand to throw them, even a new face is only a die that a wave tipped over.
        adrift = not (sighting.handled or sighting.unwatched) and (
            last.has_faces_of(reading) or any(old.lay_near(dice) for old in earlier)
        )
        if not sighting.tumbled and (adrift or any(old.slid_to(dice) for old in earlier)):
            return True
        verdict = judge(now, reading, sighting.ruled_out)
        counter_left_in = verdict is Verdict.COUNTER_IN_TRAY and not now.game.player.computer
        if counter_left_in or verdict is Verdict.EXTRA_DIE:
            return False  # old dice among new ones, which is asked about
        return any(old.lies_among(dice) for old in earlier)

    def _may_be_left_over(self, sighting: Sighting) -> bool:
        if sighting.thrown:
            return False
        last, reading = LastThrow.before(self._keeper.now), sighting.reading
        near = last.lying_within(SLID if sighting.unwatched else UNMOVED, reading.dice)
        return bool(near) or last.has_faces_of(reading)
