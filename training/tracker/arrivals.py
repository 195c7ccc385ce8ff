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
from training.tracker.examples import Example, examples, pictures
from training.tracker.film import Array, Film
from training.tracker.staging import Surfaces
from training.tracker.tray import ERRORS, MOVES, NEVER, NEW, PLAIN, mistake
from vision.tracking.arrivals import ROLLED, logits
from vision.tracking.clues import FACTS, PAIR_FACTS, PATH_SLOTS, PRESENCE, SERIES, SLOTS, Clues
from vision.tracking.tracker import REPORTED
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
# Retaken throws tip a counter so many nats more often than the others. The loss allows for that,
# or the network would suspect a tipped counter at every throw.
_RETAKEN = 2.4


class Batch:
    def __init__(self, alike: list[Example]) -> None:
        clues, origins, lies, more, is_retaken = zip(*alike, strict=True)
        self.clues = Clues(*(torch.from_numpy(np.array(part)) for part in zip(*clues, strict=True)))
        self.origins, self.lies = torch.tensor(np.array(origins)), torch.tensor(np.array(lies))
        self.more = torch.tensor(more).float()
        self._tips = torch.zeros(*self.clues.pairs.shape[:3], len(MOVES))
        is_tipped = (self.clues.pairs[..., 2] == 0) & torch.tensor(is_retaken)[:, None, None]
        self._tips[..., ROLLED] = _RETAKEN * is_tipped

    def __len__(self) -> int:
        return len(self.more)

    def losses(self, weights: Mapping[str, Tensor], rows: list[int], noise: float) -> Tensor:
        """For each example: of which dice were thrown, how each came, which hide, and `more`."""
        series, *others = (part[rows].float() for part in self.clues)
        if noise:  # the films are few, and must not be learnt by heart
            series = series * (1 + noise * torch.randn(len(rows), series.shape[1], 1, SERIES))
            series = series * (torch.rand(len(rows), 1, SLOTS, 1) > noise / 4)
        said, lies = logits(weights, Clues(series, *others), torch), self.lies[rows]
        said, origins = (
            said._replace(pairs=said.pairs + self._tips[rows]),
            self.origins[rows].long(),
        )
        options = torch.cat([said.ways, said.pairs.transpose(1, 2).flatten(2)], 2)
        truth = options.gather(2, origins[..., None]).sum((1, 2))
        # The score depends on little but which dice were thrown, so that has a loss of its own.
        is_thrown = origins == NEW.index("thrown")
        ways = said.ways - 1e4 * (is_thrown[..., None] != (torch.arange(len(NEW)) == 0))
        known = said.pairs.logsumexp(3)
        every, agreeing = _log_of_all(
            torch.cat([said.ways, ways]).logsumexp(2),
            torch.cat([known, known - 1e4 * is_thrown[:, None]]),
        ).chunk(2)
        error = functional.binary_cross_entropy_with_logits
        lying = error(said.lies, lies.clip(0), (lies >= 0).float(), reduction="none").sum(1)
        more = error(said.more, self.more[rows], reduction="none")
        return torch.stack([every - agreeing, every - truth, lying, more], 1)

    @torch.no_grad()
    def margins(self, weights: Mapping[str, Tensor]) -> Iterator[list[tuple[str, float]]]:
        """For each picture, the mistakes that could be made, and how nearly each was.

        They are for `training.tracker.tray`, which has no gaps and never hides a die that has been
        seen, so pictures with either are left out.
        """
        said = logits(weights, Clues(*(part.float() for part in self.clues)), torch)
        count = self.clues.pairs.shape[1]
        for row, facts in enumerate(self.clues.facts):
            is_reported = facts[:count, PRESENCE].exp() > REPORTED
            hidden, blind = facts[:count, 1].bool() & is_reported, facts[-1, 5]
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


def _log_of_all(new: Tensor, known: Tensor) -> Tensor:
    """The sum over every explanation, by way of each subset of the fewer dice: earlier or later."""
    odds = (known - new[:, None]).double().exp()
    odds = odds if odds.shape[1] >= odds.shape[2] else odds.transpose(1, 2)
    bits, sets = 1 << torch.arange(odds.shape[2])[:, None], torch.arange(1 << odds.shape[2])
    totals = (sets == 0).double().expand(len(new), -1)
    without, has = (sets ^ bits).expand(len(new), -1, -1), sets & bits != 0
    for row in odds.unbind(1):
        fewer = totals[:, None].expand_as(without).gather(2, without) * has
        totals = totals + (row[:, None] @ fewer)[:, 0]
    return new.sum(1) + totals.sum(1).log().float()


def _batches(films: Iterable[Film], surfaces: Surfaces, folder: Path, key: int) -> list[Batch]:
    """The pictures are kept beside the films, for as long as the watcher stays the same."""
    alike = defaultdict(list)
    for film in films:
        name = zlib.crc32(film.dice.tobytes(), key)
        for seed in range(name, name + _SHOWINGS):
            if not (path := folder / f"{seed}.pictures").exists():
                path.write_bytes(pickle.dumps([*pictures(film, surfaces, Chance(seed))]))
            for example in examples(film, pickle.loads(path.read_bytes())):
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
        return torch.cat(losses).mean(0) @ torch.tensor([1, 0.5, 0.3, 1])

    def measured() -> Tensor:
        """The mean losses, and the parts in which the true throw had under a half and under 1%."""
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
