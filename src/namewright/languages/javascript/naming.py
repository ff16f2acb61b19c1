"""Which names a binding may take, leaving aside clashes with other bindings."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from namewright.languages.bindings import BindingKind, Bindings, Candidate
from namewright.languages.javascript import jsx
from namewright.languages.javascript.functions import KEYWORDS
from namewright.languages.javascript.hazards import COMMONJS_NAMES, SPECIAL_NAMES
from namewright.languages.javascript.typescript import names_types
from namewright.languages.language import word_set
from namewright.syntax.tree import Mask, Tree, where

# Keywords, words that are keywords in some places, and values that read as literals.
_RESERVED = SPECIAL_NAMES | KEYWORDS | word_set("as async of using NaN Infinity globalThis")
# Compiled JSX and TypeScript use these globals where the source does not.
_USED_BY_COMPILERS = word_set("Object Promise Reflect Symbol WeakMap WeakSet")
_RESERVED_IN_TYPESCRIPT = word_set(
    """abstract accessor asserts declare global infer is keyof module namespace out override readonly
    satisfies unique"""
)
_RESERVED_FOR_TYPES = word_set(
    "any bigint boolean from get intrinsic never number object set string symbol type unknown"
)

# ASCII only: other letters depend on the engine's Unicode version and on the file's encoding.
IDENTIFIER = re.compile(r"[A-Za-z_$][\w$]*", re.ASCII)
_is_identifier = lru_cache(1 << 14)(IDENTIFIER.fullmatch)
_RECASED = 0.5  # the share of its probability that a candidate keeps when it has to be capitalised


class JavaScriptRules:
    def __init__(self, tree: Tree, bindings: Bindings, implicit: frozenset[str], is_typescript: bool) -> None:
        self._names = bindings.names
        is_compiled = is_typescript or jsx.factories(tree)
        self._reserved = _RESERVED.union(
            implicit,
            _USED_BY_COMPILERS if is_compiled else (),
            _RESERVED_IN_TYPESCRIPT if is_typescript else (),
        )
        self._is_top_level = (bindings.scope == 0).tolist()
        self._is_type = (names_types(tree, bindings) & is_typescript).tolist()
        is_component = jsx.components(tree, bindings)
        self._is_component = is_component.tolist()
        self._wants_capital = (is_component | _constructors(tree, bindings)).tolist()

    def allows(self, binding: int, name: str) -> bool:
        if name == self._names[binding]:
            return True
        return not (
            name in self._reserved
            or not _is_identifier(name)
            # Modules too, since compilers turn them into CommonJS.
            or (self._is_top_level[binding] and name in COMMONJS_NAMES)
            or (self._is_type[binding] and name in _RESERVED_FOR_TYPES)
            or (self._is_component[binding] and name[0].islower())
        )

    def conventional(self, binding: int, candidates: Sequence[Candidate]) -> Sequence[Candidate]:
        """The candidates, best first, in the case that suits the binding."""
        if not self._wants_capital[binding]:
            return candidates
        recased = [
            (name[0].upper() + name[1:], probability * _RECASED)
            if name[:1].islower() and name != self._names[binding]
            else (name, probability)
            for name, probability in candidates
        ]
        return sorted(recased, key=lambda candidate: -candidate[1])


def _constructors(tree: Tree, bindings: Bindings) -> Mask:
    """Classes and types, and the functions that are called with `new` or whose prototype is used."""
    nodes = bindings.use_node
    is_constructed = tree.in_field("constructor", at=nodes)
    objects = where(tree.in_field("object", at=nodes))
    is_constructed[objects] = [
        tree.source.startswith(b".prototype", end) for end in tree.end[nodes[objects]].tolist()
    ]

    is_declarator = tree.is_kind("variable_declarator", at=tree.parent[bindings.declaration])
    value = np.where(is_declarator, tree.child_by_field("value")[tree.parent[bindings.declaration]], -1)
    is_function: Mask = (bindings.kind == BindingKind.FUNCTION) | tree.is_kind(
        "function_expression", at=value
    )
    is_class = np.isin(bindings.kind, (BindingKind.CLASS, BindingKind.TYPE)) | tree.is_kind("class", at=value)
    return is_class | (is_function & bindings.reached_by(is_constructed))
