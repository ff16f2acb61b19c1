"""What the variable network is trained to do."""

import torch
from torch import Tensor
from torch.nn import functional

from namewright.features.words import FORM_COUNT
from namewright.predict.vocabulary import UNKNOWN
from namewright.training.attention import columns, rows
from namewright.training.batches import Batch
from namewright.training.network import Network, Stems

_VOCABULARY_WEIGHT = 0.2  # of a loss that keeps the vocabulary learning from copied names too
_BLANK_WEIGHT = 0.5
_NEGLIGIBLE = 1e-20


def losses(network: Network, batch: Batch) -> tuple[Tensor, Tensor]:
    """The loss to descend, and the sum of the true names' negative log-probabilities by all routes together.

    A name that no route gives has an "unknown" affix or stem, so the probabilities of the others stay honest.
    """
    reading = network.read(batch.inputs)
    stems = network.stems(batch.inputs, batch.mentions, reading)
    in_vocabulary = columns(stems.names, batch.stems).float()
    likelihood = _likelihood(network, reading.state, stems, in_vocabulary, batch)
    surprise = -((likelihood + _NEGLIGIBLE).log() * batch.weight).sum()

    bindings, paths, labels = batch.blanks
    guesses = network.guess_labels(reading, bindings, paths).log_softmax(-1)  # in half the bits of a loss
    blanks = -columns(guesses, labels[:, None]).float().sum()
    vocabulary = -(in_vocabulary[:, 0] * batch.weight).sum()
    return (surprise + _VOCABULARY_WEIGHT * vocabulary + _BLANK_WEIGHT * blanks) / len(likelihood), surprise


def _likelihood(network: Network, state: Tensor, stems: Stems, in_vocabulary: Tensor, batch: Batch) -> Tensor:
    vectors = rows(stems.vectors, batch.stems)
    sign = torch.where(torch.arange(vectors.shape[1], device=state.device) == 0, 1, -1)  # whole or not
    chosen = (stems.choices[:, :1] + in_vocabulary).exp() * (
        sign * network.is_whole(state, vectors)
    ).sigmoid()
    binding, copy = batch.copies.nonzero().T
    recipe = batch.copies[binding, copy].long() - 1
    is_whole = stems.copy_is_whole[binding, copy // FORM_COUNT]
    each_copy = stems.choices[binding, copy + 1].exp() * (sign[recipe] * is_whole).sigmoid()
    copied = torch.zeros_like(chosen).index_put((binding, recipe), each_copy, accumulate=True)
    is_listed = batch.stems > UNKNOWN
    affixes = network.affixes(state, vectors[:, 1:])
    affix = columns(affixes.flatten(0, 1), batch.affixes[:, 1:].reshape(-1, 1)).view(len(state), -1)
    routes = (chosen * is_listed + copied) * functional.pad(affix.float(), (1, 0)).exp()

    is_open = is_listed | torch.zeros_like(is_listed).index_put((binding, recipe), is_listed.new_ones(()))
    is_exact = is_open & (batch.affixes != UNKNOWN)
    is_right = torch.where(is_exact.any(1, keepdim=True), is_exact, is_open)
    return torch.where(is_open.any(1), (routes * is_right).sum(1), chosen[:, 0])
