"""The variable network, as it is shipped."""

from copy import deepcopy

import torch
from torch import Tensor, nn

from namewright.predict.inference import CANDIDATES
from namewright.predict.windows import Inputs
from namewright.training.batches import Batch
from namewright.training.network import Network
from namewright.training.onnx_graphs import to_onnx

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
    inputs = dict(zip((*Inputs._fields, "mentions"), (*example.inputs, example.mentions), strict=True))
    return to_onnx(_Shipped(network), inputs, ("probability", "output"), (*shapes, None))
