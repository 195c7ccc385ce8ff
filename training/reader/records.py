"""The records that describe a scene, shared by Python and the ray tracer.

Lengths are in widths of an ordinary die, z is up, and the floor is at zero. Colours are linear
blue, green and red. Every field is made of 32-bit floats, which spares us any padding.
"""

from typing import Any

import numpy as np

Record = Any  # One element of an array of the types below; numpy cannot type its fields.

FRAME = 256  # A scene's picture is this many pixels each way.
MOST_SOLIDS = 40
HAND_BONES = 21
PHOTO_SIZE = 1024
TEXTURE_SIZE = 512

# What a solid is, where it is not a die with a face of 1 to 6.
CLUTTER = 0
ODD_DIE = 7
UNLABELLED = 8

_FLOAT = np.dtype(np.float32)
_VEC = np.dtype((np.float32, 3))


def _record(**fields: np.dtype[Any] | tuple[np.dtype[Any], int]) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()))


MATERIAL = _record(
    dark=_VEC,  # The texture's brightness blends these two colours,
    light=_VEC,
    own_colour=_FLOAT,  # and this much of its own colour shows through.
    texture=_FLOAT,
    u=_VEC,  # Where a point lies in the texture: u . point + shift.x, and v likewise.
    v=_VEC,
    shift=_VEC,
    grain=_FLOAT,
    grain_scale=_FLOAT,
    gloss=_FLOAT,
    roughness=_FLOAT,
    ripple=_FLOAT,
    mirror=_FLOAT,
)
SIDE = _record(
    pips=_FLOAT,  # One bit for each place in a grid of three by three,
    across=_FLOAT,  # whose steps are (across, 0) and (0, down).
    down=_FLOAT,
    radius=_FLOAT,
    colour=_VEC,
    glyph=_FLOAT,  # A texture printed in place of pips, or zero.
)
SOLID = _record(
    face=_FLOAT,
    cocked=_FLOAT,
    stacked=_FLOAT,
    centre=_VEC,
    axes=(_VEC, 3),
    half=_VEC,  # A box, with its upright edges rounded by `corner` and the others by `edge`,
    corner=_FLOAT,
    edge=_FLOAT,
    ball=_FLOAT,  # cut down to a ball of this radius.
    drift=_VEC,  # How far it moves while the shutter is open,
    spin=_FLOAT,  # and how far it rolls about its x axis.
    material=MATERIAL,
    sides=(SIDE, 6),  # +x, -x, +y, -y, +z, -z
    dimple=_FLOAT,
    dish=_FLOAT,  # Moulded sides sink a little, most of all round the pips.
    pip_gloss=_FLOAT,
    pip_metal=_FLOAT,
    ring=_FLOAT,  # The pips are rings, hollow to this part of their radius.
    square_holes=_FLOAT,
    wear=_FLOAT,
    panel=_FLOAT,  # The radius of a disc of another colour on each side.
    panel_colour=_VEC,
    clarity=_FLOAT,
    ghost=_FLOAT,  # How strongly the far pips show through.
)
WALL = _record(
    height=_FLOAT,
    centre=_VEC,
    half=_VEC,
    corner=_FLOAT,
    thickness=_FLOAT,
    slope=_FLOAT,
    material=MATERIAL,
    outside=MATERIAL,
)
BONE = _record(start=_VEC, end=_VEC, start_radius=_FLOAT, end_radius=_FLOAT, nail=_FLOAT)
HAND = _record(
    present=_FLOAT,
    bones=(BONE, HAND_BONES),  # The first is the sleeve.
    blend=_FLOAT,
    flatness=_FLOAT,
    skin=MATERIAL,
    sleeve=MATERIAL,
)
LAMP = _record(place=_VEC, colour=_VEC, softness=_FLOAT)
CAMERA = _record(eye=_VEC, right=_VEC, down=_VEC, ahead=_VEC, focal_x=_FLOAT, focal_y=_FLOAT)
SCENE = _record(
    photo=_FLOAT,  # Counted from 1. Then the floor is that photo, and the solids only label it.
    camera=CAMERA,
    ambient=_VEC,
    fill=_FLOAT,  # The part of it that reaches upright sides.
    lamps=(LAMP, 2),
    shade=MATERIAL,  # A pattern of shadow in the first lamp's light.
    shade_edge=_FLOAT,
    surroundings=_FLOAT,  # The texture that glossy things reflect.
    occlusion=_FLOAT,
    floor=MATERIAL,
    wall=WALL,
    hand=HAND,
    count=_FLOAT,
    solids=(SOLID, MOST_SOLIDS),
)
# A square of a scene's picture to render, and the solid whose pips it is to mark.
WINDOW = _record(scene=_FLOAT, x=_FLOAT, y=_FLOAT, pitch=_FLOAT, subject=_FLOAT)
# How a solid's top appears in its scene's picture.
SIGHTING = _record(
    face=_FLOAT,  # Below zero where there is no solid.
    x=_FLOAT,
    y=_FLOAT,
    size=_FLOAT,
    lean_x=_FLOAT,  # Its upward axis, across the line of sight.
    lean_y=_FLOAT,
    cocked=_FLOAT,
    stacked=_FLOAT,
    hidden=_FLOAT,  # The part of it that something covers.
    margin=_FLOAT,  # From where pips can be to the picture's edge, in widths.
    streak=_FLOAT,  # In widths.
    shadow_x=_FLOAT,  # Where one of the lamps throws the shadow of its top.
    shadow_y=_FLOAT,
)


def as_header() -> str:
    """The records and their constants, in C++."""
    records = {
        "Material": MATERIAL,
        "Side": SIDE,
        "Solid": SOLID,
        "Wall": WALL,
        "Bone": BONE,
        "Hand": HAND,
        "Lamp": LAMP,
        "Camera": CAMERA,
        "Scene": SCENE,
        "Window": WINDOW,
        "Sighting": SIGHTING,
    }
    names = {_FLOAT: "float", _VEC: "Triple"} | {record: name for name, record in records.items()}

    def declare(name: str, field: np.dtype[Any]) -> str:
        if field in names or not field.subdtype:
            return f"{names[field]} {name};"
        return f"{names[field.subdtype[0]]} {name}[{field.shape[0]}];"

    lines = [
        f"constexpr int FRAME = {FRAME}, MOST_SOLIDS = {MOST_SOLIDS}, HAND_BONES = {HAND_BONES};",
        f"constexpr int PHOTO_SIZE = {PHOTO_SIZE}, TEXTURE_SIZE = {TEXTURE_SIZE};",
    ]
    for name, record in records.items():
        fields = " ".join(declare(field, record[field]) for field in record.names or ())
        lines.append(f"struct {name} {{ {fields} }};")
    return "\n".join(lines) + "\n"
