"""Draw painted solids as an illustration: soft shadows, outlines and labels."""

import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import mitsuba
import numpy as np
from manifold3d import Manifold
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from hardware.box.export import triangles

Vector = tuple[float, float, float]
Painted = list[tuple[Manifold, Vector]]
Pixels = NDArray[np.float32]

_OVERSAMPLE = 2
_INK = (30, 36, 48)


@dataclass(frozen=True)
class Viewpoint:
    """Where a picture is taken from. Its angle is across the picture, in degrees."""

    eye: Vector
    target: Vector
    angle: float
    size: tuple[int, int]
    up: Vector = (0, 0, 1)
    sun: Vector = (0.45, 0.3, -1)

    def pixel(self, point: Vector) -> tuple[float, float]:
        ahead = np.subtract(self.target, self.eye)
        right = np.cross(ahead, self.up)
        axes = np.array([right, np.cross(ahead, right), ahead])
        across, down, depth = axes @ np.subtract(point, self.eye) / np.linalg.norm(axes, axis=1)
        scale = self.size[0] / 2 / np.tan(np.radians(self.angle / 2)) / depth
        return self.size[0] / 2 + scale * across, self.size[1] / 2 + scale * down


def _trace(things: Iterable[Painted], viewpoint: Viewpoint) -> list[Pixels]:
    """Each pixel's light, paint, normal and place."""
    mitsuba.set_variant("scalar_rgb")
    width, height = (_OVERSAMPLE * side for side in viewpoint.size)
    scene = {
        "type": "scene",
        "integrator": {
            "type": "aov",
            "aovs": "paint:albedo,normal:geo_normal,place:position",
            "light": {"type": "direct", "emitter_samples": 4, "bsdf_samples": 1},
        },
        "sensor": {
            "type": "perspective",
            "fov": viewpoint.angle,
            "to_world": mitsuba.ScalarTransform4f().look_at(
                viewpoint.eye, viewpoint.target, viewpoint.up
            ),
            "film": {
                "type": "hdrfilm",
                "width": width,
                "height": height,
                "filter": {"type": "box"},
            },
        },
        "sky": {"type": "constant", "radiance": 0.9},
        "sun": {"type": "directional", "direction": viewpoint.sun, "irradiance": 1.2},
    }
    with tempfile.TemporaryDirectory() as folder:
        for index, (solid, colour) in enumerate(piece for thing in things for piece in thing):
            path = Path(folder, f"{index}.ply")
            triangles(solid).export(path)
            scene[f"piece{index}"] = {
                "type": "ply",
                "filename": str(path),
                "face_normals": True,
                "bsdf": {"type": "diffuse", "reflectance": {"type": "rgb", "value": colour}},
            }
        return np.split(np.array(mitsuba.render(mitsuba.load_dict(scene), spp=1)), 4, axis=2)


def _same_surface(normal: Pixels, place: Pixels, step: int, axis: int) -> NDArray[np.bool_]:
    """Whether each pixel shows the same smooth surface as the one so many steps before it."""
    facing = np.einsum("yxc,yxc->yx", normal, np.roll(normal, step, axis))
    apart = np.einsum("yxc,yxc->yx", normal, np.roll(place, step, axis) - place)
    sky = ~normal.any(axis=2)
    return np.asarray((facing > 0.88) & (np.abs(apart) < 0.5) | sky & np.roll(sky, step, axis))


def render(things: Iterable[Painted], viewpoint: Viewpoint) -> Image.Image:
    light, paint, normal, place = _trace(things, viewpoint)
    paint[~paint.any(axis=2)] = 1
    # Few rays leave noise, which is blurred away within each surface.
    shade = light.sum(axis=2) / paint.sum(axis=2)
    for step in (1, 1, 2, 3, 4, 6):
        for axis in (0, 1):
            before = _same_surface(normal, place, step, axis)
            after = np.roll(before, -step, axis)
            beside = before * np.roll(shade, step, axis) + after * np.roll(shade, -step, axis)
            shade = (shade + beside) / (1.0 + before + after)
    outline = ~(_same_surface(normal, place, 1, 0) & _same_surface(normal, place, 1, 1))
    outline[0] = outline[:, 0] = False
    shade = np.where(outline, 0.2, 1) * np.minimum(
        0.25 + 0.95 * shade / np.percentile(shade, 70), 1.12
    )
    colours = (paint * shade[..., None]).clip(0, 1) ** (1 / 2.2)
    return Image.fromarray((255 * colours).round().astype(np.uint8)).reduce(_OVERSAMPLE)


def label(picture: Image.Image, at: tuple[float, float], text: str, away: tuple[int, int]) -> None:
    """Name a point, with a line to its name so many pixels away."""
    draw = ImageDraw.Draw(picture)
    font = ImageFont.load_default(19)
    name_at = at[0] + away[0], at[1] + away[1]
    draw.line((at, name_at), _INK, 2)
    draw.circle(at, 4, "white", _INK, 2)
    left, top, right, bottom = draw.textbbox(name_at, text, font, "mm")
    draw.rounded_rectangle((left - 9, top - 7, right + 9, bottom + 7), 7, _INK)
    draw.text(name_at, text, "white", font, "mm")
