"""The variable network, as it is shipped."""

from copy import deepcopy

import torch
from torch import Tensor, nn

from namewright.features.words import FORM_COUNT
from namewright.predict.inference import CANDIDATES
from namewright.predict.vocabulary import RESERVED_IDS, UNKNOWN
from namewright.predict.windows import Inputs
from namewright.training.attention import rows
from namewright.training.batches import Batch
from namewright.training.fixed_ranges import with_fixed_ranges
from namewright.training.network import Network
from namewright.training.onnx_graphs import to_onnx

_COPIES_KEPT = 14  # several may stand for one name
_AFFIXES_KEPT = 2
_STRIDE_LENGTH = 20
_OUTPUTS = ("probability", "output", "affixed", "stem", "affix", "affix_probability")


class _Shipped(nn.Module):
    """Gives the likeliest stems: below the vocabulary's size they are names, and from there on copies.

    Each has the chance that it is the whole name, and that it takes an affix. The likeliest affixes follow,
    of the best name and the best copy.
    """

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = deepcopy(network).cpu().frozen()

    def forward(self, *arguments: Tensor) -> tuple[Tensor, ...]:
        network, inputs = self.network, Inputs(*arguments[:-1])
        reading = network.read(inputs)
        names, choices, copy_is_whole, forms, vectors = network.stems(inputs, arguments[-1], reading)
        best_names, name = _best(names, min(CANDIDATES + 1, names.shape[1]))  # one may be "unknown"
        best_copies, copy = choices[:, 1:].topk(_COPIES_KEPT)
        chance = torch.cat([best_names + choices[:, :1], best_copies], 1).exp()
        is_whole = [
            network.is_whole(reading.state, rows(vectors, name)),
            copy_is_whole.gather(1, copy // FORM_COUNT),
        ]
        whole = chance * torch.cat(is_whole, 1).sigmoid()

        ids = torch.cat([name, forms.gather(1, copy)], 1)
        of_names, of_copies = torch.split(chance - whole, [name.shape[1], _COPIES_KEPT], 1)
        stem = torch.stack([(of_names * (name > UNKNOWN)).argmax(1), of_copies.argmax(1) + name.shape[1]], 1)
        affixes = network.affixes(reading.state, rows(vectors, ids.gather(1, stem)))
        affix_chance, affix = affixes[:, :, RESERVED_IDS:].topk(
            min(_AFFIXES_KEPT, affixes.shape[2] - RESERVED_IDS)
        )
        return (
            whole,
            torch.cat([name, copy + names.shape[1]], 1),
            chance - whole,
            stem,
            affix,
            affix_chance.exp(),
        )


def _best(scores: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """`topk`, sooner: the best scores lie in the strides that have the best maxima."""
    size = scores.shape[1]
    strides = size // _STRIDE_LENGTH
    if strides <= count:
        return scores.topk(count)
    maxima = torch.unflatten(scores[:, : strides * _STRIDE_LENGTH], 1, (_STRIDE_LENGTH, strides)).amax(1)
    places = (maxima.topk(count)[1].unsqueeze(2) + strides * torch.arange(_STRIDE_LENGTH)).flatten(1)
    places = torch.cat([places, torch.arange(strides * _STRIDE_LENGTH, size).expand(scores.shape[0], -1)], 1)
    best, position = scores.gather(1, places).topk(count)
    return best, places.gather(1, position)


def export_network(network: Network, samples: list[Batch]) -> bytes:
    """Each sample holds one window."""
    tables = ("paths", "labels", "variables")
    binding = torch.export.Dim("bindings")
    shapes = [{0: torch.export.Dim(name) if name in tables else binding} for name in Inputs._fields]
    feeds = [{**one.inputs._asdict(), "mentions": one.mentions} for one in samples]
    dynamic = to_onnx(_Shipped(network), feeds[0], _OUTPUTS, (*shapes, None))
    return with_fixed_ranges(dynamic, ({name: part.numpy() for name, part in feed.items()} for feed in feeds))
