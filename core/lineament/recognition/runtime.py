"""Runs the ResNet in ONNX Runtime, which lays its weights out once. Torch does so on every call, which nearly
doubles the time for one face."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from onnx import GraphProto, ModelProto, NodeProto, TensorProto, helper, numpy_helper
from torch import Tensor, nn

from lineament.arrays import Floats
from lineament.recognition.alignment import CROP_PX
from lineament.recognition.resnet import Block, ResNet

Compiled = Callable[[Tensor], Floats]


def compiled(network: ResNet) -> Compiled:
    nodes: list[NodeProto] = []
    constants: list[TensorProto] = []

    def step(kind: str, *inputs: str | Floats, **attributes: Any) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                constants.append(numpy_helper.from_array(value, f"constant{len(constants)}"))
            names.append(value if isinstance(value, str) else constants[-1].name)
        nodes.append(helper.make_node(kind, names, [f"step{len(nodes)}"], **attributes))
        return str(nodes[-1].output[0])

    def convolve(features: str, layer: nn.Conv2d) -> str:
        weights, biases = (tensor.detach().numpy() for tensor in layer.parameters())
        return step("Conv", features, weights, biases, strides=layer.stride, pads=layer.padding * 2)

    features = step("MaxPool", step("Relu", convolve("images", network.stem)), kernel_shape=[3, 3], strides=[2, 2])
    side = ((CROP_PX - 7) // 2 - 2) // 2 + 1
    for block in network.blocks:
        assert isinstance(block, Block)
        change = convolve(step("Relu", convolve(features, block.first)), block.second)
        if block.halves:
            added, gap, side = block.first.out_channels - block.first.in_channels, 1 - side % 2, side // 2
            features = step("AveragePool", features, kernel_shape=[2, 2], strides=[2, 2])
            features = step("Pad", features, np.array([0, 0, 0, 0, 0, added, 0, 0]))
            change = step("Pad", change, np.array([0, 0, 0, 0, 0, 0, gap, gap])) if gap else change
        features = step("Relu", step("Add", change, features))
    last = step(
        "MatMul", step("Flatten", step("GlobalAveragePool", features)), network.output.weight.detach().numpy().T
    )
    images = helper.make_tensor_value_info("images", TensorProto.FLOAT, ["faces", 3, CROP_PX, CROP_PX])
    graph = helper.make_graph(nodes, "resnet", [images], [helper.make_tensor_value_info(last, TensorProto.FLOAT, None)])
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    # Protobuf merges messages that follow one another. Written as one, the weights would hold up every thread.
    parts = [model, *(ModelProto(graph=GraphProto(initializer=[constant])) for constant in constants)]
    session = open_session(b"".join(part.SerializeToString() for part in parts))
    return lambda images: session.run(None, {"images": images.contiguous().numpy()})[0]


def open_session(model: bytes) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or else merely importing it reports to its maker
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
