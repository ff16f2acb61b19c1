"""The names of a Java file that must stay."""

import re
from pathlib import Path

import numpy as np

from namewright.languages.bindings import FREE, BindingKind, Bindings
from namewright.languages.hazards import Hazards, KeptBecause
from namewright.languages.intervals import enclosing
from namewright.languages.java.inheritance import bodies_that_may_inherit
from namewright.languages.java.patterns import PatternVariables
from namewright.languages.keeping import first_reasons, mentioned_by_owner, namesakes
from namewright.languages.language import word_set
from namewright.languages.lexical import barring_shadows
from namewright.languages.lookups import matches
from namewright.syntax.tree import Indices, Mask, Tree, where

# Not `NonNull` or `NotNull`: Lombok, IntelliJ and validators put the parameter's name into their messages.
_INERT_ANNOTATION = re.compile(
    rb"""(?:\w+\.)*(?:Override|SuppressWarnings|Deprecated|SafeVarargs|FunctionalInterface|Nullable
    |CheckForNull|CanIgnoreReturnValue|CheckReturnValue|VisibleForTesting|SuppressLint|TargetApi)""",
    re.VERBOSE,
)
_READS_PARAMETERS = re.compile(
    rb"java\.lang\.reflect\.(?:Parameter\b|\*)|\bget(?:Declared)?(?:Method|Constr)"
)
_MISREAD_AS_RESOURCE = word_set("module open record sealed with")  # the grammar refuses `try (record)`
_DOCUMENTED = re.compile(rb"@param\s+([^\s*]+)")  # `javadoc` and `-Xdoclint` refuse a name that is gone


def find_hazards(tree: Tree, bindings: Bindings, path: Path | None) -> Hazards:
    owner = bindings.scope_node[bindings.scope]
    is_parameter = bindings.kind == BindingKind.PARAMETER
    of_method = is_parameter & tree.is_kind("method_declaration", "constructor_declaration", at=owner)
    kept = first_reasons(
        (KeptBecause.MEMBER, is_parameter & _names_component(tree, bindings, owner)),
        (KeptBecause.REFLECTION, of_method & _frameworks_may_call(tree, owner)),
        (KeptBecause.DOCUMENTED, mentioned_by_owner(tree, bindings, of_method, _DOCUMENTED)),
        (KeptBecause.UNREAD, namesakes(bindings, _uses_in_doubt(tree, bindings))),
    )
    is_bare = tree.child_by_field("name")[tree.find("resource")] < 0
    reserved = _MISREAD_AS_RESOURCE if is_bare.any() else frozenset()
    return Hazards(kept, np.empty(0, np.int32), reserved, barring_shadows(bindings))


def _names_component(tree: Tree, bindings: Bindings, owner: Indices) -> Mask:
    """A record's components, and the parameters of its canonical constructor, which must repeat them."""
    found = tree.is_kind("record_declaration", at=owner)
    record = tree.parent[tree.parent[owner]]
    in_record = tree.is_kind("constructor_declaration", at=owner) & tree.is_kind(
        "record_declaration", at=record
    )
    components = {(owner[binding], bindings.names[binding]) for binding in where(found).tolist()}
    for binding in where(in_record).tolist():
        found[binding] = (record[binding], bindings.names[binding]) in components
    return found


def _frameworks_may_call(tree: Tree, methods: Indices) -> Mask:
    """Under `-parameters` or `-g`, Spring, Jackson and MyBatis match parameters to other things by name."""
    if b"getParameters" in tree.source and _READS_PARAMETERS.search(tree.source):
        return np.ones(len(methods), bool)
    annotations = tree.find("annotation", "marker_annotation")
    annotations = annotations[~matches(tree, tree.child_by_field("name")[annotations], _INERT_ANNOTATION)]
    is_part = tree.is_kind(
        *("annotation", "marker_annotation", "modifiers", "annotated_type", "dimensions", "array_type"),
        *("generic_type", "type_arguments", "scoped_type_identifier", "formal_parameter", "spread_parameter"),
        *("formal_parameters", "class_body", "interface_body", "enum_body", "enum_body_declarations"),
    )
    whole = tree.nearest(~is_part)
    annotated, container = whole[annotations], whole[tree.parent[methods]]
    is_private = np.isin(methods, tree.parent[tree.parent[tree.find("'private'")]])
    is_open = ~is_private | tree.is_kind("constructor_declaration", at=methods)
    is_proxied = tree.is_kind("interface_declaration", at=container) & (
        tree.child_by_field("body")[methods] < 0
    )
    found: Mask = np.isin(methods, annotated) | (is_open & np.isin(container, annotated)) | is_proxied
    return found


def _uses_in_doubt(tree: Tree, bindings: Bindings) -> Mask:
    """Those that may mean a field or an enum's constant, now or under a new name."""
    nodes = bindings.use_node
    in_doubt = tree.is_kind("switch_label", at=tree.parent[nodes])
    # An inherited field hides a variable from outside the class.
    in_doubt |= bindings.declared_before(enclosing(tree, bodies_that_may_inherit(tree), nodes))
    for name, first, stop in PatternVariables(tree).doubtful:
        is_namesake = bindings.use_name == bindings.use_name[np.searchsorted(nodes, name)]
        in_doubt |= is_namesake & (first <= nodes) & (nodes < stop)
    in_doubt &= bindings.use_binding != FREE
    return in_doubt
