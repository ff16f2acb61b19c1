"""A syntax tree as flat arrays, with no object per node."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int32]
Mask = NDArray[np.bool_]
Names = tuple[str, ...]

COMMENTS = ("comment", "html_comment", "line_comment", "block_comment", "documentation_comment")
_COMPARISONS_PER_LOOKUP = 12  # over an array, that many take as long as one look-up in a table


def where(mask: Mask) -> Indices:
    return np.flatnonzero(mask).astype(np.int32)


def count_before(amounts: Mask | Indices) -> Indices:
    """Entry `i` is the sum of `amounts[:i]`, so there is one entry more than there are amounts."""
    totals = np.zeros(len(amounts) + 1, np.int32)
    np.cumsum(amounts, out=totals[1:])
    return totals


def chain_ends(step: NDArray[Any]) -> NDArray[Any]:
    """Where following `step` from each position ends. The rounds grow with the logarithm of the length."""
    while not np.array_equal(further := step[step], step):
        step = further
    return step


def is_among(codes: NDArray[np.uint16] | NDArray[np.uint8], names: Names, wanted: Names) -> Mask:
    """Whether each code stands for one of the wanted names."""
    matching = _codes_of(names, wanted)
    if len(matching) > _COMPARISONS_PER_LOOKUP:
        return np.isin(np.arange(len(names)), matching).take(codes)
    found = np.zeros(codes.shape, np.bool_)
    for code in matching:
        found |= codes == code
    return found


@lru_cache(maxsize=4096)  # for a small file, the search would take longer than the comparisons
def _codes_of(names: Names, wanted: Names) -> tuple[int, ...]:
    return tuple(code for code, name in enumerate(names) if name in wanted)


class KindIndex:
    """Nodes in source order, grouped by a kind that is given for each."""

    def __init__(self, nodes: Indices, kinds: NDArray[np.uint16], names: Names) -> None:
        stops = np.cumsum(np.bincount(kinds, minlength=len(names)))
        groups = np.split(nodes[np.argsort(kinds, kind="stable")], stops[:-1])
        self._groups = [(name, group) for name, group in zip(names, groups, strict=True) if len(group)]

    def find(self, names: Names) -> Indices:
        found = [nodes for name, nodes in self._groups if name in names]
        return np.sort(np.concatenate([np.empty(0, np.int32), *found]))


@dataclass(frozen=True)
class Tree:
    """Every node, tokens and comments included, in pre-order. Node 0 is the root and its own parent.

    A named kind goes by its name (`identifier`) and an anonymous token by its text in quotes (`"'=>'"`),
    so that the `class` node and the `'class'` keyword differ.
    """

    source: bytes
    grammar: str
    kind_names: tuple[str, ...]
    field_names: tuple[str, ...]  # "" at index 0, for a node in no field
    kind: NDArray[np.uint16]
    field: NDArray[np.uint8]
    parent: Indices
    stop: Indices  # the index after the node's last descendant
    start: Indices  # byte offsets into `source`
    end: Indices

    def __len__(self) -> int:
        return len(self.kind)

    def is_kind(self, *names: str, at: Indices | None = None) -> Mask:
        """For every node, or for the nodes `at`: whether it is of one of these kinds."""
        return is_among(self.kind if at is None else self.kind[at], self.kind_names, names)

    def in_field(self, *names: str, at: Indices | None = None) -> Mask:
        return is_among(self.field if at is None else self.field[at], self.field_names, names)

    def find(self, *names: str) -> Indices:
        """The nodes of these kinds, in source order."""
        return self._index.find(names)

    @cached_property
    def _index(self) -> KindIndex:
        return KindIndex(np.arange(len(self), dtype=np.int32), self.kind, self.kind_names)

    def child_by_field(self, name: str) -> Indices:
        """For every node, its child in that field, or -1."""
        children = np.flatnonzero(self.in_field(name))
        child = np.full(len(self), -1, np.int32)
        child[self.parent[children]] = children
        return child

    def nearest(self, marked: Mask) -> Indices:
        """For every node, the closest marked one among itself and its ancestors, else the root."""
        return chain_ends(np.where(marked, np.arange(len(self), dtype=np.int32), self.parent))

    @cached_property
    def is_named(self) -> Mask:
        return np.array([not name.startswith("'") for name in self.kind_names]).take(self.kind)

    @cached_property
    def leaves(self) -> Indices:
        """The tokens and comments, in source order."""
        return where(self.stop[1:] == np.arange(2, len(self) + 1, dtype=np.int32)) + 1

    def within(self, nodes: Indices) -> Mask:
        """For every node, whether it is one of these or a descendant of one."""
        reach = np.zeros(len(self), np.int32)
        reach[nodes] = self.stop[nodes]
        return np.maximum.accumulate(reach) > np.arange(len(self), dtype=np.int32)

    def without(self, dropped: Mask) -> "Tree":
        """A copy less those nodes. The children of a dropped node move up into its place."""
        kept = where(~dropped)
        number = count_before(~dropped)
        parent = self.parent[kept]
        if dropped[parent].any():
            parent = self.nearest(~dropped)[parent]
        return replace(
            self,
            kind=self.kind[kept],
            field=self.field[kept],
            parent=number[parent],
            stop=number[self.stop[kept]],
            start=self.start[kept],
            end=self.end[kept],
        ).spanning_leaves()

    def spanning_leaves(self) -> "Tree":
        """A copy in which each node runs from its first leaf to its last, and the root over the source."""
        is_leaf = self.stop == np.arange(1, len(self) + 1, dtype=np.int32)
        start = np.minimum.accumulate(np.where(is_leaf, self.start, len(self.source))[::-1])[::-1].copy()
        end = self.end[self.stop - 1]
        start[0], end[0] = 0, len(self.source)
        return replace(self, start=start, end=end)

    def text(self, node: int) -> bytes:
        return self.source[self.start[node] : self.end[node]]

    def texts(self, nodes: Indices) -> list[bytes]:
        source = self.source
        spans = zip(self.start[nodes].tolist(), self.end[nodes].tolist(), strict=True)
        return [source[start:end] for start, end in spans]


def join(trees: list[Tree]) -> Tree:
    """Trees of one grammar under a new root, so that array work on many small files costs as on one large.

    Each source follows a line feed.
    """
    sizes = [len(tree) for tree in trees]
    firsts = count_before(np.array(sizes, np.int32)) + 1
    offsets = count_before(np.array([len(tree.source) + 1 for tree in trees], np.int32)) + 1

    def stacked(part: str, root: int, shifts: Indices | None = None) -> NDArray[Any]:
        arrays = [getattr(tree, part) for tree in trees]
        joined = np.concatenate([np.array([root], arrays[0].dtype), *arrays])
        if shifts is not None:
            joined[1:] += np.repeat(shifts[:-1], sizes)
        return joined

    parent = stacked("parent", 0, firsts)
    parent[firsts[:-1]] = 0
    return replace(
        trees[0],
        source=b"\n".join([b"", *(tree.source for tree in trees)]),
        kind=stacked("kind", trees[0].kind[0]),
        field=stacked("field", 0),
        parent=parent,
        stop=stacked("stop", firsts[-1], firsts),
        start=stacked("start", 0, offsets),
        end=stacked("end", offsets[-1] - 1, offsets),
    )
