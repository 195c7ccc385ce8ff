"""A tray and six dice as MuJoCo models: one to be seen, and one for the physics."""

from itertools import product
from typing import Any

import cv2
import mujoco
import numpy as np

from hardware.geometry import LENS_HEIGHT, TRAY_LENGTH, TRAY_WIDTH
from training.reader.chance import Chance
from training.tracker.film import HEIGHT, WIDTH, Array
from training.tracker.hand import CUP_BASE, CUP_INSIDE, CUP_MOUTH, STAVES, towards

HALF = np.array([TRAY_LENGTH, TRAY_WIDTH]) / 2
RATE, STEPS = 150, 12  # ticks a second, and steps of the physics in a tick
PADS = 20  # spheres that touch dice: two on each finger of two hands
UP = {1: (0, 0, 1), 6: (0, 0, -1), 2: (1, 0, 0), 5: (-1, 0, 0), 3: (0, 1, 0), 4: (0, -1, 0)}
_PIPS = {1: "4", 2: "08", 3: "048", 4: "0268", 5: "02468", 6: "023568"}  # cells of a 3 x 3 grid


def looks(chance: Chance, sizes: list[float], matching: bool, view: float) -> Any:
    """The dice under a light and a camera with this vertical view, in degrees."""
    files, assets, bodies = {}, "", ""
    for n, size in enumerate(sizes):
        if not (matching and n):
            skin, mesh = _skin(chance), _rounded_cube(size / 2, size * chance.uniform(0.05, 0.22))
        files[f"{n}.png"] = skin
        assets += f"""<texture name="{n}" type="2d" file="{n}.png"/><mesh name="{n}" {mesh}/>
            <material name="{n}" texture="{n}" specular=".4" shininess=".6"/>"""
        bodies += f'<body><freejoint/><geom type="mesh" mesh="{n}" material="{n}"/></body>'
    ambient, lamp = chance.uniform(0.3, 0.55), chance.uniform(0.3, 0.6)
    xml = f"""<mujoco><statistic extent="300" center="0 0 0"/><asset>{assets}</asset>
        <visual><global offwidth="{2 * WIDTH}" offheight="{2 * HEIGHT}"/><map znear=".1"/>
          <quality offsamples="0" shadowsize="0" numslices="10" numstacks="3" numquads="1"/>
          <headlight ambient="{_words([ambient] * 3)}" diffuse=".2 .2 .2" specular="0 0 0"/>
        </visual><worldbody><camera name="lens" pos="0 0 {LENS_HEIGHT}" fovy="{view}"/>
          <light type="directional" diffuse="{_words([lamp] * 3)}" specular=".4 .4 .4"/>
          {bodies}</worldbody></mujoco>"""
    return mujoco.MjModel.from_xml_string(xml, files)


def physics(chance: Chance, sizes: list[float], rucked: bool) -> Any:
    """The dice, a cup and the fingers' pads, which are too heavy for dice to move."""
    cloth = (
        f'priority="1" friction="{chance.uniform(0.3, 0.8)}" '
        f'solref="-4e5 -{chance.uniform(110, 300)}"'
    )
    xml = f'<geom type="plane" size="105 80 1" {cloth}/>'
    for x, y in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        at, size = _words((HALF + 10) * (x, y)), "10 95" if x else "120 10"
        xml += f'<geom type="box" pos="{at} 30" size="{size} 30" {cloth}/>'
        ends = [[*(HALF - 8) * (x + y * k, y + x * k), -14] for k in (-1, 1)]
        xml += rucked * f'<geom type="capsule" size="20" fromto="{_words(ends)}" {cloth}/>'
    for n, width in enumerate(sizes):
        xml += f"""<body><freejoint/><geom name="die{n}" type="box" size="{_words([width / 2] * 3)}"
            friction=".25" solref="-4e5 -170" density=".0012" contype="9" conaffinity="3"/>
            </body>"""
    cup = 'type="box" contype="0" conaffinity="8" priority="2" friction=".3" solref="-2e5 -400"'
    xml += f'<body gravcomp="1"><freejoint/><geom {cup} size="38 6 38" pos="0 {CUP_BASE - 6} 0"/>'
    for angle in STAVES:
        across, up = (CUP_INSIDE + 3) * towards(angle)
        xml += f"""<geom {cup} size="3 {(CUP_MOUTH - CUP_BASE) / 2} 11"
            pos="{across} {(CUP_MOUTH + CUP_BASE) / 2} {up}" euler="0 {-np.degrees(angle)} 0"/>"""
    slides = "".join(f'<joint type="slide" axis="{_words(axis)}"/>' for axis in np.eye(3))
    pad = f"""<body gravcomp="1">{slides}<geom size="8" contype="2" conaffinity="0" priority="2"
        solref=".012 1" friction=".6"/></body>"""
    return mujoco.MjModel.from_xml_string(f"""<mujoco><option timestep="{1 / (RATE * STEPS)}"
        gravity="0 0 -9810"/><worldbody>{xml}</body>{PADS * pad}</worldbody></mujoco>""")


def _words(numbers: Any) -> str:
    return " ".join(f"{n:.5g}" for n in np.ravel(numbers))


def _skin(chance: Chance) -> bytes:
    """Face n takes the nth sixth."""
    body = chance.choice([chance.white, chance.vivid, chance.vivid, chance.any_colour])()
    ink = chance.black() if body.mean() > chance.uniform(0.35, 0.55) else chance.white()
    skin = np.full((32, 192, 3), 255 * body, np.uint8)
    pitch, radius = chance.uniform(7.3, 9), chance.uniform(2.4, 3.6)
    for face, cell in ((n, int(digit)) for n, cells in _PIPS.items() for digit in cells):
        x, y = face * 32 - 16 + (cell % 3 - 1) * pitch, 16 + (cell // 3 - 1) * pitch
        at = round(16 * x - 8), round(16 * y - 8)
        cv2.circle(skin, at, round(16 * radius), (255 * ink).tolist(), -1, cv2.LINE_AA, 4)
    return cv2.imencode(".png", skin)[1].tobytes()


def _rounded_cube(half: float, radius: float) -> str:
    grid = [-half, radius - half, half - radius, half]
    points, normals, uv, triangles = list[Array](), list[Array](), [], list[int]()
    for (face, up), i, j in product(UP.items(), range(4), range(4)):
        across = np.roll(up, 1)
        flat = half * np.array(up) + grid[i] * across + grid[j] * np.cross(up, across)
        core, k = np.clip(flat, radius - half, half - radius), len(points)
        normals.append((flat - core) / np.linalg.norm(flat - core))
        points.append(core + radius * normals[-1])
        uv.append(((face - 0.5 + grid[i] / half / 2) / 6, 0.5 + grid[j] / half / 2))
        triangles += [k, k + 4, k + 5, k, k + 5, k + 1] if i < 3 and j < 3 else []
    return (
        f'vertex="{_words(points)}" normal="{_words(normals)}" texcoord="{_words(uv)}" '
        f'face="{_words(triangles)}"'
    )
