"""The variables whose renaming a Python program could notice."""

from pathlib import Path

import numpy as np

from namewright.languages.bindings import BindingKind, Bindings
from namewright.languages.hazards import Hazards, KeptBecause
from namewright.languages.keeping import first_reasons
from namewright.languages.python.code import Code
from namewright.languages.python.compiler import misread_names
from namewright.languages.python.frames import seen_in_frames
from namewright.languages.python.functions import PYTHON, is_special
from namewright.languages.python.inlining import separate_comprehensions
from namewright.languages.python.occurrences import READ, is_imported_as_it_is
from namewright.languages.python.parameters import Parameters
from namewright.languages.python.texts import names_in_strings, spelled_out
from namewright.languages.python.versions import after_comma_in_except, may_be_python_2
from namewright.syntax.tree import Mask, Tree, where

# The compiler treats a function that mentions `super` differently, and the others start Python 2 statements.
_MEANINGFUL = PYTHON.reserved | {"super", "print", "exec"}
# Closure cells are ordered by name, and released in that order.
_SEE_ORDER_OF_CELLS = ("__closure__", "func_closure", "__del__")


def is_reserved(name: str) -> bool:
    """`_` is the wildcard of patterns, and `__a` would be mangled in a class."""
    return name in _MEANINGFUL or name == "_" or name.startswith("__")


def find_hazards(tree: Tree, bindings: Bindings, path: Path | None = None) -> Hazards:
    code = Code(tree, bindings)
    looked_up, uncertain = (
        names_in_strings(code),
        misread_names(tree, bindings) | _differing_in_python_2(code),
    )
    is_in_frame = seen_in_frames(code) | code.spelled_as(looked_up)
    is_uncertain = code.spelled_as(uncertain)
    parameters = Parameters(code, is_exposed=is_in_frame | is_uncertain)
    defines = np.isin(code.use_kind, (BindingKind.FUNCTION, BindingKind.CLASS, BindingKind.TYPE))
    special = {name for name in bindings.names if name in _MEANINGFUL or is_special(name.encode())}
    moved_uses, is_mixed_up = separate_comprehensions(tree, bindings)

    kept = first_reasons(
        (KeptBecause.DEFINITION, bindings.reached_by(defines)),
        (KeptBecause.IMPORTED, bindings.reached_by(is_imported_as_it_is(tree, bindings.use_node))),
        (KeptBecause.SPECIAL_NAME, bindings.named(special)),
        (KeptBecause.KEYWORD, parameters.passed_by_keyword()),
        (KeptBecause.FRAME, is_in_frame | _in_ordered_cells(code)),
        (KeptBecause.SPELLED_OUT, spelled_out(code)),
        (KeptBecause.DECORATED, parameters.seen_by_decorators()),
        (KeptBecause.REFLECTION, parameters.seen_by_reflection()),
        (KeptBecause.ATTRIBUTE, _asked_of_a_metaclass(code)),
        (KeptBecause.UNREAD, is_uncertain | is_mixed_up),
    )
    return Hazards(kept, np.empty(0, np.int32), frozenset(looked_up | uncertain), moved_uses)


def _differing_in_python_2(code: Code) -> set[str]:
    """There the variables of a list comprehension outlive it, and `except a, b` assigns."""
    tree, uses = code.tree, code.bindings.use_node
    if not may_be_python_2(tree):
        return set()
    clauses = tree.find("for_in_clause")
    targets = tree.child_by_field("left")[
        clauses[tree.is_kind("list_comprehension", at=tree.parent[clauses])]
    ]
    differs = tree.within(np.append(targets, after_comma_in_except(tree)))
    return set(map(code.name, uses[differs[uses]].tolist()))


def _in_ordered_cells(code: Code) -> Mask:
    bindings = code.bindings
    is_captured = np.append(bindings.scope, 0)[bindings.use_binding] != bindings.use_scope
    return bindings.reached_by(is_captured & code.mentions(*_SEE_ORDER_OF_CELLS))


def _asked_of_a_metaclass(code: Code) -> Mask:
    """A class body looks for an outer variable in its own namespace first, which a metaclass may supply."""
    tree, bindings = code.tree, code.bindings
    derived = tree.parent[where(tree.in_field("superclasses"))]
    bodies = tree.child_by_field("body")[derived]
    is_body = np.isin(bindings.scope_node, np.append(derived, bodies))
    return bindings.reached_by(is_body[bindings.use_scope] & (code.use_kind == READ))
