"""The function network as a model file's parts, and back."""

from copy import deepcopy
from typing import Any

import torch
from torch import Tensor, nn

from namewright.predict.archive import Embeddings
from namewright.predict.composing import BEAMS, ENCODED, FunctionModel
from namewright.predict.function_inputs import END, NAME_WORDS, FunctionInputs, Words
from namewright.training.function_batches import Group
from namewright.training.function_network import Encoded, FunctionNetwork
from namewright.training.onnx_graphs import set_aside, take_back, to_onnx

_COPY_EVIDENCE = 2  # a copied word is firmer evidence than attention is


class _Encoding(nn.Module):
    def __init__(self, network: FunctionNetwork) -> None:
        super().__init__()
        self.encoder = network.encoder

    def forward(self, *arguments: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        encoded = self.encoder(*arguments)
        return encoded.tokens, encoded.words, encoded.vector


class _Decoding(nn.Module):
    """For each prefix: its likeliest next words, the chance that it ends, and where it looks."""

    writable: Tensor

    def __init__(self, network: FunctionNetwork) -> None:
        super().__init__()
        self.decoder = network.decoder
        self.register_buffer("writable", network.writable().detach().contiguous())

    def forward(self, *arguments: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        tokens, words, outputs, owners, prefixes, embedded = arguments
        no_padding, count = torch.zeros(1, 1, 1), self.writable.shape[1]
        encoded = Encoded(tokens, no_padding, words, no_padding, no_padding)
        logits, attention = self.decoder(encoded, outputs, prefixes, embedded, self.writable)
        chances = logits.softmax(2)
        copied = chances[:, :, count:]
        summed = torch.cat([chances[:, :, :count], torch.zeros_like(copied)], 2)
        summed = summed.scatter_add(2, outputs.unsqueeze(1).expand_as(copied), copied)
        best, output = summed[:, :, END + 1 :].topk(min(BEAMS, count - END))
        belongs = (owners.unsqueeze(2) == torch.arange(tokens.shape[1])).float()
        looked = attention.unflatten(1, (prefixes.shape[1], -1)).mean(2) + _COPY_EVIDENCE * copied @ belongs
        return best, output + END + 1, summed[:, :, END], looked


def export_model(
    network: FunctionNetwork, words: Words, example: Group, provenance: dict[str, Any]
) -> FunctionModel:
    network = deepcopy(network).cpu()
    table = network.tables["words"].detach()
    token, word, prefix = ({1: torch.export.Dim(name)} for name in ("tokens", "words", "prefixes"))

    def blank(length: int, like: Tensor) -> Tensor:
        return torch.zeros(1, length, *like.shape[2:], dtype=like.dtype)

    # Lengths that differ from each other and from 1, or the exporter would take them for fixed.
    inputs = FunctionInputs(*map(blank, (11, 13, 13), example.inputs))
    tokens, placed = table.new_zeros(1, 11, table.shape[1]), table.new_zeros(1, 13, table.shape[1])
    prefixes = torch.zeros(1, 5, NAME_WORDS, dtype=torch.int64)
    decoding = {
        **dict(zip(ENCODED, (tokens, placed), strict=False)),
        "outputs": inputs.owners.clone(),
        "owners": inputs.owners,
        "prefixes": prefixes,
        "embedded": table[prefixes],
    }
    networks = {
        "encoder": to_onnx(
            _Encoding(network), {"words": placed, **inputs._asdict()}, ENCODED, (word, token, word, word)
        ),
        "decoder": to_onnx(
            _Decoding(network),
            decoding,
            ("chances", "next_outputs", "endings", "attention"),
            (token, word, word, word, prefix, prefix),
        ),
    }
    places, unexported = set_aside(_weights(network), networks.values())
    provenance = {**provenance, "weights": places}
    return FunctionModel(networks, words, Embeddings.of(table.numpy()), unexported, provenance=provenance)


def restore(network: FunctionNetwork, model: FunctionModel) -> None:
    """The network has the model's shape, and its words."""
    take_back(_weights(network), model.networks.values(), model.provenance["weights"], model.unexported)
    network.tables["words"].data.copy_(torch.from_numpy(model.embeddings.rows()))


def _weights(network: FunctionNetwork) -> dict[str, Tensor]:
    return {name: weight for name, weight in network.state_dict().items() if name != "tables.words"}
