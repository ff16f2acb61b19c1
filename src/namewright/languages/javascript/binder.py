"""Which declaration each name reaches."""

import numpy as np

from namewright.languages.bindings import FREE, BindingKind, Bindings
from namewright.languages.intervals import Nest, enclosing
from namewright.languages.javascript.occurrences import REFERENCE, Meaning, Occurrences, find_occurrences
from namewright.languages.javascript.scopes import Scopes, find_scopes, in_strict_code, lookup_positions
from namewright.languages.javascript.source_type import SourceType, has_module_syntax
from namewright.syntax.tree import Indices, Tree, chain_ends, where

FUNCTIONS_WITH_THIS = (
    "function_declaration",
    "function_expression",
    "generator_function",
    "generator_function_declaration",
    "method_definition",
)


def bind(tree: Tree, source_type: SourceType) -> Bindings:
    """Finds every variable and type of a JavaScript, JSX or TypeScript file, and all that names each.

    Scoping is static: what `with` and `eval` do to it is left to the hazards.
    """
    scopes, found = find_scopes(tree), find_occurrences(tree)
    position = lookup_positions(tree, found.node)
    use_scope = scopes.nest.innermost(position)

    # A declaration is an occurrence and a scope. A hoisted block function makes two.
    declared = where(found.kind != REFERENCE)
    home = _homes(tree, scopes, found, declared, use_scope[declared])
    hoisted, tied = _block_functions(tree, source_type, scopes, found, declared, home)
    declared = np.concatenate([declared, declared[hoisted]])
    home = np.concatenate([home, scopes.var_scope[home[hoisted]]])

    reached = _resolve(scopes, found, declared, home, position)
    _free_implicit_arguments(tree, scopes, found, home, reached)

    # One name is shared by the declarations of one scope, and by a declaration and whatever its own name
    # reaches: `var e` inside `catch (e)` declares one variable and assigns to the other.
    _, first, same_scope = np.unique(
        found.name[declared].astype(np.int64) * len(scopes.node) + home,
        return_index=True,
        return_inverse=True,
    )
    group = _join(
        first[same_scope].astype(np.int32), np.hstack([tied, [np.arange(len(declared)), reached[declared]]])
    )

    earliest = np.full(len(declared), len(found.node), np.int32)
    np.minimum.at(earliest, group, declared)
    leaders, binding = np.unique(earliest[group], return_inverse=True)
    scope = np.full(len(leaders), len(scopes.node), np.int32)
    np.minimum.at(scope, binding, home)
    return Bindings(
        names=[found.spellings[name] for name in found.name[leaders].tolist()],
        kind=found.kind[leaders].astype(np.uint8),
        scope=scope,
        declaration=found.node[leaders],
        use_node=found.node,
        use_binding=np.append(binding, FREE).astype(np.int32)[reached],
        use_scope=use_scope,
        use_declares=found.kind != REFERENCE,
        use_name=found.name,
        spellings=found.spellings,
        scope_node=scopes.node,
        scope_parent=scopes.parent,
    )


def _homes(tree: Tree, scopes: Scopes, found: Occurrences, declared: Indices, written_in: Indices) -> Indices:
    """The scope that each declaration belongs to."""
    home = np.where(found.kind[declared] == BindingKind.VAR, scopes.var_scope[written_in], written_in)
    nodes = found.node[declared]
    inferred = where(tree.is_kind("infer_type", at=tree.parent[nodes]))
    tests = scopes.first[tree.is_kind("conditional_type", at=scopes.node)]
    test = enclosing(tree, tests, nodes[inferred])
    home[inferred] = np.where(test >= 0, np.searchsorted(scopes.first, test), home[inferred])
    return home


class _Visible:
    """Where each of some declarations can be seen: on one line per name, the ranges nest as the scopes do."""

    def __init__(
        self, scopes: Scopes, found: Occurrences, declared: Indices, home: Indices, among: Indices
    ) -> None:
        self._stride = np.int64(scopes.stop[0])
        declared, home = declared[among], home[among]
        line = found.name[declared] * self._stride
        first = np.where(found.node[declared] >= scopes.body[home], scopes.body[home], scopes.first[home])
        start, distinct = np.unique(line + first, return_index=True)
        self._nest = Nest(start, (line + scopes.stop[home])[distinct])
        self._declaration = np.append(among[distinct], np.int32(-1))

    def lookup(self, name: Indices, position: Indices) -> Indices:
        """The closest declaration of each name at each position, or -1."""
        points = name * self._stride + position
        order = np.argsort(points)  # searches in ascending order stay in the cache
        reached = np.empty(len(points), np.int32)
        reached[order] = self._declaration[self._nest.innermost(points[order])]
        return reached


def _resolve(
    scopes: Scopes, found: Occurrences, declared: Indices, home: Indices, position: Indices
) -> Indices:
    """For each occurrence, the closest declaration that has its name and one of its meanings, or -1."""
    reached = np.full(len(found.node), -1, np.int32)
    depth = np.append(home, -1)  # of two scopes around one node, the later is the deeper
    for meaning in (Meaning.VALUE, Meaning.TYPE, Meaning.NAMESPACE):
        means = (found.meaning & int(meaning)) != 0
        uses, among = where(means), where(means[declared])
        closest = _Visible(scopes, found, declared, home, among).lookup(found.name[uses], position[uses])
        reached[uses] = np.where(depth[closest] > depth[reached[uses]], closest, reached[uses])
    return reached


def _block_functions(
    tree: Tree, source_type: SourceType, scopes: Scopes, found: Occurrences, declared: Indices, home: Indices
) -> tuple[Indices, Indices]:
    """In sloppy code a block's function is also a `var`, unless a declaration further out has its name.

    Returns the declarations that are hoisted, and two rows that pair each other one with that declaration:
    if their names came to differ, the function would start to be hoisted.
    """
    nodes = found.node[declared]
    holder = tree.parent[nodes]
    functions = where(
        tree.is_kind("function_declaration", at=holder)
        & ~tree.is_kind("'async'", at=holder + 1)
        & (scopes.var_scope[home] != home)
    )
    if not len(functions) or source_type == "module" or has_module_syntax(tree):
        return functions[:0], np.empty((2, 0), np.int32)
    functions = functions[~in_strict_code(tree, tree.parent[holder[functions]])]

    is_value = (found.meaning[declared] & int(Meaning.VALUE)) != 0
    rivals = where(is_value & ~tree.is_kind("catch_clause", at=holder))
    block = home[functions]
    rival = _Visible(scopes, found, declared, home, rivals).lookup(
        found.name[declared[functions]], scopes.body[scopes.parent[block]]
    )
    is_taken = (rival >= 0) & (home[rival] >= scopes.var_scope[block])
    return functions[~is_taken], np.array([functions[is_taken], rival[is_taken]])


def _free_implicit_arguments(
    tree: Tree, scopes: Scopes, found: Occurrences, home: Indices, reached: Indices
) -> None:
    """A function's own `arguments` hides a variable of that name further out."""
    if "arguments" in found.spellings:
        uses = where((found.name == found.spellings.index("arguments")) & (reached >= 0))
        uses = uses[found.kind[uses] == REFERENCE]
        function = enclosing(tree, tree.find(*FUNCTIONS_WITH_THIS), found.node[uses])
        reached[uses[scopes.node[home[reached[uses]]] < function]] = -1


def _join(group: Indices, pairs: Indices) -> Indices:
    """Merges the groups of each pair. A group is known by one member; few pairs ever span two groups."""
    left, right = group[pairs[:, group[pairs[0]] != group[pairs[1]]]]
    leader = np.arange(len(group), dtype=np.int32)

    def find(member: int) -> int:
        while leader[member] != member:
            leader[member] = member = leader[leader[member]]
        return member

    for one, other in zip(left.tolist(), right.tolist(), strict=True):
        leader[find(one)] = find(other)
    return chain_ends(leader)[group]
