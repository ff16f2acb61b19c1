"""The comments and docstrings that describe each function."""

from bisect import bisect_left

import numpy as np

from namewright.languages.forest import Forest
from namewright.syntax.tree import COMMENTS, Indices

_COMMENTS_ABOVE = 30
_COMMENTS_INSIDE = 4


def docstrings(forest: Forest) -> Indices:
    """For each function, the string that opens its body, or -1."""
    tree, body = forest.tree, forest.functions.body
    if not forest.language.has_docstrings:
        return np.full_like(body, -1)
    code = tree.leaves[~tree.is_kind(*COMMENTS, at=tree.leaves)]
    first = code[np.minimum(np.searchsorted(code, body), len(code) - 1)]
    stands_alone = tree.is_kind("expression_statement", at=tree.parent[first])
    return np.where(tree.is_kind("string", at=first) & stands_alone & (body >= 0), first, -1)


def describing_nodes(forest: Forest) -> list[tuple[list[int], list[int]]]:
    """For each function: its documentation, and the first comments in its body."""
    tree, functions = forest.tree, forest.functions
    comments = tree.find(*COMMENTS)
    nodes, starts, ends = comments.tolist(), tree.start[comments].tolist(), tree.end[comments].tolist()
    source, found = tree.source, []
    heads = tree.start[forest.heads].tolist()
    file_starts = forest.starts[forest.file_of(functions.node)].tolist()
    spans = zip(functions.node.tolist(), tree.stop[functions.node].tolist(), strict=True)
    for (node, stop), head, file_start, docstring in zip(
        spans, heads, file_starts, docstrings(forest).tolist(), strict=True
    ):
        last = first = bisect_left(starts, head)
        while first > max(0, last - _COMMENTS_ABOVE) and starts[first - 1] >= file_start:
            start, end = starts[first - 1], ends[first - 1]
            gap = source[end : min(head, end + 200)]
            is_on_own_line = not source[max(start - 200, 0) : start].rpartition(b"\n")[2].strip()
            if gap.strip() or gap.count(b"\n") > (2 if first == last else 1) or not is_on_own_line:
                break
            first, head = first - 1, start
        inside = bisect_left(nodes, node)
        within = [one for one in nodes[inside : inside + _COMMENTS_INSIDE] if one < stop]
        found.append(([docstring] if docstring >= 0 else nodes[first:last], within))
    return found
