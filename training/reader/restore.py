"""Reads an exported network back, so that training can go on from the shipped weights."""

from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from training.reader.models import Layer, Model

# The size of a weight after a long run, which the learning rate suits.
_USUAL_WEIGHT = 0.08


@torch.no_grad()
def restore(net: Model, path: Path) -> None:
    """The file has no batch statistics, so the network must stay in `eval` mode as it learns."""
    graph = onnx.load(path).graph
    stored = {
        each.name.removesuffix("_half"): torch.tensor(numpy_helper.to_array(each)).float()
        for each in graph.initializer
    }
    nodes = [node for node in graph.node if node.op_type in ("Conv", "Gemm")]
    for layer, node in zip(_layers_as_run(net), nodes, strict=True):
        weight, bias = (stored[name] for name in node.input[1:])
        if isinstance(layer, Layer):
            _unfold(layer, weight, bias)
        else:
            layer.weight.copy_(weight)
            layer.bias.copy_(bias)
    net.eval()


def _layers_as_run(net: Model) -> list[nn.Module]:
    order: list[nn.Module] = []
    hooks = [
        module.register_forward_pre_hook(lambda layer, _: order.append(layer))
        for module in net.modules()
        if isinstance(module, Layer | nn.Conv2d | nn.Linear)
    ]
    net.eval()(torch.zeros(1, 3, 64, 64))
    for hook in hooks:
        hook.remove()
    return order


def _unfold(layer: Layer, weight: Tensor, bias: Tensor) -> None:
    conv, norm = layer[0], layer[1]
    gain = weight.flatten(1).square().mean(1).sqrt().clamp(min=1e-6) / _USUAL_WEIGHT
    conv.weight.copy_(weight / gain[:, None, None, None])
    norm.reset_running_stats()
    norm.running_var.copy_(gain**-2 - norm.eps)
    norm.weight.fill_(1)
    norm.bias.copy_(bias)
