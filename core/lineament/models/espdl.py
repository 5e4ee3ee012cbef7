"""Reads Espressif's ESP-DL model files: a FlatBuffer shaped like ONNX, with weights in fixed point.

The field slots are those of `esp-dl/fbs_loader/espdl.fbs`. Only a file whose hash was checked comes here.
"""

import numpy as np
from flatbuffers.number_types import Int32Flags, Int64Flags
from flatbuffers.table import Table

from lineament.base.arrays import Floats

HEADER_BYTES = 16
MODEL_GRAPH = 7
GRAPH_NODES, GRAPH_TENSORS = 0, 2
NODE_INPUTS, NODE_OPERATOR, NODE_ATTRIBUTES = 0, 3, 5
ATTRIBUTE_NAME, ATTRIBUTE_INTEGER = 0, 5
TENSOR_DIMS, TENSOR_TYPE, TENSOR_NAME, TENSOR_DATA, TENSOR_EXPONENTS = 0, 1, 6, 8, 13
INTEGER_TYPES = {3: np.int8, 6: np.int32}
LANES = 16  # filters are interleaved in groups of this many, and data is stored in blocks of this many bytes


def read_layers(content: bytes) -> list[list[Floats]]:
    """Each layer's weights, in the order in which they run. A kernel is filters x channels x height x width."""
    buffer = content[HEADER_BYTES:]
    model = Table(buffer, int.from_bytes(buffer[:4], "little"))
    graph = Table(buffer, model.Indirect(model.Pos + _offset(model, MODEL_GRAPH)))
    tensors = {_text(tensor, TENSOR_NAME): tensor for tensor in _tables(graph, GRAPH_TENSORS)}
    layers = []
    for node in _tables(graph, GRAPH_NODES):
        weights = [_values(tensors[name]) for name in _texts(node, NODE_INPUTS) if name in tensors]
        operator = _text(node, NODE_OPERATOR)
        attributes = {_text(each, ATTRIBUTE_NAME): each for each in _tables(node, NODE_ATTRIBUTES)}
        if operator in ("Conv", "Gemm"):
            weights[0] = _kernel(weights[0], _is_depthwise(attributes))
        if operator in ("Conv", "Gemm", "PRelu"):
            layers.append(weights)
    return layers


def _is_depthwise(attributes: dict[str, Table]) -> bool:
    group = attributes.get("group")
    return group is not None and group.Get(Int64Flags, group.Pos + _offset(group, ATTRIBUTE_INTEGER)) > 1


def _kernel(stored: Floats, depthwise: bool) -> Floats:
    height, width, channels, filters = stored.shape
    if depthwise:
        channels, filters = filters, channels
    interleaved = stored.reshape(filters // LANES, height, width, channels, LANES)
    return interleaved.transpose(0, 4, 3, 1, 2).reshape(filters, channels, height, width)


def _values(tensor: Table) -> Floats:
    shape = _integers(tensor, TENSOR_DIMS)
    integer_type = INTEGER_TYPES[tensor.Get(Int32Flags, tensor.Pos + _offset(tensor, TENSOR_TYPE))]
    integers = np.frombuffer(
        tensor.Bytes, integer_type, int(np.prod(shape)), tensor.Vector(_offset(tensor, TENSOR_DATA))
    )
    return integers.reshape(shape).astype(np.float32) * np.float32(2.0 ** _integers(tensor, TENSOR_EXPONENTS)[0])


def _offset(table: Table, slot: int) -> int:
    return int(table.Offset(4 + 2 * slot))


def _places(table: Table, slot: int) -> range:
    """Where each element of a vector of tables or strings is pointed to."""
    if not (offset := _offset(table, slot)):
        return range(0)
    return range(table.Vector(offset), table.Vector(offset) + 4 * table.VectorLen(offset), 4)


def _tables(table: Table, slot: int) -> list[Table]:
    return [Table(table.Bytes, table.Indirect(place)) for place in _places(table, slot)]


def _texts(table: Table, slot: int) -> list[str]:
    return [table.String(place).decode() for place in _places(table, slot)]


def _text(table: Table, slot: int) -> str:
    return str(table.String(table.Pos + _offset(table, slot)).decode())


def _integers(table: Table, slot: int) -> list[int]:
    return list(table.GetVectorAsNumpy(Int64Flags, _offset(table, slot)).tolist())
