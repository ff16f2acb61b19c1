"""Plainly invalid code that the grammars let through. Most early errors go unchecked."""

import re

import numpy as np

from namewright.syntax.grammar import Dialect
from namewright.syntax.patch import Misread
from namewright.syntax.text_repairs import RESERVED_WORDS
from namewright.syntax.tree import Indices, Tree

_REGEX_FLAGS = re.compile(rb"(?!.*(.).*\1)[dgimsuvy]+")


def check_validity(tree: Tree, dialect: Dialect) -> None:
    def refuse(nodes: Indices, cause: str) -> None:
        if len(nodes):
            raise Misread(int(tree.start[nodes.min()]), cause)

    parts = tree.leaves[tree.is_kind("string", at=tree.parent[tree.leaves])]
    is_cut = (tree.parent[parts] != parts - 1) & (tree.end[parts - 1] != tree.start[parts])
    cut = tree.parent[parts[is_cut]]
    refuse(cut[~tree.is_kind("jsx_attribute", at=tree.parent[cut])], "the string is not closed on its line")

    flags = tree.find("regex_flags")
    refuse(
        flags[[not _REGEX_FLAGS.fullmatch(text) for text in tree.texts(flags)]],
        "invalid regular expression flags",
    )

    tries = tree.find("try_statement")
    handled = tree.parent[tree.find("catch_clause", "finally_clause")]
    refuse(np.setdiff1d(tries, handled), "`try` needs a `catch` or a `finally`")

    closers = tree.find("jsx_closing_element")
    if len(closers):
        name = tree.child_by_field("name")

        def names(tags: Indices) -> list[bytes]:
            return [b"".join(tree.text(node).split()) if node >= 0 else b"" for node in name[tags].tolist()]

        differ = [a != b for a, b in zip(names(closers), names(tree.parent[closers] + 1), strict=True)]
        refuse(closers[differ], "the closing tag does not match the opening one")

    if dialect == "javascript":
        declarators = tree.find("variable_declarator")
        bare = declarators[tree.stop[declarators] == declarators + 2]
        refuse(
            bare[tree.is_kind("'const'", "'using'", at=tree.parent[bare] + 1)], "the constant has no value"
        )
        statements = tree.find("import_statement", "export_statement")
        refuse(statements[tree.parent[statements] != 0], "`import` and `export` belong at the top level")
    else:
        declared = tree.find("variable_declarator") + 1
        refuse(
            declared[[text in RESERVED_WORDS for text in tree.texts(declared)]], "a reserved word is no name"
        )
