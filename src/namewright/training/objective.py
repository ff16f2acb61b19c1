"""What the variable network is trained to do."""

import torch
from torch import Tensor

from namewright.predict.vocabulary import UNKNOWN
from namewright.training.batches import Batch
from namewright.training.network import IMPOSSIBLE, columns

_VOCABULARY_ALONE = 0.2  # the weight of a loss that keeps the vocabulary learning from copied names too


def losses(batch: Batch, names: Tensor, choices: Tensor) -> tuple[Tensor, Tensor]:
    """For each binding: the loss to descend, and the true name's log-probability by all routes together.

    A name that can be neither chosen nor copied is "unknown", so the probabilities of the others stay honest.
    """
    in_vocabulary = columns(names, batch.name[:, None]).float()
    is_only_copied = (batch.name == UNKNOWN) & batch.copies.any(1)
    routes = [
        (choices[:, :1] + in_vocabulary).masked_fill(is_only_copied[:, None], IMPOSSIBLE),
        choices[:, 1:].masked_fill(~batch.copies, IMPOSSIBLE),
    ]
    likelihood = torch.cat(routes, 1).clamp(min=-60).logsumexp(1)
    return -likelihood - _VOCABULARY_ALONE * in_vocabulary[:, 0], likelihood
