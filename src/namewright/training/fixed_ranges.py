"""8-bit products whose scales are fixed. A scale that follows the input lets one row sway all the others."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from namewright.predict.archive import open_session

_COVERED = 90  # the percentage of the samples that a range holds whole


def with_fixed_ranges(network: bytes, samples: Iterable[Mapping[str, NDArray[Any]]]) -> bytes:
    """`network` is dynamically quantised. Each range becomes what its tensor needs in the samples."""
    model = onnx.load_from_string(network)
    graph = model.graph
    dynamic = [node for node in graph.node if node.op_type == "DynamicQuantizeLinear"]
    for node, (low, high) in zip(
        dynamic, _ranges(network, [node.input[0] for node in dynamic], samples), strict=True
    ):
        scale = np.float32(max(high - low, 1e-6) / 255)
        _, *constants = node.output
        values: list[NDArray[Any]] = [np.array(scale), np.array(round(-low / scale), np.uint8)]
        graph.initializer.extend(map(numpy_helper.from_array, values, constants))
        node.CopyFrom(
            helper.make_node("QuantizeLinear", [node.input[0], *constants], node.output[:1], node.name)
        )
    _fuse_products(model)
    return bytes(model.SerializeToString())


def _ranges(
    network: bytes, tensors: list[str], samples: Iterable[Mapping[str, NDArray[Any]]]
) -> list[list[float]]:
    probe = onnx.load_from_string(network)
    probe.graph.output.extend(map(helper.make_empty_tensor_value_info, tensors))
    session = open_session(probe.SerializeToString())
    extents = [[(-one.min(), one.max()) for one in session.run(tensors, sample)] for sample in samples]
    ranges: list[list[float]] = (np.percentile(extents, _COVERED, axis=0).clip(0) * [-1, 1]).tolist()
    return ranges


def _fuse_products(model: onnx.ModelProto) -> None:
    """onnxruntime does this by itself only while the scales are not constants."""
    nodes = model.graph.node
    maker = {output: node for node in nodes for output in node.output}
    user = {name: node for node in nodes for name in node.input}
    for product in [node for node in nodes if node.op_type == "MatMulInteger"]:
        cast = user[product.output[0]]
        scaled = user[cast.output[0]]
        scales = maker[scaled.input[1]]
        inputs = [*product.input[:2], *scales.input, *product.input[2:]]
        scaled.CopyFrom(
            helper.make_node("MatMulIntegerToFloat", inputs, scaled.output, domain="com.microsoft")
        )
        for node in (product, cast, scales):
            nodes.remove(node)
    if all(one.domain != "com.microsoft" for one in model.opset_import):
        model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
