"""One run of training: its films, its length and its checkpoints."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor, nn

from training.tracker.film import is_held_out, load_films

Net = TypeVar("Net", bound=nn.Module)

_REPORTS = 12


class Course:
    def __init__(self, folder: Path, minutes: float, without: frozenset[str]) -> None:
        films = load_films(folder, without)
        self.films = [film for seed, film in films.items() if not is_held_out(seed)]
        self.held_out = [film for seed, film in films.items() if is_held_out(seed)]
        self.folder, self._seconds = folder, 60 * minutes
        torch.set_num_threads(1)

    def resume(self, net: Net, name: str) -> Net:
        if (checkpoint := self.folder / f"{name}.pt").exists():
            net.load_state_dict(torch.load(checkpoint))
        return net

    def learn(
        self,
        net: nn.Module,
        name: str,
        loss: Callable[[], Tensor],
        held_out: Callable[[], Tensor],
        pace: float,
        decay: float,
    ) -> None:
        """The pace warms up briefly, and then falls to nothing."""
        optimizer = torch.optim.AdamW(net.parameters(), weight_decay=decay, fused=True)
        start, reports, losses = time.process_time(), 0, list[float]()
        while reports < _REPORTS:
            progress = (time.process_time() - start) / self._seconds
            optimizer.param_groups[0]["lr"] = pace * max(0.005, min(progress / 0.02, 1 - progress))
            optimizer.zero_grad()
            (value := loss()).backward()
            nn.utils.clip_grad_norm_(net.parameters(), 2)
            optimizer.step()
            losses.append(value.item())
            if progress * _REPORTS >= reports + 1:
                with torch.no_grad():
                    net.eval()
                    measured = " ".join(f"{each:.4f}" for each in held_out())
                    net.train()
                mean = sum(losses) / len(losses)
                print(
                    f"{progress:4.0%}, {len(losses)} steps: {mean:.4f}; held out {measured}",
                    flush=True,
                )
                torch.save(net.state_dict(), self.folder / f"{name}.pt")
                reports, losses = reports + 1, []
