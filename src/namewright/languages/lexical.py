"""Binding for languages in which a name means the closest declaration whose block is still open."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from namewright.languages.bindings import FREE, BindingKind, Bindings
from namewright.languages.intervals import Nest
from namewright.syntax.tree import Indices, Tree, where


class Declarations(NamedTuple):
    """One entry for each declared name, in any order. Those of one name and one home are one binding."""

    node: Indices
    kind: Indices  # a `BindingKind`
    home: Indices  # the node of its scope, to whose end it can be seen
    first: Indices  # the node from which on it can be seen: in its home, not amid a deeper scope


class Sight(NamedTuple):
    """A stretch of nodes in which a declared name can be seen. Those of one name must not overlap in part."""

    node: int  # if it is not among the declarations, such as a field's name, it only hides others
    first: int
    stop: int


def declare(*groups: tuple[Indices, BindingKind, Indices, Indices]) -> Declarations:
    """From groups of names, each with one kind, and with their homes and first nodes."""
    columns = [(node, np.full(len(node), kind), home, first) for node, kind, home, first in groups]
    return Declarations(*(np.concatenate(column).astype(np.int32) for column in zip(*columns, strict=True)))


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
    sights: Sequence[Sight] = (),
) -> Bindings:
    """`uses` are the names that may mean a variable, or that one could hide. Declarations are added.

    A declaration with `sights` can be seen in those alone, which lie in its home.
    """
    sighted, sight_first, sight_stop = np.array(sights, np.int32).reshape(-1, 3).T
    scopes = np.unique(np.concatenate([[0], scopes, declarations.home])).astype(np.int32)
    uses = np.unique(np.concatenate([uses, declarations.node, sighted])).astype(np.int32)
    nest = Nest(scopes, tree.stop[scopes])
    name, spellings = number_names(tree, uses, spell)

    node, kind, home, first = (column[np.argsort(declarations.node)] for column in declarations)
    declaring = np.searchsorted(uses, node)
    on_line = name.astype(np.int64) * (len(tree) + 1)  # on one line per name, ranges nest as scopes do
    _, leader, group = np.unique(on_line[declaring] + home, return_index=True, return_inverse=True)
    leaders, binding = np.unique(leader[group], return_inverse=True)
    use_binding = np.full(len(uses), FREE, np.int32)
    use_binding[declaring] = binding

    start = np.full(len(leaders), len(tree), np.int64)
    np.minimum.at(start, binding, np.where(np.isin(node, sighted), len(tree), first))
    source = np.append(declaring[leaders], np.searchsorted(uses, sighted))  # the declaring use of each range
    start = on_line[source] + np.append(start, sight_first)
    stop = on_line[source] + np.append(tree.stop[home[leaders]], sight_stop)
    depth = np.append(home[leaders], sight_first)
    seen = where(start < stop)
    seen = seen[np.lexsort((depth[seen], -stop[seen], start[seen]))]
    visible = Nest(start[seen], stop[seen]).innermost(on_line + uses)
    use_binding = np.append(use_binding[source[seen]], np.int32(FREE))[visible]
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
