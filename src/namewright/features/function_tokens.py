"""The tokens of a forest that say something about a function, each with its role in the tree."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from namewright.features.arrays import Hashes, hash_text, mix
from namewright.languages.forest import Forest
from namewright.syntax.tree import COMMENTS, Indices, Mask, Tree, count_before, where

IDENTIFIER = re.compile(r"[\w$]+")
_ESCAPE_OR_MARKUP = re.compile(r"\\.|%[-\d.l]*[a-z]\b|<\w+(?: \w+=|/?>)|</\w+>|\{@\w+|https?://\S+")
_QUIET_KEYWORDS = ("def", "function", "var", "let", "const", "final", "else", "in", "of", "as", "struct")
_OPERATED = ("_expression", "_operator", "assignment")
_BRACKETS = ("'('", "')'", "'['", "']'", "'{'", "'}'", "','", "'.'", "';'", "':'")


@dataclass(frozen=True)
class Tokens:
    """Identifiers, literals and keywords in source order. Punctuation lives on in their roles."""

    node: Indices
    before: Indices  # for every node, and one past the last: how many tokens precede it
    texts: list[str]
    is_identifier: Mask
    is_string: Mask
    roles: Hashes  # [token, 3]: from its nearest ancestors to its statement
    statement: Indices  # a node
    is_returned: Mask


def find_tokens(forest: Forest) -> Tokens:
    tree = forest.tree
    keywords = [name for name in tree.kind_names if name[0] == "'" and name[1:-1].isalpha()]
    is_token = tree.is_named & ~tree.is_kind(*COMMENTS, "line_continuation")
    is_token |= tree.is_kind(*(name for name in keywords if name[1:-1] not in _QUIET_KEYWORDS))
    leaves = tree.leaves
    node = leaves[is_token[leaves] & (tree.end[leaves] > tree.start[leaves]) & (tree.parent[leaves] > 0)]
    blank_jsx = [not text.strip() for text in tree.texts(node[tree.is_kind("jsx_text", at=node)])]
    node = np.delete(node, where(tree.is_kind("jsx_text", at=node))[blank_jsx])
    is_listed = np.zeros(len(tree), bool)
    is_listed[node] = True

    statements = [
        name for name in tree.kind_names if name.endswith(("statement", "declaration", "definition"))
    ]
    statement = tree.nearest(tree.is_kind(*statements, "arrow_expression_clause"))[node]
    return Tokens(
        node=node,
        before=count_before(is_listed),
        texts=[text.decode(errors="ignore") for text in tree.texts(node)],
        is_identifier=tree.is_kind(*(name for name in tree.kind_names if "identifier" in name), at=node),
        is_string=tree.is_kind(*forest.language.strings, "preproc_arg", at=node),
        roles=_roles(tree, node, statement),
        statement=statement,
        is_returned=tree.is_kind("return_statement", "arrow_expression_clause", at=statement),
    )


def operators(tree: Tree) -> Indices:
    """The tokens, such as `+=` or `not`, that tell apart expressions of one kind."""
    operated = tree.is_kind(*(name for name in tree.kind_names if name.endswith(_OPERATED)))
    symbols = (name for name in tree.kind_names if name[0] == "'" and not name[1:-1].isalpha())
    is_symbol = tree.is_kind(*(name for name in symbols if name not in _BRACKETS))
    return where(
        operated[tree.parent] & ~tree.is_named & (is_symbol | tree.in_field("operator", "operators"))
    )


def _roles(tree: Tree, node: Indices, statement: Indices) -> Hashes:
    """By the names of kinds and fields, so that grammars share whatever they call alike."""
    kind = np.array([*map(hash_text, tree.kind_names)], np.uint32)[tree.kind]
    field = np.array([*map(hash_text, tree.field_names)], np.uint32)[tree.field]
    operator = operators(tree)
    kind[tree.parent[operator]] = mix(kind[tree.parent[operator]], kind[operator])
    above, further = tree.parent[node], tree.parent[tree.parent[node]]
    is_block = tree.is_kind("block", "statement_block", "compound_statement", at=tree.parent[statement])
    around = tree.parent[np.where(is_block, tree.parent[statement], statement)]
    own = np.where(tree.is_named[node], kind[node], 0)
    near, far = mix(own, field[node], kind[above]), mix(field[above], kind[further], field[further])
    return np.stack([near, far, mix(kind[statement], kind[around], "statement")], 1)


@lru_cache(1 << 16)
def pieces_of(text: str) -> list[str]:
    """The would-be identifiers in a string or a comment."""
    return IDENTIFIER.findall(_ESCAPE_OR_MARKUP.sub(" ", unicodedata.normalize("NFKC", text)))
