"""The tree-sitter grammars, and the walk that flattens their trees."""

from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Literal

import numpy as np
import tree_sitter

from namewright.syntax.tree import Tree

Dialect = Literal["javascript", "typescript", "tsx"]  # the JavaScript grammar reads JSX too
GrammarName = Dialect | Literal["java", "python", "c_sharp", "c"]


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
    """The one loop over all nodes. It asks each the least it can, and writes straight into the arrays."""
    count = parsed.root_node.descendant_count
    kind, field = np.zeros(count, np.uint16), np.zeros(count, np.uint8)
    parent, start, end = (np.zeros(count, np.int32) for _ in range(3))
    stop = np.arange(1, count + 1, dtype=np.int32)
    kinds, fields, parents, stops, starts, ends = (a.data for a in (kind, field, parent, stop, start, end))

    cursor = parsed.walk()
    down, right, up = cursor.goto_first_child, cursor.goto_next_sibling, cursor.goto_parent
    above = 0
    for index in range(count):
        node: tree_sitter.Node = cursor.node  # type: ignore[assignment]
        kinds[index] = node.kind_id
        parents[index] = above
        if field_id := cursor.field_id:
            fields[index] = field_id
        if down():
            above = index
            continue
        starts[index] = node.start_byte
        ends[index] = node.end_byte
        while not right() and up():
            stops[above] = index + 1
            above = parents[above]

    np.minimum(kind, len(grammar.kind_names) - 1, out=kind)  # tree-sitter numbers errors 65535
    tree = Tree(
        source, grammar.name, grammar.kind_names, grammar.field_names, kind, field, parent, stop, start, end
    )
    return tree.spanning_leaves()
