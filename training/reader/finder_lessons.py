"""What the finder is shown, what it should answer, and how far off it is."""

import torch
from torch import Tensor
from torch.nn import functional

from training.reader import camera
from training.reader.models import FinderNet
from training.reader.records import CLUTTER, FRAME, UNLABELLED
from vision.networks import CELL, USUAL_SIZE

Batch = dict[str, Tensor]


def whole_windows(count: int, device: torch.device) -> Tensor:
    windows = torch.tensor([0, FRAME / 2, FRAME / 2, 1, -9], device=device).repeat(count, 1)
    windows[:, 0] = torch.arange(count, device=device)
    return windows


def pictures(light: Tensor) -> Tensor:
    """The exposed light of whole scenes, as reduced pictures."""
    draws = camera.Draws(light)
    defocus = torch.where(draws.happens(0.06), draws.scale(1, 4), draws.uniform(0, 1))
    shake = draws.scale(2, 10) * draws.happens(0.04)
    developed = camera.develop(camera.blur(light, defocus, shake), noisiness=0.03)
    quarter = len(light) // 4
    developed[:quarter] = camera.compress(developed[:quarter])
    return developed.to(torch.uint8)


def targets(seen: Batch, hand: Tensor) -> Batch:
    """Maps of the dice and the hand. Each cell answers for the die that is nearest, in widths.

    `hand` has a value for each cell.
    """
    cells = (torch.arange(FRAME // CELL, device=hand.device) + 0.5) * CELL
    die = {name: values[..., None, None] for name, values in seen.items()}
    # A die that the edge cuts belongs to the nearest cell inside.
    x, y = (die[axis].clamp(CELL / 2, FRAME - CELL / 2) for axis in "xy")
    outside = torch.hypot(die["x"] - x, die["y"] - y) / die["size"]
    exists = (die["face"] > CLUTTER) & (die["hidden"] < 0.99) & (outside < 1.1)
    clear = exists & (die["face"] != UNLABELLED) & (die["hidden"] < 0.6) & (outside < 0.25)

    away = torch.hypot(cells - x, cells[:, None] - y)
    widths, nearest = torch.where(clear, away / die["size"], 99).min(1, keepdim=True)
    vague = (exists & ~clear & (away < 0.7 * die["size"] + CELL)).any(1, keepdim=True)

    def of_nearest(values: Tensor) -> Tensor:
        return values.expand_as(away).gather(1, nearest)

    size = of_nearest(die["size"])
    spread = (0.13 * size).clamp(min=0.55 * CELL)
    heat = torch.exp(-0.5 * ((widths * size - 0.6 * CELL).clamp(min=0) / spread) ** 2)
    # A large die covers many cells, and should count little more than a small one.
    share = (0.55 * CELL / spread) ** 1.5
    weight = torch.where(widths < 0.45, share, 1) * ~(vague & (heat < 0.3))
    dx = (of_nearest(die["x"]) - cells) / size
    dy = (of_nearest(die["y"]) - cells[:, None]) / size
    return {
        "heat": heat,
        "weight": weight,
        "geometry": torch.cat([dx, dy, (size / USUAL_SIZE).log()], 1) * (heat > 0.02),
        "geometry_weight": heat.sqrt() * share * (heat > 0.02),
        "hand": hand,
    }


def focal(logits: Tensor, wanted: Tensor) -> Tensor:
    """Cross entropy that fades where the answer is already good."""
    entropy = functional.binary_cross_entropy_with_logits(logits, wanted, reduction="none")
    return entropy * ((logits.sigmoid() - wanted) ** 2 + 0.002)


def losses(net: FinderNet, batch: Batch) -> Batch:
    maps = functional.pixel_shuffle(net(batch["picture"])[0], 2)
    die, geometry, hand = maps.split((1, 3, 1), 1)
    off = functional.smooth_l1_loss(geometry, batch["geometry"], reduction="none", beta=0.05)
    # Missing a die costs more than offering one, which the face network can turn down.
    weight = batch["weight"] * (1 + batch["heat"])
    skin = functional.binary_cross_entropy_with_logits(hand, batch["hand"])
    return {
        "die": (focal(die, batch["heat"]) * weight).sum() / len(maps) / 4,
        "place": (off * batch["geometry_weight"]).sum() / len(maps) / 25,
        "hand": 16 * skin,
    }


@torch.no_grad()
def mistakes(net: FinderNet, batch: Batch, count: int) -> tuple[Tensor, Tensor]:
    """In each picture, the squares that the finder most wrongly offers, and how strongly."""
    was_training = net.training
    net.eval()
    maps = functional.pixel_shuffle(net(batch["picture"])[0], 2)
    net.train(was_training)
    heat = maps[:, :1].sigmoid()
    wrong = heat * (heat == functional.max_pool2d(heat, 3, 1, 1)) * (batch["heat"] < 0.05)
    strength, cell = wrong.flatten(1).topk(count)
    dx, dy, size = maps[:, 1:4].flatten(2).gather(2, cell[:, None].expand(-1, 3, -1)).unbind(1)
    size = USUAL_SIZE * size.clamp(-1.6, 1.8).exp()
    x = (cell % (FRAME // CELL) + 0.5) * CELL + dx * size
    y = (cell // (FRAME // CELL) + 0.5) * CELL + dy * size
    return torch.stack([x, y, size], -1), strength
