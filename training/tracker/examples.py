"""Shows a film to the lookout, and notes the clues and the truth of each picture that it takes."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from training.reader.chance import Chance
from training.tracker.film import COLOURS, FPS, HEIGHT, WIDTH, Array, Film, State
from training.tracker.staging import Showing, Surfaces
from vision import Die, Doubt
from vision.tracking import Lookout, Shot, Shots, Tracker, Way
from vision.tracking.arrivals import NEW_WAYS, PUSHED, ROLLED, STAYED
from vision.tracking.clues import Clues, Sighting, sighted
from vision.tracking.watcher import CELL, HAND, logarithm

_UNREAL = -1
# How a die's colour varies from throw to throw, on the logarithmic scale: in all, and in each part.
_BRIGHTER, _TINTED = 4.0, 2.0


class Example(NamedTuple):
    clues: Clues[Array]
    origins: Array  # of each later die: one of NEW_WAYS, or 3 + 3 * the earlier die + how it moved
    lies: Array  # of each earlier die: 1 or 0, or -1 if it is among the later
    more: bool
    is_retaken: bool  # its throw was shot again and again, until it tipped a counter


class _Read(NamedTuple):
    sighting: Sighting
    number: int  # in the film
    truth: Array


class Pictured(NamedTuple):
    shot: Shot
    read: list[_Read]
    dice: Array  # the truth


def pictures(film: Film, surfaces: Surfaces, chance: Chance) -> Iterator[Pictured]:
    """The reader is too slow for so many pictures, so its readings are made up from the truth."""
    stain = chance.uniform(0, WIDTH), chance.uniform(0, HEIGHT), 0.7 * chance.happens(0.1)
    bodies, glare = _bodies(film), chance.scale(0.5, 2.5)
    for shot, dice in _shots(film, Showing(film, surfaces, chance), chance):
        noise = chance.arrays().standard_t(3, (len(bodies), 4)) * glare
        seen = bodies + _BRIGHTER * noise[:, :1] + _TINTED * noise[:, 1:]
        read = [*_read(shot, dice, seen, chance), *_imagined(shot, dice, stain, chance)]
        yield Pictured(shot, read, dice)


def examples(film: Film, showing: list[Pictured]) -> Iterator[Example]:
    """The present tracker says which dice are remembered, so the network learns from its errors."""
    tracker, reads, seen_throws = Tracker(), dict[int, _Read](), np.zeros(film.dice.shape[1])
    for shot, later, dice in showing:
        numbers = [*tracker.known]
        seen, clues = tracker.compare(shot, [each.sighting for each in later])
        reads |= zip(seen.dice, later, strict=True)
        margin = np.minimum(
            np.minimum(dice["x"], WIDTH - dice["x"]), np.minimum(dice["y"], HEIGHT - dice["y"])
        )
        in_view = margin > dice["size"] / 3
        in_tray = (dice["state"] > State.AWAY) & (dice["state"] < State.HELD) & in_view
        earlier = [reads[number] for number in numbers]
        same = {  # of two sightings of one die, the later counts
            old.number: numbers.index(number)
            for number in sorted(numbers)
            if (old := reads[number]).number != _UNREAL
            and old.truth["throws"] == dice[old.number]["throws"]
        }
        origins = []
        for new in later:
            if new.number == _UNREAL:
                origins.append(NEW_WAYS.index(Way.UNREAL))
            elif (row := same.get(new.number)) is not None:
                origins.append(len(NEW_WAYS) + 3 * row + _how(earlier[row].truth, new.truth))
            else:
                thrown = new.truth["throws"] != seen_throws[new.number]
                origins.append(NEW_WAYS.index(Way.THROWN if thrown else Way.LAID))
        shown = [each.number for each in later]
        lies = [
            0 if same.get(old.number) != row else -1 if old.number in shown else in_tray[old.number]
            for row, old in enumerate(earlier)
        ]
        believed = [reads[n].number for n in seen.dice if n in tracker.known]
        # A throw is over once a die rests, even where a close camera cannot see it.
        is_over = ~in_view & (dice["state"] != State.ROLLING) & (dice["state"] != State.HELD)
        is_over[[number for number in believed if number != _UNREAL]] = True
        seen_throws[is_over] = dice["throws"][is_over]
        is_unseen = in_tray & (dice["throws"] != seen_throws) & ~np.isin(range(len(dice)), shown)
        yield Example(
            Clues(*(each.astype(np.float16) for each in clues)),
            np.array(origins, int),
            np.array(lies, np.float32),
            bool(is_unseen.any()),
            "knocks" in film.traits and NEW_WAYS.index(Way.THROWN) in origins,
        )


def _shots(film: Film, showing: Showing, chance: Chance) -> Iterator[tuple[Shot, Array]]:
    """With the frames, the pauses and the gaps of a real camera."""
    lookout, shots, truths = Lookout(), Shots(), dict[float, Array]()
    dropped, read_seconds = chance.choice([0, 0, 0, 0, 0.1, 0.3]), chance.choice([0, 0.4, 0.4])
    number, lost, free_at = 0, 0.0, 0.0
    while number < len(film.frames) - 1:
        time, picture = lost + number / FPS, showing.frame(number, film.planes(number))
        if lookout.watch(picture, time):
            shots.add(lookout.shoot(picture))
            truths[time] = showing.as_seen(film.dice[number + chance.happens(0.3)])  # perhaps late
        if time >= max(free_at, shots.due):
            shot, free_at = shots.take(), time + read_seconds
            if chance.happens(0.1):  # as after a doubt
                lookout.read_again(at_once=False)
            yield shot, truths[shot.time]
        number += 1 + chance.happens(dropped)
        if lookout.calm_seconds > 0.25 and chance.happens(0.03):  # a lull, with few frames
            number, lost = number + chance.randrange(4), lost + chance.scale(0.5, 20)
        elif chance.happens(0.002):
            number += round(chance.scale(5, 100))
            lookout.interrupt()


def _how(then: Array, now: Array) -> int:
    way = math.hypot(now["x"] - then["x"], now["y"] - then["y"])
    if way < 0.2 * now["size"] and now["face"] == then["face"]:
        return STAYED
    return PUSHED if now["touches"] != then["touches"] else ROLLED


def _is_under_hand(shot: Shot, die: Array) -> bool:
    x, y = np.clip((die["x"], die["y"]), 0, (WIDTH - 1, HEIGHT - 1)).astype(int) // CELL
    return bool(shot.frames[-1].maps[HAND, y, x] > 128)


def _bodies(film: Film) -> Array:
    """The colour of each die, which a full picture shows much better than a frame."""
    pixels: list[list[Array]] = [[np.zeros(3, np.uint8)] for _ in film.dice[0]]
    for number in range(0, len(film.frames), 10):
        colours = film.planes(number)[COLOURS].transpose(1, 2, 0)
        for found, die in zip(pixels, film.dice[number], strict=True):
            if die["state"] == State.RESTING and die["visible"] > 0.9:
                found.extend(_under(colours, die["x"], die["y"], die["size"]))
    return logarithm(np.array([np.median(each, axis=0) for each in pixels], np.uint8))


def _under(picture: Array, x: float, y: float, size: float) -> Array:
    reach = 0.35 * size * np.array([-1, 1])
    (left, right), (top, bottom) = (np.rint(at + reach).astype(int).clip(0) for at in (x, y))
    return picture[top : bottom + 1, left : right + 1].reshape(-1, 3)


def _sighted(shot: Shot, die: Die, is_suspect: bool, body: Array | None = None) -> Sighting:
    """With no `body`, it has the colour of whatever the frame shows there."""
    if body is None:
        body = np.median([*_under(shot.colours, die.x, die.y, die.size), (0, 0, 0)], axis=0)
    return replace(sighted(shot, die, is_suspect), body=body.astype(np.float32))


def _read(shot: Shot, dice: Array, bodies: Array, chance: Chance) -> Iterator[_Read]:
    sees_into_cup = chance.happens(0.6)
    for number in chance.sample(range(len(dice)), len(dice)):
        die, doubt = dice[number], Doubt.UNREADABLE
        # The odds of a sure die, a doubted one, a suspect and nothing.
        if die["state"] == State.HELD:
            inside = 0 < die["x"] < WIDTH and 0 < die["y"] < HEIGHT
            in_cup = inside and sees_into_cup and not _is_under_hand(shot, die)
            odds = (6, 1, 1, 2) if in_cup else (1, 1, 1, 200) if inside else (0, 0, 0, 1)
        elif die["state"] == State.AWAY or die["visible"] < 0.3:
            continue
        elif die["state"] != State.RESTING:
            odds, doubt = (4, 3, 1, 2), Doubt.MOVING
        else:
            seen = die["visible"]
            odds = (970, 22, 7, 1) if seen > 0.9 else (4, 2, 1, 2) if seen > 0.6 else (0, 1, 1, 6)
        if (kind := chance.choices(range(4), odds)[0]) == 3:
            continue
        error = die["size"] * (0.07 if kind else 0.02)
        x, y, size = (float(die[key] + chance.gauss(0, error)) for key in ("x", "y", "size"))
        face = chance.randint(1, 6) if chance.happens(0.4 if kind else 0.002) else int(die["face"])
        read = Die(face, x, y, size * chance.gauss(1, 0.02), doubt=doubt if kind else None)
        real = die["state"] != State.HELD
        is_plain = real and not (kind and chance.happens(0.3))
        sighting = _sighted(shot, read, kind == 2, bodies[number] if is_plain else None)
        yield _Read(sighting, number if real else _UNREAL, die)


def _imagined(
    shot: Shot, dice: Array, stain: tuple[float, float, float], chance: Chance
) -> Iterator[_Read]:
    """Fingertips, and marks on the felt or the rim, that the reader takes for dice."""
    on_hands = CELL * (np.argwhere(shot.frames[-1].maps[HAND] > 100)[:, ::-1] + 0.5)
    spots = [stain, (chance.uniform(0, WIDTH), chance.uniform(0, HEIGHT), 0.04)]
    spots += [(x, y, 0.15) for x, y in chance.sample([*on_hands], min(1, len(on_hands)))]
    for x, y, probability in spots:
        size = chance.uniform(0.7, 1.4) * max(6, float(np.median(dice["size"])))
        if chance.happens(probability) and np.hypot(dice["x"] - x, dice["y"] - y).min() > size:
            kind = chance.choices(range(3), (1, 4, 20))[0]
            die = Die(chance.choice([1, 1, 2, 3, 4, 5, 6]), x, y, size)
            die = replace(die, doubt=Doubt.UNREADABLE if kind else None)
            yield _Read(_sighted(shot, die, kind == 2), _UNREAL, dice[0])
