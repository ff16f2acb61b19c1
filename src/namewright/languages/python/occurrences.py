"""Which identifiers name a variable, and which of those bind it."""

from typing import NamedTuple

import numpy as np

from namewright.languages.bindings import BindingKind
from namewright.syntax.tree import Indices, Mask, Tree, chain_ends

READ = -1  # in place of a kind, for a use that binds nothing

_UNPACKINGS = (
    "pattern_list",
    "tuple_pattern",
    "list_pattern",
    "list_splat_pattern",
    "dictionary_splat_pattern",
    "expression_list",
    "tuple",
    "list",
    "list_splat",
    "parenthesized_expression",
)
_ASSIGNMENTS = ("assignment", "augmented_assignment", "for_statement", "for_in_clause")
DEFAULTED = ("default_parameter", "typed_default_parameter")
PARAMETER_LISTS = ("parameters", "lambda_parameters")


class Occurrences(NamedTuple):
    node: Indices
    kind: Indices  # the `BindingKind` that it would declare, or READ


def find_occurrences(tree: Tree) -> Occurrences:
    nodes = tree.find("identifier")
    nodes = nodes[_names_a_variable(tree, nodes)]
    parent = tree.parent[nodes]
    is_name = tree.in_field("name", at=nodes)

    everything = np.arange(len(tree), dtype=np.int32)
    target = chain_ends(np.where(tree.is_kind(*_UNPACKINGS)[tree.parent], tree.parent, everything))[nodes]
    holder = tree.parent[target]
    is_assigned = tree.is_kind(*_ASSIGNMENTS, at=holder) & tree.in_field("left", at=target)
    is_assigned &= (target == nodes) | (tree.child_by_field("right")[holder] >= 0)  # `(a): int` binds nothing
    is_alias = tree.is_kind("as_pattern_target", at=holder)
    statement = tree.nearest(tree.is_kind("except_clause", "with_item"))[holder]

    conditions = {
        BindingKind.CATCH: is_alias & tree.is_kind("except_clause", at=statement),
        BindingKind.VAR: is_assigned
        | is_alias
        | tree.is_kind("delete_statement", at=holder)
        | (is_name & tree.is_kind("named_expression", at=parent))
        | _is_captured(tree, nodes),
        BindingKind.PARAMETER: tree.is_kind(*PARAMETER_LISTS, "typed_parameter", at=holder)
        | (tree.is_kind(*DEFAULTED, at=holder) & tree.in_field("name", at=target)),
        BindingKind.FUNCTION: is_name & tree.is_kind("function_definition", at=parent),
        BindingKind.CLASS: is_name & tree.is_kind("class_definition", at=parent),
        BindingKind.IMPORT: tree.is_kind("aliased_import", at=parent) | is_imported_as_it_is(tree, nodes),
        BindingKind.TYPE: np.isin(nodes, _declared_types(tree)),
    }
    return Occurrences(nodes, np.select(list(conditions.values()), list(conditions), READ).astype(np.int32))


def is_imported_as_it_is(tree: Tree, nodes: Indices) -> Mask:
    path = tree.parent[nodes]
    return (
        tree.is_kind("dotted_name", at=path)
        & tree.in_field("name", at=path)
        & tree.is_kind("import_statement", "import_from_statement", at=tree.parent[path])
    )


def type_parameter_lists(tree: Tree) -> tuple[Indices, Indices]:
    """The `[T]` of each generic function, class and alias, and that definition."""
    lists = tree.find("type_parameter")  # the grammar also calls the `[int]` of `list[int]` so
    parent = tree.parent[lists]
    of_alias = tree.in_field("left", at=tree.parent[parent]) & tree.is_kind("generic_type", at=parent)
    declares = of_alias | tree.in_field("type_parameters", at=lists)
    return lists[declares], np.where(of_alias, tree.parent[tree.parent[parent]], parent)[declares]


def _names_a_variable(tree: Tree, nodes: Indices) -> Mask:
    parent = tree.parent[nodes]
    is_first = nodes == parent + 1
    is_module = tree.in_field("module_name", at=parent) | tree.is_kind(
        "relative_import", "aliased_import", "future_import_statement", at=tree.parent[parent]
    )
    is_other: Mask = (
        tree.in_field("attribute", at=nodes)
        | tree.is_kind("member_type", at=parent)
        | (tree.is_kind("keyword_argument", "keyword_pattern", at=parent) & is_first)
        | (tree.is_kind("dotted_name", at=parent) & (is_module | ~is_first))
    )
    return ~is_other


def _is_captured(tree: Tree, nodes: Indices) -> Mask:
    """By a `case` pattern. There a dotted name, or one before brackets, is read."""
    parent = tree.parent[nodes]
    is_bare = tree.is_kind("dotted_name", at=parent) & (tree.stop[parent] == parent + 2)
    is_captured: Mask = (
        (is_bare & tree.is_kind("case_pattern", "union_pattern", "keyword_pattern", at=tree.parent[parent]))
        | tree.is_kind("splat_pattern", at=parent)
        | (tree.is_kind("as_pattern", at=parent) & tree.is_kind("case_pattern", at=parent + 1))
    )
    return is_captured


def _declared_types(tree: Tree) -> Indices:
    """Each is the first identifier of a type parameter or of an alias's left side."""
    types, identifiers = tree.find("type"), tree.find("identifier")
    declaring = np.isin(tree.parent[types], type_parameter_lists(tree)[0]) | tree.in_field("left", at=types)
    return np.append(identifiers, np.int32(-1))[np.searchsorted(identifiers, types[declaring])]
