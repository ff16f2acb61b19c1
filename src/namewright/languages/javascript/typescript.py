"""The names that TypeScript makes observable, or resolves in ways that one file's scopes do not show."""

from collections.abc import Iterator

import numpy as np

from namewright.languages.bindings import BindingKind, Bindings
from namewright.languages.hazards import KeptBecause
from namewright.languages.intervals import enclosing
from namewright.languages.javascript.occurrences import decode_name, has_child
from namewright.syntax.tree import Mask, Tree, where

_NAMESPACES = ("internal_module", "module")
_SIGNATURES = (
    "function_signature",
    "method_signature",
    "abstract_method_signature",
    "call_signature",
    "construct_signature",
    "function_type",
    "constructor_type",
)


def typescript_hazards(
    tree: Tree, bindings: Bindings, members: set[str]
) -> Iterator[tuple[KeptBecause, Mask]]:
    nodes = bindings.use_node
    yield KeptBecause.AMBIENT, bindings.reached_by(tree.within(tree.find("ambient_declaration"))[nodes])

    # A signature has no body to use a variable in, so the compiler rejects `{key: variable}` there.
    is_shorthand = tree.is_kind("shorthand_property_identifier_pattern", at=nodes)
    in_signature = tree.is_kind(*_SIGNATURES, at=bindings.scope_node[bindings.use_scope])
    is_property = parameter_properties(tree, bindings)
    yield KeptBecause.PARAMETER_PROPERTY, bindings.reached_by(is_property | (is_shorthand & in_signature))

    used_inside = bindings.reached_by(tree.within(tree.find("enum_body", *_NAMESPACES))[nodes])
    yield KeptBecause.NAMESPACE, bindings.named(members) & (used_inside | (bindings.scope == 0))


def parameter_properties(tree: Tree, bindings: Bindings) -> Mask:
    """The uses that declare a property too, as in `constructor(private size)`."""
    is_property = tree.in_field("pattern", at=bindings.use_node)
    modifiers = tree.is_kind("accessibility_modifier", "override_modifier", "'readonly'")
    is_property[is_property] = has_child(tree, tree.parent[bindings.use_node[is_property]], modifiers)
    return is_property


def moved_uses(tree: Tree, bindings: Bindings) -> list[tuple[int, int]]:
    """Pairs each outer name in a field's initialiser with the scope of the class's constructor.

    The compiler may move initialisers there, and does not rename a parameter that then captures the name.
    """
    fields = tree.find("public_field_definition")
    fields = fields[~has_child(tree, fields, tree.is_kind("'static'"))]
    if not len(fields):
        return []
    methods = where(tree.is_kind("method_definition", at=bindings.scope_node))
    names = tree.texts(tree.child_by_field("name")[bindings.scope_node[methods]])
    constructors = methods[[name == b"constructor" for name in names]]
    scope_of_body = dict(
        zip(tree.parent[bindings.scope_node[constructors]].tolist(), constructors.tolist(), strict=True)
    )
    field = enclosing(tree, fields, bindings.use_node)
    uses = where(bindings.declared_before(field))
    bodies = tree.parent[field[uses]].tolist()
    return [
        (use, scope_of_body[body])
        for use, body in zip(uses.tolist(), bodies, strict=True)
        if body in scope_of_body
    ]


def member_names(tree: Tree, bindings: Bindings, exported: Mask) -> set[str]:
    """The names of namespaces, of their exports and of enums' members.

    Blocks of one enum or namespace merge, so a bare name in one block may mean a member of another.
    """
    namespaces = tree.find(*_NAMESPACES)
    names = where(tree.in_field("name"))
    names = names[tree.is_kind("enum_body", "enum_assignment", *_NAMESPACES, at=tree.parent[names])]
    members = {
        part.strip() for text in tree.texts(names) for part in decode_name(text).strip("\"'").split(".")
    }
    in_namespace = np.isin(tree.parent[bindings.scope_node], namespaces)[bindings.scope]
    is_ambient = tree.within(tree.find("ambient_declaration"))[bindings.declaration]
    return members | {bindings.names[index] for index in where(in_namespace & (exported | is_ambient))}


def names_types(tree: Tree, bindings: Bindings) -> Mask:
    """The bindings that may stand where the grammar expects a type or the modifier `type`."""
    in_specifier = tree.is_kind("export_specifier", at=tree.parent[bindings.use_node])
    is_type = np.isin(bindings.kind, (BindingKind.TYPE, BindingKind.CLASS, BindingKind.IMPORT))
    return is_type | bindings.reached_by(in_specifier | tree.is_kind("type_identifier", at=bindings.use_node))
