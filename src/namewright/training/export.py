"""A trained network as a small ONNX graph with 8-bit weights."""

import logging
import warnings
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from namewright.predict.inference import CANDIDATES
from namewright.predict.windows import Inputs
from namewright.training.batches import Batch
from namewright.training.network import Network

_COPIES_KEPT = 14  # several may stand for one name


class _Shipped(nn.Module):
    """Gives the likeliest outputs: below the vocabulary's size they are names, and from there on copies."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = deepcopy(network).cpu().frozen()

    def forward(self, *arguments: Tensor) -> tuple[Tensor, Tensor]:
        inputs = Inputs(*arguments[:-1])
        names, choices = self.network.name(inputs, arguments[-1], self.network.read(inputs))
        best_names, name = names.topk(min(CANDIDATES + 1, names.shape[1]))  # one may be "unknown"
        best_copies, copy = choices[:, 1:].topk(_COPIES_KEPT)
        best = torch.cat([best_names + choices[:, :1], best_copies], 1)
        return best.exp(), torch.cat([name, copy + names.shape[1]], 1)


def export_network(network: Network, example: Batch) -> bytes:
    """`example` holds one window."""
    tables = ("paths", "labels", "variables")
    binding = torch.export.Dim("bindings")
    shapes = [{0: torch.export.Dim(name) if name in tables else binding} for name in Inputs._fields]
    logging.disable(logging.WARNING)  # the exporter and the quantiser give advice that no user can act on
    try:
        with warnings.catch_warnings(action="ignore"), TemporaryDirectory(prefix="namewright-") as scratch:
            program = torch.onnx.export(
                _Shipped(network).eval(),
                (*example.inputs, example.mentions),
                input_names=[*Inputs._fields, "mentions"],
                output_names=["probability", "output"],
                dynamic_shapes=((*shapes, None),),
                verbose=False,
            )
            assert program is not None
            quantised = Path(scratch, "network.onnx")
            # Seven bits: with eight, sums overflow on processors without VNNI.
            quantize_dynamic(
                _without_notes(program.model_proto),
                quantised,
                op_types_to_quantize=["MatMul", "Gather"],
                per_channel=True,
                reduce_range=True,
                weight_type=QuantType.QInt8,
            )
            return quantised.read_bytes()
    finally:
        logging.disable(logging.NOTSET)


def _without_notes(model: onnx.ModelProto) -> onnx.ModelProto:
    """The exporter's notes hold stack traces, with the paths of the machine that trained."""
    graph = model.graph
    del graph.value_info[:]
    parts: list[Any] = [model, graph, *graph.node, *graph.input, *graph.output, *graph.initializer]
    for part in parts:
        del part.metadata_props[:]
    return model
