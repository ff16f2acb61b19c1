"""Python."""

import keyword
from dataclasses import replace

import numpy as np

from namewright.languages.language import Functions, Language, declared_functions
from namewright.syntax.tree import Tree


def is_special(name: bytes) -> bool:
    return name.startswith(b"__") and name.endswith(b"__")


def _find_functions(tree: Tree) -> Functions:
    functions = declared_functions(tree, ("function_definition",))
    above = tree.parent[functions.node]
    return replace(
        functions,
        node=np.where(tree.is_kind("decorated_definition", at=above), above, functions.node),
        is_fixed=np.array([*map(is_special, tree.texts(functions.name))], bool),
    )


PYTHON = Language(
    name="python",
    title="Python",
    grammars={".py": "python", ".pyw": "python"},
    find_functions=_find_functions,
    casing="snake",
    reserved=frozenset(keyword.kwlist),
    strings=("string",),
    containers=("class_definition",),
    annotations=("decorator",),
    ordered=("assignment", "augmented_assignment", "subscript", "attribute", "call"),
    no_ops=("pass_statement", "expression_statement", "ellipsis", "string"),
    has_docstrings=True,
)
