"""The places between tokens, described by the syntax on either side."""

from functools import cached_property

import numpy as np

from namewright.syntax.positions import line_starts
from namewright.syntax.tree import Indices, Mask, Tree, count_before, is_among


class Nodes:
    """One node for each gap, with quick tests of their kinds."""

    def __init__(self, tree: Tree, index: Indices) -> None:
        self.index = index
        self._names = tree.kind_names
        self._kind = tree.kind[index]

    def are(self, *names: str) -> Mask:
        return is_among(self._kind, self._names, names)


class Gaps:
    """Gap `i` lies before token `i` of a tree that has no comments. Gap 0 is the start of the file.

    A gap separates two children of its `owner`, `left` and `right`. Their touching tokens are `before`
    and `after`.
    """

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        tokens = tree.leaves
        is_token = np.zeros(len(tree), np.bool_)
        is_token[tokens] = True
        passed = count_before(is_token)
        self.first_token: Indices = passed[:-1]  # for every node
        self.stop_token: Indices = passed[tree.stop]

        before = np.append(np.int32(0), tokens[:-1])
        right = before + 1
        left = np.zeros(len(tokens) + 1, np.int32)
        # Of all the nodes that end at a gap, only the outermost has a sibling after it.
        has_next = np.flatnonzero(tree.stop < tree.stop[tree.parent])
        left[self.stop_token[has_next]] = has_next
        self.before, self.after = Nodes(tree, before), Nodes(tree, tokens)
        self.left, self.right = Nodes(tree, left[:-1]), Nodes(tree, right)
        self.owner = Nodes(tree, tree.parent[right])
        self.start: Indices = np.append(np.int32(0), tree.end[tokens[:-1]])
        self.end: Indices = tree.start[tokens]

    def __len__(self) -> int:
        return len(self.start)

    def inside(self, nodes: Indices) -> Mask:
        """For every gap, whether it lies between two tokens of one of these nodes."""
        return self.tree.within(nodes)[self.owner.index]

    @cached_property
    def _line_starts(self) -> Indices:
        return line_starts(self.tree.source)

    def line_ends_between(self, start: Indices, end: Indices) -> Indices:
        count = np.zeros(len(start), np.int32)
        some = np.flatnonzero(start < end)
        lines = self._line_starts
        count[some] = np.searchsorted(lines, end[some], "right") - np.searchsorted(
            lines, start[some], "right"
        )
        return count

    @cached_property
    def had_newline(self) -> Mask:
        return self.line_ends_between(self.start, self.end) > 0
