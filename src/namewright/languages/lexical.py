"""Binding for languages in which a name means the closest declaration whose block is still open."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from namewright.languages.bindings import FREE, Bindings
from namewright.languages.intervals import Nest
from namewright.syntax.tree import Indices, Tree, where


class Declarations(NamedTuple):
    """One entry for each declared name, in any order. Those of one name and one home are one binding."""

    node: Indices
    kind: Indices  # a `BindingKind`
    home: Indices  # the node of its scope, to whose end it can be seen
    first: (
        Indices  # the node from which on it can be seen: in its home, and not in the midst of a deeper scope
    )


def number_names(tree: Tree, uses: Indices, spell: Callable[[bytes], str]) -> tuple[Indices, list[str]]:
    """For each use an index into the distinct spellings, and those."""
    texts, spellings = tree.texts(uses), dict[str, int]()
    numbers = {text: spellings.setdefault(spell(text), len(spellings)) for text in dict.fromkeys(texts)}
    return np.array([numbers[text] for text in texts], np.int32), list(spellings)


def bind_lexically(
    tree: Tree,
    scopes: Indices,
    uses: Indices,
    declarations: Declarations,
    spell: Callable[[bytes], str] = bytes.decode,
) -> Bindings:
    """`uses` are the names that may mean a variable, or that one could hide. Declarations are added."""
    scopes = np.unique(np.concatenate([[0], scopes, declarations.home])).astype(np.int32)
    uses = np.union1d(uses, declarations.node).astype(np.int32)
    nest = Nest(scopes, tree.stop[scopes])
    name, spellings = number_names(tree, uses, spell)

    node, kind, home, first = (column[np.argsort(declarations.node)] for column in declarations)
    declaring = np.searchsorted(uses, node)
    line = name[declaring] * np.int64(len(tree) + 1)  # on one line per name, the ranges nest as the scopes do
    _, leader, group = np.unique(line + home, return_index=True, return_inverse=True)
    leaders, binding = np.unique(leader[group], return_inverse=True)

    start = np.full(len(leaders), len(tree), np.int64)
    np.minimum.at(start, binding, first)
    start, stop = line[leaders] + start, line[leaders] + tree.stop[home[leaders]]
    seen = where(start < stop)
    seen = seen[np.lexsort((home[leaders][seen], start[seen]))]
    visible = Nest(start[seen], stop[seen]).innermost(name * np.int64(len(tree) + 1) + uses)
    use_binding = np.append(seen, FREE).astype(np.int32)[visible]
    use_binding[declaring] = binding
    return Bindings(
        names=[spellings[number] for number in name[declaring[leaders]].tolist()],
        kind=kind[leaders].astype(np.uint8),
        scope=np.searchsorted(scopes, home[leaders]).astype(np.int32),
        declaration=node[leaders].astype(np.int32),
        use_node=uses,
        use_binding=use_binding,
        use_scope=nest.innermost(uses),
        use_declares=np.isin(uses, node),
        use_name=name,
        spellings=spellings,
        scope_node=scopes,
        scope_parent=np.maximum(nest.parents(), 0),
    )


def barring_shadows(bindings: Bindings) -> list[tuple[int, int]]:
    """Moved uses that keep each binding's name from all declarations in the scopes within its own."""
    parent, below = bindings.scope_parent.tolist(), defaultdict[int, list[int]](list)
    homes = set(bindings.scope.tolist())
    covered: set[int] = set()
    for home in sorted(homes, reverse=True):  # the innermost suffice, as a span holds the scopes between
        scope = home
        while scope and home not in covered:
            scope = parent[scope]
            if scope in homes:
                below[scope].append(home)
                covered.add(scope)
    declaring = np.searchsorted(bindings.use_node, bindings.declaration).tolist()
    return [
        (use, inner)
        for use, home in zip(declaring, bindings.scope.tolist(), strict=True)
        for inner in below[home]
    ]
