"""Which leaves name a variable or a type, how they are spelled, and which of them declare it."""

import re
from dataclasses import dataclass
from enum import IntFlag

import numpy as np
from numpy.typing import NDArray

from namewright.languages.bindings import BindingKind
from namewright.syntax.tree import Indices, Mask, Tree, where

NAME_KINDS = (
    "identifier",
    "shorthand_property_identifier",
    "shorthand_property_identifier_pattern",
    "type_identifier",
    "undefined",
)
JSX_TAGS = ("jsx_opening_element", "jsx_closing_element", "jsx_self_closing_element")
CLASSES = ("class", "class_declaration", "abstract_class_declaration")
# Nodes that leave the expression inside them as it is.
WRAPPERS = (
    "parenthesized_expression",
    "as_expression",
    "satisfies_expression",
    "non_null_expression",
    "type_assertion",
    "instantiation_expression",
)
REFERENCE = -1  # the kind of an occurrence that declares nothing

_ESCAPE = re.compile(r"\\u\{([0-9a-fA-F]+)\}|\\u([0-9a-fA-F]{4})")


class Meaning(IntFlag):
    """TypeScript looks a name up among one or more of three separate sets of declarations."""

    VALUE = 1
    TYPE = 2
    NAMESPACE = 4
    ANY = 7


SHORTHANDS = (
    "shorthand_property_identifier",
    "shorthand_property_identifier_pattern",
)  # a key and a variable

_NAMED_DECLARATIONS = {
    "function_declaration": (BindingKind.FUNCTION, Meaning.VALUE),
    "generator_function_declaration": (BindingKind.FUNCTION, Meaning.VALUE),
    "function_expression": (BindingKind.FUNCTION, Meaning.VALUE),
    "generator_function": (BindingKind.FUNCTION, Meaning.VALUE),
    "function_signature": (BindingKind.FUNCTION, Meaning.VALUE),
    "class": (BindingKind.CLASS, Meaning.VALUE | Meaning.TYPE),
    "class_declaration": (BindingKind.CLASS, Meaning.VALUE | Meaning.TYPE),
    "abstract_class_declaration": (BindingKind.CLASS, Meaning.VALUE | Meaning.TYPE),
    "interface_declaration": (BindingKind.TYPE, Meaning.TYPE),
    "type_alias_declaration": (BindingKind.TYPE, Meaning.TYPE),
    "type_parameter": (BindingKind.TYPE, Meaning.TYPE),
    "mapped_type_clause": (BindingKind.TYPE, Meaning.TYPE),
    "enum_declaration": (BindingKind.TYPE, Meaning.ANY),
    "internal_module": (BindingKind.TYPE, Meaning.VALUE | Meaning.NAMESPACE),
    "module": (BindingKind.TYPE, Meaning.VALUE | Meaning.NAMESPACE),
    "index_signature": (BindingKind.PARAMETER, Meaning.VALUE),
}


@dataclass(frozen=True)
class Occurrences:
    """One entry per occurrence, in source order."""

    node: Indices
    name: Indices  # an index into `spellings`
    kind: NDArray[np.int8]  # the BindingKind that it declares, or REFERENCE
    meaning: NDArray[np.uint8]
    spellings: list[str]


def find_occurrences(tree: Tree) -> Occurrences:
    nodes = tree.find(*NAME_KINDS)
    top = _whole_pattern_or_path(tree)[nodes]
    is_variable = ~_names_no_variable(tree, nodes, top)
    nodes, top = nodes[is_variable], top[is_variable]
    kind, meaning = _classify(tree, nodes, top)
    name, spellings = intern(tree.texts(nodes))
    return Occurrences(nodes, name, kind, meaning, spellings)


def intern(texts: list[bytes]) -> tuple[Indices, list[str]]:
    """Numbers names so that two spellings of one name, such as `a` and `\\u0061`, get one number."""
    numbers: dict[str, int] = {}
    number_of = {text: numbers.setdefault(decode_name(text), len(numbers)) for text in dict.fromkeys(texts)}
    return np.fromiter(map(number_of.__getitem__, texts), np.int32, len(texts)), list(numbers)


def decode_name(text: bytes) -> str:
    name = text.decode(errors="surrogateescape")
    if "\\" not in name:
        return name
    return _ESCAPE.sub(lambda match: chr(min(int(match[1] or match[2], 16), 0x10FFFF)), name)


def has_child(tree: Tree, nodes: Indices, children: Mask) -> Mask:
    """For each node, whether one of its children is marked."""
    return np.isin(nodes, tree.parent[children])


def _whole_pattern_or_path(tree: Tree) -> Indices:
    """For every node, the outermost pattern that binds it, or the dotted path that it starts."""
    parent = tree.parent
    holders = tree.is_kind(
        "array_pattern",
        "object_pattern",
        "rest_pattern",
        "assignment_pattern",
        "object_assignment_pattern",
        "pair_pattern",
        "nested_identifier",
        "member_expression",
    )
    parts = where(holders[parent])
    is_top = np.ones(len(tree), bool)
    is_top[parts[~tree.in_field("right", "key", "property", at=parts)]] = False
    return tree.nearest(is_top)


def _names_no_variable(tree: Tree, nodes: Indices, top: Indices) -> Mask:
    parent = tree.parent[nodes]
    is_name = tree.in_field("name", at=nodes)
    excluded = tree.is_kind("namespace_export", "jsx_namespace_name", "literal_type", at=parent)
    excluded |= is_name & tree.is_kind("nested_type_identifier", at=parent)
    excluded |= tree.in_field("name", at=top) & tree.is_kind(  # a tuple type's labels
        "required_parameter", "optional_parameter", at=tree.parent[top]
    )

    at = where(tree.is_kind("import_specifier", "export_specifier", "export_statement", at=parent))
    if len(at):
        holder = parent[at]
        imported = is_name[at] & has_child(tree, holder, tree.in_field("alias"))
        re_exported = has_child(tree, tree.parent[tree.parent[holder]], tree.in_field("source"))
        excluded[at] = np.select(
            [tree.is_kind("import_specifier", at=holder), tree.is_kind("export_specifier", at=holder)],
            [imported, ~is_name[at] | re_exported],
            has_child(tree, holder, tree.is_kind("'namespace'")),  # `export as namespace Global`
        )

    tags = where(is_name & tree.is_kind(*JSX_TAGS, at=parent))
    excluded[tags] = [
        text[:1].islower() or b"-" in text or text == b"this" for text in tree.texts(nodes[tags])
    ]
    return excluded


def _classify(tree: Tree, nodes: Indices, top: Indices) -> tuple[NDArray[np.int8], NDArray[np.uint8]]:
    holder = tree.parent[top]
    is_name = tree.in_field("name", at=top)
    kind = np.full(len(nodes), REFERENCE, np.int8)
    meaning = np.where(tree.is_kind("type_identifier", at=nodes), Meaning.TYPE, Meaning.VALUE).astype(
        np.uint8
    )
    meaning[tree.in_field("module", at=top)] = Meaning.NAMESPACE
    is_bare = nodes == top
    meaning[is_bare & tree.is_kind("export_specifier", "export_statement", at=holder)] = Meaning.ANY

    table = np.array([_NAMED_DECLARATIONS.get(name, (REFERENCE, 0)) for name in tree.kind_names])
    at = where(is_name & tree.is_kind(*_NAMED_DECLARATIONS, at=holder))
    kind[at], meaning[at] = table[tree.kind[holder[at]]].T

    at = where(is_name & tree.is_kind("variable_declarator", at=holder))
    kind[at] = _kind_of_keyword(tree, tree.parent[holder[at]] + 1)
    at = where(tree.in_field("left", at=top) & tree.is_kind("for_in_statement", at=holder))
    keyword = tree.child_by_field("kind")[holder[at]]
    kind[at] = np.where(keyword >= 0, _kind_of_keyword(tree, keyword), REFERENCE)

    is_parameter = tree.is_kind("formal_parameters", at=holder) | tree.in_field(
        "parameter", "pattern", at=top
    )
    kind[is_parameter] = BindingKind.PARAMETER
    kind[is_parameter & tree.is_kind("catch_clause", at=holder)] = BindingKind.CATCH

    # In `import a = b.c` and `infer A extends B` only the first name is declared.
    is_first = np.ones(len(nodes), bool)
    is_first[1:] = nodes[:-1] < holder[1:]
    kind[is_first & tree.is_kind("infer_type", at=holder)] = BindingKind.TYPE
    is_alias = tree.is_kind("import_alias", at=holder)
    is_import = (is_alias & is_first) | tree.is_kind(
        "import_clause", "import_specifier", "namespace_import", "import_require_clause", at=holder
    )
    meaning[is_alias] = Meaning.NAMESPACE
    kind[is_import], meaning[is_import] = BindingKind.IMPORT, Meaning.ANY
    return kind, meaning


def _kind_of_keyword(tree: Tree, keywords: Indices) -> NDArray[np.int64]:
    is_var, is_let = tree.is_kind("'var'", at=keywords), tree.is_kind("'let'", at=keywords)
    return np.select([is_var, is_let], [BindingKind.VAR, BindingKind.LET], BindingKind.CONST)
