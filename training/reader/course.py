"""An endless supply of fresh batches for both networks."""

import os
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.utils.data import DataLoader, Dataset

from training.reader import camera, face_lessons, finder_lessons
from training.reader.chance import Chance
from training.reader.finder_lessons import Batch
from training.reader.models import FinderNet
from training.reader.photos import Label, stage_photo
from training.reader.records import FRAME, SCENE
from training.reader.scenes import Stage
from training.reader.textures import TextureBank
from training.reader.tracer import Tracer
from vision.networks import CELL, CROP

_PHOTO_SHARE = 0.18
_CROPS_PER_SCENE = 8
_BATCHES = 8  # Scenes are rendered this many batches at a time.


@dataclass(frozen=True)
class Scenes(Dataset):
    """Stacks of scenes, each a function of the seed and its number."""

    seed: str
    count: int
    bank: TextureBank
    labels: list[list[Label]]

    def __len__(self) -> int:
        return 10**7

    def __getitem__(self, number: int) -> Tensor:
        chance = Chance(f"{self.seed} {number}")
        scenes = np.zeros(self.count, SCENE)
        for scene in scenes:
            if self.labels and chance.happens(_PHOTO_SHARE):
                stage_photo(scene, chance, self.labels)
            else:
                Stage(scene, chance, self.bank).set()
        return torch.from_numpy(scenes.view(np.float32).reshape(self.count, -1))


def batches(source: Scenes, tracer: Tracer, finder: FinderNet) -> Iterator[tuple[Batch, Batch]]:
    """Pairs of batches, for the finder and for the face network."""
    device = next(finder.parameters()).device
    workers = max(0, len(os.sched_getaffinity(0)) - 2)
    stacks = iter(DataLoader(source, None, num_workers=workers, pin_memory=device.type == "cuda"))
    while True:
        scenes = torch.cat([next(stacks).to(device, non_blocking=True) for _ in range(_BATCHES)])
        _, find, name = lessons(scenes, tracer, finder)
        # Making a batch takes as long as learning from it, so each is shown again, transposed.
        for pair in (find, name), (transposed(find), transposed(name)):
            for i in range(_BATCHES):
                yield _part(pair[0], i), _part(pair[1], i)


def lessons(scenes: Tensor, tracer: Tracer, finder: FinderNet) -> tuple[Batch, Batch, Batch]:
    """Where the scenes' solids appear, and a batch for the finder and for the face network."""
    seen = tracer.survey(scenes)
    real = scenes[:, 0] > 0  # `photo` is a scene's first field.
    whole = tracer.render(scenes, finder_lessons.whole_windows(len(scenes), scenes.device), FRAME)
    gain = camera.metered(whole[:, :3])
    light = whole[:, :3] * gain
    find = finder_lessons.targets(seen, functional.avg_pool2d(whole[:, 3:4], CELL).clamp(max=1))
    find["picture"] = finder_lessons.pictures(light)

    mistakes, strength = finder_lessons.mistakes(finder, find, count=4)
    # A strong mistake in a photo is most often a die that was not labelled.
    strength[real[:, None] & (strength > 0.6)] = 0
    count = _CROPS_PER_SCENE * len(scenes)
    which, squares = face_lessons.choose(seen, mistakes, strength, count)
    windows, name = face_lessons.targets(seen, which, squares, real)
    crops = tracer.render(scenes, windows, CROP)
    name["pips"] = functional.avg_pool2d(crops[:, 4:], 2)
    name |= face_lessons.pictures(crops[:, :3] * gain[which], windows, name)
    return seen, find, name


def transposed(batch: Batch) -> Batch:
    turned = {name: values.mT if values.ndim == 4 else values for name, values in batch.items()}
    y_before_x = [1, 0, 2, 4, 3][: turned["geometry"].shape[1]]
    return turned | {"geometry": turned["geometry"][:, y_before_x]}


def _part(batch: Batch, index: int) -> Batch:
    return {name: values[index::_BATCHES] for name, values in batch.items()}
