"""Trains the finder and the face network together, and writes finder.onnx and face.onnx."""

import argparse
import time
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import cv2
import numpy as np
import torch

from vision.training import face_lessons, finder_lessons
from vision.training.course import Scenes, batches
from vision.training.export import export
from vision.training.learner import Learner
from vision.training.models import FaceNet, FinderNet
from vision.training.photos import load_photos, tighten
from vision.training.textures import Bank, texture
from vision.training.tracer import Tracer

_REPORT_SECONDS = 30
# A new face network learns for this part of the time before it is fit to tighten photos' boxes.
_RENDERS_ONLY = 0.25


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m vision.training", description=__doc__)
    add = parser.add_argument
    add("photos", type=Path, help="a folder of photos with boxes.csv")
    add("output", type=Path, help="the folder for the networks and checkpoint.pt")
    add("--minutes", type=float, default=20, help="how long to train (default: %(default)s)")
    add("--seed", type=int, default=1, help="give each resumed run a new one (default: 1)")
    add("--resume", type=Path, metavar="CHECKPOINT", help="start from these weights")
    add("--pace", type=float, default=1, help="scales the learning rate (default: 1)")
    add("--batch", type=int, default=96, help="scenes in a step (default: %(default)s)")
    add("--textures", type=int, default=80, help="textures of each kind (default: %(default)s)")
    return parser.parse_args()


def _pace(progress: float) -> float:
    """A short warm-up, a plateau, and a long fall to nothing."""
    return max(0.002, min(progress / 0.02, 1, (1 - progress) / 0.65))


def main() -> None:
    arguments = _arguments()
    arguments.output.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(0)  # Its threads do not survive a fork.
    bank = Bank(arguments.textures)
    with Pool() as pool:
        textures = np.stack(pool.map(partial(texture, seed=arguments.seed), range(bank.size)))
    photos, labels = load_photos(arguments.photos)

    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    torch.manual_seed(arguments.seed)
    torch.backends.cudnn.benchmark = torch.backends.cuda.matmul.allow_tf32 = True
    photos = photos.to(device)
    tracer = Tracer(torch.from_numpy(textures).to(device), photos)
    nets = torch.nn.ModuleDict({"finder": FinderNet(), "face": FaceNet()})
    if arguments.resume:
        nets.load_state_dict(torch.load(arguments.resume, map_location="cpu"))
    nets.to(device, memory_format=torch.channels_last)
    learners = Learner(nets.finder, finder_lessons.losses), Learner(nets.face, face_lessons.losses)

    start = reported = time.monotonic()
    for until in (1,) if arguments.resume else (_RENDERS_ONLY, 1):
        tight = tighten(photos, labels, nets.face) if until == 1 else []
        source = Scenes(f"{arguments.seed} {until}", arguments.batch, bank, tight)
        for pair in batches(source, tracer, nets.finder):
            progress = (time.monotonic() - start) / (60 * arguments.minutes)
            for learner, batch in zip(learners, pair, strict=True):
                learner.learn(batch, arguments.pace * _pace(progress))
            if time.monotonic() > reported + _REPORT_SECONDS or progress >= until:
                reported = time.monotonic()
                losses = " | ".join(learner.report() for learner in learners)
                print(f"{progress:4.0%} step {learners[0].steps} | {losses}", flush=True)
                torch.save(nets.state_dict(), arguments.output / "checkpoint.pt")
            if progress >= until:
                break
    tighten(photos, labels, nets.face)
    for name, net in nets.items():
        export(net, arguments.output / f"{name}.onnx")


if __name__ == "__main__":
    main()
