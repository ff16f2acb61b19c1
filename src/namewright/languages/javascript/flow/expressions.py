"""How a program moves its values: assignments, patterns, properties and conversions."""

import numpy as np

from namewright.languages.bindings import FREE
from namewright.languages.intervals import enclosing
from namewright.languages.javascript.flow.cells import (
    ALTERNATIVES,
    LOGICAL_ASSIGNMENTS,
    MEMBERS,
    PARAMETERS,
)
from namewright.languages.javascript.flow.definitions import adopt_methods
from namewright.languages.javascript.flow.graph import NOTHING
from namewright.languages.javascript.flow.heap import ELEMENTS, INDEX, PROTO, UNKNOWN
from namewright.languages.javascript.flow.library import HOOKS
from namewright.languages.javascript.flow.reader import Reader, cell_list, rows
from namewright.syntax.tree import Indices, Mask, where

_ARITHMETIC = ("'-'", "'*'", "'/'", "'%'", "'++'", "'--'", "'-='", "'<<'", "'>>'", "'>>>'", "'&'", "'|'")
_OUTWARDS = 4  # levels at which to look for a use of a value


def read_expressions(reader: Reader) -> None:
    assigned, values = _read_assignments(reader)
    _read_properties(reader, np.concatenate([assigned, _read_patterns(reader)]))
    is_member = reader.tree.is_kind(*MEMBERS, at=assigned)
    adopt_methods(reader, reader.cells.of_child(assigned[is_member], "object"), values[is_member])
    _read_exceptions(reader)
    _read_conversions(reader)


def _read_assignments(reader: Reader) -> tuple[Indices, Indices]:
    """Returns the nodes that are assigned to, and the nodes of their values."""
    tree, cells = reader.tree, reader.cells
    alternatives, ternaries = tree.parent[tree.find(*ALTERNATIVES)], tree.find("ternary_expression")
    for nodes, fields in (alternatives, ("left", "right")), (ternaries, ("consequence", "alternative")):
        wanted = nodes[_may_pass_on(reader, nodes)]
        for field in fields:
            reader.flow(cells.of_child(wanted, field), wanted)
    spreads, operands = cells.operands("spread_element")
    reader.flow(cells.of[operands], spreads)

    targets = tree.find("meta_property")
    targets = targets[tree.is_kind("'new'", at=targets + 1)]
    for node, this in rows(targets, cells.this_at(targets)):
        reader.heap.load(this, b"constructor", node)

    assignments = np.concatenate(
        [
            tree.find("assignment_expression", "assignment_pattern", "object_assignment_pattern"),
            tree.parent[tree.find(*LOGICAL_ASSIGNMENTS)],
        ]
    )
    sides = (
        (assignments, "left", "right"),
        (tree.find("variable_declarator"), "name", "value"),
        (tree.find(*PARAMETERS), "pattern", "value"),
    )
    assigned = cells.unwrapped[np.concatenate([cells.child(nodes, left) for nodes, left, _ in sides])]
    values = np.concatenate([cells.child(nodes, right) for nodes, _, right in sides])
    has_value = cells.of[values] != NOTHING
    assigned, values = assigned[has_value], values[has_value]

    # `a[key] = b[key]` keeps each value under its own name, as inheriting from `b` would.
    copied = cells.unwrapped[values]
    key = cells.of_child(assigned, "index")
    is_copy = (key != NOTHING) & (key == cells.of_child(copied, "index")) & np.isin(key, _enumerating(reader))
    heirs, sources = (cells.of_child(side[is_copy], "object") for side in (assigned, copied))
    reader.each(reader.heap.store, heirs, [PROTO] * len(heirs), sources)
    assigned, values = assigned[~is_copy], values[~is_copy]
    reader.flow(cells.of[values], cells.of[assigned])
    return assigned, values


def _read_exceptions(reader: Reader) -> None:
    tree, cells = reader.tree, reader.cells
    throws, thrown = cells.operands("throw_statement")
    clauses = tree.find("catch_clause")
    for cell in cell_list(cells.of[thrown]):
        reader.graph.flow(cell, reader.library.thrown)
    for cell in cell_list(cells.of_child(clauses, "parameter")):
        reader.graph.flow(reader.library.caught, cell)
    # A large program crowds `thrown`, so a `throw` inside a `try` also goes straight to its `catch`.
    guarded = enclosing(tree, cells.child(tree.parent[clauses], "body"), throws)
    handlers = cells.child(tree.parent[guarded[guarded >= 0]], "handler")
    reader.flow(cells.of[thrown[guarded >= 0]], cells.of_child(handlers, "parameter"))


def _enumerating(reader: Reader) -> Indices:
    """The cells of the variables of `for (key in object)` loops."""
    loops = reader.tree.parent[reader.tree.find("'in'")]
    keys = reader.cells.of_child(loops[reader.tree.is_kind("for_in_statement", at=loops)], "left")
    return keys[where(keys != NOTHING)]


def _read_patterns(reader: Reader) -> Indices:
    """Returns the nodes that patterns and loops assign to."""
    tree, cells, heap = reader.tree, reader.cells, reader.heap
    rests, collected = cells.operands("rest_pattern")
    reader.flow(rests, cells.of[collected])

    patterns, parts = cells.operands("object_pattern")
    is_rest = tree.is_kind("rest_pattern", at=parts)
    reader.flow(patterns[is_rest], parts[is_rest])
    patterns, parts = patterns[~is_rest], parts[~is_rest]
    is_pair = tree.is_kind("pair_pattern", at=parts)
    properties = cells.unwrapped[np.where(is_pair, cells.child(parts, "value"), parts)]
    keys = cells.keys(np.where(is_pair, cells.child(parts, "key"), properties))
    reader.each(reader.sinks.read, patterns, keys)
    reader.each(heap.load, patterns, keys, cells.of[properties])

    patterns = tree.find("array_pattern")
    elements, spreads = reader.lists("array_pattern", patterns)
    sparse = set(patterns[spreads != NOTHING].tolist())
    for pattern, targets in rows(patterns, elements):
        for position, cell in enumerate(targets):
            heap.load(pattern, b"%d" % position, cell)
    patterns, items = cells.operands("array_pattern")
    for pattern, cell, is_rest in rows(patterns, cells.of[items], tree.is_kind("rest_pattern", at=items)):
        if is_rest:
            reader.graph.flow(heap.new_collection(heap.loaded(pattern, ELEMENTS)), cell)
        elif pattern in sparse:
            heap.load(pattern, ELEMENTS, cell)

    loops = tree.parent[tree.find("'of'")]
    loops = loops[tree.is_kind("for_in_statement", at=loops)]
    reader.each(
        heap.load, cells.of_child(loops, "right"), [ELEMENTS] * len(loops), cells.of_child(loops, "left")
    )
    assigned: Indices = np.concatenate([collected, properties, items, cells.child(loops, "left")])
    return cells.unwrapped[assigned]


def _read_properties(reader: Reader, assigned: Indices) -> None:
    tree, cells, heap = reader.tree, reader.cells, reader.heap
    members = cells.members[cells.of_child(cells.members, "object") != NOTHING]
    is_plain_target = tree.in_field("left", at=members) & tree.is_kind(
        "assignment_expression", at=tree.parent[members]
    )
    bases, keys = cells.of_child(members, "object"), cells.member_keys(members)
    stores = np.isin(members, assigned)
    reader.each(heap.store, bases[stores], keys[stores], members[stores])
    reader.library.hooks += (
        (base, key, member)
        for base, key, member in rows(bases[stores], keys[stores], members[stores])
        if key in HOOKS
    )
    messages = members[stores][keys[stores] == b"message"]
    reader.sinks.maybe_text += cell_list(messages)  # printed with its error
    indices = cells.of_child(members, "index")
    is_enumerated = np.isin(indices, _enumerating(reader))  # a function's name is not enumerable
    counters = cell_list(cells.of_child(tree.find("update_expression"), "argument"))
    keys[np.isin(indices, counters) & ~is_enumerated] = INDEX
    is_computed = (keys == UNKNOWN) & ~is_enumerated
    is_name = np.isin(members, cells.members_named(b"name"))
    reader.sinks.maybe_name += cell_list(bases[~is_plain_target & is_computed])
    reader.each(reader.sinks.name.append, bases[~is_plain_target & is_name])
    loads = ~is_plain_target & _may_pass_on(reader, members) & (keys != b"length")
    # Nor is the `a.b` of `a.b.c * 2` of any interest.
    is_idle = ~(loads | stores | is_computed | is_enumerated | is_name)
    loads &= ~np.isin(members, cells.child(members[is_idle], "object"))
    reader.each(heap.load, bases[loads], keys[loads], members[loads])


def _may_pass_on(reader: Reader, nodes: Indices) -> Mask:
    """False where a value is only tested or computed with, which is so for many and saves following them."""
    tree, cells = reader.tree, reader.cells
    passes = np.ones(len(nodes), np.bool_)
    pending, of_math = np.arange(len(nodes)), _arguments_of_math(reader)
    for _ in range(_OUTWARDS):
        holder = tree.parent[nodes]
        operator = cells.child(holder, "operator")
        is_right = tree.in_field("right", at=nodes)
        is_logical = tree.is_kind(*ALTERNATIVES, at=operator) | (tree.is_kind("'&&'", at=operator) & is_right)
        is_dropped = tree.is_kind("binary_expression", "augmented_assignment_expression", at=holder)
        is_dropped &= ~is_logical & ~tree.is_kind("'+'", "'+='", *LOGICAL_ASSIGNMENTS, at=operator)
        is_dropped |= tree.is_kind("unary_expression", "update_expression", "expression_statement", at=holder)
        is_dropped |= tree.in_field("condition", at=nodes) | np.isin(holder, of_math)
        is_dropped |= tree.is_kind("sequence_expression", at=holder) & (tree.stop[nodes] < tree.stop[holder])
        passes[pending[is_dropped]] = False
        # These give the value on as their own, so it depends on what holds them.
        goes_on = is_logical | tree.is_kind(
            "parenthesized_expression", "ternary_expression", "sequence_expression", at=holder
        )
        goes_on &= ~is_dropped
        pending, nodes = pending[goes_on], holder[goes_on]
    return passes


def _arguments_of_math(reader: Reader) -> Indices:
    bindings, parent = reader.bindings, reader.tree.parent
    members = parent[bindings.use_node[bindings.uses_named("Math") & (bindings.use_binding == FREE)]]
    members = members[reader.tree.in_field("function", at=members)]
    return reader.cells.child(parent[members], "arguments")


def _read_conversions(reader: Reader) -> None:
    """Operators that turn an object into a string."""
    tree, cells = reader.tree, reader.cells
    operations = tree.parent[tree.find("'+'", "'+='", "'=='", "'!='", "'<'", "'>'", "'<='", "'>='")]
    operations = operations[
        tree.is_kind("binary_expression", "augmented_assignment_expression", at=operations)
    ]
    left, right = cells.child(operations, "left"), cells.child(operations, "right")
    operands, others = np.append(left, right), np.append(right, left)
    is_sum = np.tile(tree.is_kind("'+'", "'+='", at=cells.child(operations, "operator")), 2)
    beside_string = tree.is_kind("string", "template_string", at=others)
    substitutions = tree.find("template_substitution")
    untagged = substitutions[~tree.in_field("arguments", at=tree.parent[substitutions])]
    tests = tree.parent[tree.find("'in'")]
    keys = np.concatenate(
        [
            cells.child(tree.find("subscript_expression"), "index"),
            tree.find("computed_property_name") + 2,
            cells.child(tests[tree.is_kind("binary_expression", at=tests)], "left"),
        ]
    )

    # With no string in sight, a variable that is computed with elsewhere is taken for a number.
    arithmetic = tree.parent[tree.find(*_ARITHMETIC)]
    numbers = np.concatenate([cells.of_child(arithmetic, field) for field in ("left", "right", "argument")])
    doubtful = np.setdiff1d(cells.of[np.append(operands[is_sum], keys)], numbers)
    reader.each(reader.sinks.maybe_text.append, cells.of[np.append(operands[beside_string], untagged)])
    numeric_keys = set(cells.member_keys(np.intersect1d(numbers, cells.members)).tolist()) - {UNKNOWN}
    members = np.intersect1d(doubtful, cells.members)
    numeric = members[[key in numeric_keys for key in cells.member_keys(members).tolist()]]
    # These signs are too weak to look for in each copy of a helper.
    reader.sinks.maybe_number += cell_list(numeric)
    reader.sinks.maybe_text += cell_list(np.setdiff1d(doubtful, numeric))
