"""Trains the finder and the face network together, and writes finder.onnx and face.onnx."""

import argparse
import time
from collections.abc import Iterable
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import cv2
import numpy as np
import torch

from training.reader import face_lessons, finder_lessons, stock
from training.reader.course import Scenes, batches
from training.reader.export import export
from training.reader.finder_lessons import Batch
from training.reader.learner import Learner
from training.reader.models import FaceNet, FinderNet
from training.reader.photos import load_photos, tighten
from training.reader.restore import restore
from training.reader.textures import TextureBank, texture
from training.reader.tracer import Tracer

_REPORT_SECONDS = 30
# A new face network learns for this part of the time before it is fit to tighten photos' boxes.
_RENDERS_ONLY = 0.25
_CROPS_PER_SCENE = 6  # In a batch from stock. They take about as long as the scene.


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m training.reader", description=__doc__)
    add = parser.add_argument
    add("photos", type=Path, help="a folder of photos with boxes.csv")
    add("output", type=Path, help="the folder for the networks and checkpoint.pt")
    add("--minutes", type=float, default=20, help="how long to train (default: %(default)s)")
    add("--seed", type=int, default=1, help="give each resumed run a new one (default: 1)")
    add("--resume", type=Path, help="start from a checkpoint.pt, or a folder of the two networks")
    add("--stock", type=Path, help="with --resume, learn from the scenes kept in this folder")
    add("--render", type=float, default=0, metavar="MINUTES", help="first add to the stock")
    add("--pace", type=float, default=1, help="scales the learning rate (default: 1)")
    add("--batch", type=int, default=96, help="scenes in a step (default: %(default)s)")
    add("--textures", type=int, default=80, help="textures of each kind (default: %(default)s)")
    arguments = parser.parse_args()
    if (arguments.stock and not arguments.resume) or (arguments.render and not arguments.stock):
        parser.error("--render needs --stock, and --stock needs --resume")
    return arguments


def _pace(progress: float) -> float:
    """A short warm-up, a plateau, and a long fall to nothing."""
    return max(0.002, min(progress / 0.02, 1, (1 - progress) / 0.65))


def _networks(resume: Path | None) -> torch.nn.ModuleDict:
    nets = torch.nn.ModuleDict({"finder": FinderNet(), "face": FaceNet()})
    if resume and resume.is_dir():
        for name, net in nets.items():
            restore(net, resume / f"{name}.onnx")
    elif resume:
        nets.load_state_dict(torch.load(resume, map_location="cpu"))
        # A run that began from exported networks has kept no batch statistics.
        nets.train(bool(nets.finder.up_8[1].num_batches_tracked))
    return nets


def _tracer(bank: TextureBank, photos: torch.Tensor, seed: int) -> Tracer:
    with Pool(torch.get_num_threads()) as pool:
        textures = np.stack(pool.map(partial(texture, seed=seed), range(bank.size)))
    return Tracer(torch.from_numpy(textures).to(photos.device), photos)


class _Run:
    """One run's learners, clock and checkpoint."""

    def __init__(self, nets: torch.nn.ModuleDict, arguments: argparse.Namespace) -> None:
        self._nets, self._arguments = nets, arguments
        self._finder = Learner(nets.finder, finder_lessons.losses)
        self._face = Learner(nets.face, face_lessons.losses)
        self._start = self._reported = time.monotonic()

    def learn(self, pairs: Iterable[tuple[Batch, Batch]], until: float = 1) -> None:
        for find, name in pairs:
            progress = (time.monotonic() - self._start) / (60 * self._arguments.minutes)
            pace = self._arguments.pace * _pace(progress)
            self._finder.learn(find, pace)
            self._face.learn(name, pace)
            if time.monotonic() > self._reported + _REPORT_SECONDS or progress >= until:
                self._reported = time.monotonic()
                losses = f"{self._finder.report()} | {self._face.report()}"
                print(f"{progress:4.0%} step {self._finder.steps} | {losses}", flush=True)
                torch.save(self._nets.state_dict(), self._arguments.output / "checkpoint.pt")
            if progress >= until:
                return


def main() -> None:
    arguments = _arguments()
    arguments.output.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(0)  # Its threads do not survive a fork.
    on_gpu = not arguments.stock and torch.cuda.is_available()
    torch.manual_seed(arguments.seed)
    torch.backends.cudnn.benchmark = torch.backends.cuda.matmul.allow_tf32 = True
    photos, labels = load_photos(arguments.photos)
    photos = photos.to("cuda" if on_gpu else "cpu")
    nets = _networks(arguments.resume).to(photos.device, memory_format=torch.channels_last)
    bank = TextureBank(arguments.textures)

    if arguments.render:
        tight = tighten(photos, labels, nets.face)
        source = Scenes(f"{arguments.seed} 1", stock.SCENES_PER_FILE, bank, tight)
        tracer = _tracer(bank, photos, arguments.seed)
        stock.fill(arguments.stock, source, tracer, nets.finder, arguments.render)
    if not arguments.minutes:
        return
    if arguments.stock:
        kept = stock.Stock(arguments.stock, arguments.seed)
        sizes = arguments.batch, _CROPS_PER_SCENE * arguments.batch
        _Run(nets, arguments).learn(kept.batches(*sizes))
    else:
        tracer, run = _tracer(bank, photos, arguments.seed), _Run(nets, arguments)
        for until in (1,) if arguments.resume else (_RENDERS_ONLY, 1):
            tight = tighten(photos, labels, nets.face) if until == 1 else []
            source = Scenes(f"{arguments.seed} {until}", arguments.batch, bank, tight)
            run.learn(batches(source, tracer, nets.finder), until)
    tighten(photos, labels, nets.face)
    for name, net in nets.items():
        export(net, arguments.output / f"{name}.onnx")


if __name__ == "__main__":
    main()
