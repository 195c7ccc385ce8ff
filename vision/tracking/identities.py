"""Keeps each die's number from one reading to the next."""

import math
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import count
from statistics import fmean

from vision.reading import Die, Reading
from vision.tracking.history import SURELY_BARE, Passage, Spot
from vision.tracking.motion import REST_SECONDS
from vision.tracking.moves import Colour, Move, Surroundings, is_same_spot, look_alike, widths_apart
from vision.tracking.rest import Arrival, Departure, Rival, TrackedDie
from vision.tracking.shot import Shot
from vision.tracking.stories import Origin, Story, likely_stories

_SHORTEST_FLIGHT, _LONG_BARE = 0.3, 1.5  # seconds
_EXACT, _UNMOVED, _TOUCHING = 0.06, 0.1, 0.8  # in widths of a die
_EXACTLY_BACK = 2.5  # the cost of a throw that does so
_MOST_RIVALS = 30
_LATELY_LEFT, _FEWEST_FOR_A_PATTERN = 12, 3  # dice


@dataclass(frozen=True)
class _Lying:
    number: int
    die: Die
    spot: Spot | None = None  # none for a die that is only remembered
    colour: Colour | None = None
    seen: float = -math.inf
    pushed: bool = False  # to where it lies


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
        self._lying = [_Lying(next(self._numbers), die) for die in remembered]
        self._in_hand: dict[int, Move] = {}  # dice that may yet come out from under it
        self._vacated: list[_Lying] = []  # as they lay before the hand that is still in view
        # The dice that were paired beside a hand, and all that came then. Its going may tell more.
        self._unsure: tuple[dict[int, Move], dict[int, Move]] = {}, {}
        self._left: deque[tuple[int, Move]] = deque(maxlen=_LATELY_LEFT)

    def unchanged(self) -> Found:
        return Found(tuple(TrackedDie(each.number, each.die) for each in self._lying))

    def follow(self, shot: Shot, reading: Reading, partial: bool, blind: bool) -> Found | None:
        """None, and nothing has changed, if one of the dice had not yet come to rest."""
        # A hand that was not seen whole can make a spot seem bare. The die then turns up again.
        back = {o.number: o for o in self._vacated if not blind and _is_back(o, shot, reading)}
        before = [*(old for old in self._lying if old.number not in back), *back.values()]
        if blind:
            before = _shifted_together(before, reading.dice) or before
        went = {old.number: _going(old, shot, blind) for old in before}
        stayed = [now for old in before if (now := _stayer(old, went[old.number], shot, reading))]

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
        lying = [old.die for old in stayed]
        aside = tuple(old.die for old in stayed if old.pushed)
        around = Surroundings(len(lying), aside, partial, cache(lambda w: shot.was_bare(w, lying)))
        stories: dict[Story, float] = (
            {(Origin.OUTSIDE,) * len(came): 0.0}
            if blind
            else likely_stories(list(missing.values()), came, around)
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

        moved = []
        for new, index in zip(came, best, strict=True):
            if index is Origin.STRAY:
                each = TrackedDie(next(self._numbers), new.die, Arrival.PUSHED)
            elif index is Origin.OUTSIDE:
                arrival = _from_outside(new.passage, blind or not spots[new.die].is_visible)
                alike = frozenset(n for n, old in self._left if look_alike(old, new))
                each = TrackedDie(next(self._numbers), new.die, arrival, resembles=alike)
            else:
                was = missing[numbers[index]]
                pushed = was.passage.by_hand and new.passage.by_hand
                arrival = Arrival.PUSHED if pushed else Arrival.KNOCKED
                tipped = was.die.face != new.die.face
                each = TrackedDie(numbers[index], new.die, arrival, tipped=tipped)
            moved.append(replace(each, earliest=new.passage.after, latest=new.passage.before))
        arrived = {each.number: new for each, new in zip(moved, came, strict=True)}
        retold = () if blind else self._retold(missing, arrived, stayed, shot, partial)
        self._unsure = ({n: missing[n] for n in paired}, arrived) if partial else ({}, {})
        vacated = (*(o for o in self._vacated if o.number not in back), *gone)
        self._vacated = [old for old in vacated if partial and old not in hidden]
        self._lying = stayed + hidden
        self._lying += [
            _Lying(
                e.number, e.die, spots[e.die], new.colour, shot.time, e.arrival is Arrival.PUSHED
            )
            for e, new in zip(moved, came, strict=True)
        ]
        likeliest, *rivals = _as_rivals(stories, numbers, list(arrived))
        if likeliest.new or not partial:
            rivals += (
                replace(likeliest, new=likeliest.new | {old.number}, cost=cost)
                for old in stayed
                if (cost := _cost_of_landing_there(old, went[old.number], before, shot)) < math.inf
            )
        return Found(
            dice=(
                *(TrackedDie(old.number, old.die) for old in stayed),
                *(TrackedDie(old.number, old.die, hidden=True) for old in hidden),
                *moved,
            ),
            rivals=tuple(sorted(rivals, key=lambda rival: rival.cost)[:_MOST_RIVALS]),
            retold=retold,
            suspects=tuple(filter(is_news, reading.suspects)),
            departures=tuple(
                Departure(n, d.passage.after, min(d.passage.before, shot.time))
                for n, d in left.items()
            ),
        )

    def _retold(
        self,
        missing: dict[int, Move],
        arrived: dict[int, Move],
        stayed: list[_Lying],
        shot: Shot,
        partial: bool,
    ) -> tuple[Rival, ...]:
        """As if the last picture had not been taken, in which a hand hid a part of the story."""
        went, came = self._unsure
        if not (came and came.keys() <= {old.number for old in stayed}):
            return ()
        went, came = went | missing, came | arrived
        lying = [old.die for old in stayed if old.number not in came]
        aside = tuple(old.die for old in stayed if old.pushed and old.number not in came)
        around = Surroundings(len(lying), aside, partial, cache(lambda w: shot.was_bare(w, lying)))
        stories = likely_stories(list(went.values()), list(came.values()), around)
        return tuple(_as_rivals(stories, list(went), list(came))[:_MOST_RIVALS])


def _as_rivals(stories: dict[Story, float], went: list[int], came: list[int]) -> list[Rival]:
    """By the dice's numbers, and without those that differ only in which old die is which."""
    costs: dict[tuple[frozenset[int], frozenset[int]], float] = {}
    for story, cost in stories.items():
        outside = (n for n, origin in zip(came, story, strict=True) if origin is Origin.OUTSIDE)
        inside = (went[origin] for origin in story if isinstance(origin, int))
        costs.setdefault((frozenset(outside), frozenset(inside)), cost)
    return [Rival(new, cost, moved) for (new, moved), cost in costs.items()]


def _shifted_together(before: list[_Lying], dice: Sequence[Die]) -> list[_Lying] | None:
    """The dice as they now lie, if they kept their faces and pattern: the camera was knocked."""
    if not _FEWEST_FOR_A_PATTERN <= len(dice) == len(before):
        return None
    right = fmean(die.x for die in dice) - fmean(old.die.x for old in before)
    down = fmean(die.y for die in dice) - fmean(old.die.y for old in before)
    shifted = []
    for old in before:
        due = replace(old.die, x=old.die.x + right, y=old.die.y + down)
        there = next((d for d in dice if d.face == due.face and is_same_spot(due, d)), None)
        if not there:
            return None
        shifted.append(old if is_same_spot(old.die, there) else replace(old, die=there))
    return shifted


def _going(old: _Lying, shot: Shot, blind: bool) -> Passage:
    if blind or not old.spot:
        return Passage(old.seen, math.inf, by_hand=True)
    return shot.motion.history.going(old.spot, old.seen, shot.moment)


def _in_its_place(new: Move, old: _Lying, passage: Passage) -> Move:
    swapped = is_same_spot(old.die, new.die) and new.passage.before <= old.seen
    return replace(new, passage=passage) if swapped else new


def _by_hand(gone: Move) -> Move:
    """For a die that is missing from a picture with a hand, which the frames may not have shown."""
    return replace(gone, passage=replace(gone.passage, by_hand=True))


def _is_back(old: _Lying, shot: Shot, reading: Reading) -> bool:
    """Whether it lies as it did, and was not long enough away to have been thrown."""
    alike = (die for die in reading.dice if die.face == old.die.face and not die.doubt)
    if not (there := next((die for die in alike if is_same_spot(old.die, die)), None)):
        return False
    bare = _going(old, shot, blind=False).bare_seconds
    return not bare or (bare < _LONG_BARE and _is_exactly(old.die, there))


def _stayer(old: _Lying, went: Passage, shot: Shot, reading: Reading) -> _Lying | None:
    """The die as it is now, if it is where it was and was never seen to be away."""
    there = min(reading.dice, key=lambda die: widths_apart(old.die, die), default=None)
    apart = widths_apart(old.die, there) if there else math.inf
    in_the_frames = went.after >= shot.time
    # No throw puts a die back exactly, so it takes more to show that such a die was away.
    exact = there and _is_exactly(old.die, there)
    if went.bare_seconds >= (_LONG_BARE if exact else SURELY_BARE):
        return None
    if not (there and is_same_spot(old.die, there)):
        # A shadow can look like a die in a small frame, so a sure reading counts for more.
        return (
            old
            if in_the_frames and apart > _TOUCHING and (shot.shows_hand or reading.doubt)
            else None
        )
    if there.face != old.die.face and not (there.doubt or old.die.doubt):
        return None
    spot = shot.spot(there)
    if old.spot and spot.is_beside(shot.moment.hand) and apart < _UNMOVED and not old.die.doubt:
        return old  # a hand must not become part of its looks
    read_better_before = there.doubt and (
        there.face == old.die.face or in_the_frames or shot.shows_hand
    )
    die = old.die if read_better_before else there
    return replace(old, die=die, spot=spot, colour=shot.colour(there), seen=shot.time)


def _cost_of_landing_there(
    stayer: _Lying, went: Passage, before: list[_Lying], shot: Shot
) -> float:
    """For a die whose spot seemed bare, and which was next seen a flight later, as dice tumbled."""
    if not (stayer.spot and went.bare_seconds):
        return math.inf
    came = shot.motion.history.coming(stayer.spot, shot.moment)
    if not came.tumbled or max(went.bare_seconds / 2, came.before - came.after) < _SHORTEST_FLIGHT:
        return math.inf
    # A glove of the felt's colour makes a spot seem bare, and then the die lies just as it did.
    exact = any(_is_exactly(old.die, stayer.die) for old in before)
    return _EXACTLY_BACK if exact and went.bare_seconds < _LONG_BARE / 2 else 0.0


def _is_exactly(old: Die, new: Die) -> bool:
    if old.face != new.face or widths_apart(old, new) >= _EXACT:
        return False
    near = _UNMOVED * old.size
    return all(any(math.dist(pip, other) < near for other in old.pips) for pip in new.pips)


def _from_outside(came: Passage, unseen: bool) -> Arrival:
    if unseen:
        return Arrival.UNSEEN
    if came.tumbled or not came.hand_in_view:
        return Arrival.THROWN
    return Arrival.LAID if came.appeared else Arrival.FROM_HAND
