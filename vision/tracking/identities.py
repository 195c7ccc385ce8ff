"""Keeps each die's number from one reading to the next."""

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from itertools import count

from vision.reading import Die, Reading
from vision.tracking.history import Passage
from vision.tracking.lying import (
    Lying,
    cost_of_landing_there,
    going,
    is_back,
    shifted_together,
    still_there,
)
from vision.tracking.motion import REST_SECONDS
from vision.tracking.moves import Move, Surroundings, is_same_spot, look_alike
from vision.tracking.rest import Arrival, Departure, Rival, TrackedDie
from vision.tracking.shot import Shot
from vision.tracking.stories import Origin, Story, likely_stories

_MOST_RIVALS = 30
_LATELY_LEFT = 12  # dice


@dataclass(frozen=True)
class _Unsure:
    """What a picture with a hand in it told, by the dice's numbers. The next may tell more."""

    went: dict[int, Move]  # the dice that were paired
    came: dict[int, Move]
    landed_there: dict[int, float]  # the cost that a die which seemed to stay was thrown


@dataclass(frozen=True)
class Found:
    dice: tuple[TrackedDie, ...]
    rivals: tuple[Rival, ...] = ()
    retold: tuple[Rival, ...] = ()
    suspects: tuple[Die, ...] = ()  # those that are neither a known die nor under a hand
    departures: tuple[Departure, ...] = ()


class Identities:
    def __init__(self, remembered: Iterable[Die]) -> None:
        self._numbers = count(1)
        self._lying = [Lying(next(self._numbers), die) for die in remembered]
        self._in_hand: dict[int, Move] = {}  # dice that may yet come out from under it
        self._vacated: list[Lying] = []  # as they lay before the hand that is still in view
        self._unsure: _Unsure | None = None
        self._left: deque[tuple[int, Move]] = deque(maxlen=_LATELY_LEFT)

    def unchanged(self) -> Found:
        return Found(tuple(TrackedDie(each.number, each.die) for each in self._lying))

    def follow(self, shot: Shot, reading: Reading, partial: bool, blind: bool) -> Found | None:
        """None, and nothing has changed, if one of the dice had not yet come to rest."""
        # A hand that was not seen whole can make a spot seem bare. The die then turns up again.
        back = {o.number: o for o in self._vacated if not blind and is_back(o, shot, reading)}
        before = [*(old for old in self._lying if old.number not in back), *back.values()]
        if blind:
            before = shifted_together(before, reading.dice) or before
        went = {old.number: going(old, shot, blind) for old in before}
        stayed = [
            now for old in before if (now := still_there(old, went[old.number], shot, reading))
        ]

        def is_news(die: Die) -> bool:
            # What is in the hand, or half under it, has yet to be seen.
            in_hand = partial and (die.doubt or shot.spot(die).is_under(shot.moment.hand))
            return not (in_hand or any(is_same_spot(old.die, die) for old in stayed))

        spots = {die: shot.spot(die) for die in reading.dice if is_news(die)}
        history = shot.motion.history
        came = [Move(d, shot.colour(d), history.coming(s, shot.moment)) for d, s in spots.items()]
        just_there = (new.die for new in came if shot.time - new.passage.before < REST_SECONDS / 2)
        if not all(history.stays(spots[die], shot.moment) for die in just_there):
            return None

        gone = [old for old in before if all(old.number != each.number for each in stayed)]
        missing = {n: move for n, move in self._in_hand.items() if not blind and n not in back}
        for old in gone:
            if old.spot and old.spot.is_visible and not blind:
                passage = went[old.number]
                if passage.after >= shot.time and not partial:
                    # The frames cannot tell it from the die that now lies just there.
                    passage = history.unseen(old.spot, old.seen, shot.moment)
                    came = [_in_its_place(new, old, passage) for new in came]
                missing[old.number] = Move(old.die, old.colour, passage)
        numbers = list(missing)
        stories: dict[Story, float] = (
            {(Origin.OUTSIDE,) * len(came): 0.0}
            if blind
            else likely_stories(list(missing.values()), came, _surroundings(stayed, shot, partial))
        )
        best = next(iter(stories))
        paired = {numbers[index] for index in best if isinstance(index, int)}
        hidden = [
            old
            for old in gone
            if partial and old.number not in paired and went[old.number].before == math.inf
        ]
        unfound = set(missing) - paired - {old.number for old in hidden}
        left = {n: missing[n] for n in numbers if n in unfound - set(self._in_hand)}
        self._left.extend(left.items())
        self._in_hand = {n: _by_hand(missing[n]) for n in numbers if partial and n in unfound}

        moved = [
            self._identified(new, origin, missing, unseen=blind or not spots[new.die].is_visible)
            for new, origin in zip(came, best, strict=True)
        ]
        arrived = {each.number: new for each, new in zip(moved, came, strict=True)}
        costs = {o.number: cost_of_landing_there(o, went[o.number], before, shot) for o in stayed}
        told = _Unsure(missing, arrived, {n: c for n, c in costs.items() if c < math.inf})
        retold = () if blind else self._retold(told, stayed, shot, partial)
        self._unsure = replace(told, went={n: missing[n] for n in paired}) if partial else None
        vacated = (*(o for o in self._vacated if o.number not in back), *gone)
        self._vacated = [old for old in vacated if partial and old not in hidden]
        self._lying = stayed + hidden
        self._lying += [
            Lying(e.number, e.die, spots[e.die], new.colour, shot.time, e.arrival is Arrival.PUSHED)
            for e, new in zip(moved, came, strict=True)
        ]
        likeliest, *rivals = _as_rivals(stories, numbers, list(arrived))
        if likeliest.new or not partial:
            rivals += _on_old_spots(likeliest, told.landed_there)
        return Found(
            dice=(
                *(TrackedDie(old.number, old.die) for old in stayed),
                *(TrackedDie(old.number, old.die, hidden=True) for old in hidden),
                *moved,
            ),
            rivals=_likeliest(rivals),
            retold=retold,
            suspects=tuple(filter(is_news, reading.suspects)),
            departures=tuple(
                Departure(n, d.passage.after, min(d.passage.before, shot.time))
                for n, d in left.items()
            ),
        )

    def _identified(
        self, new: Move, origin: int | Origin, missing: dict[int, Move], unseen: bool
    ) -> TrackedDie:
        if origin is Origin.STRAY:
            each = TrackedDie(next(self._numbers), new.die, Arrival.PUSHED)
        elif origin is Origin.OUTSIDE:
            arrival = _from_outside(new.passage, unseen)
            alike = frozenset(n for n, old in self._left if look_alike(old, new))
            each = TrackedDie(next(self._numbers), new.die, arrival, resembles=alike)
        else:
            number, was = list(missing.items())[origin]
            pushed = was.passage.by_hand and new.passage.by_hand
            arrival = Arrival.PUSHED if pushed else Arrival.KNOCKED
            each = TrackedDie(number, new.die, arrival, tipped=was.die.face != new.die.face)
        return replace(each, earliest=new.passage.after, latest=new.passage.before)

    def _retold(
        self, told: _Unsure, stayed: list[Lying], shot: Shot, partial: bool
    ) -> tuple[Rival, ...]:
        """As if the last picture had not been taken, in which a hand hid a part of the story."""
        first, lying = self._unsure, {old.number for old in stayed}
        if not (first and first.came and first.came.keys() <= lying):
            return ()
        went, came = first.went | told.went, first.came | told.came
        around = _surroundings([old for old in stayed if old.number not in came], shot, partial)
        stories = likely_stories(list(went.values()), list(came.values()), around)
        rivals = _as_rivals(stories, list(went), list(came))
        costs = first.landed_there | told.landed_there
        unmoved = {n: cost for n, cost in costs.items() if n in lying and n not in came}
        return _likeliest(rivals + _on_old_spots(rivals[0], unmoved))


def _on_old_spots(story: Rival, costs: dict[int, float]) -> list[Rival]:
    """The same story with one more die thrown, which landed just where it had lain."""
    return [replace(story, new=story.new | {number}, cost=cost) for number, cost in costs.items()]


def _likeliest(rivals: list[Rival]) -> tuple[Rival, ...]:
    return tuple(sorted(rivals, key=lambda rival: rival.cost)[:_MOST_RIVALS])


def _surroundings(stayed: list[Lying], shot: Shot, partial: bool) -> Surroundings:
    dice = [old.die for old in stayed]
    aside = tuple(old.die for old in stayed if old.pushed)
    return Surroundings(len(dice), aside, partial, cache(lambda way: shot.was_bare(way, dice)))


def _as_rivals(stories: dict[Story, float], went: list[int], came: list[int]) -> list[Rival]:
    """By the dice's numbers, and without those that differ only in which old die is which."""
    costs: dict[tuple[frozenset[int], frozenset[int]], float] = {}
    for story, cost in stories.items():
        outside = (n for n, origin in zip(came, story, strict=True) if origin is Origin.OUTSIDE)
        inside = (went[origin] for origin in story if isinstance(origin, int))
        costs.setdefault((frozenset(outside), frozenset(inside)), cost)
    return [Rival(new, cost, moved) for (new, moved), cost in costs.items()]


def _in_its_place(new: Move, old: Lying, passage: Passage) -> Move:
    swapped = is_same_spot(old.die, new.die) and new.passage.before <= old.seen
    return replace(new, passage=passage) if swapped else new


def _by_hand(gone: Move) -> Move:
    """For a die that is missing from a picture with a hand, which the frames may not have shown."""
    return replace(gone, passage=replace(gone.passage, by_hand=True))


def _from_outside(came: Passage, unseen: bool) -> Arrival:
    if unseen:
        return Arrival.UNSEEN
    if came.tumbled or not came.hand_in_view:
        return Arrival.THROWN
    return Arrival.LAID if came.appeared else Arrival.FROM_HAND
