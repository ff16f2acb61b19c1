"""Conversions to string that a test of type keeps functions away from."""

import numpy as np

from namewright.languages.javascript.flow.cells import Cells
from namewright.languages.javascript.flow.graph import NOTHING
from namewright.languages.lookups import kind_of
from namewright.syntax.tree import Indices, Tree


def drop_guarded_conversions(cells: Cells, uses: Indices) -> None:
    """Empties the second `a` of `if (typeof a !== "function") throw "not a function: " + a`.

    Compiled TypeScript has such a test for every base class, whose text would otherwise have to stay.
    """
    tree = cells.tree
    comparisons = tree.parent[tree.find("'!='", "'!=='")]
    sides = cells.child(comparisons, "left"), cells.child(comparisons, "right")
    tested, literal = np.append(*sides), np.append(*sides[::-1])
    is_typeof = tree.is_kind("'typeof'", at=tested + 1) & tree.is_kind("unary_expression", at=tested)
    tests = tested[is_typeof][[key == b"function" for key in cells.literal_keys(literal[is_typeof])]]
    if not len(tests):
        return
    is_conjunction = tree.is_kind("parenthesized_expression")
    is_conjunction[tree.parent[tree.find("'&&'")]] = True
    conditions = tree.nearest(~is_conjunction[tree.parent])[tree.parent[tests]]
    branches = cells.child(tree.parent[conditions], "consequence")
    guards = tree.in_field("condition", at=conditions) & (branches >= 0)
    for branch, variable in zip(branches[guards].tolist(), cells.of[tests[guards] + 2].tolist(), strict=True):
        inside = uses[slice(*np.searchsorted(uses, [branch, tree.stop[branch]]))]
        inside = inside[cells.of[inside] == variable]
        # Any other use, such as an assignment, may make it a function after all.
        if all(_is_converted(tree, node) for node in inside.tolist()):
            cells.of[inside] = NOTHING


def _is_converted(tree: Tree, node: int) -> bool:
    holder = tree.parent[node]
    if kind_of(tree, holder) == "arguments":
        return kind_of(tree, holder - 1) == "identifier" and tree.text(holder - 1) == b"String"
    is_left = node == holder + 1
    return (
        kind_of(tree, holder) == "binary_expression"
        and kind_of(tree, node + 1 if is_left else node - 1) == "'+'"
    )
