"""code2vec (Alon, Zilberstein, Levy and Yahav, 2019), as published."""

import torch
from torch import Tensor, nn

from namewright.training.attention import attend, new_table, padding_bias, rows
from namewright.training.settings import Code2vecSettings


class Reader(nn.Module):
    """From contexts' three embeddings, side by side, to a code vector and each context's share in it."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.combine = nn.Linear(width, width, bias=False)
        self.interest = nn.Parameter(torch.randn(width, 1) * width**-0.5)

    def forward(self, *arguments: Tensor) -> tuple[Tensor, Tensor]:
        contexts, is_padding = arguments
        vector, attention = attend(self.combine(contexts).tanh(), self.interest, 1, padding_bias(is_padding))
        return vector.squeeze(1), attention.squeeze(1)


class Code2vec(nn.Module):
    def __init__(self, vocabulary: dict[str, list[str]], settings: Code2vecSettings) -> None:
        super().__init__()
        self.dropout = settings.dropout
        widths = {"tokens": settings.width, "paths": settings.width, "names": 3 * settings.width}
        self.tables = nn.ParameterDict(
            {name: new_table(len(vocabulary[name]), widths[name]) for name in widths}
        )
        self.reader = Reader(3 * settings.width)

    def forward(self, groups: list[Tensor]) -> Tensor:
        """Logits of all names. Each group is [function, context, 3], padded with 0."""
        # One look-up for all groups, since each would make a gradient as large as the tables.
        ids = torch.cat([group.flatten(0, 1) for group in groups])
        offsets = ids.new_tensor([0, len(self.tables["tokens"]), 0])
        found = rows(torch.cat([self.tables["tokens"], self.tables["paths"]]), ids + offsets).flatten(1)
        vectors = []
        for group, contexts in zip(
            groups, torch.split(found, [group[..., 0].numel() for group in groups]), strict=True
        ):
            contexts = torch.unflatten(self._dropped(contexts), 0, group.shape[:2])
            vectors.append(self.reader(contexts, ~group.any(2))[0])
        logits: Tensor = torch.cat(vectors) @ self.tables["names"].T
        return logits.float()

    def _dropped(self, contexts: Tensor) -> Tensor:
        """Dropout from one random byte a unit. On a CPU, torch's own takes longer than the rest of a step."""
        if torch.is_autocast_enabled(contexts.device.type):
            contexts = contexts.bfloat16()
        if not self.training:
            return contexts
        draws = contexts.new_empty(-(-contexts.numel() // 8), dtype=torch.int64).random_(-(2**63), None)
        cut = min(round(self.dropout * 256), 255)
        is_kept = draws.view(torch.uint8)[: contexts.numel()].view_as(contexts) >= cut
        return contexts * (is_kept.view(torch.uint8).to(contexts.dtype) * (256 / (256 - cut)))
