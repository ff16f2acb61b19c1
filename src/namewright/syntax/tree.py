"""A syntax tree as flat arrays, with no object per node."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int32]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Tree:
    """Every node, tokens and comments included, in pre-order. Node 0 is the root and its own parent.

    A named kind goes by its name (`identifier`) and an anonymous token by its text in quotes (`"'=>'"`),
    so that the `class` node and the `'class'` keyword differ.
    """

    source: bytes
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
        table = np.array([name in names for name in self.kind_names])
        return table[self.kind if at is None else self.kind[at]]

    def in_field(self, *names: str, at: Indices | None = None) -> Mask:
        table = np.array([name in names for name in self.field_names])
        return table[self.field if at is None else self.field[at]]

    def find(self, *names: str) -> Indices:
        return np.flatnonzero(self.is_kind(*names)).astype(np.int32)

    def child_by_field(self, name: str) -> Indices:
        """For every node, its child in that field, or -1."""
        children = np.flatnonzero(self.in_field(name))
        child = np.full(len(self), -1, np.int32)
        child[self.parent[children]] = children
        return child

    def nearest(self, marked: Mask) -> Indices:
        """For every node, the closest marked one among itself and its ancestors, else the root."""
        target = np.where(marked, np.arange(len(self), dtype=np.int32), self.parent)
        # Pointer doubling: the rounds grow with the logarithm of the depth.
        while not np.array_equal(further := target[target], target):
            target = further
        return target

    @cached_property
    def is_named(self) -> Mask:
        return np.array([not name.startswith("'") for name in self.kind_names])[self.kind]

    def text(self, node: int) -> bytes:
        return self.source[self.start[node] : self.end[node]]

    def texts(self, nodes: Indices) -> list[bytes]:
        source = self.source
        spans = zip(self.start[nodes].tolist(), self.end[nodes].tolist(), strict=True)
        return [source[start:end] for start, end in spans]
