"""A tray of dice that can be thrown, lifted and nudged, and the picture that the camera gets."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

import cv2
import numpy as np

from hardware.camera import Picture
from hardware.geometry import MODULE_2, TRAY_LENGTH, TRAY_WIDTH, CameraModule
from hardware.virtual import scenery
from hardware.virtual.dice import MOST_DICE, Flight, Make, VirtualDie, drawer_of_dice
from hardware.virtual.lens import Lens
from hardware.virtual.scenery import Hand
from hardware.virtual.sprites import die_sprites

PICTURE_WIDTH = 1280
Spot = tuple[float, float]

_SET = 6  # dice in play; the drawer has more, for when too many are thrown
_HALF_DIAGONAL = 0.72  # of a die, in widths: dice this far apart cannot overlap
_CLEARANCE = 2.3  # widths between a die and where one of its face lay before
_TRIES = 200
_SAME_SPOT = 3.0  # mm
_USUAL_SIZE = 16.0
_REMEMBERED = 200  # dice, so that one that is laid again looks as it did
_ASIDE = 15 - TRAY_LENGTH / 2


class VirtualTray:
    """The same seed and the same calls give the same pictures.

    Dice that are given `seconds` to land take that long on the clock `now`.
    """

    def __init__(
        self,
        seed: int | None = None,
        module: CameraModule = MODULE_2,
        now: Callable[[], float] = lambda: 0.0,
    ) -> None:
        self.lens = Lens(module, PICTURE_WIDTH)
        self.rail: list[VirtualDie] = []
        self.hand: Hand | bool = False
        self.light = 1.0  # as a multiple of the usual
        self.shadow: float | None = None  # where a passer-by's shadow is, in mm along the tray
        self.shift: Spot = (0.0, 0.0)  # of the view, in mm: the mast sways, or was knocked
        self._now = now
        self._random = Random(seed)
        self._grain = Random(seed)  # apart, so that looking does not change where dice land
        self._drawer = drawer_of_dice(self._random)
        self._flights: list[Flight] = []
        self._lain: deque[list[VirtualDie]] = deque([[]], maxlen=3)  # per throw, newest first
        self._landed: deque[VirtualDie] = deque(maxlen=_REMEMBERED)  # newest first

    @property
    def dice(self) -> list[VirtualDie]:
        """The dice in the tray, where they lie or will land."""
        return [flight.die for flight in self._flights]

    def dice_now(self) -> list[VirtualDie]:
        """Where they are just now, in the air too."""
        now = self._now()
        return [die for flight in self._flights if (die := flight.at(now))]

    @property
    def moving(self) -> bool:
        return any(flight.lands > self._now() for flight in self._flights)

    def clear(self) -> None:
        self._flights = []

    def throw(
        self, faces: Sequence[int], places: Sequence[Spot] | None = None, seconds: float = 0.0
    ) -> None:
        """Empty the tray; then these dice land, well away from where their faces lay before."""
        self.clear()
        self._lain.appendleft([])
        if len(faces) + len(self.rail) > _SET:
            self.rail = []
        self.add(faces, places, seconds)

    def add(
        self, faces: Sequence[int], places: Sequence[Spot] | None = None, seconds: float = 0.0
    ) -> None:
        """These dice land, and the rest stay put. `places` may be outside the tray."""
        if len(self._flights) + len(faces) > MOST_DICE:
            raise ValueError(f"the tray holds at most {MOST_DICE} dice")
        for index, face in enumerate(self._random.sample(list(faces), len(faces))):
            make, face = self._spare_make(), faces[index] if places else face
            x, y = places[index] if places else self._landing_spot(make, face)
            die = VirtualDie(make, face, x, y, self._random.uniform(0, math.tau))
            hand = (TRAY_LENGTH / 2 - 15, self._random.uniform(0.1, 0.4) * TRAY_WIDTH)
            lands = self._now() + seconds * self._random.uniform(0.7, 1)
            self._flights.append(Flight(die, hand, self._now(), lands))
            self._lain[0].append(die)
            self._landed.appendleft(die)

    def lay(self, face: int, seen_at: Spot | None = None) -> VirtualDie:
        """Put a die down at once: at these pixels if there is room, and as it looked there."""
        spot = seen_at and self._spot_at(*seen_at)
        used = {die.make for die in self.dice + self.rail}
        earlier = (
            replace(die, face=face)
            for die in self._landed
            if die.make not in used
            and (math.dist(spot, (die.x, die.y)) < _SAME_SPOT if spot else die.face == face)
        )
        x, y = spot or (0.0, 0.0)
        heading = self._random.uniform(0, math.tau)
        die = next(earlier, None) or VirtualDie(self._spare_make(), face, x, y, heading)
        if not (spot and _fits(die, self.dice)):
            x, y = self._landing_spot(die.make, face)
            die = replace(die, x=x, y=y, heading=heading)
        self._landed.appendleft(die)
        self.put(die)
        return die

    def put(self, die: VirtualDie) -> None:
        self._flights.append(Flight(die, (die.x, die.y), self._now(), self._now()))

    def remove(self, die: VirtualDie) -> None:
        self._flights = [flight for flight in self._flights if flight.die != die]

    def toss(
        self, faces: Sequence[int], places: Sequence[Spot] | None = None, seconds: float = 0.0
    ) -> None:
        """Like `add`, but they land anywhere, even where a die of their face has just lain."""
        self._lain.extend([[], [], []])
        surplus = len(self._flights) + len(faces) + len(self.rail) - _SET
        del self.rail[max(0, len(self.rail) - surplus) :]  # the last that were lifted are thrown
        self.add(faces, places, seconds)

    def slide(self, die: VirtualDie, to: VirtualDie, seconds: float = 0.0) -> None:
        """The die ends up as `to`, which may show another face."""
        now = self._now()
        self._flights[self.dice.index(die)] = Flight(to, (die.x, die.y), now, now + seconds, False)
        self._lain[0].append(to)

    def push_aside(self, die: VirtualDie, seconds: float = 0.0) -> VirtualDie:
        """Slide it to the first free spot along the left wall, and return it as it lies there."""
        others = [other for other in self.dice if other != die]
        rows = range(round(-TRAY_WIDTH / 2) + 15, round(TRAY_WIDTH / 2), 4)
        spots = (replace(die, x=_ASIDE + x, y=y) for x in range(0, 150, 28) for y in rows)
        aside = next(spot for spot in spots if _fits(spot, others))
        self.slide(die, aside, seconds)
        return aside

    def is_aside(self, die: VirtualDie) -> bool:
        return die.x == _ASIDE

    def remember(self, face: int, x: float, y: float, size: float) -> None:
        """Keep the next throw clear of a die that was seen at these pixels."""
        make = replace(self._drawer[0], size=size / self.lens.scale(_USUAL_SIZE))
        self._lain[0].append(VirtualDie(make, face, *self._spot_at(x, y), 0))

    def take(self, faces: Sequence[int]) -> None:
        """Lift one die of each of these faces onto the rail."""
        for face in faces:
            if sum(die.face == face for die in self.dice) < faces.count(face):
                raise ValueError(f"the tray has too few dice showing {face}")
        for face in faces:
            self.lift(next(die for die in self.dice if die.face == face))

    def lift(self, die: VirtualDie) -> None:
        self.remove(die)
        self.rail.append(die)

    def put_back(self, die: VirtualDie) -> None:
        """A die returns from the rail: to where it lay, if that is free."""
        self.rail.remove(die)
        if not _fits(die, self.dice):
            x, y = self._landing_spot(die.make, die.face)
            die = replace(die, x=x, y=y)
        self.put(die)

    def nudge(self, seconds: float = 0.0) -> None:
        """Every die slides about its own width, if it has the room."""
        for die in self.dice:
            others = [other for other in self.dice if other != die]
            for _ in range(_TRIES):
                angle, way = self._random.uniform(0, math.tau), 0.9 * die.make.size
                slid = replace(
                    die, x=die.x + way * math.cos(angle), y=die.y + way * math.sin(angle)
                )
                if _fits(slid, others):
                    self.slide(die, slid, seconds)
                    break

    def picture(self, width: int = PICTURE_WIDTH) -> Picture:
        lens = replace(self.lens, width=width)
        picture = scenery.empty_tray(lens).copy()
        dice = self.dice_now()
        # A die leans outward in perspective, so the inner one hides the outer.
        dice.sort(key=lambda die: (die.lift, -math.hypot(die.x, die.y)))
        for layer in zip(*(die_sprites(die, lens) for die in dice), strict=True):
            for sprite in layer:
                sprite.paint(picture)
        if self.hand:
            scenery.hand_sprite(Hand() if self.hand is True else self.hand, lens).paint(picture)
        if self.shadow is not None:
            scenery.shade(picture, self.shadow, lens)
        if any(self.shift):
            move = np.column_stack([np.eye(2), np.array(self.shift) * lens.scale()])
            size = (lens.width, lens.height)
            moved = cv2.warpAffine(picture, move, size, borderMode=cv2.BORDER_REPLICATE)
            picture = np.asarray(moved, np.uint8)
        return scenery.expose(picture, self.light, self._grain)

    def _spot_at(self, x: float, y: float) -> Spot:
        scale = self.lens.scale(_USUAL_SIZE)
        return (x - self.lens.width / 2) / scale, (y - self.lens.height / 2) / scale

    def _spare_make(self) -> Make:
        if len(self.dice) + len(self.rail) >= MOST_DICE:
            self.rail = []
        used = {die.make for die in self.dice + self.rail}
        spare = [make for make in self._drawer if make not in used]
        return self._random.choice([m for m in spare if m in self._drawer[:_SET]] or spare)

    def _landing_spot(self, make: Make, face: int) -> Spot:
        """A free spot clear of this face in the last few throws, or else the clearest there is."""
        dice = self.dice
        best, best_clearance = (0.0, 0.0), [-1.0]
        for _ in range(_TRIES):
            x, y = (self._random.uniform(-side, side) / 2 for side in (TRAY_LENGTH, TRAY_WIDTH))
            if not _fits(VirtualDie(make, face, x, y, 0), dice):
                continue
            clearance = [
                min([_CLEARANCE, *(_widths(old, x, y, make) for old in lain if old.face == face)])
                for lain in list(self._lain)[1:]
            ]
            if all(widths == _CLEARANCE for widths in clearance):
                return x, y
            if clearance > best_clearance:
                best, best_clearance = (x, y), clearance
        return best


def _widths(die: VirtualDie, x: float, y: float, make: Make) -> float:
    return math.hypot(die.x - x, die.y - y) / max(die.make.size, make.size)


def _fits(die: VirtualDie, others: Sequence[VirtualDie]) -> bool:
    reach = die.make.size * _HALF_DIAGONAL
    return (
        abs(die.x) + reach < TRAY_LENGTH / 2
        and abs(die.y) + reach < TRAY_WIDTH / 2
        and all(
            math.hypot(die.x - other.x, die.y - other.y) > reach + other.make.size * _HALF_DIAGONAL
            for other in others
        )
    )
