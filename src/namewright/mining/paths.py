"""Pairs of leaves within a length and a width of each other.

A tree has far more pairs than are kept. So they are counted and numbered without being listed, and only the
chosen numbers are turned into leaves.
"""

from typing import NamedTuple

import numpy as np

from namewright.features.arrays import Integers, mix, rank_in_run, stable_order
from namewright.mining.trees import Ast
from namewright.syntax.tree import Indices, where


class Paths(NamedTuple):
    subject: Integers
    left: Integers  # leaves
    right: Integers
    up: Integers  # edges from the left leaf to the top
    down: Integers


class PathIndex:
    """A *climb* is a leaf's way up to an ancestor's parent. A path is two climbs through nearby siblings."""

    def __init__(self, ast: Ast, edges: int, width: int) -> None:
        self._ast = ast
        slot = np.zeros(len(ast), np.int32)  # a node's place in `by_parent`
        slot[ast.by_parent] = np.arange(len(ast) - 1)
        self._parents = parents = ast.parent[ast.by_parent]
        slots = len(parents)

        leaf = through = where(ast.text >= 0)
        levels = []
        for level in range(1, max(edges, 2)):
            is_in_file = ast.parent[through] > 0
            leaf, through = leaf[is_in_file], through[is_in_file]
            levels.append((leaf, slot[through], np.full(len(leaf), level, np.int32)))
            through = ast.parent[through]
        leaf, climbed, height = map(np.concatenate, zip(*levels, strict=True))
        order = stable_order(climbed)  # so that each slot's climbs go from short to long
        self._leaf, climbed, self._height = leaf[order], climbed[order], height[order]

        # Entry [h, slot] becomes the number of that slot's climbs of at most h edges. Then all are summed up.
        table = np.bincount(self._height * np.int64(slots) + climbed, minlength=(len(levels) + 1) * slots)
        table = table.reshape(-1, slots).cumsum(0)
        self._first_climb = np.append(0, table[-1].cumsum())
        self._totals = np.append(0, table.cumsum())

        last_sibling = np.searchsorted(parents, parents, "right") - 1
        row = (edges - self._height) * np.int64(slots)
        self._base = self._totals[row + climbed + 1]
        partners = (
            self._totals[row + np.minimum(climbed + np.int64(width), last_sibling[climbed]) + 1] - self._base
        )
        self._first_path = np.append(0, partners.cumsum())

    def _ranges(self, roots: Indices) -> tuple[Integers, Integers]:
        slots = np.searchsorted(self._parents, (roots, self._ast.stop[roots]))
        first, stop = self._first_path[self._first_climb[slots]]
        return first, stop - first

    def count(self, roots: Indices) -> Integers:
        return self._ranges(roots)[1]

    def sample(self, roots: Indices, limit: int) -> Paths:
        """Up to `limit` paths below each root, in the leaves' order.

        Beyond that, one is drawn from each of `limit` equal runs. The draw depends on the tree's shape alone.
        """
        first, count = self._ranges(roots)
        kept = np.minimum(count, limit)
        subject = np.repeat(np.arange(len(roots)), kept)
        run, count, kept = rank_in_run(subject), count[subject], kept[subject]
        start, stop = run * count // kept, (run + 1) * count // kept
        number = first[subject] + start + mix(run, count) % (stop - start)

        left = np.searchsorted(self._first_path, number, "right") - 1
        wanted = self._base[left] + number - self._first_path[left]
        cell = np.searchsorted(self._totals, wanted, "right") - 1
        right = self._first_climb[cell % len(self._parents)] + wanted - self._totals[cell]
        paths = Paths(subject, self._leaf[left], self._leaf[right], self._height[left], self._height[right])
        order = np.lexsort((paths.left.astype(np.int64) << 32 | paths.right, subject))
        return Paths(*(part[order] for part in paths))


def nodes_on(ast: Ast, paths: Paths, edges: int) -> Indices:
    """[edges + 1, path]: from the left leaf to the right one, and then 0."""
    nodes = np.zeros((edges + 2, len(paths.left)), np.int32)  # the last row takes what is past a path's top
    every = np.arange(len(paths.left))
    left, right = paths.left, paths.right
    for step in range(edges):
        nodes[np.where(step <= paths.up, step, -1), every] = left
        nodes[np.where(step < paths.down, paths.up + paths.down - step, -1), every] = right
        left, right = ast.parent[left], ast.parent[right]
    return nodes[:-1]
