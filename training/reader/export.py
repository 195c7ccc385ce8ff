"""Writes a network as ONNX, with its weights in half precision."""

import io
import math
import warnings
from copy import deepcopy
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from training.reader.models import FinderNet, Model
from vision.networks import CROP


def export(net: Model, path: Path) -> None:
    net = deepcopy(net).cpu()
    net.forward = net.predict
    any_size = {name: {2: f"{name}_height", 3: f"{name}_width"} for name in ("picture", "maps")}
    any_count = {name: {0: "count"} for name in ("picture", *net.outputs)}
    axes = any_size if isinstance(net, FinderNet) else any_count
    write_onnx(net, torch.zeros(1, 3, CROP, CROP), list(net.outputs), axes, path)


def write_onnx(
    net: torch.nn.Module,
    example: torch.Tensor,
    outputs: list[str],
    axes: dict[str, dict[int, str]],
    path: Path,
) -> None:
    """`axes` are those of any length. The example's sides are CROP long."""
    file = io.BytesIO()
    # The older exporter folds the batch norms, and writes the plain graph that OpenCV 4 can read.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            net.eval().to(memory_format=torch.contiguous_format),
            (example,),
            file,
            dynamo=False,
            opset_version=13,
            input_names=["picture"],
            output_names=outputs,
            dynamic_axes=axes,
        )
    model = onnx.load_from_string(file.getvalue())
    for weights in model.graph.initializer:
        values, name = numpy_helper.to_array(weights), weights.name
        if values.ndim > 1:
            weights.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}_half"))
            widen = helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, widen)
    model.doc_string = f"multiply-adds per pixel: {_multiply_adds(model) / CROP**2:.1f}"
    onnx.checker.check_model(model)
    onnx.save(model, path)


def _multiply_adds(model: onnx.ModelProto) -> int:
    """For one picture of CROP pixels each way. OpenCV 5 cannot count them from Python."""
    model = deepcopy(model)
    sides = model.graph.input[0].type.tensor_type.shape.dim
    for side, length in zip(sides, (1, sides[1].dim_value, CROP, CROP), strict=True):
        side.dim_value = length
    for output in model.graph.output:
        output.type.tensor_type.ClearField("shape")
    graph = onnx.shape_inference.infer_shapes(model).graph
    shapes = {
        value.name: [side.dim_value for side in value.type.tensor_type.shape.dim]
        for value in (*graph.value_info, *graph.output)
    }
    return sum(
        math.prod(shapes[node.output[0]]) * math.prod(shapes[node.input[1]][1:])
        for node in graph.node
        if node.op_type in ("Conv", "Gemm")
    )
