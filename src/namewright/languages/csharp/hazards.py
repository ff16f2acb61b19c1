"""The names of a C# file that must stay, and those that no variable in it may take."""

import re
from pathlib import Path

import numpy as np

from namewright.languages.bindings import FREE, BindingKind, Bindings
from namewright.languages.csharp.parameters import Parameters
from namewright.languages.csharp.reading import spell
from namewright.languages.csharp.spelled import inferring_members, quoted_code
from namewright.languages.csharp.unread import find_unread
from namewright.languages.hazards import Hazards, KeptBecause
from namewright.languages.keeping import first_reasons, mentioned_by_owner, named_within
from namewright.languages.language import word_set
from namewright.languages.lexical import barring_shadows
from namewright.syntax.tree import Mask, Tree, where

# In an exception, an attribute or a `<param name="x">`, where a stale name can stop a strict build.
_IN_QUOTES = re.compile(rb"""(?:["']|nameof\s*\(\s*)@?([\w\x80-\xff]+)(?=["'\s.)])""")
_CAPITALISED = re.compile(r"[A-Z](?!_\d|.\$)")
# The last three are members of the anonymous types that carry range variables.
_IN_QUERIES = word_set(
    """ascending by descending equals from group into join let on orderby select where
    Equals GetHashCode ToString"""
)
# `args` is declared there, and a statement that starts with one of the others is taken for a type.
_AT_TOP_LEVEL = word_set("args closed extension file global record required safe union")


def find_hazards(tree: Tree, bindings: Bindings, path: Path | None) -> Hazards:
    unread = find_unread(tree)
    parameters = Parameters(tree, bindings, unread.words)
    in_property = named_within(tree, bindings, tree.find("property_declaration"))
    kept = first_reasons(
        (KeptBecause.DEFINITION, bindings.kind == BindingKind.FUNCTION),
        (KeptBecause.MEMBER, parameters.of_type),
        (KeptBecause.KEYWORD, parameters.passed_by_name()),
        (KeptBecause.SPECIAL_NAME, in_property & bindings.named(("field",))),
        (KeptBecause.SPELLED_OUT, named_within(tree, bindings, quoted_code(tree, unread.words))),
        (KeptBecause.SPELLED_OUT, mentioned_by_owner(tree, bindings, parameters.of_function, _IN_QUOTES)),
        (KeptBecause.MEMBER, named_within(tree, bindings, inferring_members(tree))),
        (KeptBecause.REFLECTION, parameters.reflected()),
        (KeptBecause.UNREAD, named_within(tree, bindings, unread.nodes)),
        (KeptBecause.UNREAD, _may_be_type(tree, bindings)),
    )

    reserved = _implicit_names(tree)
    if any(binding not in kept for binding in where(parameters.of_function).tolist()):
        reserved |= parameters.argument_names  # or a call might choose another overload
    moved_uses = barring_shadows(bindings) + parameters.barring_overloads()
    for name, is_barred in (("field", in_property), ("value", _meets_value(tree, bindings))):
        # A free use can bar the name from just these scopes. For want of one, the whole file does without.
        uses = where(bindings.uses_named(name) & (bindings.use_binding == FREE))
        if len(uses):
            moved_uses += [(int(uses[0]), scope) for scope in bindings.scope[is_barred].tolist()]
        elif is_barred.any():
            reserved.add(name)
    return Hazards(kept, np.empty(0, np.int32), frozenset(reserved), moved_uses)


def _meets_value(tree: Tree, bindings: Bindings) -> Mask:
    """The variables of setters and the parameters of indexers, beside which `value` is declared."""
    setters = tree.parent[tree.find("'set'", "'init'", "'add'", "'remove'")]
    setters = setters[tree.is_kind("accessor_declaration", at=setters)]
    of_indexer = tree.is_kind("indexer_declaration", at=bindings.scope_node[bindings.scope])
    return named_within(tree, bindings, setters) | of_indexer


def _implicit_names(tree: Tree) -> set[str]:
    """Those that are declared, or are keywords, around some variable and need no use to clash with it."""
    names = set(map(spell, tree.texts(tree.child_by_field("name")[tree.find("type_parameter")])))
    if len(tree.find("global_statement")):
        names |= _AT_TOP_LEVEL
    if len(tree.find("with_expression", "relational_pattern")):
        names.add("from")  # `from with` and `from and` would start a query
    if len(tree.find("query_expression")):
        names |= _IN_QUERIES
    return names


def _may_be_type(tree: Tree, bindings: Bindings) -> Mask:
    """No variable hides a type where only types can stand, nor does one of type `Color` in `Color.Red`."""
    nodes = bindings.use_node
    holder = tree.parent[nodes]
    is_type = tree.in_field("type", "returns", "qualifier", at=nodes)
    is_type |= tree.is_kind(
        *("type_argument_list", "generic_name", "base_list", "type_pattern", "explicit_interface_specifier"),
        *("type_parameter_constraints_clause", "type_parameter_constraint", "refvalue_expression"),
        at=holder,
    )
    is_type |= tree.in_field("right", at=nodes) & tree.is_kind("is_expression", "as_expression", at=holder)
    is_type |= tree.within(tree.find("constant_pattern"))[nodes]
    type_names = {bindings.spellings[name] for name in np.unique(bindings.use_name[is_type]).tolist()}
    like_type = bindings.named(type_names | set(filter(_CAPITALISED.match, bindings.names)))
    is_before_dot = tree.is_kind("member_access_expression", at=holder)
    return bindings.reached_by(is_type) | (like_type & bindings.reached_by(is_before_dot))
