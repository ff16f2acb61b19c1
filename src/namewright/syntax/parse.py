"""Bytes to a flat tree."""

import tree_sitter

from namewright.syntax.grammar import Dialect, flatten, load_grammar
from namewright.syntax.tree import Tree

__all__ = ["Dialect", "parse"]


def parse(
    source: bytes, dialect: Dialect = "javascript", *, path: str = "<input>", module: bool | None = None
) -> Tree:
    grammar = load_grammar(dialect)
    return flatten(tree_sitter.Parser(grammar.language).parse(source), grammar, source)
