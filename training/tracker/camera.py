"""Turns ticks into a film's frames and their truth."""

from itertools import product
from typing import Any

import cv2
import mujoco
import numpy as np

from hardware.geometry import LENS_HEIGHT, WALL_HEIGHT, WALL_THICKNESS
from training.reader.chance import Chance
from training.tracker import scene
from training.tracker.film import FPS, HEIGHT, TRUTH, WIDTH, Array, Film, State, packed
from training.tracker.hand import (
    BONES,
    CUP_BASE,
    CUP_MOUTH,
    CUP_OUTSIDE,
    ELBOW,
    STAVES,
    attitude,
    in_tray,
    joints,
    towards,
)
from training.tracker.physics import Tick, top_face
from training.tracker.play import TRAITS, Play
from training.tracker.scene import HALF, RATE

_CORNERS = np.array(list(product((-1, 1), repeat=3)))
_CUP = np.array(
    [(x, y, z) for x, z in CUP_OUTSIDE * towards(STAVES).T for y in (CUP_BASE, CUP_MOUTH)]
)
_TICKS = RATE // FPS
_SLOW = np.array([1.0] * 3 + [0.03] * 4)  # a pose that changes less in a frame is at rest


def shoot(seed: int) -> Film:
    chance = Chance(f"film {seed}")
    traits = frozenset(trait for trait, share in TRAITS.items() if chance.happens(share))
    sizes = [chance.uniform(11.5, 20) for _ in range(6)]
    sizes = sizes[:1] * 6 if "matching" in traits else sizes
    play = Play(chance, sizes, traits)
    play.wait(0.3)
    play.film()
    return _Camera(chance, sizes, "matching" in traits).film(play.ticks, traits)


class _Camera:
    def __init__(self, chance: Chance, sizes: list[float], matching: bool) -> None:
        view = chance.uniform(38, 52) if chance.happens(0.92) else chance.uniform(22, 38)
        self._model, self._sizes = scene.looks(chance, sizes, matching, view), np.array(sizes)
        self._data = mujoco.MjData(self._model)
        self._renderer = mujoco.Renderer(self._model, 2 * HEIGHT, 2 * WIDTH)
        self._scale = HEIGHT / 2 / np.tan(np.radians(view / 2)) / LENS_HEIGHT
        self._ray = chance.uniform(0.1, 1.1) * towards(chance.angle())  # a shadow, for each mm up
        self._model.light_dir[0] = np.array([*self._ray, -1]) / np.hypot(1, np.hypot(*self._ray))
        self._skins = [chance.skin() if chance.happens(0.8) else chance.any_colour() for _ in "123"]
        self._sleeves = [chance.choice([skin, chance.colour()]) for skin in self._skins]
        self._girths = [chance.uniform(0.85, 1.25) for _ in "123"]
        self._leather = chance.choice([chance.wooden, chance.black, chance.colour])()
        self._exposure = chance.choice([1, 2, 2, 3, 5, 9])  # in ticks

    def film(self, ticks: list[Tick], traits: frozenset[str]) -> Film:
        frames, truth = list[bytes](), np.zeros((len(ticks) // _TICKS - 1, 6), TRUTH)
        was, touches, planes = ticks[0], np.zeros(6), np.zeros(0)
        for number, dice in enumerate(truth):
            end = (number + 2) * _TICKS
            tick, opened = ticks[end - 1], ticks[end - self._exposure]
            if (
                not frames
                or self._change(was, tick) > 0.01
                or self._change(ticks[max(0, end - 21)], was)
            ):
                shots = int(np.clip(self._change(opened, tick) / 3, 1, min(self._exposure, 4)))
                during = np.linspace(end - 1, end - self._exposure, shots).round().astype(int)
                planes = self._planes([ticks[k] for k in during])
                frames.append(packed(planes))
            else:
                frames.append(frames[-1])
            moves = (np.abs(tick.dice - was.dice) > _SLOW).any(axis=1)
            dice["state"] = np.where(moves, State.HANDLED if tick.handling else State.ROLLING, 1)
            dice["state"][tick.held] = State.HELD
            dice["state"][tick.dice[:, 1] < -800] = State.AWAY
            touches += dice["state"] >= State.HANDLED
            dice["touches"], dice["throws"] = touches, tick.throws
            self._place(dice, tick, np.maximum(planes[-1], planes[-2]))
            was = tick
        self._renderer.close()
        rings = (0, 0), (0, WALL_HEIGHT), (WALL_THICKNESS, WALL_HEIGHT)
        around = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
        outlines = [self._seen(np.c_[around * (HALF + out), [up] * 4]) for out, up in rings]
        return Film(traits, frames, truth, np.array(outlines))

    def _change(self, one: Tick, other: Tick) -> float:
        """The furthest that anything in view has moved, in millimetres."""
        near = np.abs(other.dice[:, :2]).max(axis=1) < 250
        hands = zip(one.hands, other.hands, strict=False)
        moves = [np.abs(a - b).max() for (a, _), (b, _) in hands if np.hypot(*b[:2]) < 285]
        others = abs(len(one.hands) - len(other.hands))
        return float(max(np.abs(one.dice - other.dice)[near].max(initial=0), others, *moves))

    def _seen(self, points: Array) -> Array:
        """Where the camera sees these points, in pixels."""
        scale = self._scale * LENS_HEIGHT / np.maximum(LENS_HEIGHT - points[:, 2:], 30)
        return np.asarray(points[:, :2] * scale * (1, -1) + (WIDTH / 2, HEIGHT / 2))

    def _cast(self, points: Array) -> Array:
        """Where it sees their shadows."""
        fallen = points[:, :2] + np.maximum(points[:, 2:], 0) * self._ray
        return self._seen(np.pad(fallen, ((0, 0), (0, 1))))

    def _place(self, dice: Array, tick: Tick, cover: Array) -> None:
        tops = tick.dice[:, :3] + np.outer(self._sizes / 2, (0, 0, 1))
        dice["x"], dice["y"] = self._seen(tops).T
        dice["size"] = self._sizes * self._scale * LENS_HEIGHT / (LENS_HEIGHT - tops[:, 2])
        dice["face"] = [top_face(pose[3:]) for pose in tick.dice]
        for die in dice:
            x, y, side = float(die["x"]), float(die["y"]), max(2, round(float(die["size"])))
            if side / 3 < x < WIDTH - side / 3 and side / 3 < y < HEIGHT - side / 3:
                patch = cv2.getRectSubPix(cover, (side, side), (x - 0.5, y - 0.5))
                die["visible"] = 1 - patch.mean() / 255

    def _planes(self, shots: list[Tick]) -> Array:
        """The frame of these ticks of open shutter, the last first."""
        layers = []
        for tick in shots:
            colours = self._draw(tick)
            layer = cv2.cvtColor(colours, cv2.COLOR_RGB2BGRA)
            layer[..., 3] = cv2.bitwise_not(cv2.inRange(colours, np.zeros(3), np.zeros(3)))
            layers.append(cv2.resize(layer, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA))
        things = np.mean(layers, axis=0).round().astype(np.uint8)
        return np.concatenate([things.transpose(2, 0, 1), self._masks(shots[0])])

    def _masks(self, tick: Tick) -> Array:
        """The shadows, the hands and the cup."""
        shadow, hands, cup = masks = np.zeros((3, HEIGHT, WIDTH), np.uint8)

        def fill(mask: Array, pixels: Array) -> None:
            hull = cv2.convexHull((16 * pixels - 8).clip(-9e4, 9e4).astype(np.int32))
            cv2.fillConvexPoly(mask, hull, (255,), cv2.LINE_AA, 4)

        for pose, size in zip(tick.dice, self._sizes, strict=True):
            mujoco.mju_quat2Mat(turned := np.zeros(9), pose[3:])
            fill(shadow, self._cast(size / 2 * _CORNERS @ turned.reshape(3, 3).T + pose[:3]))
        if tick.cup is not None:
            fill(shadow, self._cast(in_tray(_CUP, tick.cup)))
            fill(cup, self._seen(in_tray(_CUP, tick.cup)))
        for at, girth in ((joints(h), self._girths[n]) for h, n in self._near(tick)):
            nearness = LENS_HEIGHT / np.maximum(LENS_HEIGHT - at[:, 2], 60)
            cast, seen = (
                (16 * way(at) - 8).astype(int).tolist() for way in (self._cast, self._seen)
            )
            for a, b, radius in BONES:
                width = 2 * radius * girth * self._scale
                cv2.line(shadow, cast[a], cast[b], (255,), max(1, round(width)), shift=4)
                cv2.line(hands, seen[a], seen[b], (255,), round(width * nearness[a]), shift=4)
        return masks

    def _near(self, tick: Tick) -> list[tuple[Array, int]]:
        return [(hand, owner) for hand, owner in tick.hands if np.hypot(*hand[:2]) < 280]

    def _draw(self, tick: Tick) -> Array:
        """The dice, the hands and the cup, on black."""
        self._data.qpos[:] = tick.dice.ravel()
        mujoco.mj_kinematics(self._model, self._data)
        mujoco.mj_camlight(self._model, self._data)
        self._renderer.update_scene(self._data, "lens")
        kinds = mujoco.mjtGeom
        for hand, owner in self._near(tick):
            at = joints(hand)
            for a, b, radius in BONES:
                colour = (self._sleeves if b == ELBOW else self._skins)[owner]
                bone = self._add(kinds.mjGEOM_CAPSULE, colour)
                radius *= self._girths[owner]
                mujoco.mjv_connector(bone, kinds.mjGEOM_CAPSULE, radius, at[a], at[b])
        if (cup := tick.cup) is not None:
            ends = in_tray(np.array([(0, CUP_BASE - 4, 0), (0, CUP_BASE, 0)]), cup)
            base = self._add(kinds.mjGEOM_CYLINDER, 0.6 * self._leather)
            mujoco.mjv_connector(base, kinds.mjGEOM_CYLINDER, CUP_OUTSIDE, *ends)
            for c, s in map(towards, np.linspace(0, 2 * np.pi, 24, endpoint=False)):
                stave = self._add(kinds.mjGEOM_BOX, self._leather)
                stave.size[:] = 2, (CUP_MOUTH - CUP_BASE) / 2, 5
                stave.pos[:] = in_tray(np.array([36 * c, (CUP_MOUTH + CUP_BASE) / 2, 36 * s]), cup)
                stave.mat[:] = attitude(cup) @ np.array([[c, 0, -s], [0, 1, 0], [s, 0, c]])
        return np.asarray(self._renderer.render())

    def _add(self, kind: Any, colour: Array) -> Any:
        shapes, rgba = self._renderer.scene, np.array([*colour[::-1], 1], np.float32)
        geom, shapes.ngeom = shapes.geoms[shapes.ngeom], shapes.ngeom + 1
        mujoco.mjv_initGeom(geom, kind, np.zeros(3), np.zeros(3), np.eye(3).ravel(), rgba)
        geom.specular = 0.1
        return geom
