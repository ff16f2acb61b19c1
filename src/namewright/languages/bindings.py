"""A program's variables, their scopes and every place that names them, as flat arrays."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from namewright.syntax.tree import Indices

FREE = -1  # the binding of a use that no declaration in the file reaches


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

    # One entry per scope, in pre-order. Scope 0 is the file and its own parent.
    scope_node: Indices
    scope_parent: Indices

    def __len__(self) -> int:
        return len(self.names)
