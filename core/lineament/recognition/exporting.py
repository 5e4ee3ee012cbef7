"""Writes the project's torch networks as ONNX."""

from typing import Any

import numpy as np
from onnx import GraphProto, ModelProto, NodeProto, TensorProto, helper, numpy_helper
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval

from lineament.recognition.networks import Residual


def as_onnx(network: nn.Sequential) -> bytes:
    """It takes any number of RGB images, with their channels first."""
    nodes: list[NodeProto] = []
    constants: list[TensorProto] = []

    def constant(values: Tensor) -> str:
        constants.append(numpy_helper.from_array(np.ascontiguousarray(values.detach()), f"constant{len(constants)}"))
        return str(constants[-1].name)

    def step(kind: str, *inputs: str, **attributes: Any) -> str:
        nodes.append(helper.make_node(kind, inputs, [f"step{len(nodes)}"], **attributes))
        return str(nodes[-1].output[0])

    def add(layer: nn.Module, features: str) -> str:
        match layer:
            case nn.Sequential():
                result = features
                for part in _without_batch_norm(layer):
                    result = add(part, result)
                return step("Add", result, features) if isinstance(layer, Residual) else result
            case nn.Conv2d():
                shape = {"strides": layer.stride, "pads": layer.padding * 2, "group": layer.groups}
                return step("Conv", features, *map(constant, layer.parameters()), **shape)
            case nn.Linear():
                return step("Gemm", features, *map(constant, layer.parameters()), transB=1)
            case nn.PReLU():
                # As two scalings it stays in the runtime's own memory layout, which halves MobileFaceNet's time.
                slopes, each_alone = layer.weight[:, None, None, None], {"group": len(layer.weight)}
                above = step("Conv", step("Relu", features), constant(1 - slopes), **each_alone)
                return step("Add", above, step("Conv", features, constant(slopes), **each_alone))
            case nn.ReLU():
                return step("Relu", features)
            case nn.Flatten():
                return step("Flatten", features)
        raise TypeError(layer)

    last = helper.make_tensor_value_info(add(network, "images"), TensorProto.FLOAT, None)
    images = helper.make_tensor_value_info("images", TensorProto.FLOAT, ["images", 3, "height", "width"])
    graph = helper.make_graph(nodes, "network", [images], [last])
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    # Protobuf merges messages that follow one another. Written as one, the weights would hold up every thread.
    parts = [model, *(ModelProto(graph=GraphProto(initializer=[each])) for each in constants)]
    return b"".join(part.SerializeToString() for part in parts)


def _without_batch_norm(layers: nn.Sequential) -> list[nn.Module]:
    """Each is folded into the convolution before it."""
    folded: list[Any] = []
    for layer in layers:
        folded.append(fuse_conv_bn_eval(folded.pop(), layer) if isinstance(layer, nn.BatchNorm2d) else layer)
    return folded
