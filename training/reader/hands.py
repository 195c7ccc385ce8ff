"""A hand and its forearm, open, curled or pinching, in any skin or a glove."""

import math

import numpy as np

from training.reader import textures
from training.reader.chance import UP, Chance, Vector, turn
from training.reader.materials import any_surface, paint
from training.reader.records import Record
from training.reader.textures import TextureBank

# In the hand's own frame the wrist is the origin, x runs to the fingers and z is its back.
_ACROSS = np.array([0.0, 1.0, 0.0])
_FINGERS = ((1.7, 4.6), (0.55, 5.1), (-0.6, 4.7), (-1.7, 3.8))  # Each knuckle's y, and a length.
_JOINTS = (0.45, 0.3, 0.25)

Bone = tuple[Vector, Vector, float, float, float]


def make_hand(
    hand: Record, chance: Chance, bank: TextureBank, over: Vector, ceiling: float
) -> None:
    """A hand over this place on the floor, no higher than the ceiling."""
    bones = _bones(chance)
    size = chance.uniform(0.55, 1.15)
    roll = chance.choice([chance.gauss(0, 0.3), chance.gauss(0, 0.3), chance.angle()])
    pose = turn(UP, chance.angle()) @ turn(_ACROSS, chance.uniform(0, 0.3))
    pose = size * pose @ turn(np.array([1.0, 0, 0]), roll) * (1, chance.choice([-1, 1]), 1)
    ends = np.array([bone[:2] for bone in bones]) @ pose.T
    ends += over - ends[chance.randrange(1, len(ends)), 1]
    ends[..., 2] += chance.scale(0.6, max(0.7, ceiling / 2)) - ends[2:, :, 2].min()
    ends[..., 2] = ends[..., 2].clip(0.4, ceiling)
    hand["bones"] = [
        (start, end, size * bone[2], size * bone[3], bone[4])
        for (start, end), bone in zip(ends, bones, strict=True)
    ]
    hand["present"], hand["blend"] = 1, chance.uniform(0.5, 1.2) / size
    hand["flatness"] = chance.uniform(0.5, 1) * chance.happens(0.25)

    gloved = chance.happens(0.1)
    tone = chance.any_colour() if gloved else chance.skin() * chance.choice([1, 1, 0.6])
    mottled = tone * (1 - chance.scale(0.02, 0.35) * np.array([1, 1, chance.uniform(0.4, 1)]))
    skin = hand["skin"]
    paint(skin, chance, bank.pick(chance, textures.clouds), chance.scale(3, 20), mottled, tone)
    skin["gloss"], skin["roughness"] = chance.random(), chance.uniform(0.3, 0.7)
    skin["grain"], skin["ripple"] = chance.scale(0.02, 0.4), chance.scale(0.02, 0.35)
    skin["grain_scale"] = chance.scale(0.008, 0.08)
    any_surface(hand["sleeve"], chance, bank, chance.scale(5, 30))
    hand["sleeve"]["mirror"] = 0


def _bones(chance: Chance) -> list[Bone]:
    arm = turn(UP, chance.gauss(0, 0.25)) @ np.array([-1.0, 0, 0])
    cuff = chance.choice([30, chance.uniform(2.5, 9)])
    plump = chance.uniform(0.85, 1.2)
    bones: list[Bone] = [
        (40 * arm, cuff * arm, 3, 2.3, 0),
        (30 * arm, 0.5 * arm, 3.2 * plump, 1.45 * plump, 0),
    ]
    curl, spread = chance.choice([0.3, 0.8, 1.5]) * chance.random(), chance.uniform(0, 0.2)
    nail = chance.uniform(0, 0.7)

    def digit(start: Vector, pose: Vector, length: float, radius: float, bend: float) -> None:
        for joint, share in enumerate(_JOINTS):
            pose = pose @ turn(_ACROSS, bend)
            end = start + pose[:, 0] * share * length
            bones.append((start, end, radius, 0.9 * radius, nail * (joint == 2)))
            start, radius = end, 0.9 * radius

    for y, length in _FINGERS:
        knuckle = np.array([5.2 - 0.25 * abs(y - 0.5), y, 0])
        bones.append((np.array([0.6, 0.45 * y, 0]), knuckle, 1.0 * plump, 0.72 * plump, 0))
        bend = chance.uniform(0, 1.4) if chance.happens(0.12) else curl + chance.gauss(0, 0.08)
        digit(knuckle, turn(UP, spread * y), length, 0.6 * plump, bend)
    thumb = turn(UP, chance.uniform(0.35, 1.1)) @ turn(np.array([1.0, 0, 0]), -math.pi / 4)
    digit(np.array([1.0, 1.2, -0.3]), thumb, 6, 0.8 * plump, chance.uniform(0, 0.45))
    return bones
