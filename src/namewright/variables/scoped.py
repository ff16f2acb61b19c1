"""The declarations of Python, Java, C# and C. The model reads their types itself."""

import numpy as np

from namewright.features.translation import is_nameable
from namewright.languages.bindings import BindingKind, Bindings
from namewright.syntax.tree import Tree
from namewright.variables.declared import Variable, VariableKind, documentation_cautions, variables_of


def describe(tree: Tree, bindings: Bindings) -> list[Variable]:
    kinds: list[VariableKind] = np.select(
        [
            bindings.kind == BindingKind.FUNCTION,
            ~is_nameable(tree, bindings),
            bindings.kind == BindingKind.PARAMETER,
        ],
        ["function", "other", "parameter"],
        "variable",
    ).tolist()
    return variables_of(tree, bindings, kinds, documentation_cautions(tree, bindings, kinds))
