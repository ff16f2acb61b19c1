"""What the function network is trained to do."""

import torch
from torch import Tensor

from namewright.predict.function_inputs import END
from namewright.training.attention import IMPOSSIBLE, rows
from namewright.training.function_batches import Group
from namewright.training.function_network import FunctionNetwork

_VECTOR_WEIGHT = 0.15


def function_losses(network: FunctionNetwork, groups: list[Group]) -> tuple[Tensor, Tensor]:
    """Per function: what to descend, and the surprise of its name."""
    # One look-up for all groups, since each would make a gradient as large as the table.
    wanted = [ids for group in groups for ids in (group.words, group.prefix_words)]
    found = rows(network.tables["words"], torch.cat([ids.flatten() for ids in wanted]))
    parts = torch.split(found, [ids.numel() for ids in wanted])
    embedded = [torch.unflatten(part, 0, ids.shape) for part, ids in zip(parts, wanted, strict=True)]
    writable, count = network.writable(), network.writable_count
    surprise = vagueness = torch.zeros((), device=found.device)
    for group, words, prefixes in zip(groups, embedded[::2], embedded[1::2], strict=True):
        encoded = network.encoder(words, *group.inputs)
        logits, _ = network.decoder(encoded, group.outputs, group.prefixes, prefixes, writable)
        targets = group.targets.unsqueeze(2)
        written = logits.gather(2, targets.clamp(max=count - 1)).masked_fill(targets >= count, IMPOSSIBLE)
        copied = logits[:, :, count:].masked_fill(group.outputs.unsqueeze(1) != targets, IMPOSSIBLE)
        right = torch.cat([written, copied], 2).logsumexp(2)
        surprise = surprise + ((logits.logsumexp(2) - right) * (group.targets > 0)).sum()
        # The vector alone must tell the name's words, which is what makes it useful for search.
        told = (
            (encoded.vector @ writable).float().log_softmax(1).gather(1, group.targets.clamp(max=count - 1))
        )
        vagueness = vagueness - (told * ((group.targets > END) & (group.targets < count))).sum()
    functions = sum(len(group.targets) for group in groups)
    return (surprise + _VECTOR_WEIGHT * vagueness) / functions, surprise / functions
