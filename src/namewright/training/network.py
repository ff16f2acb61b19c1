"""The graph attention network that names variables, from a vocabulary or by copying a neighbour."""

from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from namewright.features.labels import FORMS, TEXT, WORD_SLOTS, WORDS, describe
from namewright.features.words import FORM_COUNT
from namewright.predict.vocabulary import MENTION_CHANNELS, NOTHING, RESERVED_IDS, Vocabulary
from namewright.predict.windows import NODE_STATES
from namewright.training.settings import Settings

IMPOSSIBLE = -1e4  # a logit

# A node's row is its state, and then the ids of its description.
_TEXT, _WORDS, _FORMS = (
    TEXT + 1,
    slice(WORDS.start + 1, WORDS.stop + 1),
    slice(FORMS.start + 1, FORMS.stop + 1),
)


def rows(table: Tensor, index: Tensor) -> Tensor:
    """`table[index]`, with a much faster backward pass on a CPU."""
    return torch.unflatten(table.index_select(0, index.flatten()), 0, index.shape)


def columns(matrix: Tensor, index: Tensor) -> Tensor:
    """`matrix.gather(1, index)`, whose backward pass is slow in bfloat16."""
    starts = torch.arange(matrix.shape[0], device=index.device) * matrix.shape[1]
    return rows(matrix.flatten(), index + starts[:, None])


def _table(size: int, width: int) -> nn.Parameter:
    return nn.Parameter(torch.randn(size, width) * 0.05)


class EdgeAttention(nn.Module):
    """Each head pools a binding's edges. Only the binding is projected, never an edge.

    Padding is not masked: it is where a head rests when it finds nothing.
    """

    def __init__(self, width: int, edge_width: int, heads: int) -> None:
        super().__init__()
        self.heads, self.scale = heads, edge_width**-0.5
        self.query = nn.Linear(width, heads * edge_width)
        self.merge = nn.Linear(heads * edge_width, width, bias=False)

    def forward(self, state: Tensor, edges: Tensor) -> Tensor:
        query = self.query(state).unflatten(1, (-1, self.heads))
        # In this order the edges' gradients are contiguous, and add up several times faster.
        attention = (edges @ query * self.scale).transpose(1, 2).softmax(-1)
        merged: Tensor = self.merge((attention @ edges).flatten(1))
        return merged


class Layer(nn.Module):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        width = settings.width
        self.norm = nn.LayerNorm(width)
        self.labels = EdgeAttention(width, settings.edge_width, settings.heads)
        self.variables = EdgeAttention(width, settings.edge_width, settings.heads)
        self.feed = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, state: Tensor, label_edges: Tensor, variable_edges: Tensor) -> Tensor:
        normal = self.norm(state)
        state = state + self.dropout(
            self.labels(normal, label_edges) + self.variables(normal, variable_edges)
        )
        fed: Tensor = state + self.dropout(self.feed(state))
        return fed


class Network(nn.Module):
    name_nodes: Tensor | None

    def __init__(self, vocabulary: Vocabulary, settings: Settings) -> None:
        super().__init__()
        width, edge_width = settings.width, settings.edge_width
        name_count = len(vocabulary.names)
        self.tables = nn.ParameterDict(
            {
                "paths": _table(len(vocabulary.paths), edge_width),
                "labels": _table(len(vocabulary.labels), edge_width),
                "words": _table(len(vocabulary.words), edge_width),
                "names": _table(name_count, edge_width),
                "states": _table(NODE_STATES, edge_width),
            }
        )
        described = describe([*[""] * RESERVED_IDS, *vocabulary.spellings])
        ids = (
            vocabulary.labels.ids(described[:, TEXT, None]),
            vocabulary.words.ids(described[:, WORDS]),
        )
        self.register_buffer("name_nodes", torch.hstack([*map(torch.from_numpy, ids)]), persistent=False)
        self.word_gain = nn.Parameter(torch.ones(WORD_SLOTS, edge_width) * 0.7)
        self.start = nn.Linear(2 * edge_width, width)
        self.layers = nn.ModuleList(Layer(settings) for _ in range(settings.layers))
        self.messages = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(width), nn.Linear(width, edge_width, bias=False)) for _ in self.layers
        )
        self.norm = nn.LayerNorm(width)
        self.to_name = nn.Linear(width, edge_width)
        self.to_mentions = nn.Linear(width, MENTION_CHANNELS)
        self.to_copy = nn.Linear(width, FORM_COUNT * edge_width)
        self.copy_bias = nn.Linear(width, FORM_COUNT)
        self.plausibility = nn.Parameter(torch.full((FORM_COUNT,), 0.3))

    def _text(self, label: Tensor, words: Tensor) -> Tensor:
        return rows(self.tables["labels"], label) + (rows(self.tables["words"], words) * self.word_gain).sum(
            1
        )

    def _nodes(self, nodes: Tensor) -> Tensor:
        return self._text(nodes[:, _TEXT], nodes[:, _WORDS]) + rows(self.tables["states"], nodes[:, 0])

    def _name_vectors(self) -> Tensor:
        """A name shares its embedding with the label of the same text, and with its words."""
        own: Tensor = self.tables["names"]
        if self.name_nodes is None:
            return own
        return own + self._text(self.name_nodes[:, 0], self.name_nodes[:, 1:]) / 2

    def frozen(self) -> Self:
        """Adds up the names' embeddings once and for all, for export."""
        self.tables["names"] = nn.Parameter(self._name_vectors().detach())
        self.name_nodes = None
        return self

    def forward(
        self,
        traits: Tensor,
        own: Tensor,
        label_path: Tensor,
        label_target: Tensor,
        variable_path: Tensor,
        variable_target: Tensor,
        paths: Tensor,
        labels: Tensor,
        variables: Tensor,
        mentions: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """Log-probabilities of the vocabulary's names, and of the choice among it and the copies."""
        variable_vectors = self._nodes(variables)
        state = self.start(
            torch.cat([rows(self.tables["paths"], traits).sum(1), rows(variable_vectors, own)], 1)
        )
        precision = state.dtype
        path_vectors = rows(self.tables["paths"], paths).sum(1).to(precision)
        label_edges = (
            rows(path_vectors, label_path) + rows(self._nodes(labels).to(precision), label_target)
        ).relu()
        variable_paths, variable_vectors = rows(path_vectors, variable_path), variable_vectors.to(precision)
        state = state.float()
        for layer, message in zip(self.layers, self.messages, strict=True):
            heard = variable_vectors.index_add(0, own, message(state))
            variable_edges = (variable_paths + rows(heard, variable_target)).relu()
            state = layer(state, label_edges, variable_edges)
        state = self.norm(state)

        logits = (self.to_name(state) @ self._name_vectors().T).unflatten(0, (mentions.shape[0], -1))
        interest = self.to_mentions(state).unflatten(0, (mentions.shape[0], -1))
        names = (logits + interest @ mentions).flatten(0, 1).log_softmax(-1)

        query = self.to_copy(state).unflatten(1, (-1, FORM_COUNT))
        copies = torch.cat([label_edges @ query, variable_edges @ query], 1).float() * query.shape[1] ** -0.5
        forms = torch.cat(
            [rows(labels[:, _FORMS], label_target), rows(variables[:, _FORMS], variable_target)], 1
        )
        # A copy is likelier when the vocabulary, too, finds its result plausible.
        plausible = columns(names, forms.flatten(1)).view_as(forms) * self.plausibility
        copies = (copies + plausible + self.copy_bias(state).unsqueeze(1)).masked_fill(
            forms == NOTHING, IMPOSSIBLE
        )
        return names, functional.pad(copies.flatten(1), (1, 0)).log_softmax(-1)
