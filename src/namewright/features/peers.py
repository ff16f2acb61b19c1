"""Edges to whatever else in the file is treated as a binding is.

A *slot* is one way to be treated: to have `.zoom` read, to be the second argument of `move`, to index `rows`.
If `this.map` fills the same slots as `e`, then `map` is a good name for `e`, however far apart they stand.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from namewright.features.arrays import (
    Hashes,
    Integers,
    cheapest,
    magnitude,
    matches,
    mix,
    order_by,
    pair_ids,
    run_starts,
)
from namewright.features.edges import Edges, join
from namewright.features.outline import Outline

_LABELS_PER_SLOT = 4
_SLOTS_PER_BINDING = 16
_LABEL_PEERS = 8
_VARIABLE_PEERS = 4


class _Fillings(NamedTuple):
    slot: Integers
    node: Integers  # the expression that fills it
    manner: Hashes


def _equations(outline: Outline) -> tuple[Integers, Integers]:
    """The two sides of every assignment, declarator and key-value pair."""
    joins = outline.is_kind("variable_declarator", "assignment_expression", "pair", "pair_pattern")
    right = np.flatnonzero(joins[outline.parent] & (outline.in_place("value") | outline.in_place("right")))
    left = outline.parent[right] + 1
    return left[left != right], right[left != right]


def anchors(outline: Outline, binding_count: int) -> Integers:
    """For each binding, the label that it is most plainly equated with (`{map: e}`, `e = a.map`).

    Failing that, its type, or else 0.
    """
    left, right = _equations(outline)
    own, other = np.concatenate([right, left]), np.concatenate([left, right])
    head = outline.head[other]
    is_name = outline.is_kind("property_identifier", "identifier")
    usable = (outline.binding[own] >= 0) & (outline.label[head] > 0) & is_name[head]
    own, other, head = own[usable], other[usable], head[usable]
    is_indirect = ~(is_name | outline.is_kind("member_expression"))[other]
    cost = 2 * is_indirect + ~outline.is_kind("pair_pattern")[outline.parent[own]]
    best = cheapest(outline.binding[own], cost, 1)
    anchor = np.zeros(binding_count + 1, np.int32)  # the spare last entry takes the types of fields
    anchor[outline.binding[outline.typed.node]] = outline.typed.head
    anchor[outline.binding[own[best]]] = outline.label[head[best]]
    return anchor[:-1]


def _slots(outline: Outline, title: Integers) -> Iterator[tuple[str, Hashes, Integers]]:
    """Each kind of slot: its name, the slots, and the nodes that fill them."""
    parent, ordinal = outline.parent, outline.ordinal
    named = outline.target[outline.head]

    def where(place: str, *kinds: str) -> Integers:
        return np.flatnonzero(outline.in_place(place) & outline.is_kind(*kinds)[parent])

    def flowing_from(value: Integers) -> Hashes:
        return mix("value", named[value], outline.kind[value])

    objects = where("object", "member_expression")
    yield "has", mix("has", named[parent[objects]]), objects

    left, right = _equations(outline)
    is_named = named[right] > 0
    yield "gets", flowing_from(right[is_named]), left[is_named]
    is_named = named[left] > 0
    yield "gives", mix("stored", named[left[is_named]], outline.kind[left[is_named]]), right[is_named]

    returned = np.flatnonzero(
        outline.is_kind("return_statement")[parent] & (outline.stop == outline.stop[parent])
    )
    maker = title[outline.nearest(outline.is_kind("function", "method_definition"))[returned]]
    yield "returned", mix("value", outline.target[maker], "call_expression")[maker > 0], returned[maker > 0]

    source = np.zeros(len(outline), np.int32)
    source[left] = right
    keys = where("key", "pair_pattern")
    keys = keys[source[parent[parent[keys]]] > 0]
    yield "unpacks", mix("has", named[keys]), source[parent[parent[keys]]]

    arguments = where("argument", "call_expression", "new_expression")
    yield "passed", mix("argument", named[parent[arguments]], ordinal[arguments]), arguments

    parameters = where("parameter", "function", "method_definition")
    function = parent[parameters]
    is_constructor = np.array([label == "constructor" for label in outline.labels])[
        outline.label[title[function]]
    ]
    callee = title[np.where(is_constructor, parent[function], function)]
    yield (
        "received",
        mix("argument", outline.target[callee], ordinal[parameters])[callee > 0],
        parameters[callee > 0],
    )

    in_callback = outline.in_place("argument")[function]
    call, parameters = parent[function[in_callback]], parameters[in_callback]
    # `rows.map(...)` is told apart by its receiver, `each(rows, ...)` by what follows the callee.
    subject = np.where(outline.is_kind("member_expression")[call + 1], call + 2, outline.stop[call + 1])
    yield "called back", mix("callback", named.take(subject, mode="clip"), ordinal[parameters]), parameters
    loops = where("left", "for_in_statement")
    yield "iterates", mix("callback", named.take(outline.stop[loops], mode="clip"), 0), loops

    typed = outline.typed
    yield "typed", mix("typed", typed.head, typed.argument, typed.shape), typed.node

    indices = where("index", "subscript_expression")
    yield "indexes", mix("index", named[parent[indices]]), indices

    compared = np.flatnonzero(outline.is_kind("binary_expression")[parent] & outline.in_place(""))
    first = parent[compared] + 1
    other = np.where(compared == first, np.minimum(outline.stop[first], len(outline) - 1), first)
    is_telling = (outline.is_kind("string", "member_expression") | (outline.binding >= 0))[other]
    yield "equals", mix("equals", named[other[is_telling]]), compared[is_telling]


def _fillings(outline: Outline, title: Integers) -> _Fillings:
    manners, slots, nodes = zip(*_slots(outline, title), strict=True)
    manner = np.repeat(np.concatenate([mix(name) for name in manners]), [len(group) for group in nodes])
    # Numbered by first appearance, so that nothing depends on how the hashes happen to sort.
    _, first, slot = np.unique(np.concatenate(slots), return_index=True, return_inverse=True)
    return _Fillings(first[slot], np.concatenate(nodes), manner)


def peers(outline: Outline, title: Integers, anchor: Integers) -> Edges:
    fillings = _fillings(outline, title)
    binding = outline.binding[fillings.node]
    # One entry for each binding and slot, by slot; a binding keeps its most telling slots.
    own = np.flatnonzero(binding >= 0)
    own = own[cheapest(pair_ids(fillings.slot[own], binding[own]), 0, 1)]
    crowd = np.bincount(fillings.slot)[fillings.slot[own]]
    own = own[np.sort(cheapest(binding[own], np.where(crowd > 1, magnitude(crowd), 99), _SLOTS_PER_BINDING))]
    return join([_label_peers(outline, fillings, own, anchor), _variable_peers(outline, fillings, own)])


def _label_peers(outline: Outline, fillings: _Fillings, own: Integers, anchor: Integers) -> Edges:
    binding = outline.binding[fillings.node]
    label = outline.label[outline.head[fillings.node]]
    label[own] = anchor[binding[own]]
    voters = np.flatnonzero(label > 0)
    pair = pair_ids(fillings.slot[voters], label[voters])
    votes = np.bincount(pair)
    voters = voters[cheapest(pair, 0, 1)]
    share = votes / (np.bincount(fillings.slot[voters], votes)[fillings.slot[voters]] + 1)
    best = cheapest(fillings.slot[voters], _descending(share), _LABELS_PER_SLOT)
    voters, share = voters[best], share[best]

    mine, theirs = matches(fillings.slot[own], fillings.slot[voters])
    mine, share, theirs = own[mine], share[theirs], voters[theirs]
    is_echo = mine == theirs
    mine, share, theirs = mine[~is_echo], share[~is_echo], theirs[~is_echo]
    how = mix(fillings.manner[theirs], outline.kind[fillings.node[theirs]])
    return _strongest(binding[mine], label[theirs], share, mix(fillings.manner[mine], how), _LABEL_PEERS)


def _variable_peers(outline: Outline, fillings: _Fillings, own: Integers) -> Edges:
    """Within a slot, a binding meets the ones before and after it, and the parameter that receives them."""
    slot, binding = fillings.slot[own], outline.binding[fillings.node[own]]
    before = np.flatnonzero(~run_starts(slot)) - 1
    receivers = np.flatnonzero(fillings.manner[own] == mix("received"))
    receivers = receivers[run_starts(slot[receivers])]
    givers, receiver = matches(slot, slot[receivers])
    mine = np.concatenate([before, before + 1, givers])
    theirs = np.concatenate([before + 1, before, receivers[receiver]])
    mine, theirs = mine[mine != theirs], theirs[mine != theirs]
    strength = 1 / np.log2(np.bincount(slot)[slot[mine]] + 2)
    manner = mix(fillings.manner[own[mine]], fillings.manner[own[theirs]], "variable")
    return _strongest(binding[mine], binding[theirs] + len(outline.labels), strength, manner, _VARIABLE_PEERS)


def _descending(score: NDArray[Any]) -> Integers:
    return np.asarray(64 - 16 * np.log2(score), np.int32)


def _strongest(
    source: Integers, target: Integers, score: NDArray[np.floating], manner: Hashes, limit: int
) -> Edges:
    """Adds up the evidence for each pair, and describes it by its strongest piece."""
    pair = pair_ids(source, target)
    total, pieces = np.bincount(pair, score), np.bincount(pair)
    order = order_by(pair, _descending(score))
    strongest = order[run_starts(pair[order])]
    best = cheapest(source[strongest], _descending(total), limit)
    kept, level = strongest[best], magnitude(16 * total[best])
    down = mix("evidence", limit, level, np.minimum(pieces[best], 4))
    return Edges(
        source[kept], target[kept], manner[kept], down, mix(manner[kept], level // 2), 22 - 3 * level // 2
    )
