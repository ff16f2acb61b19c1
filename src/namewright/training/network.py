"""The graph attention network that names variables, from a vocabulary or by copying a neighbour.

Either gives a stem, which is the name as it stands or takes an affix.
"""

from typing import NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from namewright.features.labels import TEXT, WORD_SLOTS, WORDS, describe
from namewright.features.words import FORM_COUNT
from namewright.predict.vocabulary import MENTION_CHANNELS, NOTHING, RESERVED_IDS, Vocabulary
from namewright.predict.windows import NODE_FORMS, NODE_STATES, NODE_TEXT, NODE_WORDS, Inputs
from namewright.training.attention import IMPOSSIBLE, attend, columns, feed_forward, new_table, rows
from namewright.training.settings import Settings
from namewright.training.vocabulary import word_meanings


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
        merged: Tensor = self.merge(attend(edges, query, self.scale)[0].flatten(1))
        return merged


class Layer(nn.Module):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        width = settings.width
        self.norm = nn.LayerNorm(width)
        self.labels = EdgeAttention(width, settings.edge_width, settings.heads)
        self.variables = EdgeAttention(width, settings.edge_width, settings.heads)
        self.feed = feed_forward(width, 2 * width)

    def forward(self, state: Tensor, label_edges: Tensor, variable_edges: Tensor) -> Tensor:
        normal = self.norm(state)
        state = state + self.labels(normal, label_edges) + self.variables(normal, variable_edges)
        fed: Tensor = state + self.feed(state)
        return fed


class Reading(NamedTuple):
    """What the layers made of some windows."""

    state: Tensor
    paths: Tensor
    label_edges: Tensor
    variable_edges: Tensor


class Stems(NamedTuple):
    names: Tensor  # [binding, name]: log-probabilities within the vocabulary
    choices: Tensor  # [binding, 1 + edge and form]: log-probabilities of the vocabulary, and of each copy
    copy_is_whole: Tensor  # [binding, edge]: logits that a copy along it takes no affix
    forms: Tensor  # [binding, edge and form]: its id in the vocabulary
    vectors: Tensor  # [name, width]


class Network(nn.Module):
    name_nodes: Tensor | None
    name_columns: Tensor | None
    meanings: Tensor | None

    def __init__(self, vocabulary: Vocabulary, settings: Settings) -> None:
        super().__init__()
        width, edge_width = settings.width, settings.edge_width
        name_count = len(vocabulary.names)
        self.tables = nn.ParameterDict(
            {
                "paths": new_table(len(vocabulary.paths), edge_width),
                "labels": new_table(len(vocabulary.labels), edge_width),
                "words": new_table(len(vocabulary.words), edge_width),
                "names": new_table(name_count, edge_width),
                "affixes": new_table(len(vocabulary.affixes) + RESERVED_IDS, edge_width),
                "states": new_table(NODE_STATES, edge_width),
            }
        )
        described = describe([*[""] * RESERVED_IDS, *vocabulary.spellings])
        ids = (
            vocabulary.labels.ids(described[:, TEXT, None]),
            vocabulary.words.ids(described[:, WORDS]),
        )
        self.register_buffer("name_nodes", torch.hstack([*map(torch.from_numpy, ids)]), persistent=False)
        self.register_buffer("name_columns", None, persistent=False)
        meanings = torch.from_numpy(word_meanings(vocabulary.words))
        self.register_buffer("meanings", meanings, persistent=False)
        self.from_meaning = nn.Linear(meanings.shape[1], edge_width, bias=False)
        self.word_gain = nn.Parameter(torch.ones(WORD_SLOTS, edge_width) * 0.7)
        self.start = nn.Linear(2 * edge_width, width)
        self.layers = nn.ModuleList(Layer(settings) for _ in range(settings.layers))
        self.messages = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(width), nn.Linear(width, edge_width, bias=False)) for _ in self.layers
        )
        self.norm = nn.LayerNorm(width)
        self.to_name = nn.Linear(width, edge_width)
        self.to_mentions = nn.Linear(width, MENTION_CHANNELS)
        self.to_copy = nn.Linear(width, (FORM_COUNT + 1) * edge_width)
        self.copy_bias = nn.Linear(width, FORM_COUNT)
        self.to_label = nn.Sequential(
            nn.Linear(width + edge_width, width), nn.ReLU(), nn.Linear(width, edge_width)
        )
        self.to_whole = nn.Linear(width, edge_width + 1)
        self.to_affix = nn.Linear(width, edge_width)
        self.from_stem = nn.Linear(edge_width, edge_width, bias=False)
        self.affix_query = nn.Linear(edge_width, edge_width)
        self.plausibility = nn.Parameter(torch.full((FORM_COUNT,), 0.3))

    def _word_vectors(self) -> Tensor:
        own: Tensor = self.tables["words"]
        return own if self.meanings is None else own + self.from_meaning(self.meanings)

    def _text(self, label: Tensor, words: Tensor) -> Tensor:
        weighted = rows(self._word_vectors(), words) * self.word_gain
        return rows(self.tables["labels"], label) + weighted.sum(1)

    def _nodes(self, nodes: Tensor) -> Tensor:
        return self._text(nodes[:, NODE_TEXT], nodes[:, NODE_WORDS]) + rows(
            self.tables["states"], nodes[:, 0]
        )

    def _name_vectors(self) -> Tensor:
        """A name shares its embedding with the label of the same text, and with its words."""
        own: Tensor = self.tables["names"]
        if self.name_nodes is None:
            return own
        return own + self._text(self.name_nodes[:, 0], self.name_nodes[:, 1:]) / 2

    def frozen(self) -> Self:
        """Adds up the embeddings of names and of words once and for all, for export."""
        self.tables["names"] = nn.Parameter(self._name_vectors().detach())
        self.tables["words"] = nn.Parameter(self._word_vectors().detach())
        self.name_nodes = self.meanings = None
        self.name_columns = self.tables["names"].detach().T.contiguous()  # or the product is not quantised
        return self

    def read(self, inputs: Inputs[Tensor]) -> Reading:
        variables = self._nodes(inputs.variables)
        traits = rows(self.tables["paths"], inputs.traits).sum(1)
        state = self.start(torch.cat([traits, rows(variables, inputs.own)], 1))
        # Edges are the bulk of the work, so they take autocast's precision. The state stays in 32 bits.
        precision, state = state.dtype, state.float()
        up, down, whole = rows(self.tables["paths"], inputs.paths.T).unbind()
        paths = (up + down + whole).to(precision)
        labels, variables = self._nodes(inputs.labels).to(precision), variables.to(precision)
        label_edges = (rows(paths, inputs.label_path) + rows(labels, inputs.label_target)).relu()
        variable_paths = rows(paths, inputs.variable_path)
        for layer, message in zip(self.layers, self.messages, strict=True):
            heard = variables.index_add(0, inputs.own, message(state))
            variable_edges = (variable_paths + rows(heard, inputs.variable_target)).relu()
            state = layer(state, label_edges, variable_edges)
        return Reading(self.norm(state), paths, label_edges, variable_edges)

    def stems(self, inputs: Inputs[Tensor], mentions: Tensor, reading: Reading) -> Stems:
        state, windows, vectors = reading.state, mentions.shape[0], self._name_vectors()
        logits = self.to_name(state) @ (vectors.T if self.name_columns is None else self.name_columns)
        interest = self.to_mentions(state)
        if windows == 1:  # as in inference, where one operation is quicker than two
            logits = logits.addmm(interest, mentions[0])
        else:
            logits = logits + (interest.unflatten(0, (windows, -1)) @ mentions).flatten(0, 1)
        names = logits.log_softmax(-1)

        query = self.to_copy(state).unflatten(1, (-1, FORM_COUNT + 1))
        scores = torch.cat([reading.label_edges @ query, reading.variable_edges @ query], 1).float()
        copies, is_whole = (scores * query.shape[1] ** -0.5).split(FORM_COUNT, 2)
        label_forms = rows(inputs.labels[:, NODE_FORMS], inputs.label_target)
        forms = torch.cat([label_forms, rows(inputs.variables[:, NODE_FORMS], inputs.variable_target)], 1)
        # A copy is likelier when the vocabulary, too, finds its result plausible.
        plausible = columns(names, forms.flatten(1)).view_as(forms) * self.plausibility
        copies = (copies + plausible + self.copy_bias(state).unsqueeze(1)).masked_fill(
            forms == NOTHING, IMPOSSIBLE
        )
        choices = functional.pad(copies.flatten(1), (1, 0)).log_softmax(-1)
        return Stems(names, choices, is_whole.squeeze(2) + 1, forms.flatten(1), vectors)

    def is_whole(self, state: Tensor, stems: Tensor) -> Tensor:
        """Logits that each of these vectors of the vocabulary, [binding, stem, width], takes no affix."""
        query = self.to_whole(state).float()
        logits: Tensor = (stems * query[:, None, 1:]).sum(2) + query[:, :1] + 1
        return logits

    def affixes(self, state: Tensor, stems: Tensor) -> Tensor:
        """[binding, stem, affix]: log-probabilities, given that the stem takes one."""
        hidden = (self.to_affix(state).unsqueeze(1) + self.from_stem(stems)).relu()
        return functional.log_softmax(self.affix_query(hidden) @ self.tables["affixes"].T, -1)

    def guess_labels(self, reading: Reading, bindings: Tensor, paths: Tensor) -> Tensor:
        """Logits of the label at the far end of each binding's path. Only training asks."""
        query = self.to_label(torch.cat([reading.state[bindings], reading.paths[paths]], 1))
        return functional.linear(query, self.tables["labels"])
