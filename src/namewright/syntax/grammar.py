"""The tree-sitter grammars, and the walk that flattens their trees."""

from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module
from typing import Any, Literal

import numpy as np
import tree_sitter
from numpy.typing import NDArray

from namewright.forks import can_fork, in_fork, shared_zeros
from namewright.syntax.tree import Tree

Dialect = Literal["javascript", "typescript", "tsx"]  # the JavaScript grammar reads JSX too
GrammarName = Dialect | Literal["java", "python", "c_sharp", "c"]

_NODES_WORTH_A_FORK = 200_000


@dataclass(frozen=True)
class Grammar:
    name: GrammarName
    language: tree_sitter.Language
    kind_names: tuple[str, ...]  # the last is "ERROR"
    field_names: tuple[str, ...]


@cache
def load_grammar(name: GrammarName) -> Grammar:
    if name in ("typescript", "tsx"):
        load = getattr(import_module("tree_sitter_typescript"), f"language_{name}")
    else:
        load = import_module(f"tree_sitter_{name}").language
    language = tree_sitter.Language(load())
    kinds = (
        ("{}" if language.node_kind_is_named(kind) else "'{}'").format(language.node_kind_for_id(kind))
        for kind in range(language.node_kind_count)
    )
    fields = (language.field_name_for_id(field + 1) or "" for field in range(language.field_count))
    return Grammar(name, language, (*kinds, "ERROR"), ("", *fields))


def flatten(parsed: tree_sitter.Tree, grammar: Grammar, source: bytes) -> Tree:
    count = parsed.root_node.descendant_count
    is_halved = count >= _NODES_WORTH_A_FORK and can_fork()

    def zeros(dtype: type[np.generic]) -> NDArray[Any]:
        if is_halved:
            return np.frombuffer(shared_zeros(count * np.dtype(dtype).itemsize), dtype)
        return np.zeros(count, dtype)

    columns = zeros(np.uint16), zeros(np.uint8), *(zeros(np.int32) for _ in range(4))
    tree = Tree(source, grammar.name, grammar.kind_names, grammar.field_names, *columns)
    if is_halved:
        with in_fork(partial(_walk, parsed, tree, range(count // 2, count))) as finish:
            _walk(parsed, tree, range(count // 2))
            finish()
    else:
        _walk(parsed, tree, range(count))

    np.maximum(tree.stop, np.arange(1, count + 1, dtype=np.int32), out=tree.stop)  # for the leaves
    np.minimum(tree.kind, len(grammar.kind_names) - 1, out=tree.kind)  # tree-sitter numbers errors 65535
    return tree.spanning_leaves()


def _walk(parsed: tree_sitter.Tree, tree: Tree, nodes: range) -> None:
    """The one loop over all nodes. It asks each the least it can, and writes straight into the arrays."""
    kinds, fields, parents, stops = tree.kind.data, tree.field.data, tree.parent.data, tree.stop.data
    starts, ends = tree.start.data, tree.end.data
    cursor = parsed.walk()
    cursor.goto_descendant(nodes.start)
    # The loop climbs by way of `parents`, and the walk that fills in earlier nodes may not have got here.
    climber, below = cursor.copy(), nodes.start
    while climber.goto_parent():
        parents[below] = climber.descendant_index
        below = parents[below]

    above = parents[nodes.start]
    for index in nodes:
        node: tree_sitter.Node = cursor.node  # type: ignore[assignment]
        kinds[index] = node.kind_id
        parents[index] = above
        if field_id := cursor.field_id:
            fields[index] = field_id
        if cursor.goto_first_child():
            above = index
            continue
        starts[index] = node.start_byte
        ends[index] = node.end_byte
        while not cursor.goto_next_sibling() and cursor.goto_parent():
            stops[above] = index + 1
            above = parents[above]
