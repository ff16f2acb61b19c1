"""A program's tree without what minifiers, transpilers and types change: brackets, blocks and spellings."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from namewright.features.arrays import Hashes, Integers, hash_text, mix, rank_in_run, stable_order
from namewright.features.glossaries import GLOSSARIES
from namewright.features.translation import Types, translate
from namewright.languages.bindings import Bindings
from namewright.languages.javascript.occurrences import SHORTHANDS
from namewright.syntax.tree import Indices, Mask, Tree, chain_ends

_MAX_LABEL_BYTES = 48

# A wrapper's children take its place.
_WRAPPERS = (
    *("parenthesized_expression", "expression_statement", "statement_block", "sequence_expression"),
    *("variable_declaration", "lexical_declaration", "else_clause", "class_body", "switch_body"),
    *("assignment_pattern", "object_assignment_pattern", "template_substitution", "export_statement"),
    *("required_parameter", "optional_parameter", "as_expression", "satisfies_expression"),
    *("non_null_expression", "type_assertion", "jsx_expression", "labeled_statement"),
)
_LISTS = ("arguments", "formal_parameters")  # these vanish too, and their children are numbered
_IGNORED = (
    *("comment", "html_comment", "hash_bang_line", "empty_statement", "optional_chain", "escape_sequence"),
    *("statement_identifier", "type_annotation", "type_arguments", "type_parameters", "jsx_closing_element"),
    *("accessibility_modifier", "interface_declaration", "type_alias_declaration", "implements_clause"),
)
_ATOMS = ("string", "regex", "number", "meta_property", "jsx_text")
_SPECIFIERS = ("import_specifier", "export_specifier")
_SYNONYMS = {
    "function": "program function_expression function_declaration arrow_function generator_function "
    "generator_function_declaration",
    "class": "class_declaration abstract_class_declaration",
    "identifier": " ".join([*SHORTHANDS, "type_identifier"]),
    "property_identifier": "private_property_identifier",
    "pair": "export_specifier",
    "pair_pattern": "import_specifier",
    "field_definition": "public_field_definition",
    "constant": "true false null undefined",
    "'=='": "'==='",
    "'!='": "'!=='",
}
_PLAIN_KIND = {synonym: kind for kind, synonyms in _SYNONYMS.items() for synonym in synonyms.split()}
_CONSTANTS = {b"!0": b"true", b"!1": b"false", b"void 0": b"undefined"}


class Typed(NamedTuple):
    """The names that are declared with a type. Bundles have none, so TypeScript's are passed over too."""

    node: Integers
    head: Integers  # a label
    argument: Integers  # a label, or 0
    shape: Hashes


@dataclass(frozen=True)
class Outline:
    """Nodes in pre-order. Node 0 is the root and its own parent."""

    parent: Integers
    stop: Integers
    depth: Integers
    kind: Hashes
    operator: Hashes
    place: Hashes  # where in its parent a node stands: a field's name, "argument" or "parameter"
    ordinal: Integers  # of an argument, a parameter or an array's element
    role: Hashes  # all that a path says about the step from a node to its parent
    binding: Integers  # -1 where the node names no local
    label: Integers  # an index into `labels`
    labels: list[str]  # what stays known after minification: properties, globals and literals; "" first
    typed: Typed

    def __len__(self) -> int:
        return len(self.parent)

    def is_kind(self, *names: str) -> Mask:
        matching: Mask = np.logical_or.reduce([self.kind == hash_text(name) for name in names])
        return matching

    def in_place(self, name: str) -> Mask:
        matching: Mask = self.place == hash_text(name)
        return matching

    def child_in(self, place: str) -> Integers:
        """For every node, its last child in that place, or 0."""
        children = np.flatnonzero(self.in_place(place))
        child = np.zeros(len(self), np.int32)
        child[self.parent[children]] = children
        return child

    @cached_property
    def is_leaf(self) -> Mask:
        childless: Mask = self.stop == np.arange(1, len(self) + 1)
        return childless

    @cached_property
    def target(self) -> Integers:
        """What each node names, in one numbering: the labels, then the bindings."""
        return np.where(self.binding >= 0, self.binding + len(self.labels), self.label)

    @cached_property
    def head(self) -> Integers:
        """The leaf that an expression is called after: `c` in `await a.b.c(d)`. Other nodes are their own."""
        nodes = np.arange(len(self))
        follows_first = self.is_kind(
            *("call_expression", "new_expression", "subscript_expression", "unary_expression"),
            *(
                "await_expression",
                "spread_element",
                "update_expression",
                "assignment_expression",
                "rest_pattern",
            ),
        ) | np.isin(self.operator, [hash_text("'||'"), hash_text("'??'")])
        step = np.where(follows_first & ~self.is_leaf, nodes + 1, nodes)
        return chain_ends(np.where(self.is_kind("member_expression"), self.child_in("property"), step))

    def nearest(self, marked: Mask) -> Integers:
        return chain_ends(np.where(marked, np.arange(len(self)), self.parent))


def outline(tree: Tree, bindings: Bindings) -> Outline:
    types = Types(np.empty(0, np.int32), [], [], np.empty(0, np.uint32))
    if tree.grammar in GLOSSARIES:
        tree, bindings, types = translate(tree, bindings)
    kind_of = np.array([hash_text(_PLAIN_KIND.get(name, name)) for name in tree.kind_names], np.uint32)
    constants = _spelled_out_constants(tree)
    visible = _visible(tree, constants)
    is_wrapper = tree.is_kind(*_WRAPPERS)
    kept = visible & ~is_wrapper & ~tree.is_kind(*_LISTS)
    nodes = np.flatnonzero(kept).astype(np.int32)
    place, ordinal, unused = _places(tree, nodes, visible, is_wrapper)

    operator = np.zeros(len(tree), np.uint32)
    operators = np.flatnonzero(tree.in_field("operator"))
    operator[tree.parent[operators]] = kind_of[tree.kind[operators]]
    kind = kind_of[tree.kind]
    kind[constants], operator[constants] = hash_text("constant"), 0
    binding = np.full(len(tree), -1, np.int32)
    binding[bindings.use_node] = bindings.use_binding

    # `{a}` becomes the three nodes of `{a: a}`, as it would be once minified.
    copies = np.where(tree.is_kind(*SHORTHANDS), 3, 1) * kept
    before = np.concatenate([[0], np.cumsum(copies)]).astype(np.int32)
    copied = np.repeat(np.arange(len(nodes)), copies[nodes])
    origin = nodes[copied]
    place, ordinal, unused = place[copied], ordinal[copied], unused[copied]
    parent, stop = before[tree.nearest(kept)[tree.parent[origin]]], before[tree.stop[origin]]
    kind, operator, binding = kind[origin], operator[origin], binding[origin]
    shorthands = nodes[copies[nodes] == 3]
    pair, key, value = before[shorthands], before[shorthands] + 1, before[shorthands] + 2
    kind[pair] = np.where(
        tree.is_kind(SHORTHANDS[0], at=shorthands), hash_text("pair"), hash_text("pair_pattern")
    )
    kind[key], stop[key] = hash_text("property_identifier"), value
    parent[key] = parent[value] = pair
    place[key], place[value] = hash_text("key"), hash_text("value")
    binding[pair] = binding[key] = -1
    in_specifier = tree.is_kind(*_SPECIFIERS, at=tree.parent[origin])
    place[in_specifier] = np.where(binding[in_specifier] >= 0, hash_text("value"), hash_text("key"))
    kind[in_specifier & (binding < 0)] = hash_text("property_identifier")

    # Minifiers swap the sides of a comparison.
    place[np.isin(operator[parent], [hash_text("'=='"), hash_text("'!='")])] = 0
    role = mix(kind[parent], operator[parent], place, np.minimum(ordinal, 4), unused)
    position = np.arange(len(origin))
    depth = (position - np.cumsum(np.bincount(stop, minlength=len(origin) + 1))[:-1]).astype(np.int32)
    labelled = np.flatnonzero((stop == position + 1) & (binding < 0))
    label = np.zeros(len(origin), np.int32)
    numbers, labels = _labels(tree, origin[labelled], types.head + types.argument)
    label[labelled], of_types = np.split(numbers, [len(labelled)])
    typed: tuple[Any, ...] = (before[types.node], *of_types.reshape(2, -1), types.shape)
    return Outline(
        parent, stop, depth, kind, operator, place, ordinal, role, binding, label, labels,
        Typed(*(column[kept[types.node]] for column in typed)),
    )  # fmt: skip


def _spelled_out_constants(tree: Tree) -> Integers:
    unary = tree.find("unary_expression")
    short = unary[(tree.stop[unary] == unary + 3) & tree.is_kind("number", at=tree.stop[unary] - 1)]
    return np.compress([text in _CONSTANTS for text in tree.texts(short)], short)


def _visible(tree: Tree, constants: Integers) -> Mask:
    """Named nodes that are outside ignored subtrees and not a part of a literal."""
    is_cut = tree.is_kind(*_IGNORED)
    is_atom = tree.is_kind(*_ATOMS)
    is_atom[constants] = True
    is_cut |= is_atom[tree.parent]
    casts = tree.find("as_expression", "satisfies_expression")
    is_cut[tree.stop[casts + 1] + 1] = True  # the type, after the value and the keyword
    return tree.is_named & ~is_cut[tree.nearest(is_cut)]


def _places(tree: Tree, nodes: Integers, visible: Mask, is_wrapper: Mask) -> tuple[Hashes, Integers, Mask]:
    """Each node's place and ordinal, and whether its value is thrown away."""
    parent = tree.parent
    is_default = (
        is_wrapper[parent] & tree.in_field("right", "value") & ~tree.is_kind("export_statement")[parent]
    )
    seat = tree.nearest(~is_wrapper[parent] | is_default)[nodes].astype(np.int32)  # the outermost wrapper

    place = np.array([hash_text(name) for name in tree.field_names], np.uint32)[tree.field[seat]]
    place[tree.is_kind("arguments", at=parent[seat])] = hash_text("argument")
    place[tree.is_kind("formal_parameters", at=parent[seat])] = hash_text("parameter")
    place[tree.is_kind("catch_clause", at=parent[seat]) & tree.in_field("parameter", at=seat)] = hash_text(
        "error"
    )
    place[parent[seat] == 0] = hash_text("body")
    place[is_default[seat]] = hash_text("default")

    items = np.flatnonzero(visible & tree.is_kind(*_LISTS, "array", "array_pattern")[parent])
    items = items[stable_order(parent[items])]
    ordinal = np.zeros(len(tree), np.int32)
    ordinal[items] = rank_in_run(parent[items])

    is_dropped = tree.is_kind("sequence_expression")[parent] & (tree.end < tree.end[parent])
    is_dropped |= tree.is_kind("expression_statement")[parent]
    passes_on = tree.is_kind("sequence_expression", "parenthesized_expression")[parent] & ~is_dropped
    return place, ordinal[seat], is_dropped[tree.nearest(~passes_on)[nodes]]


def _labels(tree: Tree, leaves: Indices, more: list[bytes]) -> tuple[Integers, list[str]]:
    """The label of each leaf, and then of each of the `more` texts."""
    quote = tree.is_kind("string", at=leaves).astype(np.int32)
    start = tree.start[leaves] + quote
    end = np.minimum(tree.end[leaves] - quote, start + _MAX_LABEL_BYTES)
    # The text of an empty function or object is only layout; its kind says the rest.
    has_parts = (tree.stop[leaves] > leaves + 1) & ~tree.is_kind(
        *_ATOMS, "unary_expression", "identifier", at=leaves
    )
    end[has_parts] = start[has_parts]
    source = tree.source
    numbers = {b"": 0}
    spans = zip(start.tolist(), end.tolist(), strict=True)
    number = [numbers.setdefault(source[first:last], len(numbers)) for first, last in spans]
    number += [numbers.setdefault(text[:_MAX_LABEL_BYTES], len(numbers)) for text in more]
    distinct: dict[str, int] = {}
    merged = [
        distinct.setdefault(_CONSTANTS.get(text, text).decode(errors="ignore"), len(distinct))
        for text in numbers
    ]
    return np.array(merged, np.int32)[number], list(distinct)
