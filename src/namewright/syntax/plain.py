"""Parsing with a grammar as it is, for the languages whose text namewright reads and does not rewrite."""

import re

import numpy as np
import tree_sitter

from namewright.errors import SourceSyntaxError
from namewright.syntax.grammar import GrammarName, flatten, load_grammar
from namewright.syntax.positions import editor_position
from namewright.syntax.tree import Tree

_LONE_CARRIAGE_RETURN = re.compile(rb"\r(?!\n)")


def parse_plainly(source: bytes, name: GrammarName, path: str) -> tuple[Tree, SourceSyntaxError | None]:
    """The tree, which goes around whatever the grammar cannot read, and the first such place."""
    grammar = load_grammar(name)
    if b"\r" in source:
        source = _LONE_CARRIAGE_RETURN.sub(b"\n", source)
    parsed = tree_sitter.Parser(grammar.language).parse(source)
    error = _first_error(parsed.root_node, source, path) if parsed.root_node.has_error else None
    return flatten(parsed, grammar, source), error


def _first_error(node: tree_sitter.Node, source: bytes, path: str) -> SourceSyntaxError:
    while faulty := next((child for child in node.children if child.has_error), None):
        node = faulty
    line, column = editor_position(source, np.array([node.start_byte], np.int32))
    found = source[node.start_byte : node.end_byte][:30].partition(b"\n")[0].decode(errors="ignore").strip()
    cause = f"expected {node.type!r}" if node.is_missing else f"cannot read {found!r}"
    return SourceSyntaxError(path, int(line[0]) + 1, int(column[0]) + 1, cause)
