"""The variable graph: for every binding, its edges to known labels and to other bindings.

No binding's own name enters it, so it is the same for every renaming of a program.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from namewright.features import neighbours, peers
from namewright.features.arrays import Hashes, Integers, cheapest, magnitude, mix, order_by, rank_in_run
from namewright.features.edges import STEP, Edges, join
from namewright.features.labels import describe
from namewright.features.outline import Outline, outline
from namewright.languages.bindings import BindingKind, Bindings
from namewright.syntax.tree import Tree

EXTRACTOR_VERSION = 1  # a model works only with the extractor that it was trained with

LABEL_EDGES = 40
VARIABLE_EDGES = 20
TRAIT_COUNT = 5
_USES_PER_BINDING = 12


@dataclass(frozen=True)
class Graph:
    """A binding's edges fill its row from the most telling on; path 0 is padding."""

    traits: Hashes  # [binding, trait]
    anchor: Integers  # [binding]: the label that it is equated with, or 0
    label_path: Integers  # [binding, edge]
    label_target: Integers
    variable_path: Integers
    variable_target: Integers
    paths: Hashes  # [path]: up half, down half, whole
    labels: Hashes  # [label]: its description
    mentions: Integers  # [label]: how often the file has it

    def __len__(self) -> int:
        return len(self.anchor)


def build_graph(tree: Tree, bindings: Bindings) -> tuple[Graph, list[str]]:
    """The graph, and the text of its labels."""
    shape = outline(tree, bindings)
    paths = neighbours.Paths(shape)
    title = neighbours.titles(shape)
    anchor = peers.anchors(shape, len(bindings))
    uses = np.flatnonzero(shape.binding >= 0)
    uses = uses[order_by(shape.binding[uses])]
    declaration = _declarations(shape, uses, len(bindings))

    edges = join([*_local_edges(paths, uses, declaration, title), peers.peers(shape, title, anchor)])
    kept, rank = _select(edges, len(shape.labels))
    _, first, path = np.unique(edges.whole[kept], return_index=True, return_inverse=True)
    path_table = np.stack([part[kept[first]] for part in (edges.up, edges.down, edges.whole)], axis=1)
    source, target = edges.source[kept], edges.target[kept]

    def rows(chosen: Integers, values: Integers, width: int) -> Integers:
        table = np.zeros((len(bindings), width), np.int32)
        table[source[chosen], rank[chosen]] = values[chosen]
        return table

    to_label, to_variable = (
        np.flatnonzero(side) for side in (target < len(shape.labels), target >= len(shape.labels))
    )
    graph = Graph(
        traits=_traits(paths, bindings, uses, declaration),
        anchor=anchor,
        label_path=rows(to_label, path + 1, LABEL_EDGES),
        label_target=rows(to_label, target, LABEL_EDGES),
        variable_path=rows(to_variable, path + 1, VARIABLE_EDGES),
        variable_target=rows(to_variable, target - len(shape.labels), VARIABLE_EDGES),
        paths=np.vstack([np.zeros((1, 3), np.uint32), path_table]),
        labels=describe(shape.labels),
        mentions=np.bincount(shape.label, minlength=len(shape.labels)).astype(np.int32),
    )
    return graph, shape.labels


def _declarations(shape: Outline, uses: Integers, binding_count: int) -> Integers:
    """Each binding's declaring node, or its first use; 0 for one that only types mention."""
    declares = shape.in_place("name") | shape.in_place("parameter")
    best = uses[cheapest(shape.binding[uses], ~declares[uses], 1)]
    declaration = np.zeros(binding_count, np.int64)
    declaration[shape.binding[best]] = best
    return declaration


def _local_edges(
    paths: neighbours.Paths, uses: Integers, declaration: Integers, title: Integers
) -> Iterator[Edges]:
    binding = paths.outline.binding[uses]
    rank, count = rank_in_run(binding), np.bincount(binding)[binding]
    is_declaration = uses == declaration[binding]
    # Of a much-used binding, uses spread evenly over the file.
    sampled = (rank * _USES_PER_BINDING % count < _USES_PER_BINDING) | is_declaration
    uses, cost = uses[sampled], np.where(is_declaration[sampled], 0, STEP)
    yield neighbours.ancestry(paths, uses, cost)
    yield neighbours.nearest_leaves(paths, uses, cost)
    yield from neighbours.governors(paths, uses, cost)
    yield from neighbours.surroundings(paths, declaration[declaration > 0], title)
    yield from neighbours.contents(paths, title)


def _select(edges: Edges, label_count: int) -> tuple[Integers, Integers]:
    """The edges that fit, and each one's position in its row. A neighbour seen before costs more."""
    order = order_by(edges.source, edges.cost)
    order = order[edges.target[order] != edges.source[order] + label_count]
    source, target = edges.source[order].astype(np.int64), edges.target[order]
    neighbour = source << 32 | target
    distinct = np.sort(np.unique(neighbour * 0x9E3779B1 + edges.whole[order], return_index=True)[1])
    order, source, target, neighbour = (
        order[distinct],
        source[distinct],
        target[distinct],
        neighbour[distinct],
    )
    by_neighbour = np.argsort(neighbour, kind="stable")
    repeats = np.empty(len(order), np.int64)
    repeats[by_neighbour] = rank_in_run(neighbour[by_neighbour])
    is_variable = target >= label_count
    row = 2 * source + is_variable
    ranked = order_by(row, edges.cost[order] + repeats * np.where(target > 0, STEP, 1))
    rank = rank_in_run(row[ranked])
    fits = rank < np.where(is_variable[ranked], VARIABLE_EDGES, LABEL_EDGES)
    return order[ranked[fits]], rank[fits]


def _traits(paths: neighbours.Paths, bindings: Bindings, uses: Integers, declaration: Integers) -> Hashes:
    shape = paths.outline
    binding = shape.binding[uses]
    # Transpilers and minifiers turn one kind of variable into another.
    kind = np.where(
        np.isin(bindings.kind, [BindingKind.LET, BindingKind.CONST]), BindingKind.VAR, bindings.kind
    )
    is_written = shape.is_kind(
        "assignment_expression", "augmented_assignment_expression", "update_expression"
    )
    is_written = is_written[shape.parent[uses]] & (shape.parent[uses] + 1 == uses)
    writes = np.bincount(binding[is_written], minlength=len(bindings))
    parameters = np.bincount(shape.parent[shape.in_place("parameter")], minlength=len(shape))
    parent = shape.parent[declaration]
    value = shape.child_in("value")[parent]
    traits = (
        mix("uses", kind, magnitude(np.bincount(binding, minlength=len(bindings)))),
        mix("writes", bindings.kind, np.minimum(writes, 3)),
        mix("seat", shape.role[declaration], np.minimum(parameters[parent], 6)),
        mix("declared", paths.chain(declaration, 3)),
        mix(
            "size",
            kind,
            np.where(value > 0, shape.kind[value], 0),
            magnitude((shape.stop[parent] - parent) // 4),
        ),
    )
    return np.stack(traits, axis=1)
