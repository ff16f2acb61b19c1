"""Declarations that may be none: those under an `#if`, and statements that only look like one."""

from collections import defaultdict

import numpy as np

from namewright.languages.bindings import FREE, Bindings
from namewright.languages.c.binder import Declared
from namewright.languages.c.conditionals import Condition, Conditional
from namewright.languages.c.headers import Surroundings
from namewright.languages.c.keywords import TYPE_OPERATORS
from namewright.languages.c.library import is_taken
from namewright.languages.c.tokens import spell
from namewright.languages.intervals import Nest
from namewright.syntax.tree import Indices, Mask, Tree


def misread_names(
    tree: Tree, bindings: Bindings, declared: Declared, function_of: Indices, around: Surroundings
) -> list[int]:
    """The nodes of the declared names that may belong to something declared elsewhere.

    `a * b;` and `UNLOCK b = 1;` read as declarations. If they are none, `b` has another meaning too.
    """
    meanings = defaultdict[tuple[int, int], set[int]](set)
    keys = list(zip(function_of[bindings.use_node].tolist(), bindings.use_name.tolist(), strict=True))
    for key, binding in zip(keys, bindings.use_binding.tolist(), strict=True):
        meanings[key].add(binding)

    found: list[int] = declared.node[~declared.is_variable].tolist()
    is_local = declared.is_variable & ~declared.is_parameter
    nodes, types = declared.node[is_local], tree.child_by_field("type")[declared.owner[is_local]]
    is_named = tree.is_kind("type_identifier", "macro_type_specifier", at=types)
    is_hidden = bindings.binding_at(types) != FREE  # by a variable, so it is no type here
    is_bare = tree.parent[nodes] == declared.owner[is_local]
    known = around.declared
    for at, use in enumerate(np.searchsorted(bindings.use_node, nodes).tolist()):
        name, kind = bindings.spellings[keys[use][1]], spell(tree.text(types[at]))
        is_type = kind in known.types and kind not in around.macros and not is_hidden[at]
        is_ambiguous = len(meanings[keys[use]]) > 1 or name in known.names or is_taken(name)
        is_function = kind in known.function_types or (kind in TYPE_OPERATORS and name in known.names)
        if (is_named[at] and not is_type and is_ambiguous) or (is_function and is_bare[at]):
            found.append(int(nodes[at]))
    return found


def conditionally_declared(bindings: Bindings, use_token: Indices, conditionals: list[Conditional]) -> Mask:
    """For each use, whether it may be compiled without any declaration of its variable."""
    branches = sorted(
        (branch for conditional in conditionals for branch in conditional.branches if branch.span),
        key=lambda branch: branch.span.start,
    )
    is_doubtful = np.zeros(len(use_token), bool)
    if not branches:
        return is_doubtful
    nest = Nest(*np.array([(branch.span.start, branch.span.stop) for branch in branches]).T)
    held: dict[int, frozenset[Condition]] = {-1: frozenset()}
    parents = nest.parents().tolist()
    for number, parent in enumerate(parents):
        held[number] = held[parent] | {branches[number].condition}
    choice_of = {  # a branch's alternatives, itself among them, if one of them is always taken
        branch.condition: [other.condition for other in conditional.branches]
        for conditional in conditionals
        if conditional.is_exhaustive
        for branch in conditional.branches
    }

    inside, owners = nest.innermost(use_token).tolist(), bindings.use_binding.tolist()
    declared_if = defaultdict[int, set[frozenset[Condition]]](set)
    for use in np.flatnonzero(bindings.use_declares).tolist():
        known, branch = declared_if[owners[use]], inside[use]
        known.add(held[branch])
        while branch >= 0 and (choice := choice_of.get(branches[branch].condition)):
            branch = parents[branch]
            if not all(held[branch] | {condition} in known for condition in choice):
                break
            known.add(held[branch])
    for use, (binding, branch) in enumerate(zip(owners, inside, strict=True)):
        is_doubtful[use] = binding != FREE and not any(map(held[branch].issuperset, declared_if[binding]))
    return is_doubtful
