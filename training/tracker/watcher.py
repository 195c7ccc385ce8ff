"""Teaches the watcher to map the hands, the cup and the dice."""

import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training.reader.chance import Chance
from training.reader.export import write_onnx
from training.tracker import film
from training.tracker.course import Course
from training.tracker.film import Array, Film, State
from training.tracker.staging import Showing, Surfaces
from vision.tracking.watcher import CELL, CUP, HAND, INPUTS, MAPS, RESTING, Inputs

_ROWS, _COLUMNS = film.HEIGHT // CELL, film.WIDTH // CELL
_Y, _X = CELL * (np.mgrid[:_ROWS, :_COLUMNS] + 0.5)
_BATCH, _STOCK = 32, 6000  # frames
_RUN = 10  # frames that are shown in a row
_USES = 3  # of each, since staging a frame costs as much as learning from it
_MIDDLE = torch.tensor([150, 150, 150, 0, 0.0])[:, None, None]  # of each input
_SPREAD = torch.tensor([50, 50, 50, 30, 50.0])[:, None, None]
_WEIGHTS = torch.tensor([1, 1, 8, 8, 4.0])[:, None, None]  # dice are small, and matter most


def _conv(inputs: int, outputs: int, stride: int = 1, size: int = 3) -> nn.Sequential:
    conv = nn.Conv2d(inputs, outputs, size, stride, (size - stride + 1) // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs, momentum=0.03), nn.ReLU(inplace=True))


class WatcherNet(nn.Module):
    """Down to a 16th of the frame's size, which spans a hand, and back up to a quarter."""

    def __init__(self) -> None:
        super().__init__()
        self.to_4 = nn.Sequential(_conv(INPUTS, 16, 4, 4), _conv(16, 16))
        self.to_8 = nn.Sequential(_conv(16, 32, 2), _conv(32, 32))
        self.to_16 = nn.Sequential(_conv(32, 32, 2), _conv(32, 32), _conv(32, 32))
        self.up_8, self.up_4 = _conv(32, 16), _conv(16, 16)
        self.head = nn.Conv2d(16, len(MAPS), 1)
        nn.init.constant_(self.head.bias, -3)

    def forward(self, planes: Tensor) -> Tensor:
        quarter = self.to_4(planes)
        eighth = self.to_8(quarter)
        eighth = self.up_8(eighth + functional.interpolate(self.to_16(eighth), scale_factor=2.0))
        return self.head(self.up_4(quarter + functional.interpolate(eighth, scale_factor=2.0)))


def _maps(showing: Showing, planes: Array, dice: Array) -> Array:
    """`dice` is the truth of each frame since the last that was shown."""
    maps = np.zeros((len(MAPS), _ROWS, _COLUMNS), np.float32)
    for index, plane in ((HAND, film.HAND), (CUP, film.CUP)):
        maps[index] = (
            cv2.resize(
                showing.moved(planes[plane]), (_COLUMNS, _ROWS), interpolation=cv2.INTER_AREA
            )
            / 255
        )
    for die, states in zip(showing.as_seen(dice[-1]), dice["state"].T, strict=True):
        if State.RESTING <= die["state"] <= State.HANDLED:
            marked = maps[RESTING + max(states[states <= State.HANDLED]) - State.RESTING]
            apart = np.hypot(_X - die["x"], _Y - die["y"]) - max(0.5 * die["size"], 3)
            blob = (1 - apart / 2.5).clip(0, 1) * np.clip((die["visible"] - 0.35) / 0.35, 0, 1)
            np.maximum(marked, blob, out=marked)
    return maps


def _examples(
    films: list[Film], surfaces: Surfaces, chance: Chance
) -> Iterator[tuple[Array, Array]]:
    while True:
        shown = chance.choice(films)
        showing, last = Showing(shown, surfaces, chance), chance.randrange(len(shown.frames) - 45)
        # The scenery is mostly the empty tray, but may have had hands or dice in it, or be stale.
        source = (
            showing if chance.happens(0.93) else Showing(chance.choice(films), surfaces, chance)
        )
        earlier = (0, chance.choice([0, last, chance.randrange(last + 1)]))
        bare, other = (source.frame(n, shown.planes(n)) for n in earlier)
        inputs = Inputs((bare + chance.random() * (other - bare.astype(float))).astype(np.uint8))
        inputs.planes((source if chance.happens(0.2) else showing).frame(last, shown.planes(last)))
        for _ in range(_RUN):
            now = last + chance.choices([1, 2, 4], [12, 2, 1])[0]
            planes = shown.planes(now)
            yield (
                inputs.planes(showing.frame(now, planes)),
                _maps(showing, planes, shown.dice[last + 1 : now + 1]),
            )
            last = now


def _losses(net: WatcherNet, planes: Array, maps: Array, chance: Chance | None) -> Tensor:
    """For each map. With a chance, the frames are mirrored and their colours exchanged."""
    given, wanted = torch.from_numpy(planes), torch.from_numpy(maps)
    if chance:
        given = given[:, [*chance.sample(range(3), 3), 3, 4]] if chance.happens(0.4) else given
        given, wanted = (given.flip(3), wanted.flip(3)) if chance.happens(0.5) else (given, wanted)
    given = given.contiguous(memory_format=torch.channels_last).float()
    logits = net((given - _MIDDLE) / _SPREAD)[:, :, :_ROWS]
    losses = functional.binary_cross_entropy_with_logits(logits, wanted.float(), reduction="none")
    return (losses * _WEIGHTS).mean((0, 2, 3))


def train(course: Course, surfaces: Surfaces, folder: Path) -> None:
    chance, net = Chance(f"watcher {time.time()}"), WatcherNet()
    net = course.resume(net, "watcher").to(memory_format=torch.channels_last)
    source = _examples(course.films, surfaces, chance)
    planes, maps = _stock(source, _STOCK)
    held_out = _stock(_examples(course.held_out, surfaces, Chance(0)), 1000)

    def loss() -> Tensor:
        for slot in chance.sample(range(_STOCK), _BATCH // _USES):
            planes[slot], maps[slot] = next(source)
        batch = chance.sample(range(_STOCK), _BATCH)
        return _losses(net, planes[batch], maps[batch], chance).sum()

    course.learn(net, "watcher", loss, lambda: _losses(net, *held_out, None), pace=6e-3, decay=0.03)
    stem = net.to_4[0]
    with torch.no_grad():  # so that the network takes bytes as they are
        stem[0].weight /= _SPREAD
        stem[1].running_mean += (stem[0].weight * _MIDDLE).sum((1, 2, 3))
    any_size = {name: {2: f"{name}_height", 3: f"{name}_width"} for name in ("picture", "maps")}
    write_onnx(net, torch.zeros(1, INPUTS, 64, 64), ["maps"], any_size, folder / "watcher.onnx")


def _stock(source: Iterator[tuple[Array, Array]], count: int) -> tuple[Array, Array]:
    planes, maps = zip(*(next(source) for _ in range(count)), strict=True)
    return np.array(planes), np.array(maps)
