"""What the face network is shown, what it should answer, and how far off it is."""

import torch
from torch import Tensor
from torch.nn import functional

from training.reader import camera
from training.reader.finder_lessons import Batch, focal
from training.reader.models import FaceNet
from training.reader.records import CLUTTER, FRAME, UNLABELLED
from vision.networks import CROP, CROP_SPAN, FLAWS, GEOMETRY, KINDS

_DIE = CROP / CROP_SPAN  # A die's width in a crop, in pixels.
# The sizes that crops had in the picture: a small die is enlarged, with its noise and its JPEG.
_NATIVE_SIZES = (32, 48, 48, 64, 64, 96, 96, None)


def choose(seen: Batch, mistakes: Tensor, strength: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Scenes, and squares in them: dice, near misses, shadows, clutter and wrong offers."""
    squares = torch.stack([seen["x"], seen["y"], seen["size"]], -1)
    in_view = seen["margin"] > -0.6
    dice = (
        in_view & (seen["face"] > CLUTTER) & (seen["face"] != UNLABELLED) & (seen["hidden"] < 0.7)
    )
    shadows = torch.stack([seen["shadow_x"], seen["shadow_y"], 0.9 * seen["size"]], -1)
    shadow_lengths = (shadows - squares)[..., :2].norm(dim=-1) / seen["size"]
    groups = (  # Squares, their odds, their share of the batch, and how far they are moved.
        (squares, dice, 0.40, 0.06),
        (squares, dice, 0.07, 0.17),
        (squares, dice, 0.05, 0.7),
        (shadows, dice & (shadow_lengths > 0.8) & (shadow_lengths < 2.5), 0.11, 0.12),
        (squares, in_view & (seen["face"] == CLUTTER), 0.07, 0.15),
        (mistakes, strength**1.5, 0.30, 0.05),
    )
    scenes, chosen = [], []
    for offered, odds, share, spread in groups:
        index = torch.multinomial(odds.flatten() + 1e-12, int(share * count) + 1, replacement=True)
        square = offered.flatten(0, 1)[index]
        move = spread * torch.randn_like(square)
        square[:, :2] += move[:, :2] * square[:, 2:]
        square[:, 2] *= (move[:, 2] * (1.5 if spread < 0.5 else 0.8)).exp()
        scenes.append(index // odds.shape[1])
        chosen.append(square)
    order = torch.randperm(sum(map(len, scenes)), device=squares.device)[:count]
    return torch.cat(scenes)[order], torch.cat(chosen)[order]


def targets(seen: Batch, scenes: Tensor, squares: Tensor, real: Tensor) -> tuple[Tensor, Batch]:
    """The window to render for each square, and the answers about the die nearest its middle."""
    x, y, size = squares.unbind(1)
    die = {name: values[scenes] for name, values in seen.items()}
    away = torch.hypot(die["x"] - x[:, None], die["y"] - y[:, None]) / die["size"]
    # Any face of a cocked die could be taken for its top.
    reach = 0.4 + 0.25 * die["cocked"]
    misfit = torch.maximum(away / reach, (die["size"] / size[:, None]).log().abs() / 0.5)
    misfit = torch.where(die["face"] > CLUTTER, misfit + 0.5 * die["hidden"], 99)
    misfit, subject = torch.where(die["hidden"] < 0.95, misfit, 99).min(1)
    die = {name: values.gather(1, subject[:, None])[:, 0] for name, values in die.items()}
    labelled = die["face"] != UNLABELLED
    near, on = (misfit < 1.5) & labelled, (misfit < 1) & labelled

    # Most crops of dice see past the scene's edge, or too many would be cut off.
    framed = torch.rand_like(x) < torch.where(near, 0.4, 0.85)
    cut_off = torch.sigmoid((0.03 - die["margin"]) / 0.02) * framed
    covered = (die["hidden"] / 0.12).clamp(max=1)
    spoilt = (cut_off > 0.5) | (covered > 0.5) | (die["cocked"] > 0) | (die["streak"] > 0.3)
    geometry = [(die["x"] - x) / size, (die["y"] - y) / size, (die["size"] / size).log()]
    geometry += [die["lean_x"], die["lean_y"]]
    rendered = ~real[scenes]
    windows = [scenes, x, y, size / _DIE, torch.where(near, subject, -9)]
    return torch.stack(windows, 1), {
        "kind": torch.where(on, die["face"], 0).long(),
        "kind_weight": (on | (misfit >= 1.5)) * torch.where(on & spoilt, 0.3, 1),
        "geometry": torch.stack(geometry, 1) * near[:, None],
        "geometry_weight": torch.stack([near] * 3 + [on & rendered] * 2, 1).float(),
        "pose": torch.stack([die["cocked"], die["stacked"], covered, cut_off], 1),
        "streak": die["streak"],
        "flaw_weight": on.float(),
        "pips_weight": (on & rendered).float(),
        "framed": framed,
    }


def pictures(light: Tensor, windows: Tensor, wanted: Batch) -> Batch:
    """The exposed light of crops as the reader would get them, and their flaws."""
    draws = camera.Draws(light)
    defocus = torch.where(draws.happens(0.12), draws.scale(1.5, 7), draws.scale(0.3, 1.8))
    shake = draws.scale(2, 20) * draws.happens(0.06)
    parts = camera.blur(light, defocus, shake).chunk(len(_NATIVE_SIZES))
    crops = torch.cat([_captured(*pair) for pair in zip(parts, _NATIVE_SIZES, strict=True)])

    steps = (torch.arange(CROP, device=light.device) + 0.5 - CROP / 2) * windows[:, 3:4]
    across, down = ((windows[:, i : i + 1] + steps - FRAME / 2).abs() < FRAME / 2 for i in (1, 2))
    inside = (across[:, None] & down[:, :, None]) | ~wanted["framed"][:, None, None]
    streak = torch.hypot(wanted["streak"], shake.flatten() / _DIE)
    moving = torch.sigmoid((streak - 0.24) / 0.025)
    blurred = torch.sigmoid((defocus.flatten() / _DIE - 0.125) / 0.01)
    return {
        "picture": (crops * inside[:, None]).round().to(torch.uint8),
        "flaws": torch.cat([wanted["pose"], moving[:, None], blurred[:, None]], 1),
    }


def _captured(light: Tensor, native: int | None) -> Tensor:
    if native is None:
        return camera.develop(light, noisiness=0.06)
    light = functional.interpolate(light, native, mode="bilinear", antialias=native < CROP)
    picture = camera.compress(camera.develop(light, noisiness=0.05))
    return functional.interpolate(picture, CROP, mode="bilinear")


def losses(net: FaceNet, batch: Batch) -> Batch:
    row, pips = net(batch["picture"])
    kinds, geometry, flaws = row.split((KINDS, len(GEOMETRY), len(FLAWS)), 1)
    kind = functional.cross_entropy(kinds, batch["kind"], reduction="none")
    off = functional.smooth_l1_loss(geometry, batch["geometry"], reduction="none", beta=0.03)
    flaw = functional.binary_cross_entropy_with_logits(flaws, batch["flaws"], reduction="none")
    marks = focal(functional.pixel_shuffle(pips, 2), batch["pips"]).sum((1, 2, 3))
    return {
        "kind": 2 * (kind * batch["kind_weight"]).mean(),
        "place": (off * batch["geometry_weight"]).sum(1).mean(),
        "flaws": (flaw.sum(1) * batch["flaw_weight"]).mean(),
        "pips": 0.3 * (marks * batch["pips_weight"]).mean(),
    }
