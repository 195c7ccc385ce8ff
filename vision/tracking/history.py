"""The latest frames that differed, and what they show of one die's spot.

A reading says exactly where each die lies. Its spot is then looked up in the frames before, to
learn when and how it got there, and later in the frames after, to learn when and how it went.
"""

import math
from collections import deque
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from vision.reading import Picture
from vision.tracking.frames import Mask, off_log_scale

SURELY_BARE = 0.25  # seconds
_FRAMES = 120  # eight seconds of motion
_PRESENT_LIKENESS, _PRESENT_LIKENESS_BY_A_HAND = 0.8, 0.92  # a fingertip can be much like a die
_PRESENT_STRENGTH = 0.55, 1.8
_ABSENT_STRENGTH = 0.35
_FAINTEST_DIE = 2.5  # its spread on the log scale
_FELT_SPREAD = 20
_FELT_TINT, _FELT_LIGHT = 0.14, 0.8  # the most that a shadow changes: a share, and a logarithm
_FEWEST_OF_A_DIE = 6  # pixels
_TUMBLE_SECONDS = 0.7

Flags = NDArray[np.bool_]


@dataclass(eq=False)
class Moment:
    """A frame, which stands for those like it that followed."""

    start: float
    end: float
    log: Picture
    hand: Mask | None
    tumbling: bool  # something of a die's size moved, and no hand with it
    taken: Mask | None = None  # where a die could be


@dataclass(frozen=True)
class Passage:
    """A die's coming to its spot or going from it, which happened between these two times."""

    after: float
    before: float
    by_hand: bool  # one was at the spot
    hand_in_view: bool = False
    tumbled: bool = False  # dice were tumbling just then
    appeared: bool = False  # from one still frame to the next, clear of any hand
    bare_seconds: float = 0.0  # for which the spot was seen without it


class Spot:
    """Where a die lies in the frames, and how it looks there."""

    def __init__(self, moment: Moment, x: float, y: float, size: float) -> None:
        height, width = moment.log.shape[:2]
        reach = min(max(3, round(0.75 * size)), (min(height, width) - 3) // 2)
        column = min(max(int(x), reach + 1), width - reach - 2)
        row = min(max(int(y), reach + 1), height - reach - 2)

        def around(by: int, down: int = 0, across: int = 0) -> tuple[slice, slice]:
            top, left = row + down - by, column + across - by
            return slice(max(top, 0), top + 2 * by + 1), slice(max(left, 0), left + 2 * by + 1)

        self._window, self._top = around(reach), around(max(1, round(0.3 * size)))
        self._near = around(reach + 1)
        shifted = [moment.log[around(reach, *shift)] for shift in product((0, -1, 1), repeat=2)]
        # Walls, hands and other dice in the window say nothing about this die.
        rows, columns = np.mgrid[self._window]
        on_die = np.hypot(columns + 0.5 - x, rows + 0.5 - y) <= 0.62 * size
        wide = around(2 * reach)
        handless = np.full((height, width), True) if moment.hand is None else moment.hand == 0
        floor = moment.log[wide][handless[wide]]
        felt = np.median(floor, axis=0) if floor.size else 0
        is_felt = np.abs(shifted[0] - felt).max(axis=2) < _FELT_SPREAD
        self._felt = off_log_scale(np.broadcast_to(felt, 3))
        self._telling = on_die | (is_felt & handless[self._window])
        self._looks = self._centred(shifted)
        self._spreads = np.linalg.norm(self._looks, axis=1) + 1e-3
        self.is_visible = bool(self._spreads[0] > _FAINTEST_DIE * math.sqrt(self._looks.shape[1]))

    def is_under(self, hand: Mask | None) -> bool:
        return hand is not None and bool(hand[self._top].any())

    def is_beside(self, hand: Mask | None) -> bool:
        return hand is not None and bool(hand[self._near].any())

    def seen_in(self, moments: list[Moment]) -> tuple[Flags, Flags]:
        """In which of these the die is plainly there, and in which it plainly is not."""
        windows = self._centred([moment.log[self._window] for moment in moments])
        along = windows @ self._looks.T / self._spreads
        likeness = along / (np.linalg.norm(windows, axis=1, keepdims=True) + 1e-3)
        strength = (along / self._spreads).max(axis=1)
        least, most = _PRESENT_STRENGTH
        covered = np.array([self.is_under(moment.hand) for moment in moments])
        enough = np.where(covered, _PRESENT_LIKENESS_BY_A_HAND, _PRESENT_LIKENESS)
        present = (likeness.max(axis=1) > enough) & (least < strength) & (strength < most)
        absent = (strength < _ABSENT_STRENGTH) & ~covered
        # The hand's mask has gaps where dice lay, so the spot must also have the felt's colour.
        absent &= self._is_felt(moments) | np.array([m.hand is None for m in moments])
        return present & self.is_visible, absent & self.is_visible

    def _is_felt(self, moments: list[Moment]) -> Flags:
        tops = off_log_scale(np.array([m.log[self._top] for m in moments]).mean(axis=(1, 2)))
        light = tops.sum(axis=1, keepdims=True) / self._felt.sum()
        tint = np.abs(tops / light - self._felt).sum(axis=1) / self._felt.sum()
        return np.asarray((tint < _FELT_TINT) & (np.abs(np.log(light[:, 0])) < _FELT_LIGHT))

    def _centred(self, windows: list[Picture]) -> NDArray[np.float32]:
        """One row each, less each colour's mean: on the log scale, that takes the light away."""
        pixels = np.array(windows)[:, self._telling].astype(np.float32)
        pixels -= pixels.sum(axis=1, keepdims=True) / max(1, pixels.shape[1])
        return np.asarray(pixels.reshape(len(windows), -1), np.float32)


class History:
    def __init__(self) -> None:
        self._moments: deque[Moment] = deque(maxlen=_FRAMES)

    @property
    def latest(self) -> Moment:
        return self._moments[-1]

    def add(self, moment: Moment) -> None:
        self._moments.append(moment)

    def between(self, first: float, last: Moment) -> list[Moment]:
        """From the one that stood at the first time; `last` is always among them."""
        return [*(m for m in self._moments if first <= m.end and m.start < last.start), last]

    def was_bare(self, area: Mask, first: float, last: float) -> bool:
        """Whether some frame between these times shows that no die was in this area."""
        return any(
            m.taken is not None and np.count_nonzero(m.taken & area) < _FEWEST_OF_A_DIE
            for m in self._moments
            if first <= m.end and m.start <= last
        )

    def stays(self, spot: Spot, at: Moment) -> bool:
        """Whether the two frames after this one are known, and show the die just the same."""
        later = [moment for moment in self._moments if moment.start > at.start][:2]
        return len(later) == 2 and bool(spot.seen_in(later)[0].all())

    def going(self, spot: Spot, since: float, last: Moment) -> Passage:
        """How a die that lay here at that time went. If it was not seen to, `before` is never."""
        moments = self.between(since, last)
        present, absent = spot.seen_in(moments)
        # Another die that flies over the spot looks the same for one frame.
        beside = np.r_[True, present[:-1]] | np.r_[present[1:], True]
        present &= beside | np.array([moment.end > moment.start for moment in moments])
        runs = _bare_runs(moments, present, absent)
        # A moment's seeming absence means nothing if the die is there again afterwards.
        gone = next((at for at, seconds, ends in runs if seconds >= SURELY_BARE or not ends), None)
        seen = np.flatnonzero(present[:gone])
        between = moments[seen[-1] if seen.size else 0 : None if gone is None else gone + 1]
        return Passage(
            after=between[0].end if seen.size else since,
            before=math.inf if gone is None else moments[gone].start,
            by_hand=any(spot.is_beside(moment.hand) for moment in between),
            bare_seconds=max((seconds for _, seconds, _ in runs), default=0.0),
        )

    def unseen(self, spot: Spot, since: float, last: Moment) -> Passage:
        """When a die can have been swapped for another, though its spot always looked the same."""
        moments = self.between(since, last)
        hidden = [moment for moment in moments if spot.is_under(moment.hand)]
        after = (hidden or moments[-2:])[0].start
        return Passage(after, last.start, by_hand=bool(hidden), hand_in_view=bool(hidden))

    def coming(self, spot: Spot, last: Moment) -> Passage:
        """How the die that lies here in the last moment got here."""
        moments = self.between(-math.inf, last)
        present, absent = spot.seen_in(moments)
        present[-1], bare = True, np.flatnonzero(absent[:-1])
        first = int(bare[-1]) if bare.size else 0
        arrived = first + int(present[first:].argmax())
        between, time = moments[first : arrived + 1], moments[arrived].start
        # A die that is put down, and is then simply there, moves in one frame only.
        recent = [m for m in moments[:arrived] if m.start > time - _TUMBLE_SECONDS]
        before = moments[max(0, arrived - 1)]
        in_view = arrived > 0 and not any(
            spot.is_beside(m.hand) for m in (before, moments[arrived])
        )
        was_still = before.end > before.start
        return Passage(
            after=between[0].end if bare.size else -math.inf,
            before=time,
            by_hand=any(spot.is_beside(moment.hand) for moment in between),
            hand_in_view=any(moment.hand is not None for moment in between),
            tumbled=(in_view and not was_still) or sum(m.tumbling for m in recent) >= 2,
            appeared=in_view and was_still,
        )


def _bare_runs(
    moments: list[Moment], present: Flags, absent: Flags
) -> list[tuple[int, float, bool]]:
    """Each time that the die was away: from which moment, how long, and whether it came back."""
    runs: list[tuple[int, float, bool]] = []
    for index in np.flatnonzero(present | absent).tolist():
        start, seconds, ended = runs.pop() if runs and not runs[-1][2] else (index, 0.0, False)
        if absent[index] or seconds:
            seconds += absent[index] * _bare_seconds(moments[index])
            runs.append((start, seconds, ended or bool(present[index])))
    return runs


def _bare_seconds(moment: Moment) -> float:
    """Beside a hand a spot can seem bare when it is not, so that time counts for less."""
    return (moment.end - moment.start + 1 / 15) * (3 if moment.hand is None else 1)
