"""Steps a network down its losses."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from training.reader.finder_lessons import Batch
from training.reader.models import Model

_RATE = 4e-3
_DECAY = 0.03
_MOMENTUM = 0.93
_EAGER_STEPS = 3


class Learner:
    """Inner weights follow orthogonalised momentum (Muon), and the rest follow Adam.

    Networks this small spend their time launching kernels, so on a GPU a step is one CUDA graph.
    """

    def __init__(self, net: Model, losses: Callable[[Any, Batch], Batch]) -> None:
        self._net, self._losses = net, losses
        inner = {n: p for n, p in net.named_parameters() if p.ndim > 1 and "head" not in n}
        others = [p for n, p in net.named_parameters() if n not in inner]
        self._inner = list(inner.values())
        # One padded stack holds every weight's momentum, to be orthogonalised at once.
        rows, columns = max(map(len, self._inner)), max(p[0].numel() for p in self._inner)
        self._momentum = others[0].new_zeros(len(inner), rows, columns)
        self._on_gpu = self._momentum.is_cuda
        self._rate = self._momentum.new_zeros(())
        self._adam = torch.optim.Adam(others, self._rate, (0.9, 0.99), capturable=self._on_gpu)
        self._batch: Batch = {}
        self._totals: Batch = {}
        self._graph: torch.cuda.CUDAGraph | None = None
        self._reported = self.steps = 0

    def learn(self, batch: Batch, pace: float) -> None:
        """One step, at this part of the full learning rate."""
        self._rate.fill_(_RATE * pace)
        self._batch = self._batch or {name: values.clone() for name, values in batch.items()}
        for name, values in batch.items():
            self._batch[name].copy_(values)
        if self._on_gpu and self.steps == _EAGER_STEPS:
            self._graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(self._graph, capture_error_mode="thread_local"):
                self._step()
        if self._graph:
            self._graph.replay()
        else:
            self._step()
        self.steps += 1

    def report(self) -> str:
        """The mean losses since the last report."""
        steps, self._reported = max(1, self.steps - self._reported), self.steps
        line = " ".join(f"{name} {total / steps:.4f}" for name, total in self._totals.items())
        for total in self._totals.values():
            total.zero_()
        return line

    def _step(self) -> None:
        self._net.zero_grad()
        losses = self._losses(self._net, self._batch)
        torch.stack(list(losses.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(self._net.parameters(), 5)
        self._adam.step()
        with torch.no_grad():
            self._move_inner_weights()
            for name, loss in losses.items():
                self._totals.setdefault(name, torch.zeros_like(loss)).add_(loss)

    def _move_inner_weights(self) -> None:
        if not self._on_gpu:
            self._move_one_by_one()
            return
        gradients = torch.zeros_like(self._momentum)
        for slot, weight in zip(gradients, self._inner, strict=True):
            slot[: len(weight), : weight[0].numel()] = weight.grad.flatten(1)
        self._momentum.lerp_(gradients, 1 - _MOMENTUM)
        moves = _orthogonalised(gradients.lerp(self._momentum, _MOMENTUM)) * self._rate
        torch._foreach_mul_(self._inner, 1 - _DECAY * self._rate)
        for move, weight in zip(moves, self._inner, strict=True):
            rows, columns = len(weight), weight[0].numel()
            move = move[:rows, :columns].reshape(weight.shape)
            weight.sub_(move, alpha=0.2 * max(rows, columns) ** 0.5)

    def _move_one_by_one(self) -> None:
        """The same without the padding, which would take a CPU longer than the step itself."""
        rate = float(self._rate)
        for slot, weight in zip(self._momentum, self._inner, strict=True):
            gradient = weight.grad.flatten(1)
            rows, columns = gradient.shape
            momentum = slot[:rows, :columns].lerp_(gradient, 1 - _MOMENTUM)
            ahead = gradient.lerp(momentum, _MOMENTUM)
            move = _orthogonalised(ahead)
            weight.mul_(1 - _DECAY * rate)
            weight.sub_(move.reshape(weight.shape), alpha=0.2 * rate * max(rows, columns) ** 0.5)


def _orthogonalised(matrices: Tensor) -> Tensor:
    """Brings every singular value near 1, by Newton-Schulz iteration."""
    x = matrices / (matrices.norm(dim=(-2, -1), keepdim=True) + 1e-12)
    for _ in range(5):
        square = x @ x.mT
        x = 3.4445 * x + (2.0315 * square @ square - 4.775 * square) @ x
    return x
