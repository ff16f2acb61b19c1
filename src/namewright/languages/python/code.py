"""The questions that the searches for hazards share."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable
from functools import cached_property

import numpy as np

from namewright.languages.bindings import Bindings
from namewright.languages.python.binder import normalised
from namewright.languages.python.occurrences import READ, find_occurrences
from namewright.syntax.tree import Indices, Mask, Tree

WORD = re.compile(r"[^\W\d]\w*")


def docstrings(tree: Tree) -> Indices:
    """The strings that are statements."""
    strings = tree.find("string")
    return strings[tree.is_kind("expression_statement", at=tree.parent[strings])]


class Code:
    def __init__(self, tree: Tree, bindings: Bindings) -> None:
        self.tree, self.bindings = tree, bindings
        self.use_kind = find_occurrences(tree).kind
        self._children: dict[str, Indices] = {}
        self._identifiers = defaultdict[str, list[int]](list)
        nodes = tree.find("identifier")
        for node, text in zip(nodes.tolist(), tree.texts(nodes), strict=True):
            self._identifiers[normalised(text)].append(node)

    def name(self, node: int) -> str:
        return normalised(self.tree.text(node))

    def kind(self, node: int) -> str:
        return self.tree.kind_names[int(self.tree.kind[node])]

    def field(self, node: int) -> str:
        return self.tree.field_names[int(self.tree.field[node])]

    def parent(self, node: int) -> int:
        return int(self.tree.parent[node])

    def child(self, node: int, field: str) -> int:
        if field not in self._children:
            self._children[field] = self.tree.child_by_field(field)
        return int(self._children[field][node])

    def children(self, node: int) -> list[int]:
        """Without the punctuation."""
        found, child = [], node + 1
        while child < self.tree.stop[node]:
            found.append(child)
            child = int(self.tree.stop[child])
        return [child for child in found if self.tree.is_named[child]]

    def identifiers(self, *names: str) -> list[int]:
        """Wherever they stand: as variables, attributes or keywords, or in imports."""
        return [node for name in names for node in self._identifiers.get(name, ())]

    def mentions(self, *words: str) -> bool:
        """In code, or in a string that could reach `getattr` or `eval`."""
        return bool(self.identifiers(*words)) or not self.words_in_strings.isdisjoint(words)

    @cached_property
    def strings(self) -> dict[int, str]:
        """The literal text of strings other than docstrings, by its node."""
        nodes = self.tree.find("string_content")
        nodes = nodes[~np.isin(self.tree.parent[nodes], docstrings(self.tree))]
        return dict(zip(nodes.tolist(), map(normalised, self.tree.texts(nodes)), strict=True))

    @cached_property
    def words_in_strings(self) -> set[str]:
        return set(WORD.findall(" ".join(self.strings.values())))

    @cached_property
    def assigned_globals(self) -> set[str]:
        """And the attributes of classes. These may not mean the builtin."""
        bindings = self.bindings
        names = bindings.use_name[(self.use_kind != READ) & (bindings.use_binding < 0)]
        return {bindings.spellings[name] for name in names.tolist()}

    def is_imported(self, identifier: int) -> bool:
        return self.kind(self.parent(identifier)) in ("dotted_name", "aliased_import")

    def import_alias(self, identifier: int) -> str | None:
        """The `b` of `import a as b`, given the `a`."""
        alias = self.child(self.parent(self.parent(identifier)), "alias")
        return (
            self.name(alias) if alias >= 0 and self.kind(self.parent(identifier)) == "dotted_name" else None
        )

    def names_of_module(self, *names: str) -> set[str]:
        return {*names, *filter(None, map(self.import_alias, self.identifiers(*names)))}

    def expression(self, node: int) -> int:
        """The whole of `(a.b)`, given the `b`."""
        node = self.parent(node) if self.field(node) == "attribute" else node
        while self.kind(self.parent(node)) == "parenthesized_expression":
            node = self.parent(node)
        return node

    def arguments(self, callee: int) -> list[int] | None:
        """None if this expression is not what a call calls."""
        if self.field(callee) != "function":
            return None
        arguments = self.child(self.parent(callee), "arguments")
        return self.children(arguments) if self.kind(arguments) == "argument_list" else [arguments]

    def attribute_of(self, expression: int) -> str | None:
        """The `b` of `a.b`, given the `a`."""
        is_object = self.field(expression) == "object"
        return self.name(self.child(self.parent(expression), "attribute")) if is_object else None

    def assigned_to(self, expression: int) -> int | None:
        """The `a` of `a = b`, as a statement or as a parameter, given the `b`."""
        holder = self.parent(expression)
        is_statement = self.kind(holder) == "assignment" and self.kind(self.parent(holder)) != "assignment"
        is_plain = is_statement or self.kind(holder) == "default_parameter"
        is_value = self.field(expression) in ("right", "value")
        return holder + 1 if is_plain and is_value and self.kind(holder + 1) == "identifier" else None

    def used_within(self, nodes: Iterable[int]) -> Mask:
        """For each binding, whether it is used in one of these nodes."""
        return self.bindings.reached_by(
            self.tree.within(np.fromiter(nodes, np.int32))[self.bindings.use_node]
        )

    def spelled_as(self, names: Container[str]) -> Mask:
        """For each binding, whether a use of it is written as one of these names, before any mangling."""
        nodes = [node for name, nodes in self._identifiers.items() if name in names for node in nodes]
        return self.used_within(nodes) | self.bindings.named(names)
