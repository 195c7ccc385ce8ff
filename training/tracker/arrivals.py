"""Teaches the second network how dice come and go, from the maps that the watcher really gives."""

import json
import pickle
import time
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training.reader.chance import Chance
from training.tracker.course import Course
from training.tracker.examples import Example, examples
from training.tracker.film import Array, Film
from training.tracker.staging import Surfaces
from training.tracker.tray import ERRORS, MOVES, NEVER, NEW, PLAIN, mistake
from vision.tracking.arrivals import Logits, logits
from vision.tracking.clues import FACTS, PAIR_FACTS, PATH_SLOTS, SERIES, SLOTS, Clues
from vision.tracking.watcher import MAPS, RESTING, ROLLING

_SLOT, _DIE, _PAIR = 32, 48, 24  # widths of the layers
_LAYERS = {
    "quick": (2 * SERIES, _SLOT),
    "quick_mix": (3 * _SLOT, _SLOT),
    "slow": (2 * _SLOT, _SLOT),
    "slow_mix": (3 * _SLOT, _SLOT),
    "die": ((PATH_SLOTS + 1) * _SLOT + FACTS, _DIE),
    "among": (2 * _DIE, _DIE),
    "alone": (_DIE, 5),
    "slots_earlier": (_SLOT, _PAIR),
    "slots_later": (_SLOT, _PAIR),
    "path": (SLOTS // PATH_SLOTS * len(MAPS), _PAIR),
    "together": (_PAIR, _PAIR),
    "dice_earlier": (_DIE, _DIE),
    "dice_later": (_DIE, _DIE),
    "pair": (_PAIR + PAIR_FACTS, _DIE),
    "pair_mix": (_DIE, _DIE),
    "how": (_DIE + PAIR_FACTS, 3),
}
_BATCH, _BATCHES = 24, 3  # a batch has one number of dice, so a step takes several
_WHOLE_MAPS = slice(4 * len(MAPS), 5 * len(MAPS))  # of a series: the means of the whole frame
_SHOWINGS = 2  # of each film


class Batch:
    def __init__(self, alike: list[Example]) -> None:
        clues, origins, lies, more = zip(*alike, strict=True)
        self.clues = Clues(*(torch.from_numpy(np.array(part)) for part in zip(*clues, strict=True)))
        self.origins, self.lies = torch.tensor(np.array(origins)), torch.tensor(np.array(lies))
        self.more = torch.tensor(more).float()

    def __len__(self) -> int:
        return len(self.more)

    def losses(self, weights: Mapping[str, Tensor], rows: list[int], noise: float) -> Tensor:
        """For each example: of how its dice came, of which lie hidden, and of whether more do."""
        series, *others = (part[rows].float() for part in self.clues)
        if noise:  # the films are few, and must not be learnt by heart
            series = series * (1 + noise * torch.randn(len(rows), series.shape[1], 1, SERIES))
            series = series * (torch.rand(len(rows), 1, SLOTS, 1) > noise / 4)
        said, lies = logits(weights, Clues(series, *others), torch), self.lies[rows]
        options = torch.cat([said.ways, said.pairs.transpose(1, 2).flatten(2)], 2)
        truth = options.gather(2, self.origins[rows][..., None]).sum((1, 2))
        error = functional.binary_cross_entropy_with_logits
        lying = error(said.lies, lies.clip(0), (lies >= 0).float(), reduction="none").sum(1)
        more = error(said.more, self.more[rows], reduction="none")
        return torch.stack([_log_of_all(said) - truth, lying, more], 1)

    @torch.no_grad()
    def margins(self, weights: Mapping[str, Tensor]) -> Iterator[list[tuple[str, float]]]:
        """For each picture, the mistakes that could be made, and how nearly each was.

        They are for `training.tracker.tray`, which has no gaps and never hides a die that has been
        seen, so pictures with either are left out.
        """
        said = logits(weights, Clues(*(part.float() for part in self.clues)), torch)
        count = self.clues.pairs.shape[1]
        for row, facts in enumerate(self.clues.facts):
            hidden, blind = facts[:count, 1].bool(), facts[-1, 5]
            if not (blind or (hidden & (self.lies[row] == 0)).any() or (self.lies[row] > 0).any()):
                same, more = self.clues.pairs[row, ..., 2].numpy(), float(said.more[row])
                ways, pairs = said.ways[row].numpy(), said.pairs[row].numpy()
                margins = [*_margins(ways, pairs, self.origins[row].tolist(), same)]
                margins += [("more as none", -more) if self.more[row] else ("none as more", more)]
                whole = self.clues.series[row, -1, :, _WHOLE_MAPS]
                is_covered = whole[-1, :RESTING].max() > 0.2 or facts[:count, 3].any()
                is_plain = bool(whole[-5:, ROLLING].max() > 0.03 and not is_covered)
                yield [(name + PLAIN * is_plain, margin) for name, margin in margins]


def _margins(
    ways: Array, pairs: Array, origins: list[int], same: Array
) -> Iterator[tuple[str, float]]:
    truths, taken = list[tuple[str, bool, float]](), dict[int, int]()
    for j, origin in enumerate(origins):
        i, how = divmod(origin - len(NEW), len(MOVES))
        rivals = dict(zip(NEW, ways[j].tolist(), strict=True))
        if i >= 0:
            taken[i] = j
            rivals |= dict(zip(MOVES, pairs[i, j].tolist(), strict=True))
        truth, over = (NEW[origin], False) if i < 0 else (MOVES[how], not same[i, j])
        truths.append((truth, over, logit := rivals.pop(truth)))
        yield from ((mistake(truth, over, name), each - logit) for name, each in rivals.items())
    for (i, j), known in np.ndenumerate(np.logaddexp.reduce(pairs, axis=-1)):
        if truths[j][0] == "thrown":
            truth, over, logit = truths[taken[i]] if i in taken else ("gone", False, 0.0)
            margin = known - ways[j, 0] + (ways[taken[i], 0] - logit if i in taken else 0)
            yield mistake(truth, over, "its like" if same[i, j] else "another"), float(margin)
    # Often a picture has already shown that the dice were picked up.
    if len(taken) == len(pairs) and any(truth == "thrown" for truth, _, _ in truths):
        yield from ((mistake("gone", False, each), NEVER) for each in ("its like", "another"))


def _log_of_all(said: Logits) -> Tensor:
    """The sum over every explanation, by way of each set of earlier dice that is accounted for."""
    new, known = said.ways.logsumexp(2), said.pairs.logsumexp(3)
    bits, sets = 1 << torch.arange(known.shape[1])[:, None], torch.arange(1 << known.shape[1])
    totals = (-1e4 * sets.clip(max=1)).expand(len(new), -1)
    for die in range(new.shape[1]):
        as_known = totals[:, sets ^ bits] + known[:, :, die, None] - 1e4 * (sets & bits == 0)
        totals = torch.cat([as_known, (totals + new[:, die, None])[:, None]], 1).logsumexp(1)
    return totals.logsumexp(1)


def _batches(films: Iterable[Film], surfaces: Surfaces, folder: Path, key: int) -> list[Batch]:
    """The examples are kept beside the films, for as long as the watcher stays the same."""
    alike = defaultdict(list)
    for film in films:
        name = zlib.crc32(film.dice.tobytes(), key)
        if not (path := folder / f"{name}.examples").exists():
            showings = (examples(film, surfaces, Chance(name + n)) for n in range(_SHOWINGS))
            path.write_bytes(pickle.dumps([each for showing in showings for each in showing]))
        for example in pickle.loads(path.read_bytes()):
            alike[example.clues.pairs.shape].append(example)
    return [*map(Batch, alike.values())]


def train(course: Course, surfaces: Surfaces, folder: Path) -> None:
    key, chance = zlib.crc32((folder / "watcher.onnx").read_bytes()), Chance(time.time())
    held_out = _batches(course.held_out, surfaces, course.folder, key)
    batches = _batches(course.films, surfaces, course.folder, key)
    print(f"{sum(map(len, batches))} pictures, and {sum(map(len, held_out))} held out", flush=True)
    net = nn.ParameterDict()
    for name, (inputs, outputs) in _LAYERS.items():
        net[name] = torch.randn(inputs, outputs) / inputs**0.5
        if not name.endswith(("earlier", "later")):
            net[f"{name}_bias"] = torch.zeros(outputs)
    weights = dict(course.resume(net, "arrivals").items())

    def loss() -> Tensor:
        chosen = chance.choices(batches, [*map(len, batches)], k=_BATCHES)
        rows = [chance.sample(range(len(each)), min(len(each), _BATCH)) for each in chosen]
        losses = [each.losses(weights, some, 0.15) for each, some in zip(chosen, rows, strict=True)]
        return torch.cat(losses).mean(0) @ torch.tensor([1, 0.3, 1])

    def measured() -> Tensor:
        """The mean losses, and the parts in which the truth had under a half and under 1%."""
        losses = torch.cat([each.losses(weights, [*range(len(each))], 0) for each in held_out])
        misses = losses[:, :1] > -torch.tensor([0.5, 0.01]).log()
        return torch.cat([losses, misses.float()], 1).mean(0)

    course.learn(net, "arrivals", loss, measured, pace=4e-3, decay=0.15)
    halves = {name: values.detach().half().numpy() for name, values in weights.items()}
    np.savez_compressed(folder / "arrivals.npz", **halves)
    margins = defaultdict[str, list[float]](list)
    of_cameras = (film for film in course.held_out if "virtual" not in film.traits)
    for batch in _batches(of_cameras, surfaces, course.folder, key):
        for picture in batch.margins(weights):
            for name, margin in dict(sorted(picture)).items():  # the worst of each kind
                margins[name].append(margin)
    ERRORS.write_text(json.dumps({name: _sample(each) for name, each in sorted(margins.items())}))


def _sample(margins: list[float]) -> list[float]:
    """At most 1,000 of them, evenly spaced by rank, and with the worst among them."""
    return [round(each, 1) for each in sorted(margins, reverse=True)[:: 1 + len(margins) // 1000]]
