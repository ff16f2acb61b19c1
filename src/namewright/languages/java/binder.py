"""Java's local variables and parameters, and every name that one of them could be."""

import re

import numpy as np

from namewright.languages.bindings import BindingKind, Bindings
from namewright.languages.java.patterns import PatternVariables
from namewright.languages.java.reading import spell
from namewright.languages.lexical import Sight, bind_lexically, declare
from namewright.languages.lookups import matches, tokens_around
from namewright.syntax.tree import Indices, Tree, where

TYPE_BODIES = ("class_body", "interface_body", "enum_body", "annotation_type_body")
FIELDS = ("field_declaration", "constant_declaration", "enum_constant")
_SCOPES = ("block", "constructor_body", "switch_block", "lambda_expression", *TYPE_BODIES)
_WITH_PARAMETERS = (
    *("method_declaration", "constructor_declaration", "record_declaration", "lambda_expression"),
)
_NAMING_NO_VARIABLE = (
    *("labeled_statement", "break_statement", "continue_statement", "scoped_identifier", "record_pattern"),
    *("package_declaration", "import_declaration", "receiver_parameter"),
)
_SUPER = re.compile(b"super")
_UNNAMED = re.compile(b"_")


def bind(tree: Tree) -> Bindings:
    names = tree.find("identifier")
    names = names[~matches(tree, names, _UNNAMED)]
    holder = tree.parent[names]
    is_name = tree.in_field("name", at=names)
    owner = np.where(tree.is_kind("variable_declarator", at=holder), tree.parent[holder], holder)
    body = tree.child_by_field("body")

    def declared_by(*kinds: str) -> tuple[Indices, Indices]:
        chosen = is_name & tree.is_kind(*kinds, at=owner)
        return names[chosen], owner[chosen]

    def around(nodes: Indices, *kinds: str) -> Indices:
        return tree.nearest(tree.is_kind(*kinds))[nodes]

    local, statement = declared_by("local_variable_declaration")
    is_inside = tree.parent[statement] > 0  # a file that declares no class has its fields at the top
    local, block = local[is_inside], tree.parent[statement[is_inside]]
    block = np.where(tree.is_kind("switch_block_statement_group", at=block), tree.parent[block], block)
    is_untyped = tree.in_field("parameters", at=names) | tree.is_kind("inferred_parameters", at=holder)
    parameter = np.append(declared_by("formal_parameter", "spread_parameter")[0], names[is_untyped])
    function = around(parameter, *_WITH_PARAMETERS)
    caught, catch = declared_by("catch_formal_parameter")
    element, loop = declared_by("enhanced_for_statement")
    resource, opening = declared_by("resource")
    attempt = tree.parent[tree.parent[opening]]
    field, _ = declared_by(*FIELDS)
    members = around(field, *TYPE_BODIES)
    patterns = PatternVariables(tree)

    declarations = declare(
        (local, BindingKind.VAR, block, local),
        (parameter, BindingKind.PARAMETER, function, np.maximum(body[function], parameter)),
        (caught, BindingKind.CATCH, tree.parent[catch], caught),
        (element, BindingKind.VAR, loop, body[loop]),
        (resource, BindingKind.VAR, attempt, resource),
        (patterns.node, BindingKind.VAR, patterns.home, patterns.node),
    )
    sights = [
        *map(Sight, resource.tolist(), resource.tolist(), tree.stop[body[attempt]].tolist()),
        *map(Sight, field.tolist(), members.tolist(), tree.stop[members].tolist()),
        *patterns.sights,
    ]
    uses = np.concatenate([_expression_names(tree, names), _misread_as_types(tree)])
    return bind_lexically(tree, tree.find(*_SCOPES), uses, declarations, spell, sights)


def _expression_names(tree: Tree, names: Indices) -> Indices:
    """Methods, types and labels have names of their own, which no variable hides."""
    holder = tree.parent[names]
    is_use = ~tree.in_field("name", "field", "key", at=names) & ~tree.is_kind(*_NAMING_NO_VARIABLE, at=holder)
    is_use &= ~tree.is_kind("method_reference", at=holder) | (names == holder + 1)

    # `a.B.this`, `a.B.super.f()` and `a.B::new` start with a type.
    after = tree.find("this", "super", "'new'")
    above = tree.parent[after]
    is_qualified = (after > above + 1) & ~tree.is_kind("'new'", at=after)
    is_qualified &= tree.is_kind("field_access", "method_invocation", at=above)
    is_qualified |= tree.is_kind("'new'", at=after) & tree.is_kind("method_reference", at=above)
    types = tree.leaves[np.searchsorted(tree.leaves, above[is_qualified])]
    return names[is_use & ~np.isin(names, types)]


def _misread_as_types(tree: Tree) -> Indices:
    """Names that start an expression in which the grammar sees a type: `(a.b) - c` and `a.b::c`."""
    types = tree.find("type_identifier")
    before, _ = tokens_around(tree, types)
    types = types[~tree.is_kind("'.'", at=before)]

    casts = tree.find("cast_expression")
    operand = tree.leaves[np.searchsorted(tree.leaves, tree.child_by_field("value")[casts])]
    sums = casts[tree.is_kind("'+'", "'-'", "'++'", "'--'", at=operand)]  # only primitive casts take a sign
    targets = tree.find("method_reference") + 1
    targets = targets[tree.is_kind("type_identifier", "scoped_type_identifier", at=targets)]
    is_type = matches(tree, tree.stop[targets] - 1, _SUPER)
    is_type |= tree.is_kind("'new'", at=tree.stop[tree.parent[targets]] - 1)
    misread = np.append(where(tree.in_field("type") & np.isin(tree.parent, sums)), targets[~is_type])
    return types[tree.within(misread)[types]]
