"""Binding for languages in which a name means the closest declaration whose block is still open."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from namewright.languages.bindings import FREE, BindingKind, Bindings
from namewright.languages.hazards import KeptBecause
from namewright.languages.intervals import Nest
from namewright.syntax.tree import COMMENTS, Indices, Mask, Tree, where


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


def children(tree: Tree, node: int) -> list[int]:
    """With tokens, without comments."""
    found, child = [], node + 1
    while child < tree.stop[node]:
        if kind_of(tree, child) not in COMMENTS:
            found.append(child)
        child = int(tree.stop[child])
    return found


def kind_of(tree: Tree, node: int) -> str:
    return tree.kind_names[int(tree.kind[node])]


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


def named_within(tree: Tree, bindings: Bindings, nodes: Indices) -> Mask:
    """For each binding, whether it is declared or used in one of these nodes."""
    return bindings.reached_by(tree.within(nodes)[bindings.use_node])


def namesakes(bindings: Bindings, uses: Mask) -> Mask:
    """For each binding, whether one of these uses could mean it, were the closer declarations not there."""
    found = np.zeros(len(bindings), bool)
    for name in np.unique(bindings.use_name[uses]).tolist():
        is_visible = bindings.visible_from(where(uses & (bindings.use_name == name)))
        found |= is_visible & bindings.named((bindings.spellings[name],))
    return found


def mentioned_by_owner(tree: Tree, bindings: Bindings, chosen: Mask, mention: re.Pattern[bytes]) -> Mask:
    """For each chosen binding, whether the pattern's group spells it in its scope or the comments above."""
    owners = bindings.scope_node[bindings.scope]
    before, _ = tokens_around(tree, owners)
    starts = np.where(before > 0, tree.end[before], 0)
    found = np.zeros(len(bindings), bool)
    mentions: dict[int, set[bytes]] = {}
    for binding in where(chosen).tolist():
        if (owner := int(owners[binding])) not in mentions:
            mentions[owner] = set(mention.findall(tree.source, starts[binding], tree.end[owner]))
        found[binding] = bindings.names[binding].encode(errors="surrogateescape") in mentions[owner]
    return found


def first_reasons(*findings: tuple[KeptBecause, Mask]) -> dict[int, KeptBecause]:
    """For each binding in any of the masks, the reason that comes with the first."""
    return {binding: reason for reason, mask in reversed(findings) for binding in where(mask).tolist()}


def tokens_around(tree: Tree, nodes: Indices) -> tuple[Indices, Indices]:
    """The token before each node and the token after it, or the root where there is none."""
    code = np.append(tree.leaves[~tree.is_kind(*COMMENTS, at=tree.leaves)], np.int32(0))
    return code[np.searchsorted(code[:-1], nodes) - 1], code[np.searchsorted(code[:-1], tree.stop[nodes])]


def matches(tree: Tree, nodes: Indices, pattern: re.Pattern[bytes]) -> Mask:
    """For each node, whether the pattern matches its whole text."""
    texts = tree.texts(nodes)
    matching = set(filter(pattern.fullmatch, set(texts)))
    return np.array([text in matching for text in texts], bool)
