"""Small questions about nodes, in any language."""

import re

import numpy as np

from namewright.syntax.tree import COMMENTS, Indices, Mask, Tree


def children(tree: Tree, node: int) -> list[int]:
    """With tokens, without comments."""
    found, child = [], node + 1
    while child < tree.stop[node]:
        if kind_of(tree, child) not in COMMENTS:
            found.append(child)
        child = int(tree.stop[child])
    return found


def kind_of(tree: Tree, node: int) -> str:
    return tree.kind_names[int(tree.kind[node])]


def tokens_around(tree: Tree, nodes: Indices) -> tuple[Indices, Indices]:
    """The token before each node and the token after it, or the root where there is none."""
    code = np.append(tree.leaves[~tree.is_kind(*COMMENTS, at=tree.leaves)], np.int32(0))
    return code[np.searchsorted(code[:-1], nodes) - 1], code[np.searchsorted(code[:-1], tree.stop[nodes])]


def matches(tree: Tree, nodes: Indices, pattern: re.Pattern[bytes]) -> Mask:
    """For each node, whether the pattern matches its whole text."""
    texts = tree.texts(nodes)
    matching = set(filter(pattern.fullmatch, set(texts)))
    return np.array([text in matching for text in texts], bool)
