"""Drawn trays of many shapes and materials, each with where its dice can appear in the picture."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision import Tray

SIZE = (800, 600)
FELT, RED_FELT, OAK, PINE = (62, 108, 34), (40, 36, 140), (70, 110, 160), (130, 180, 215)
CARDBOARD, BLACK, WHITE, GREY = (105, 150, 185), (42, 40, 38), (222, 226, 228), (130, 128, 126)
# Floor, walls and rim.
MATERIALS = {
    "felt": (FELT, FELT, BLACK),
    "felt in wood": (RED_FELT, OAK, OAK),
    "wood": (PINE, PINE, PINE),
    "shoebox": (CARDBOARD, CARDBOARD, CARDBOARD),
    "white box": (WHITE, WHITE, WHITE),
    "black plastic": (BLACK, BLACK, BLACK),
}
SHAPES = ("rectangle", "round", "rounded", "hexagon", "octagon")
TABLES = ("plain", "grain", "planks", "tiles", "cloth")


def depths(outline, points):
    """How many pixels inside the outline each of these points of a scene lies."""
    return np.array([Tray(outline.corners).depth(x, y, *SIZE) for x, y in points])


@dataclass(frozen=True)
class Scene:
    shape: str | None = "rectangle"
    material: str = "felt"
    table: str = "grain"
    table_colour: tuple = OAK
    wall: float = 30  # millimetres, like all lengths here
    rim: float = 6
    height: float = 280
    offset: tuple = (0, 0)
    turn: float = 0  # degrees
    tilt: float = 0
    barrel: float = 0
    sun: tuple | None = None  # the edge of a hard shadow: its direction, and how far off centre
    emblem: bool = False  # a ring printed on the floor
    light: float = 1
    seed: int = 0

    @classmethod
    def random(cls, seed):
        random = np.random.default_rng(seed)

        def one_of(*choices):
            return choices[random.integers(len(choices))]

        return cls(
            shape=one_of("rectangle", "rectangle", "round", *SHAPES),
            material=one_of(*MATERIALS),
            table=one_of(*TABLES),
            table_colour=one_of(OAK, PINE, WHITE, GREY, (120, 70, 40)),
            wall=random.uniform(12, 50),
            rim=one_of(2, 4, 6, 10, 20),
            height=random.uniform(230, 380),
            offset=tuple(random.normal(0, one_of(6, 6, 30), 2)),
            turn=random.normal(0, one_of(2, 2, 15)),
            tilt=random.normal(0, 4),
            barrel=one_of(0, 0, 0.03),
            sun=one_of(None, None, (random.uniform(0, 360), random.uniform(-80, 80))),
            emblem=random.random() < 0.2,
            light=random.uniform(0.4, 1.1),
            seed=seed,
        )

    def ring(self, grow, z):
        """The tray's shape, this much larger and this high up, in pixels."""
        angles = np.linspace(0, 2 * np.pi, 96, endpoint=False)
        if self.shape in ("rectangle", "rounded", None):
            radius = 25 + grow if self.shape == "rounded" else 0
            signs = np.sign([np.cos(angles + 0.01), np.sin(angles + 0.01)]).T
            arcs = radius * np.column_stack([np.cos(angles), np.sin(angles)])
            corners = signs * (np.array([100, 75]) + grow - radius) + arcs
            corners = corners if radius else corners[::24]
        else:
            sides = {"round": 96, "hexagon": 6, "octagon": 8}[self.shape]
            radius = (75 + grow) / np.cos(np.pi / sides)
            corners = radius * np.column_stack([np.cos(angles), np.sin(angles)])[:: 96 // sides]
        steps = np.linspace(0, 1, 96 // len(corners), endpoint=False)[:, None]
        ends = np.roll(corners, -1, axis=0)
        points = np.concatenate([a + steps * (b - a) for a, b in zip(corners, ends, strict=True)])
        return self._project(np.column_stack([points, np.full(96, z)]))

    def reach(self):
        """Where the tops of the smallest and the largest dice are seen, lying against the walls."""
        points = np.concatenate([self.ring(-size / 2, size) for size in (10, 25)])
        return points[((points >= 0) & (points < SIZE)).all(axis=1)]

    def beside(self):
        """Where counters on a rail around the tray are seen."""
        points = self.ring(self.rim + 14, self.wall + 16)
        return points[((points >= 0) & (points < SIZE)).all(axis=1)]

    def picture(self):
        random = np.random.default_rng(self.seed)
        picture = self._table(random)
        if self.shape:
            self._draw_tray(picture, random)
        x, y = np.meshgrid(*(np.arange(side, dtype=np.float32) - side / 2 for side in SIZE))
        light = self.light * (1 - 0.25 * (x * x + y * y) / 500**2)
        if self.sun:
            across = x * np.cos(np.radians(self.sun[0])) + y * np.sin(np.radians(self.sun[0]))
            light *= 0.75 + 0.25 * np.clip((across - 2 * self.sun[1]) / 2, -1, 1)
        picture = cv2.GaussianBlur(picture, (0, 0), 0.8) * light[..., None]
        noise = 2.5 * random.standard_normal(picture.shape, np.float32)
        return (picture + noise).clip(0, 255).astype(np.uint8)

    def _project(self, points):
        turn, tilt = (
            cv2.Rodrigues(np.radians(axis))[0] for axis in ([0, 0, self.turn], [self.tilt, 0, 0])
        )
        x, y, z = tilt @ turn @ points.T
        seen = (np.column_stack([x, y]) + self.offset) / (self.height - z)[:, None]
        seen /= 1 + self.barrel * (seen**2).sum(axis=1, keepdims=True) / 0.36
        return seen * SIZE[0] / 1.2 + np.divide(SIZE, 2)

    def _table(self, random):
        def mottle(columns, rows, strength):
            coarse = random.normal(0, strength, (rows, columns)).astype(np.float32)
            return cv2.resize(coarse, SIZE, interpolation=cv2.INTER_CUBIC)

        shade = 1 + mottle(12, 9, 0.02)
        if self.table in ("grain", "planks"):
            shade += mottle(5, 120, 0.06) + mottle(16, 300, 0.03)
        if self.table in ("planks", "tiles"):
            for row in range(random.integers(150), SIZE[1], 230):
                shade[row : row + 4] *= 0.5
        if self.table == "tiles":
            for column in range(random.integers(150), SIZE[0], 290):
                shade[:, column : column + 4] *= 0.5
        if self.table == "cloth":
            shade += mottle(90, 70, 0.1)
        return shade[..., None] * np.array(self.table_colour, np.float32)

    def _draw_tray(self, picture, random):
        def fill(points, colour, shade=1.0):
            mask = np.zeros(picture.shape[:2], np.uint8)
            cv2.fillPoly(mask, [np.rint(points * 8).astype(np.int32)], 1, cv2.LINE_8, 3)
            picture[mask > 0] = np.multiply(colour, shade)

        floor, walls, rim = MATERIALS[self.material]
        bottom, top, outer = (
            self.ring(0, 0),
            self.ring(0, self.wall),
            self.ring(self.rim, self.wall),
        )
        lamp = random.uniform(0, 2 * np.pi)
        shadow = np.zeros(picture.shape[:2], np.float32)
        cast = outer + 0.4 * self.wall * np.array([np.cos(lamp), np.sin(lamp)])
        cv2.fillPoly(shadow, [cast.astype(np.int32)], 0.35)
        picture *= 1 - cv2.GaussianBlur(shadow, (0, 0), 1 if self.sun else 6)[..., None]
        fill(outer, rim, 1.08)
        for index in range(96):
            ends = [index, (index + 1) % 96]
            dx, dy = bottom[ends[1]] - bottom[index]
            shade = 0.76 + 0.2 * np.sin(np.arctan2(dy, dx) - lamp)
            quad = np.rint(np.concatenate([bottom[ends], top[ends[::-1]]]) * 8).astype(np.int32)
            cv2.fillConvexPoly(picture, quad, np.multiply(walls, shade).tolist(), cv2.LINE_8, 3)
        fill(bottom, floor)
        if self.emblem:
            cv2.polylines(picture, [self.ring(-20, 0).astype(np.int32)], True, (90, 190, 220), 3)
