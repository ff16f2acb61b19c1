"""The variable graph: for every binding, its edges to known labels and to other bindings.

No binding's own name enters it, so it is the same for every renaming of a program.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from namewright.features import neighbours, peers
from namewright.features.arrays import (
    Hashes,
    Integers,
    cheapest,
    count_earlier,
    magnitude,
    mix,
    number_distinct,
    order_by,
    rank_in_run,
    stable_order,
)
from namewright.features.edges import STEP, Edges, join
from namewright.features.glossaries import GLOSSARIES
from namewright.features.labels import describe
from namewright.features.outline import Outline, outline
from namewright.languages.bindings import BindingKind, Bindings
from namewright.syntax.tree import Tree

EXTRACTOR_VERSION = 1  # a model works only with the extractor that it was trained with

LABEL_EDGES = 40
VARIABLE_EDGES = 20
_USES_PER_BINDING = 12
_CHUNK = 1024
_KEY_BITS = 28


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
    uses = uses[stable_order(shape.binding[uses])]
    declaration = _declarations(shape, uses, len(bindings))

    far = [
        *neighbours.surroundings(paths, declaration[declaration > 0], title),
        *neighbours.contents(paths, title),
        *neighbours.declared_types(shape),
    ]
    chunks = _edges_by_chunk(paths, uses, declaration, join([*far, peers.peers(shape, title, anchor)]))
    edges = join(_select(chunk, len(shape.labels)) for chunk in chunks)
    firsts, path = number_distinct(edges.whole)
    path += 1  # past the padding
    path_table = np.stack([part[firsts] for part in (edges.up, edges.down, edges.whole)], axis=1)

    to_variable = edges.target >= len(shape.labels)
    cell = rank_in_run(2 * edges.source + to_variable) + LABEL_EDGES * to_variable
    cell += edges.source.astype(np.int64) * (LABEL_EDGES + VARIABLE_EDGES)
    path_rows, target_rows = np.zeros((2, len(bindings), LABEL_EDGES + VARIABLE_EDGES), np.int32)
    path_rows.put(cell, path)
    target_rows.put(cell, edges.target - len(shape.labels) * to_variable)
    graph = Graph(
        traits=_traits(paths, bindings, uses, declaration, tree.grammar),
        anchor=anchor,
        label_path=path_rows[:, :LABEL_EDGES],
        label_target=target_rows[:, :LABEL_EDGES],
        variable_path=path_rows[:, LABEL_EDGES:],
        variable_target=target_rows[:, LABEL_EDGES:],
        paths=np.vstack([np.zeros((1, 3), np.uint32), path_table]),
        labels=describe(shape.labels),
        mentions=np.bincount(shape.label, minlength=len(shape.labels)).astype(np.int32),
    )
    return graph, shape.labels


def side_by_side(graphs: Sequence[Graph]) -> Graph:
    """One graph of several files, with no edge between them."""
    rows_of = {"anchor": "labels", "label_target": "labels", "variable_target": "anchor"}
    rows_of |= {"label_path": "paths", "variable_path": "paths"}
    parts = {}
    for name in vars(graphs[0]):
        arrays = [getattr(graph, name) for graph in graphs]
        if table := rows_of.get(name):
            offsets = np.cumsum([0, *(len(getattr(graph, table)) for graph in graphs[:-1])]).tolist()
            stays = -1 if table == "anchor" else 0  # row 0 of paths and labels is padding
            arrays = [
                np.where(one == stays, one, one + offset) for one, offset in zip(arrays, offsets, strict=True)
            ]
        parts[name] = np.concatenate(arrays)
    return Graph(**parts)


def _declarations(shape: Outline, uses: Integers, binding_count: int) -> Integers:
    """Each binding's declaring node, or its first use; 0 for one that only types mention."""
    declares = shape.in_place("name") | shape.in_place("parameter")
    best = uses[cheapest(shape.binding[uses], ~declares[uses], 1)]
    declaration = np.zeros(binding_count, np.int64)
    declaration[shape.binding[best]] = best
    return declaration


def _edges_by_chunk(
    paths: neighbours.Paths, uses: Integers, declaration: Integers, far: Edges
) -> Iterator[Edges]:
    """All edges of some bindings at a time. Most are thrown away, and a chunk's fit in the cache."""
    binding = paths.outline.binding[uses]
    rank, count = rank_in_run(binding), np.bincount(binding)[binding]
    is_declaration = uses == declaration[binding]
    # Of a much-used binding, uses spread evenly over the file.
    sampled = (rank * _USES_PER_BINDING % count < _USES_PER_BINDING) | is_declaration
    uses, binding, cost = uses[sampled], binding[sampled], np.where(is_declaration[sampled], 0, STEP)
    far = far.take(stable_order(far.source))
    for first in range(0, len(declaration) + 1, _CHUNK):
        bounds = np.array([first, first + _CHUNK], np.int32)
        own = slice(*np.searchsorted(binding, bounds))
        yield join(
            [
                neighbours.ancestry(paths, uses[own], cost[own]),
                neighbours.nearest_leaves(paths, uses[own], cost[own]),
                *neighbours.governors(paths, uses[own], cost[own]),
                far.take(np.arange(*np.searchsorted(far.source, bounds))),
            ]
        )


def _select(edges: Edges, label_count: int) -> Edges:
    """The edges that fit: by binding, labels first, and then by cost. A neighbour seen before costs more."""
    order = order_by(edges.source, edges.cost)
    order = order[(edges.target != edges.source + label_count)[order]]
    owner = edges.source.astype(np.int64) % _CHUNK << _KEY_BITS
    identity = (owner | mix(edges.target, edges.whole) >> 32 - _KEY_BITS)[order]
    order = order[count_earlier(identity) == 0]
    target = edges.target[order]
    repeats = count_earlier(owner[order] | target)
    is_variable = target >= label_count
    row = 2 * edges.source[order] + is_variable
    ranked = order_by(row, edges.cost[order] + repeats * np.where(target > 0, STEP, 1))
    fits = rank_in_run(row[ranked]) < np.where(is_variable[ranked], VARIABLE_EDGES, LABEL_EDGES)
    return edges.take(order[ranked[fits]])


def _traits(
    paths: neighbours.Paths, bindings: Bindings, uses: Integers, declaration: Integers, grammar: str
) -> Hashes:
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
        mix(
            f"writes in {grammar}" if grammar in GLOSSARIES else "writes",
            bindings.kind,
            np.minimum(writes, 3),
        ),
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
