"""Names that a program turns into text, and texts that it turns into names."""

import re

import numpy as np

from namewright.languages.python.code import WORD, Code
from namewright.languages.python.versions import template_strings
from namewright.syntax.tree import Mask

_READERS_OF_SOURCE = ("getsource", "getsourcelines", "findsource", "code_context", "linecache")
_OPENS_ITSELF = re.compile(rb"open\(\s*(?:__file__|sys\.argv\[0\])|\(__file__\)\.(?:read|open)")
_NAME_ERRORS = ("NameError", "UnboundLocalError")
# These take formulas or queries, and look the words up among their caller's variables.
_READERS_OF_FORMULAS = ("numexpr", "patsy", "statsmodels", "formulaic", "duckdb", "pandasql")
_PANDAS_VARIABLE = re.compile(rf"@\s*({WORD.pattern})")


def spelled_out(code: Code) -> Mask:
    """For each binding, whether its name may end up in a string."""
    tree = code.tree
    if _reads_its_own_text(code) or _reads_name_errors(code):
        return np.ones(len(code.bindings), bool)
    fields = tree.parent[tree.find("'='")]
    echoed = fields[tree.is_kind("interpolation", "format_expression", at=fields)]
    # An annotation is kept as text under `from __future__ import annotations`, and on request since 3.14.
    return code.used_within([*echoed, *template_strings(tree), *tree.find("type")])


def names_in_strings(code: Code) -> set[str]:
    """The words that may be looked up among the variables of some function."""
    tree = code.tree
    if code.identifiers(*_READERS_OF_FORMULAS):
        return code.words_in_strings
    literals = [code.parent(code.expression(node)) for node in code.identifiers("Literal")]
    literals = [node for node in literals if code.kind(node) in ("subscript", "generic_type")]
    is_annotation = tree.within(tree.find("type")) & ~tree.within(np.array(literals, np.int32))
    is_annotation &= tree.within(tree.child_by_field("body")[tree.find("function_definition")])
    names = {
        word for node, text in code.strings.items() if is_annotation[node] for word in WORD.findall(text)
    }
    if code.identifiers("query"):
        names.update(_PANDAS_VARIABLE.findall("\0".join(code.strings.values())))
    return names


def _reads_its_own_text(code: Code) -> bool:
    return (
        code.mentions(*_READERS_OF_SOURCE)
        or any(map(code.is_imported, code.identifiers("dis")))
        or _OPENS_ITSELF.search(code.tree.source) is not None
    )


def _reads_name_errors(code: Code) -> bool:
    """The message of one that `except NameError as error` catches names the variable."""
    is_named_catch = code.tree.within(code.tree.find("as_pattern"))
    return bool(is_named_catch[code.identifiers(*_NAME_ERRORS)].any())
