"""What the second network is told of each die, and of each pair of an earlier die and a later."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from vision.networks import Floats
from vision.reading import Die, Doubt
from vision.tracking.lookout import Shot
from vision.tracking.observation import Departure
from vision.tracking.watcher import CELL, CUP, HAND, MAPS, RESTING, logarithm

T = TypeVar("T")

SLOTS = 40  # of time. The last are one frame each, and the first share all the older frames.
_SHARED_SLOTS = 8
PATH_SLOTS = 10
_RINGS = np.array([0.35, 1.0, 2.2, 5.0], np.float32)  # around a die, in its widths
_LONG_AGO = 8.0  # seconds
_PATCH = np.mgrid[-1:2, -1:2].reshape(2, -1) * 0.3  # where its colours are taken, likewise
SERIES, FACTS = len(MAPS) * (len(_RINGS) + 1) + 6, 17
PAIR_FACTS = 15
PRESENCE = 12  # this fact is the logarithm of a sighting's presence


@dataclass(frozen=True, eq=False)
class Sighting:
    """A die, as a picture showed it."""

    die: Die
    time: float
    colours: Floats  # a patch of them
    body: Floats  # the colour that the reader saw, against the whole frame's
    is_suspect: bool = False
    presence: float = 1.0  # the probability that it is still there, if later pictures lack it


class Clues(NamedTuple, Generic[T]):
    """The rows of `series` and `facts` are the earlier dice, the later ones, and the hand."""

    series: T  # by row, slot and clue
    facts: T  # by row and clue
    paths: T  # by earlier die, later die, slot and map
    pairs: T  # by earlier die, later die and clue


def sighted(shot: Shot, die: Die, is_suspect: bool = False) -> Sighting:
    own = logarithm(np.array([[die.colour]], np.uint8))[0, 0]
    body = own - np.median(shot.colours[::8, ::8], axis=(0, 1))
    colours = _patches(shot.frames[-1].colours[None], _spots(shot, [die]))[0, 0]
    return Sighting(die, shot.time, colours, body.astype(np.float32), is_suspect)


def gather(
    shot: Shot, since: float, earlier: Sequence[Sighting], later: Sequence[Sighting]
) -> tuple[Clues[Floats], list[Departure]]:
    """`since` is the time of the last picture. The departures are the earlier dice's."""
    first = sum(frame.time < since for frame in shot.frames[:-SLOTS])
    frames, dice = shot.frames[first:], [*earlier, *later]
    times = np.array([frame.time for frame in frames])
    maps = np.array([frame.maps for frame in frames])
    maps = (maps * (maps > 20)) * np.float32(1 / 255)
    spots = np.vstack([_spots(shot, [each.die for each in dice]), _hand_spot(maps[-1])])

    around = _means(maps, spots[:, None, :2], spots[:, 2:] * _RINGS)  # by row, ring, frame and map
    bare = (1 - around[:, 0].sum(axis=-1)).clip(0)
    patches = _patches(np.array([frame.colours for frame in frames]), spots)
    own = np.array([*(each.colours for each in dice), patches[-1, -1]])
    seen = np.array([*(each.time for each in earlier), *[since] * (len(later) + 1)])
    each_frame = [
        bare,
        _unlikeness(patches, own[:, None]),
        _unlikeness(patches, np.concatenate([patches[:, :1], patches[:, :-1]], axis=1)),
        times > seen[:, None],
        _duration(np.diff(times, append=shot.time).clip(0, 3)),
        np.ones(1),  # where there is no frame, every clue is 0
    ]
    series = np.concatenate(
        [
            np.sqrt(around).transpose(0, 2, 1, 3).reshape(len(spots), len(frames), -1),
            np.sqrt(maps.mean(axis=(2, 3)))[None].repeat(len(spots), axis=0) * 2,
            np.stack(np.broadcast_arrays(*each_frame), axis=-1),
        ],
        axis=-1,
    )

    old, new = spots[: len(earlier), None], spots[None, len(earlier) : -1]
    apart = np.linalg.norm(old[..., :2] - new[..., :2], axis=-1)
    on_the_way = _means(maps, (old + new)[..., :2] / 2, np.maximum(apart / 3, new[..., 2] / 2))
    paths = _in_slots(np.sqrt(on_the_way))
    paths = paths.reshape(*apart.shape, PATH_SLOTS, SLOTS // PATH_SLOTS * len(MAPS))
    there = around[:, 0, :, RESTING] > 0.3
    spans = _spans(there, (bare > 0.7) & ~there, seen, len(earlier), times, shot.time)
    ages, widths = (shot.time - spans).clip(0, _LONG_AGO), apart / new[..., 2]
    facts = _facts(shot, since, dice, len(earlier), spots, maps[-1])
    nearest = np.concatenate([*(widths.min(axis, initial=12) for axis in (1, 0)), [12]])
    clues = Clues(
        _in_slots(series),
        np.column_stack([facts, _duration(ages), np.log(nearest + 0.03) / 2, nearest < 0.8]),
        paths,
        np.dstack([_pair_facts(shot, earlier, later, widths), _journeys(ages, len(earlier))]),
    )
    departures = [Departure(*each) for each in spans[: len(earlier)].tolist()]
    return Clues(*(each.astype(np.float32) for each in clues)), departures


def _spots(shot: Shot, dice: Sequence[Die]) -> Floats:
    """The middle and the width of each, in the frame's pixels."""
    scale = shot.colours.shape[1] / shot.picture.shape[1]
    spots = np.array([(d.x, d.y, d.size) for d in dice]).reshape(-1, 3)
    return np.asarray(scale * spots, np.float32)


def _hand_spot(maps: Floats) -> Floats:
    cover = maps[HAND] + maps[CUP] + 1e-3
    y, x = (np.indices(cover.shape) + 0.5).reshape(2, -1) @ cover.ravel() / cover.sum()
    return CELL * np.array([x, y, max(2, np.sqrt(cover.sum()) / 2)], np.float32)


def _means(maps: Floats, middles: Floats, spreads: Floats) -> Floats:
    """Of each map in each frame, under a bell curve at each of these places."""
    spread = np.maximum(spreads, CELL / 2)[..., None]
    down, across = (
        np.exp(-0.5 * ((CELL * (np.arange(cells) + 0.5) - middle[..., None]) / spread) ** 2)
        for cells, middle in zip(maps.shape[2:], (middles[..., 1], middles[..., 0]), strict=True)
    )
    area = 2 * np.pi * (spread / CELL) ** 2
    bells = (down / area).astype(np.float32)[..., None] * across.astype(np.float32)[..., None, :]
    bells[bells < 1e-9] = 0  # or subnormal numbers would slow the product down
    cells = maps[0, 0].size
    means = bells.reshape(-1, cells) @ maps.reshape(-1, cells).T
    return np.asarray(means.reshape(*spreads.shape, *maps.shape[:2]))


def _patches(pictures: NDArray[np.uint8], spots: Floats) -> Floats:
    """By spot, picture, place and colour. The pictures are frames at half their size."""
    x, y = (
        ((spots[:, axis, None] + spots[:, 2:] * _PATCH[axis]) / 2).astype(int).clip(0, side - 1)
        for axis, side in ((0, pictures.shape[2]), (1, pictures.shape[1]))
    )
    return pictures[:, y, x].swapaxes(0, 1).astype(np.float32)


def _unlikeness(one: Floats, other: Floats) -> Floats:
    return np.asarray(np.log1p(np.abs(one - other).mean(axis=(-1, -2)) / 4) / 2)


def _in_slots(series: Floats) -> Floats:
    """Along the last axis but one, which is that of the frames."""
    count, single = series.shape[-2], SLOTS - _SHARED_SLOTS
    if count <= SLOTS:
        return np.pad(series, [(0, 0)] * (series.ndim - 2) + [(SLOTS - count, 0), (0, 0)])
    starts = np.r_[
        np.arange(_SHARED_SLOTS) * (count - single) // _SHARED_SLOTS, count - single : count
    ]
    return np.maximum.reduceat(series, starts, axis=-2)


def _facts(
    shot: Shot, since: float, dice: Sequence[Sighting], earlier: int, spots: Floats, maps: Floats
) -> Floats:
    rows = [
        (
            row < earlier,
            each.presence < 1,
            each.is_suspect,
            each.die.doubt is not None,
            each.die.doubt is Doubt.MOVING,
            (each.time if row < earlier else since) < shot.watched_since,
        )
        for row, each in enumerate(dice)
    ]
    hand = [False] * 5 + [since < shot.watched_since]
    y, x = CELL * (np.indices(maps.shape[1:]) + 0.5)[..., None]
    read = spots[earlier:-1]
    unread = maps[RESTING] * (np.hypot(x - read[:, 0], y - read[:, 1]) > read[:, 2]).all(axis=-1)
    edge = np.minimum(spots[:, :2], np.array(shot.colours.shape[1::-1]) - spots[:, :2]).min(axis=1)
    more = [
        np.log(spots[:, 2] / 10),
        (edge / spots[:, 2]).clip(0, 3) / 3,
        np.arange(len(spots)) == len(dice),
        earlier / 6,
        len(read) / 6,
        np.log1p(unread.sum()) / 2,
        np.log([*(each.presence for each in dice), 1]),
    ]
    return np.hstack([[*rows, hand], np.stack(np.broadcast_arrays(*more), axis=-1)])


def _pair_facts(
    shot: Shot, earlier: Sequence[Sighting], later: Sequence[Sighting], widths: Floats
) -> Floats:
    facts = np.zeros((len(earlier), len(later), PAIR_FACTS - 3), np.float32)  # less the journeys
    for (i, j), apart in np.ndenumerate(widths):
        old, new = earlier[i], later[j]
        lit_alike = old.time >= shot.watched_since
        change = (new.body - old.body) * lit_alike
        facts[i, j, :7] = (
            np.log(apart + 0.03) / 2,
            np.minimum(apart, 12) / 6,
            old.die.face == new.die.face,
            old.die.face + new.die.face == 7,  # opposite faces need two quarter turns
            np.log1p(30 * abs(np.log(old.die.size / new.die.size))),
            np.log1p(abs(change.mean()) / 5) / 2,
            np.log1p(change.std() / 2) / 2,
        )
    if facts.size:  # how the pair compares with the other pairs of each of its dice
        for at, (clue, axis) in enumerate(((0, 0), (0, 1), (6, 0), (6, 1), (4, 0)), 7):
            facts[..., at] = facts[..., clue] - facts[..., clue].min(axis=axis, keepdims=True)
    return facts


def _duration(seconds: Floats) -> Floats:
    return np.asarray(np.sign(seconds) * np.log1p(8 * abs(seconds)) / 2)


def _journeys(ages: Floats, earlier: int) -> Floats:
    """How long an earlier die would have taken to become a later one: its least, most and mean."""
    left, came = ages[:earlier, None], ages[None, earlier:-1]
    bounds = left[..., ::-1] - came
    return _duration(np.dstack([bounds, bounds.mean(axis=-1)]))


def _spans(
    there: NDArray[np.bool_],
    empty: NDArray[np.bool_],
    seen: Floats,
    earlier: int,
    times: Floats,
    now: float,
) -> Floats:
    """Between which two times each earlier die left its spot, and each later one came to its own.

    A frame stands until the next, since only those that change are kept.
    """
    ends, spans = np.append(times[1:], now), np.full((len(seen), 2), now)
    for row in range(earlier):
        before = times[(times > seen[row]) & empty[row]].min(initial=now)
        spans[row] = ends[(times < before) & there[row]].max(initial=seen[row]), before
    for row in range(earlier, len(seen) - 1):
        after = ends[empty[row]].max(initial=seen[row])
        spans[row] = after, times[(ends > after) & there[row]].min(initial=now)
    return spans
