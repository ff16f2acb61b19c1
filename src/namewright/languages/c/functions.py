"""C, as it is written: macros are not expanded."""

import numpy as np

from namewright.languages.language import Functions, Language, word_set
from namewright.syntax.tree import Tree, chain_ends

_RESERVED = word_set(
    """alignas alignof auto bool break case char const constexpr continue default do double else enum extern
    false float for goto if inline int long nullptr register restrict return short signed sizeof static
    static_assert struct switch thread_local true typedef typeof union unsigned void volatile while"""
)


def _find_functions(tree: Tree) -> Functions:
    """A macro such as `for_each(x) {}` or `DEFINE(name)(int a) {}` reads as a definition, and is none."""
    node = tree.find("function_definition")
    inner = tree.child_by_field("declarator")
    brackets = tree.find("parenthesized_declarator")
    inner[brackets] = brackets + 2
    name = chain_ends(np.where(inner < 0, np.arange(len(tree), dtype=np.int32), inner))[node]
    declarator = tree.nearest(~tree.is_kind("parenthesized_declarator"))[tree.parent[name]]
    body = tree.child_by_field("body")[node]
    is_function = (
        tree.is_kind("identifier", at=name)
        & tree.is_kind("function_declarator", at=declarator)
        & ~tree.is_kind("function_declarator", at=tree.parent[declarator])
        & np.array([text.decode() not in _RESERVED for text in tree.texts(name)], bool)
    )
    # After an unbalanced `#if`, real functions seem nested too. Unlike a loop macro, they are not indented.
    is_indented = np.frombuffer(tree.source, np.uint8)[tree.start[node] - 1] != ord("\n")
    is_function &= ~(is_indented & tree.within(body[is_function & (body >= 0)])[node])
    return Functions(node, name, np.full_like(node, -1), body, np.zeros(len(node), bool)).select(is_function)


def _may_use_macros(path: str, text: bytes) -> bool:
    return b"#" in text or path.lower().endswith(".h")


C = Language(
    name="c",
    title="C",
    grammars={".c": "c", ".h": "c"},
    find_functions=_find_functions,
    casing="snake",
    reserved=_RESERVED,
    strings=("string_literal", "char_literal"),
    containers=(),
    annotations=("attribute_specifier", "attribute"),
    ordered=("assignment_expression", "subscript_expression", "field_expression", "call_expression"),
    may_use_macros=_may_use_macros,
)
