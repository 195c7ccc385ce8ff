"""Writes a network as ONNX, with its weights in half precision."""

import io
import warnings
from copy import deepcopy
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from vision.networks import CROP
from vision.training.models import FinderNet, Model


def export(net: Model, path: Path) -> None:
    net = deepcopy(net).cpu().eval().to(memory_format=torch.contiguous_format)
    net.forward = net.predict
    any_size = {name: {2: f"{name}_height", 3: f"{name}_width"} for name in ("picture", "maps")}
    file = io.BytesIO()
    # The older exporter folds the batch norms, and writes the plain graph that OpenCV 4 can read.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            net,
            (torch.zeros(1, 3, CROP, CROP),),
            file,
            dynamo=False,
            opset_version=13,
            input_names=["picture"],
            output_names=list(net.outputs),
            dynamic_axes=any_size if isinstance(net, FinderNet) else None,
        )
    model = onnx.load_from_string(file.getvalue())
    for weights in model.graph.initializer:
        values, name = numpy_helper.to_array(weights), weights.name
        if values.ndim > 1:
            weights.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}_half"))
            widen = helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, widen)
    onnx.checker.check_model(model)
    onnx.save(model, path)
