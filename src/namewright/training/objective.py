"""What the variable network is trained to do."""

import torch
from torch import Tensor
from torch.nn import functional

from namewright.predict.vocabulary import UNKNOWN
from namewright.training.attention import columns
from namewright.training.batches import Batch
from namewright.training.network import Network

_VOCABULARY_WEIGHT = 0.2  # of a loss that keeps the vocabulary learning from copied names too
_BLANK_WEIGHT = 0.5
_NEGLIGIBLE = -60.0  # a log-probability; lower ones give denormal numbers, which are slow


def losses(network: Network, batch: Batch) -> tuple[Tensor, Tensor]:
    """The loss to descend, and the sum of the true names' negative log-probabilities by all routes together.

    A name that can be neither chosen nor copied is "unknown", so the probabilities of the others stay honest.
    """
    reading = network.read(batch.inputs)
    names, choices = network.name(batch.inputs, batch.mentions, reading)
    in_vocabulary = columns(names, batch.name[:, None]).float()
    is_choosable = (batch.name != UNKNOWN) | ~batch.copies.any(1)
    routes = torch.cat([choices[:, :1] + in_vocabulary, choices[:, 1:]], 1)
    is_right = torch.cat([is_choosable[:, None], batch.copies], 1)
    surprise = -(routes.masked_fill(~is_right, _NEGLIGIBLE).logsumexp(1) * batch.weight).sum()

    bindings, paths, labels = batch.blanks
    blanks = functional.cross_entropy(network.guess_labels(reading, bindings, paths), labels, reduction="sum")
    vocabulary = -(in_vocabulary[:, 0] * batch.weight).sum()
    return (surprise + _VOCABULARY_WEIGHT * vocabulary + _BLANK_WEIGHT * blanks) / len(routes), surprise
