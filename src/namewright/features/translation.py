"""Another language's tree in JavaScript's terms, so that one extractor and one model serve all."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from namewright.features.arrays import Hashes, hash_text, mix
from namewright.features.glossaries import FIRST, GLOSSARIES, LAST, Glossary
from namewright.languages.bindings import BindingKind, Bindings
from namewright.syntax.tree import COMMENTS, Indices, Mask, Tree, count_before, where

_RECEIVERS = ("self", "cls")  # Python's, which read as `this` does

_TYPE_WORDS = ("identifier", "type_identifier", "primitive_type", "sized_type_specifier", "predefined_type")
_TYPE_WORDS_OF_JAVA = ("integral_type", "floating_point_type", "boolean_type")
_TYPE_ARGUMENTS = ("type_arguments", "type_argument_list", "type_parameter")


class Types(NamedTuple):
    """One entry for each name that is declared with a type, such as `List<User> users`."""

    node: Indices
    head: list[bytes]  # `List`
    argument: list[bytes]  # `User`, or nothing
    shape: Hashes  # whether it is an array, a pointer and so on


def is_nameable(tree: Tree, bindings: Bindings) -> Mask:
    """Variables and parameters. The other bindings are context."""
    is_variable = np.isin(bindings.kind, (BindingKind.VAR, BindingKind.PARAMETER, BindingKind.CATCH))
    return is_variable & ~(bindings.named(_RECEIVERS) & (tree.grammar == "python"))


def translate(tree: Tree, bindings: Bindings) -> tuple[Tree, Bindings, Types]:
    """Of the bindings, only the uses' nodes and what they reach are brought up to date."""
    glossary = GLOSSARIES[tree.grammar]
    is_use = (bindings.use_binding >= 0) & ~(bindings.uses_named(*_RECEIVERS) & (tree.grammar == "python"))
    uses = bindings.use_node[is_use]
    seated = _with_fields(tree, glossary)
    types = _types(seated, bindings, glossary)
    translated, moved = _with_callees(_with_kinds(seated, glossary, uses), tree.find("method_invocation"))
    return (
        translated,
        replace(bindings, use_node=moved[uses], use_binding=bindings.use_binding[is_use]),
        types._replace(node=moved[types.node]),
    )


def _with_fields(tree: Tree, glossary: Glossary) -> Tree:
    names, field = tuple(dict.fromkeys([*tree.field_names, *glossary.fields])), tree.field.copy()
    unplaced = where(tree.is_named & tree.in_field("") & ~tree.is_kind(*COMMENTS, "modifiers", "modifier"))[
        1:
    ]
    by_position = {position: np.full(len(tree), -1) for position in (FIRST, LAST)}
    by_position[LAST][tree.parent[unplaced]] = unplaced
    by_position[FIRST][tree.parent[unplaced[::-1]]] = unplaced[::-1]
    for new, places in glossary.fields.items():
        for kind, _, old in (place.partition(".") for place in places.split()):
            if old in by_position:
                children = by_position[old][tree.find(kind)]
                field[children[children >= 0]] = names.index(new)
            else:
                field[tree.in_field(old) & tree.is_kind(kind)[tree.parent]] = names.index(new)
    return replace(tree, field=field, field_names=names)


def _with_kinds(tree: Tree, glossary: Glossary, uses: Indices) -> Tree:
    renamed = {old: new for new, olds in glossary.kinds.items() for old in olds.split()}
    special = ("comment", "identifier", "property_identifier", "template_string", "member_expression")
    names = (*(renamed.get(name, name) for name in tree.kind_names), *special)
    tree = replace(tree, kind=tree.kind.copy(), kind_names=names)
    comment, identifier, member, template = range(len(names) - len(special), len(names) - 1)
    tree.kind[tree.is_kind("identifier", "type_identifier") & tree.in_field("property", "key")] = member
    tree.kind[uses] = identifier
    tree.kind[tree.parent[tree.is_kind("template_substitution")]] = template
    tree.kind[tree.in_field("type")] = comment
    tree.kind[tree.is_kind("string") & tree.is_kind("expression_statement")[tree.parent]] = comment
    return tree


def _with_callees(tree: Tree, calls: Indices) -> tuple[Tree, Indices]:
    """Java's `a.b(c)` has no node for `a.b`. Also gives each old node's new number."""
    calls = calls[tree.child_by_field("object")[calls] >= 0]
    if not len(calls):
        return tree, np.arange(len(tree), dtype=np.int32)
    name = tree.child_by_field("function")[calls]
    moved = np.arange(len(tree) + 1, dtype=np.int32)
    moved += np.searchsorted(calls, moved).astype(np.int32)
    last = np.zeros(len(tree), np.int32)
    last[calls] = name
    parent = moved[tree.parent] + (np.arange(len(tree)) <= last[tree.parent]) * (last[tree.parent] > 0)
    kind, field = tree.kind.copy(), tree.field.copy()
    kind[name], field[name] = tree.kind_names.index("property_identifier"), tree.field_names.index("property")
    added: dict[str, Any] = {
        "kind": (kind, tree.kind_names.index("member_expression")),
        "field": (field, tree.field_names.index("function")),
        "parent": (parent.astype(np.int32), moved[calls]),
        "stop": (moved[tree.stop], moved[tree.stop[name]]),
        "start": (tree.start, tree.start[calls]),
        "end": (tree.end, tree.end[name]),
    }
    parts: dict[str, Any] = {part: np.insert(old, calls + 1, new) for part, (old, new) in added.items()}
    return replace(tree, **parts), moved


def _types(tree: Tree, bindings: Bindings, glossary: Glossary) -> Types:
    """Of variables, and of the fields that they may be named after."""
    declarators = tree.is_kind(*glossary.declarators.split())
    nodes = np.union1d(bindings.declaration, where(tree.in_field("name") & declarators[tree.parent]))
    holder = tree.nearest(~declarators)[tree.parent[nodes]]
    annotation = tree.child_by_field("type")[holder]

    is_word = tree.is_kind(*_TYPE_WORDS, *_TYPE_WORDS_OF_JAVA)
    is_word[bindings.use_node[bindings.use_binding >= 0]] = False
    is_argument = tree.within(tree.find(*_TYPE_ARGUMENTS))
    head, argument = (
        _last_within(tree, where(is_word & mask), annotation) for mask in (~is_argument, is_argument)
    )
    is_typed = (annotation >= 0) & (head >= 0)
    is_typed[is_typed] = [text != b"var" for text in tree.texts(head[is_typed])]
    nodes, annotation, head, argument = (part[is_typed] for part in (nodes, annotation, head, argument))

    levels = count_before(tree.is_kind("pointer_declarator"))
    above = tree.parent[nodes]
    shape = mix(
        np.array([*map(hash_text, tree.kind_names)], np.uint32)[tree.kind[annotation]],
        argument >= 0,
        tree.is_kind("array_declarator", at=above),
        levels[nodes] - levels[np.maximum(nodes - 4, holder[is_typed])],
    )
    arguments = [tree.text(node) if node >= 0 else b"" for node in argument.tolist()]
    return Types(nodes.astype(np.int32), tree.texts(head), arguments, shape)


def _last_within(tree: Tree, nodes: Indices, holders: Indices) -> Indices:
    last = np.append(nodes, -1)[np.searchsorted(nodes, tree.stop[holders]) - 1]
    return np.where(last >= holders, last, -1).astype(np.int32)
