"""Edges to what stands near a binding's uses in the tree."""

from collections.abc import Iterator

import numpy as np

from namewright.features.arrays import Hashes, Integers, mix, rank_in_run
from namewright.features.edges import STEP, Edges
from namewright.features.outline import Outline

_REACH = 6  # leaves on each side of a use that may be its neighbours
_NEAREST = 6
_LONGEST_HALF = 5  # steps of a path's half that are told apart
_GOVERNING_LEVELS = 5
_CONTENT_SAMPLES = 8


class Paths:
    """Hashes of the first steps from every node towards the root."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        chains = [mix(outline.kind, outline.operator)]
        ancestor: Integers = np.arange(len(outline))
        for _ in range(_LONGEST_HALF):
            chains.append(mix(chains[-1], outline.role[ancestor]))
            ancestor = outline.parent[ancestor]
        self._chains = np.stack([*chains, mix(chains[3], "far")], axis=1)
        self.leaves = np.flatnonzero(outline.is_leaf)
        # The depth at which two leaves in a row meet: that of the parent of the node after the first.
        self.meeting = np.pad(outline.depth[self.leaves[:-1] + 1] - 1, _REACH, constant_values=-(1 << 20))

    def chain(self, nodes: Integers, steps: Integers | int) -> Hashes:
        return self._chains.take(nodes * (_LONGEST_HALF + 2) + np.minimum(steps, _LONGEST_HALF + 1))

    def between(self, uses: Integers, others: Integers, top: Integers, cost: Integers) -> Edges:
        """`top` is the depth at which each path turns."""
        outline = self.outline
        up = mix(self.chain(uses, outline.depth[uses] - top), "up")
        down = self.chain(others, outline.depth[others] - top)
        return Edges(
            outline.binding[uses], outline.target[others], up, down, mix(up, down, others > uses), cost
        )


def ancestry(paths: Paths, uses: Integers, cost: Integers) -> Edges:
    """Each use's own place in the tree."""
    one, two, four = (mix(paths.chain(uses, steps), "own") for steps in (1, 2, 3))
    return Edges(paths.outline.binding[uses], np.zeros(1, np.int32), one, two, four, cost + 2 * STEP)


def nearest_leaves(paths: Paths, uses: Integers, cost: Integers) -> Edges:
    outline = paths.outline
    position = np.searchsorted(paths.leaves, uses)
    # Leaves further off turn no deeper than the ones between. Rows are offsets, so that each is contiguous.
    offset = np.concatenate([-1 - np.arange(_REACH), 1 + np.arange(_REACH)]).astype(np.int32)[:, None]
    top = paths.meeting.take(position + (_REACH + offset - (offset > 0)))
    for row in (*range(1, _REACH), *range(_REACH + 1, 2 * _REACH)):
        np.minimum(top[row], top[row - 1], out=top[row])
    others = paths.leaves.take(position + offset, mode="clip")
    distance = STEP * (outline.depth[uses] + outline.depth.take(others) - 2 * top) + np.abs(offset) - 1
    ranked = np.sort((distance << 4 | np.arange(2 * _REACH, dtype=np.int32)[:, None]).T.copy())
    cell = ((ranked[:, :_NEAREST] & 15) * len(uses) + np.arange(len(uses))[:, None]).ravel()
    exists = np.flatnonzero(top.take(cell) >= 0)
    use, cell = exists // _NEAREST, cell[exists]
    return paths.between(uses[use], others.take(cell), top.take(cell), cost[use] + distance.take(cell))


def governors(paths: Paths, uses: Integers, cost: Integers) -> Iterator[Edges]:
    """The callee, key or assignee above a use and the value beside it, however much text lies between."""
    outline = paths.outline
    node = uses
    for level in range(_GOVERNING_LEVELS):
        parent = outline.parent[node]
        first, following = parent + 1, outline.stop[node]
        siblings = [(first, (first != node) & (node > 0))]
        if level < 2:
            siblings.append((following, following < outline.stop[parent]))
        for sibling, exists in siblings:
            rows = np.flatnonzero(exists & (outline.place[node] != outline.place[0]))
            heads = outline.head[sibling[rows]]
            yield paths.between(
                uses[rows], heads, outline.depth[parent[rows]], cost[rows] + STEP * (level + 2)
            )
        node = parent


def surroundings(paths: Paths, declarations: Integers, title: Integers) -> Iterator[Edges]:
    """The names of the two functions or classes round a declaration."""
    outline = paths.outline
    enclosing = outline.nearest(outline.is_kind("function", "method_definition", "class"))
    inner = enclosing[declarations]
    for level, around in enumerate((inner, enclosing[outline.parent[inner]])):
        rows = np.flatnonzero(title[around] > 0)
        up, down = (
            mix(paths.chain(declarations[rows], 1), "inside", level),
            mix(outline.role[around[rows]], level),
        )
        target = outline.target[title[around[rows]]]
        yield Edges(
            outline.binding[declarations[rows]],
            target,
            up,
            down,
            mix(up, down),
            np.array(STEP * (3 + 2 * level)),
        )


def contents(paths: Paths, title: Integers) -> Iterator[Edges]:
    """What a binding's function returns, and a sample of what its function, class or object holds."""
    outline = paths.outline
    is_owned = (title > 0) & (outline.binding[title] >= 0)
    returns: Integers = np.flatnonzero(outline.is_kind("return_statement") & ~outline.is_leaf)
    function = outline.nearest(outline.is_kind("function", "method_definition"))[returns]
    returned = np.flatnonzero(outline.is_kind("return_statement")[outline.parent])
    value = np.zeros(len(outline), np.int32)
    value[outline.parent[returned]] = returned  # the last of a comma chain
    returns, function = value[returns[is_owned[function]]], function[is_owned[function]]
    up, down = mix("returns"), mix(paths.chain(returns, 0), "returned")
    owner = outline.binding[title[function]]
    yield Edges(owner, outline.target[outline.head[returns]], up, down, mix(up, down), np.array(3 * STEP))

    words = np.flatnonzero(
        outline.is_kind("property_identifier", "string", "identifier") & (outline.label > 0)
    )
    holders = np.flatnonzero(is_owned)
    first, last = np.searchsorted(words, holders), np.searchsorted(words, outline.stop[holders])
    count = np.minimum(last - first, _CONTENT_SAMPLES)
    row = np.repeat(np.arange(len(holders)), count)
    sampled = words[first[row] + rank_in_run(row) * (last - first)[row] // count[row]]
    up, down = mix(outline.kind[holders[row]], "holds"), mix(paths.chain(sampled, 2), "held")
    owner = outline.binding[title[holders[row]]]
    yield Edges(owner, outline.label[sampled], up, down, mix(up, down), np.array(5 * STEP))


def declared_types(outline: Outline) -> Iterator[Edges]:
    typed = outline.typed
    binding = outline.binding[typed.node]
    for position, label in enumerate((typed.head, typed.argument)):
        rows = np.flatnonzero((binding >= 0) & (label > 0))
        up, down = mix("type", position), mix(typed.shape[rows], position)
        yield Edges(
            binding[rows], label[rows], up, down, mix(down, outline.place[typed.node[rows]]), np.array(0)
        )


def titles(outline: Outline) -> Integers:
    """The leaf that each function, class, object and array goes by: its name, key or assignee. Else 0."""
    is_titled = outline.is_kind("function", "method_definition", "class", "object", "array")
    gives_name = outline.is_kind("variable_declarator", "assignment_expression", "pair", "field_definition")
    giver = np.where(gives_name[outline.parent], outline.head[outline.parent + 1 - (len(outline) == 1)], 0)
    own = outline.child_in("name")
    return np.where(is_titled, np.where(own > 0, own, giver), 0)
