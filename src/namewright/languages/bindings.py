"""A program's variables, their scopes and every place that names them, as flat arrays."""

from collections.abc import Container
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from namewright.syntax.tree import Indices, Mask

FREE = -1  # the binding of a use that no declaration in the file reaches

Candidate = tuple[str, float]  # a name for a binding, and its probability


class BindingKind(IntEnum):
    VAR = 0
    LET = 1
    CONST = 2
    PARAMETER = 3
    FUNCTION = 4
    CLASS = 5
    CATCH = 6
    IMPORT = 7
    TYPE = 8  # interfaces, aliases, enums, namespaces and type parameters


@dataclass(frozen=True)
class Bindings:
    """Bindings are numbered in the order of their first declarations. A script's globals are among them.

    Declarations that must keep one name between them, such as a parameter and a `var` that repeats it,
    are one binding.
    """

    # One entry per binding.
    names: list[str]
    kind: NDArray[np.uint8]
    scope: Indices
    declaration: Indices  # the node of the name in its first declaration

    # One entry per use, in source order. Declarations and free names are uses too.
    use_node: Indices
    use_binding: Indices
    use_scope: Indices
    use_declares: Mask
    use_name: Indices  # an index into `spellings`

    spellings: list[str]  # each distinct name once, with its escapes decoded

    # One entry per scope, in pre-order. Scope 0 is the file and its own parent.
    scope_node: Indices
    scope_parent: Indices

    def __len__(self) -> int:
        return len(self.names)

    def uses_named(self, *names: str) -> Mask:
        """For each use, whether it spells one of these names."""
        return np.array([spelling in names for spelling in self.spellings], bool)[self.use_name]

    def named(self, names: Container[str]) -> Mask:
        """For each binding, whether it has one of these names."""
        return np.array([name in names for name in self.names], bool)

    def binding_at(self, nodes: Indices) -> Indices:
        """For each node, the binding that it names, or FREE if it names none."""
        use = np.searchsorted(self.use_node, nodes)
        return np.where(
            np.append(self.use_node, -1)[use] == nodes, np.append(self.use_binding, FREE)[use], FREE
        )

    def declared_before(self, nodes: Indices) -> Mask:
        """Given a node for each use: whether the name's scope starts before it, as a free name's does."""
        scope_start: Indices = np.append(self.scope_node[self.scope], 0)[self.use_binding]
        return scope_start < nodes

    def reached_by(self, uses: Mask) -> Mask:
        """For each binding, whether one of these uses names it."""
        reached = np.zeros(len(self) + 1, bool)  # the spare last entry takes the free uses
        reached[self.use_binding[uses]] = True
        return reached[:-1]

    def visible_from(self, uses: Indices) -> Mask:
        """For each binding, whether its scope is around one of these uses."""
        is_around = np.zeros(len(self.scope_node), bool)
        for scope in self.use_scope[uses].tolist():
            while not is_around[scope]:
                is_around[scope] = True
                scope = self.scope_parent[scope]
        return is_around[self.scope]
