"""The declarations of JavaScript, JSX and TypeScript."""

import re
from typing import cast

import numpy as np

from namewright.languages.bindings import BindingKind, Bindings
from namewright.languages.javascript.functions import JAVASCRIPT
from namewright.languages.javascript.required import is_required
from namewright.syntax.tree import Indices, Mask, Tree
from namewright.variables.declared import Variable, VariableKind, documentation_cautions, variables_of

_NAMED_TYPE = re.compile(rb":\s*(?:\w+\.)*I?([A-Z]\w+)(?:<.*>)?(\[\])?(?:\s*\|\s*(?:null|undefined))*", re.S)


def describe(tree: Tree, bindings: Bindings) -> list[Variable]:
    nodes, kinds = bindings.declaration, _kinds(tree, bindings)
    annotations = tree.texts(tree.child_by_field("type")[tree.parent[nodes]])  # -1 is a token, and no type
    types = (_NAMED_TYPE.fullmatch(text) for text in annotations)
    holder = tree.nearest(~tree.is_kind("assignment_pattern"))[tree.parent[nodes]]
    keyed = tree.is_kind("pair_pattern", "object_pattern", "object_assignment_pattern", at=holder).tolist()
    variables = variables_of(tree, bindings, kinds, _cautions(tree, bindings, kinds))
    return [
        one._replace(type=(found[1] + (found[2] or b"")).decode() if found else "", is_keyed=is_keyed)
        for one, found, is_keyed in zip(variables, types, keyed, strict=True)
    ]


def _kinds(tree: Tree, bindings: Bindings) -> list[VariableKind]:
    nodes, value = bindings.declaration, tree.child_by_field("value")
    is_class = tree.is_kind("class", at=value[tree.parent[nodes]])
    is_other = np.isin(bindings.kind, (BindingKind.CLASS, BindingKind.IMPORT, BindingKind.TYPE))
    is_parameter = bindings.kind == BindingKind.PARAMETER
    is_function = (bindings.kind == BindingKind.FUNCTION) | np.isin(
        nodes, JAVASCRIPT.find_functions(tree).name
    )
    is_other |= (is_required(tree, bindings) & ~is_parameter) | is_class | _is_in_signature(tree, nodes)
    kinds = np.select([is_function, is_other, is_parameter], ["function", "other", "parameter"], "variable")
    return cast(list[VariableKind], kinds.tolist())


def _is_in_signature(tree: Tree, nodes: Indices) -> Mask:
    """The parameters of types and overloads have no code to be named after."""
    signatures = tree.find(
        *(
            "function_type",
            "constructor_type",
            "function_signature",
            "method_signature",
            "call_signature",
        ),
        *("construct_signature", "index_signature", "abstract_method_signature", "ambient_declaration"),
    )
    return tree.within(signatures)[nodes]


def _cautions(tree: Tree, bindings: Bindings, kinds: list[VariableKind]) -> list[str | None]:
    is_passed = bindings.reached_by(~bindings.use_declares & ~tree.in_field("function", at=bindings.use_node))
    holder = tree.parent[bindings.declaration]
    is_passed |= ~tree.is_kind("function_declaration", "variable_declarator", at=holder)
    is_passed |= tree.is_kind("export_statement", at=tree.parent[holder])
    return [
        "other code may read the function's name" if kind == "function" and passed else documented
        for kind, passed, documented in zip(
            kinds, is_passed, documentation_cautions(tree, bindings, kinds), strict=True
        )
    ]
