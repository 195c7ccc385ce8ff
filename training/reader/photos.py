"""Real photos with loose boxes, as scenes whose floor is the photo."""

import csv
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from training.reader.chance import UP, Chance, turn
from training.reader.models import FaceNet
from training.reader.records import FRAME, MOST_SOLIDS, PHOTO_SIZE, UNLABELLED, Record
from training.reader.scenes import aim_camera, any_stretch
from vision.networks import CROP, CROP_SPAN, KINDS, NO_DIE
from vision.pictures import load_picture

_HELD_OUT = 12  # One photo in this many is never trained on.


@dataclass(frozen=True)
class Label:
    """A die in a photo. Its place and size are fractions of the photo."""

    face: int
    x: float
    y: float
    size: float
    hard: bool = False  # whether the network could not name it


def load_photos(folder: Path) -> tuple[Tensor, list[list[Label]]]:
    """The photos that a folder's boxes.csv names, made square, and the labels of each."""
    labels = defaultdict(list)
    with (folder / "boxes.csv").open() as file:
        for row in csv.DictReader(file):
            x, y, width, height = (float(row[key]) for key in ("x", "y", "width", "height"))
            labels[row["file"]].append(Label(int(row["face"]), x, y, 0.33 * (width + height)))

    def load(name: str) -> Tensor:
        picture = load_picture(folder / name)
        way = cv2.INTER_AREA if len(picture) > PHOTO_SIZE else cv2.INTER_CUBIC
        return torch.from_numpy(cv2.resize(picture, (PHOTO_SIZE, PHOTO_SIZE), interpolation=way))

    with ThreadPoolExecutor() as pool:
        return torch.stack(list(pool.map(load, labels))), list(labels.values())


@torch.no_grad()
def tighten(photos: Tensor, labels: list[list[Label]], net: FaceNet) -> list[list[Label]]:
    """Moves each box onto its die's top face, and unlabels those that the network is sure are off.

    Prints how many dice it names as labelled, which on the held-out photos measures the network.
    """
    which = [number for number, dice in enumerate(labels) for _ in dice]
    flat = [label for dice in labels for label in dice]
    boxes = torch.tensor([(label.x, label.y, label.size) for label in flat], device=photos.device)
    squares = boxes.clone()
    was_training = net.training
    net.eval()
    for _ in range(3):
        rows = torch.cat([net(crops)[0] for crops in _crops(photos, which, squares).split(128)])
        squares[:, :2] += rows[:, KINDS : KINDS + 2] * squares[:, 2:]
        squares[:, 2] *= rows[:, KINDS + 2].clamp(-0.5, 0.5).exp()
    net.train(was_training)
    strayed = (squares - boxes)[:, :2].norm(dim=1) > 0.6 * boxes[:, 2]
    belief, seen = rows[:, :KINDS].softmax(1).max(1)
    lost = strayed | (seen == NO_DIE)
    squares[lost] = boxes[lost]
    right = seen.cpu() == torch.tensor([label.face for label in flat])
    held_out = torch.tensor(which) % _HELD_OUT == 0
    for name, part in ("trained on", right[~held_out]), ("held out", right[held_out]):
        print(f"photos {name}: {int(part.sum())} of {len(part)} dice as labelled")
    # A die that the network does not see at all is its own fault, and no fault of the label.
    off = ~right & ((seen > NO_DIE) & (belief > 0.97)).cpu() | (strayed & (seen > NO_DIE)).cpu()
    tight: list[list[Label]] = [[] for _ in labels]
    for i, (x, y, size) in enumerate(squares.tolist()):
        face = UNLABELLED if off[i] else flat[i].face
        tight[which[i]].append(Label(face, x, y, size, hard=not (off[i] or right[i])))
    return tight


def _crops(photos: Tensor, which: list[int], squares: Tensor) -> Tensor:
    steps = (torch.arange(2 * CROP, device=photos.device) + 0.5) / CROP - 1
    grid = torch.stack(torch.meshgrid(steps, steps, indexing="xy"), -1)
    grids = (2 * squares[:, :2] - 1)[:, None, None] + grid * CROP_SPAN * squares[
        :, 2, None, None, None
    ]
    crops = []
    for number, count in zip(*np.unique(which, return_counts=True), strict=True):
        photo = photos[number].permute(2, 0, 1).float().expand(count, -1, -1, -1)
        first = which.index(number)
        large = functional.grid_sample(photo, grids[first : first + count], align_corners=False)
        crops.append(functional.avg_pool2d(large, 2))
    return torch.cat(crops)


def stage_photo(scene: Record, chance: Chance, labels: list[list[Label]]) -> None:
    """Part of a photo, turned, mirrored and recoloured. A unit of length is the photo's width."""
    # Small dice have more to teach, and so have those that the network could not name.
    odds = [
        (number % _HELD_OUT > 0) * (1 + min(4, sum(die.hard for die in dice))) / dice[0].size
        for number, dice in enumerate(labels)
    ]
    [number] = chance.choices(range(len(labels)), odds)
    subject = chance.choice([die for die in labels[number] if die.hard] + labels[number])
    zoom = float(np.clip(FRAME * chance.scale(0.8, 6), 9 / subject.size, 130 / subject.size))
    reach = FRAME / 2 / zoom
    x, y = (
        np.clip(at + chance.uniform(-reach, reach), min(reach, 0.5), max(1 - reach, 0.5))
        for at in (subject.x, subject.y)
    )
    mirror = chance.choice([-1, 1])
    aim_camera(scene["camera"], 50, zoom, turn(UP, chance.angle()), any_stretch(chance, 0.6))
    floor = scene["floor"]
    scene["photo"] = number + 1
    floor["u"], floor["v"], floor["shift"] = (mirror, 0, 0), (0, 1, 0), (x, y, 0)
    floor["own_colour"] = chance.choice([1, 1, 0, chance.random()])
    floor["light"] = chance.choice([np.ones(3), chance.shade_of((0, 1), (0, 0.7), (1, 1))])
    floor["dark"] = chance.any_colour() ** 2
    dice = sorted(labels[number], key=lambda die: np.hypot(die.x - x, die.y - y))[:MOST_SOLIDS]
    scene["count"] = len(dice)
    for solid, die in zip(scene["solids"], dice, strict=False):
        solid["face"], solid["half"], solid["axes"] = die.face, die.size / 2, np.eye(3)
        solid["centre"] = mirror * (die.x - x), die.y - y, -die.size / 2
