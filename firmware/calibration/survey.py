"""From pictures to a calibration, with advice. It asks nothing and touches no device."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

from firmware.calibration import advice
from firmware.calibration.advice import Advice
from firmware.calibration.file import Calibration, same_shape, tray_outline
from firmware.errors import InputError
from hardware import Tuning
from vision import Die, Picture, Reading, Tray
from vision.calibration import (
    Outline,
    die_sizes,
    find_outline,
    given_outline,
    joined,
    measure_light,
    sharpness,
)

Corners = Sequence[Sequence[float]]

_SAME_TRAY = 0.8  # the overlap of two outlines
SMALLEST_PICTURE = 64


@dataclass(frozen=True, eq=False)
class Look:
    """A picture, and the dice in all of it: in the tray or not."""

    picture: Picture
    reading: Reading

    @property
    def size(self) -> tuple[int, int]:
        return self.picture.shape[1], self.picture.shape[0]

    def outside(self, outline: Outline) -> list[Die]:
        tray = Tray(outline.corners)
        return [die for die in self.reading.dice if tray.depth(die.x, die.y, *self.size) < 0]

    def inside(self, outline: Outline) -> list[Die]:
        outside = self.outside(outline)
        return [die for die in self.reading.dice if die not in outside]


@dataclass(frozen=True)
class Site:
    """Where dice count, and why that is the whole picture if it is."""

    outline: Outline
    trouble: Advice | None = None


@dataclass(frozen=True)
class Survey:
    calibration: Calibration
    outline: Outline
    shown: Look  # the one to draw
    die_width: float | None  # of the dice that were seen, in pixels
    sharpness: float | None
    advice: tuple[Advice, ...]


def locate(looks: Sequence[Look], corners: Corners | None = None) -> Site:
    """The tray that all of the pictures show. In any doubt, the whole picture."""
    first = looks[0]
    if corners:
        try:
            return Site(given_outline(first.picture, tray_outline(corners, first.size)))
        except InputError as error:
            raise InputError(f"--corners: {error}") from None
    if not all(same_shape(first.size, look.picture) for look in looks):
        return Site(Outline(), advice.VIEWS_DIFFER)
    each = [find_outline(look.picture) for look in looks]
    if not any(own.shape for own in each):
        return Site(Outline(), advice.NO_OUTLINE)

    outline = joined([own for own in each if own.shape])
    for look, own in zip(looks, each, strict=True):
        if own.shape and own.overlap(outline) >= _SAME_TRAY:
            continue
        # A hand or a shadow may have hidden the tray from the finder, but it must be seen there.
        if outline.moved(look.picture) is not False:
            return Site(Outline(), advice.VIEWS_DIFFER)
    inside = sum(len(look.inside(outline)) for look in looks)
    outside = sum(len(look.outside(outline)) for look in looks)
    if outside and (inside < outside or not outline.walls):
        return Site(Outline(), advice.WRONG_OUTLINE)
    return Site(outline)


def survey(site: Site, looks: Sequence[Look], tuning: Tuning) -> Survey:
    outline, size = site.outline, looks[0].size
    tray = Tray(outline.corners)
    notes = [site.trouble] if site.trouble else []
    notes += advice.on_outline(outline)
    notes += advice.on_ignored(max(len(look.outside(outline)) for look in looks))
    for look in looks:
        notes += advice.on_light(measure_light(look.picture, tray, look.reading.dice))

    widths = [die.size / max(look.size) for look in looks for die in look.inside(outline)]
    width = sharp = None
    if widths:
        width = median(widths) * max(size)
        sharp = max(sharpness(look.picture) for look in looks if look.inside(outline))
        notes += advice.on_dice(median(widths), sharp, outline)
        if site.trouble is not advice.VIEWS_DIFFER:
            tray = replace(tray, die_sizes=die_sizes(widths))
    else:
        notes.append(advice.NO_DICE)
    shown = max(looks, key=lambda look: (len(look.outside(outline)), len(look.reading.dice)))
    calibration = Calibration(size, tray, tuning, outline.landmarks)
    return Survey(calibration, outline, shown, width, sharp, _one_of_each(notes))


def _one_of_each(notes: list[Advice]) -> tuple[Advice, ...]:
    return tuple({note.code: note for note in notes}.values())
