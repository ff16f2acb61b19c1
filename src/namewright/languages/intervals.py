"""Questions about half-open intervals that nest, such as scopes or subtrees, answered without walking."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from namewright.syntax.tree import Indices, Tree

Integers = NDArray[np.integer[Any]]


class Nest:
    """Non-empty intervals by ascending start, the outer first; any two are nested or disjoint."""

    def __init__(self, start: Integers, stop: Integers) -> None:
        self._start, self._stops = start, np.sort(stop)
        # An interval is the latest one of its depth until it stops, so one search by (depth, rank) finds it.
        self._stride = len(start) + 1
        rank = np.arange(1, self._stride)
        self._depth = rank - np.searchsorted(self._stops, start, "right")
        self._keys = np.concatenate([[0], np.sort(self._depth * self._stride + rank)])

    def innermost(self, points: Integers) -> Indices:
        """For each point, the smallest interval that holds it, or -1."""
        started = np.searchsorted(self._start, points, "right")
        return self._latest(started - np.searchsorted(self._stops, points, "right"), started)

    def parents(self) -> Indices:
        """For each interval, the smallest one around it, or -1."""
        return self._latest(self._depth - 1, np.arange(len(self._start)))

    def _latest(self, depth: Integers, started: Integers) -> Indices:
        found = self._keys[np.searchsorted(self._keys, depth * self._stride + started, "right") - 1]
        return np.array(found % self._stride - 1, np.int32)


def enclosing(tree: Tree, holders: Indices, nodes: Indices) -> Indices:
    """For each node, the closest of `holders` among itself and its ancestors, or -1."""
    holders = np.unique(holders)
    found = Nest(holders, tree.stop[holders]).innermost(nodes)
    return np.append(holders, np.int32(-1))[found]
