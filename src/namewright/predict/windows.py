"""The network's input for a run of consecutive bindings. Training and inference both build it here.

The network sees one window at a time, so its cost grows in step with the file. Of a binding outside the
window it sees only the name, if that is known, or else the label that it is equated with.
"""

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from namewright.features.arrays import Hashes, Integers, number_distinct
from namewright.features.graph import Graph
from namewright.features.labels import FORMS, TEXT, WORDS
from namewright.predict.vocabulary import Vocabulary
from namewright.syntax.tree import Mask

WINDOW = 128

# What a node's text is.
LABEL, KNOWN_NAME, ANCHOR, OUTSIDE = 0, 1, 2, 3  # OUTSIDE is added to the two before it
NODE_STATES = 6

# A node's row is its state, and then the ids of its description.
NODE_TEXT = TEXT + 1
NODE_WORDS, NODE_FORMS = (slice(part.start + 1, part.stop + 1) for part in (WORDS, FORMS))

Ids = TypeVar("Ids")  # arrays, or tensors


class Inputs(NamedTuple, Generic[Ids]):
    """Edges hold rows of `paths`, and of `labels` or `variables`. Row 0 of each is padding."""

    traits: Ids  # [binding, trait]
    own: Ids  # [binding]: its row of `variables`
    label_path: Ids  # [binding, edge]
    label_target: Ids
    variable_path: Ids
    variable_target: Ids
    paths: Ids  # [path]: the ids of its up half, its down half and the whole
    labels: Ids  # [node]: its state, then the ids of its text, its words and the names that it can give
    variables: Ids


@dataclass(frozen=True)
class Window:
    inputs: Inputs[Integers]
    rows: Integers  # the bindings
    copyable: Hashes  # [binding, edge and form]: the name that each of the network's copy outputs stands for


def _distinct(values: Integers) -> tuple[Integers, Integers]:
    """The distinct values, 0 always among them, and the position of each value there."""
    flat = np.append(values, 0)
    firsts, position = number_distinct(flat)
    return flat[firsts], position[:-1].reshape(values.shape)


def _nodes(vocabulary: Vocabulary, descriptions: Hashes, state: Integers) -> Integers:
    return np.column_stack(
        [
            state,
            vocabulary.labels.ids(descriptions[:, TEXT]),
            vocabulary.words.ids(descriptions[:, WORDS]),
            vocabulary.names.ids(descriptions[:, FORMS]),
        ]
    )


def build_window(graph: Graph, vocabulary: Vocabulary, first: int, names: Hashes, is_known: Mask) -> Window:
    """`names` describes each binding's name; it is read only where `is_known`."""
    rows = np.arange(first, min(first + WINDOW, len(graph)))
    seen = np.column_stack([rows, graph.variable_target[rows]])
    is_outside = (seen < first) | (seen > rows[-1])
    return _window(graph, vocabulary, rows, names, is_known[seen], is_outside)


def held_out_window(
    graph: Graph, vocabulary: Vocabulary, rows: Integers, names: Hashes, is_shown: Mask
) -> Window:
    """Each row is alone: it sees its neighbours as if they were outside, and hears nothing of its own name.

    `is_shown` is [row, edge to a variable]. So one run names every variable with all other names known.
    """
    is_known, is_outside = (np.pad(mask, ((0, 0), (1, 0))) for mask in (is_shown, np.ones_like(is_shown)))
    return _window(graph, vocabulary, rows, names, is_known, is_outside)


def _window(
    graph: Graph, vocabulary: Vocabulary, rows: Integers, names: Hashes, is_known: Mask, is_outside: Mask
) -> Window:
    """The masks are [row, itself and then each edge to a variable]."""
    label_path, variable_path = graph.label_path[rows], graph.variable_path[rows]
    path_rows, path = _distinct(np.hstack([label_path, variable_path]))
    label_nodes, label_target = _distinct(graph.label_target[rows])
    seen = np.column_stack([rows, graph.variable_target[rows]])
    views = (seen + 1) * NODE_STATES + np.where(is_known, KNOWN_NAME, ANCHOR) + OUTSIDE * is_outside
    views[:, 1:] *= variable_path > 0
    distinct_views, variable = _distinct(views)
    bindings, state = distinct_views // NODE_STATES - 1, distinct_views % NODE_STATES

    shows_name = state % OUTSIDE == KNOWN_NAME
    variables = np.where(shows_name[:, None], names[bindings], graph.labels[graph.anchor[bindings]])
    variables[0] = 0
    labels = graph.labels[label_nodes]
    inputs = Inputs(
        traits=vocabulary.paths.ids(graph.traits[rows]),
        own=variable[:, 0],
        label_path=path[:, : label_path.shape[1]],
        label_target=label_target,
        variable_path=path[:, label_path.shape[1] :],
        variable_target=variable[:, 1:],
        paths=vocabulary.paths.ids(graph.paths[path_rows]),
        labels=_nodes(vocabulary, labels, np.full(len(labels), LABEL)),
        variables=_nodes(vocabulary, variables, state),
    )
    copyable = np.hstack([labels[:, FORMS][label_target], variables[:, FORMS][variable[:, 1:]]])
    return Window(inputs, rows, copyable.reshape(len(rows), -1))
