"""The cell that stands for each expression, and the key that each property name stands for."""

from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from namewright.languages.bindings import FREE, Bindings
from namewright.languages.intervals import Nest, enclosing
from namewright.languages.javascript.binder import FUNCTIONS_WITH_THIS
from namewright.languages.javascript.flow.graph import NOTHING
from namewright.languages.javascript.flow.heap import UNKNOWN
from namewright.languages.javascript.occurrences import CLASSES, WRAPPERS, decode_name, has_child
from namewright.syntax.tree import COMMENTS, Indices, KindIndex, Mask, Tree, where

GLOBAL_OBJECT = 0
FUNCTIONS = (*FUNCTIONS_WITH_THIS, "arrow_function")
FIELDS = ("field_definition", "public_field_definition")
MEMBERS = ("member_expression", "subscript_expression")
PARAMETERS = ("required_parameter", "optional_parameter")
ALTERNATIVES = ("'||'", "'??'")
LOGICAL_ASSIGNMENTS = ("'||='", "'&&='", "'??='")

_WITH_OWN_CELL = (
    *FUNCTIONS,
    *CLASSES,
    *MEMBERS,
    "array",
    "array_pattern",
    "call_expression",
    "jsx_element",
    "jsx_self_closing_element",
    "meta_property",
    "new_expression",
    "object",
    "object_pattern",
    "rest_pattern",
    "spread_element",
    "ternary_expression",
    "yield_expression",
)


def _parents_and_children(tree: Tree, field: str) -> tuple[Indices, Indices]:
    """Sorted by parent. An entry for every node and field would take a third of the analysis's memory."""
    children = where(tree.in_field(field))
    children = children[np.argsort(tree.parent[children], kind="stable")]
    missing = np.int32(NOTHING)  # so that every search ends on an entry
    return np.append(missing, tree.parent[children]), np.append(missing, children)


class Cells:
    """Cells are numbered as nodes are, and what has no node of its own borrows one that nothing else needs.

    A variable's cell is its declaration, or for a free name its first use. A function's `this` is its
    parameter list, its `arguments` the bracket that opens that list, and its result its last token. In a
    class, the instances' `this` is the body and the static `this` the body's opening brace. What is spread
    into an array or a call is its opening bracket.
    """

    def __init__(self, tree: Tree, bindings: Bindings) -> None:
        self.tree = tree
        self._children = cache(partial(_parents_and_children, tree))
        self.functions = tree.find(*FUNCTIONS)
        self._function_nest = Nest(self.functions, tree.stop[self.functions])
        self._items: dict[str, tuple[Indices, Indices]] = {}
        operands = where(tree.is_named & ~tree.is_kind(*COMMENTS, "type_arguments"))[1:]
        self._operands_by_kind = KindIndex(operands, tree.kind[tree.parent[operands]], tree.kind_names)

        cell = np.full(len(tree) + 1, NOTHING, np.int32)  # the spare entry answers for a missing child
        own = tree.find(*_WITH_OWN_CELL)
        cell[own] = own
        operators = tree.parent[tree.find(*ALTERNATIVES)]
        cell[operators] = operators
        self.free_variables, self.arguments_objects = self._place_variables(cell, bindings)
        selves = tree.find("this", "super")
        cell[selves] = self.this_at(selves)

        alias = np.arange(len(cell), dtype=np.int32)
        wrappers, inner = self.operands(
            *WRAPPERS, "await_expression", "jsx_expression", "template_substitution"
        )
        alias[wrappers[::-1]] = inner[::-1]  # the first operand, not the type after it
        sequences, terms = self.operands("sequence_expression")
        alias[sequences] = terms
        for field, nodes in (
            ("right", tree.find("assignment_expression")),
            ("right", tree.parent[tree.find("'&&'")]),  # the left side is given only when it is no object
            ("left", tree.find("assignment_pattern", "object_assignment_pattern")),
            ("left", tree.parent[tree.find(*LOGICAL_ASSIGNMENTS)]),
            ("pattern", tree.find(*PARAMETERS)),
        ):
            alias[nodes] = self.child(nodes, field)
        moved = where(alias != np.arange(len(alias), dtype=np.int32))
        while not np.array_equal(further := alias[alias[moved]], alias[moved]):
            alias[moved] = further
        alias[NOTHING] = NOTHING
        self.unwrapped = alias  # for every node, the one that it takes its value from
        self.of = cell[alias]
        self.members = tree.find(*MEMBERS)
        keys = self._read_member_keys(self.members)
        self._member_keys = np.array(keys, object)
        self._key_hashes = np.fromiter(map(hash, keys), np.int64, len(keys))  # far faster to compare

    def _place_variables(self, cell: Indices, bindings: Bindings) -> tuple[Indices, Indices]:
        is_free = bindings.use_binding == FREE
        cell[bindings.use_node[~is_free]] = bindings.declaration[bindings.use_binding[~is_free]]

        free = is_free & ~bindings.uses_named("arguments", "undefined", "Math")
        _, first, same_name = np.unique(bindings.use_name[free], return_index=True, return_inverse=True)
        free_variables = bindings.use_node[free][first]
        cell[bindings.use_node[free]] = free_variables[same_name]

        uses = bindings.use_node[is_free & bindings.uses_named("arguments")]
        function = enclosing(self.tree, self.tree.find(*FUNCTIONS_WITH_THIS), uses)
        uses, function = uses[function >= 0], function[function >= 0]
        cell[uses] = self.child(function, "parameters") + 1
        return free_variables, np.unique(function)

    def child(self, nodes: Indices, field: str) -> Indices:
        """For each node, its last child in that field, or -1."""
        if not len(nodes):
            return nodes
        parents, children = self._children(field)
        at = np.searchsorted(parents, nodes, "right") - 1
        return np.where(parents[at] == nodes, children[at], NOTHING)

    def of_child(self, nodes: Indices, field: str) -> Indices:
        return self.of[self.child(nodes, field)]

    def operands(self, *kinds: str) -> tuple[Indices, Indices]:
        """The nodes of these kinds and their named children, one entry per child, in source order."""
        operands = self._operands_by_kind.find(kinds)
        return self.tree.parent[operands], operands

    def item(self, kind: str, holders: Indices, position: int) -> Indices:
        """For each holder, its named child in this position, or -1 if it has none or is of another kind."""
        if kind not in self._items:
            owners, items = self.operands(kind)
            order = np.argsort(owners, kind="stable")
            last = np.int32(len(self.tree))  # so that every search ends on an entry
            self._items[kind] = np.append(owners[order], last), np.append(items[order], last)
        owners, items = self._items[kind]
        index = np.minimum(np.searchsorted(owners, holders) + position, len(owners) - 1)
        return np.where(owners[index] == holders, items[index], NOTHING)

    def argument(self, calls: Indices, position: int) -> Indices:
        return self.item("arguments", self.child(calls, "arguments"), position)

    def of_argument(self, calls: Indices, position: int) -> Indices:
        return self.of[self.argument(calls, position)]

    def of_parameter(self, functions: Indices, position: int) -> Indices:
        listed = self.item("formal_parameters", self.child(functions, "parameters"), position)
        return self.of[listed if position else np.maximum(listed, self.child(functions, "parameter"))]

    def function_at(self, nodes: Indices) -> Indices:
        """For each node, the closest function among itself and its ancestors, or -1."""
        return np.append(self.functions, np.int32(NOTHING))[self._function_nest.innermost(nodes)]

    def this_at(self, nodes: Indices) -> Indices:
        owners = self.tree.find(*FUNCTIONS_WITH_THIS, *FIELDS, "class_static_block")
        owner = enclosing(self.tree, owners, nodes)
        return np.where(owner >= 0, self.this_of(owner), GLOBAL_OBJECT)

    def this_of(self, owners: Indices) -> Indices:
        body = self.tree.parent[owners]
        in_class = self.tree.is_kind("class_body", at=body)
        return np.where(in_class, body + self.is_static(owners), self.child(owners, "parameters"))

    def is_static(self, members: Indices) -> Mask:
        return has_child(self.tree, members, self.tree.is_kind("'static'", "'static get'"))

    def result_of(self, functions: Indices) -> Indices:
        """An arrow function's last token may be a variable, so it lends its arrow instead."""
        tree = self.tree
        result = tree.stop[functions] - 1
        is_arrow = tree.is_kind("arrow_function", at=functions)
        arrows = tree.find("'=>'")
        result[is_arrow] = arrows[np.searchsorted(arrows, self.child(functions[is_arrow], "body")) - 1]
        return result

    def keys(self, nodes: Indices) -> list[bytes]:
        """For names of properties, as written after a dot or before a colon."""
        tree = self.tree
        keys = tree.texts(nodes)
        is_computed = tree.is_kind("computed_property_name", at=nodes)
        others = where(is_computed | tree.is_kind("string", "number", at=nodes))
        literals = self.literal_keys(nodes[others] + 2 * is_computed[others].astype(np.int32))
        for index, key in zip(others.tolist(), literals, strict=True):
            keys[index] = key
        if b"\\u" in tree.source:
            return [decode_name(key).encode(errors="replace") if b"\\u" in key else key for key in keys]
        return keys

    def literal_keys(self, nodes: Indices) -> list[bytes]:
        """For expressions, as written between square brackets."""
        tree = self.tree
        keys = [UNKNOWN] * len(nodes)
        # A plain string is one fragment between two quotes.
        is_string = tree.is_kind("string", "template_string", at=nodes) & (tree.stop[nodes] == nodes + 4)
        is_string[is_string] = tree.is_kind("string_fragment", at=nodes[is_string] + 2)
        literals = where((is_string | tree.is_kind("number", at=nodes)) & (nodes >= 0))
        texts = tree.texts(nodes[literals] + 2 * is_string[literals].astype(np.int32))
        for index, text in zip(literals.tolist(), texts, strict=True):
            keys[index] = text
        return keys

    def member_keys(self, members: Indices) -> NDArray[np.object_]:
        return self._member_keys[np.searchsorted(self.members, members)]

    def members_named(self, key: bytes) -> Indices:
        alike = where(self._key_hashes == hash(key))
        return self.members[alike[where(self._member_keys[alike] == key)]]

    def property_names(self, nodes: Indices) -> NDArray[np.object_]:
        """Empty for a node that reads no property."""
        is_member = self.tree.is_kind(*MEMBERS, at=nodes)
        names = np.full(len(nodes), b"", object)
        names[is_member] = self.member_keys(nodes[is_member])
        return names

    def _read_member_keys(self, members: Indices) -> list[bytes]:
        is_dotted = self.tree.is_kind("member_expression", at=members)
        dotted = iter(self.keys(self.child(members[is_dotted], "property")))
        computed = iter(self.literal_keys(self.child(members[~is_dotted], "index")))
        return [next(dotted if flag else computed) for flag in is_dotted.tolist()]
