"""How a program moves its values: assignments, patterns, properties, calls and conversions."""

import numpy as np

from namewright.languages.intervals import enclosing
from namewright.languages.javascript.flow.cells import (
    FUNCTIONS,
    LOGICAL_ASSIGNMENTS,
    LOGICAL_OPERATORS,
    MEMBERS,
    PARAMETERS,
)
from namewright.languages.javascript.flow.definitions import adopt_methods
from namewright.languages.javascript.flow.graph import NOTHING
from namewright.languages.javascript.flow.heap import ELEMENTS, PROTO, UNKNOWN, Call
from namewright.languages.javascript.flow.library import shifted
from namewright.languages.javascript.flow.methods import METHODS
from namewright.languages.javascript.flow.reader import Reader, cell_list, rows
from namewright.syntax.tree import Indices, Mask, where

_ARITHMETIC = ("'-'", "'*'", "'/'", "'%'", "'++'", "'--'", "'-='", "'<<'", "'>>'", "'>>>'", "'&'", "'|'")
_QUOTES = np.frombuffer(b"\"'`", np.uint8)


def read_expressions(reader: Reader) -> None:
    assigned, values = _read_assignments(reader)
    _read_properties(reader, np.concatenate([assigned, _read_patterns(reader)]))
    is_member = reader.tree.is_kind(*MEMBERS, at=assigned)
    adopt_methods(reader, reader.cells.of_child(assigned[is_member], "object"), values[is_member])
    _read_calls(reader)
    _read_conversions(reader)
    _read_stack_traces(reader)


def _read_assignments(reader: Reader) -> tuple[Indices, Indices]:
    """Returns the nodes that are assigned to, and the nodes of their values."""
    tree, cells = reader.tree, reader.cells
    operators = tree.parent[tree.find(*LOGICAL_OPERATORS)]
    # `a && b` gives `a` only when that is no object.
    alternatives = tree.parent[tree.find("'||'", "'??'")]
    ternaries = tree.find("ternary_expression")
    for nodes, field in (
        (alternatives, "left"),
        (operators, "right"),
        (ternaries, "consequence"),
        (ternaries, "alternative"),
    ):
        reader.flow(cells.of_child(nodes, field), nodes)
    spreads, operands = cells.operands("spread_element")
    reader.flow(cells.of[operands], spreads)

    for cell in cell_list(cells.of[cells.operands("throw_statement")[1]]):
        reader.graph.flow(cell, reader.library.thrown)
    for cell in cell_list(cells.of_child(tree.find("catch_clause"), "parameter")):
        reader.graph.flow(reader.library.thrown, cell)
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
    for target, source in rows(*(cells.of_child(side[is_copy], "object") for side in (assigned, copied))):
        reader.heap.store(target, PROTO, source)
    assigned, values = assigned[~is_copy], values[~is_copy]
    reader.flow(cells.of[values], cells.of[assigned])
    return assigned, values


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
    for pattern, key, cell in rows(patterns, keys, cells.of[properties]):
        reader.sinks.read(pattern, key)
        heap.load(pattern, key, cell)

    elements, spreads = reader.lists("array_pattern")
    for pattern, targets in elements.items():
        for position, cell in enumerate(targets):
            heap.load(pattern, b"%d" % position, cell)
    patterns, items = cells.operands("array_pattern")
    for pattern, cell, is_rest in rows(patterns, cells.of[items], tree.is_kind("rest_pattern", at=items)):
        if is_rest:
            reader.graph.flow(heap.new_collection(heap.loaded(pattern, ELEMENTS)), cell)
        elif pattern in spreads:
            heap.load(pattern, ELEMENTS, cell)

    loops = tree.parent[tree.find("'of'")]
    loops = loops[tree.is_kind("for_in_statement", at=loops)]
    for iterable, cell in rows(cells.of_child(loops, "right"), cells.of_child(loops, "left")):
        heap.load(iterable, ELEMENTS, cell)
    assigned: Indices = np.concatenate([collected, properties, items, cells.child(loops, "left")])
    return cells.unwrapped[assigned]


def _read_properties(reader: Reader, assigned: Indices) -> None:
    tree, cells, heap = reader.tree, reader.cells, reader.heap
    members = tree.find(*MEMBERS)
    members = members[cells.of_child(members, "object") != NOTHING]
    is_plain_target = tree.in_field("left", at=members) & tree.is_kind(
        "assignment_expression", at=tree.parent[members]
    )
    for member, base, key, is_written, is_read, is_used, is_enumerated in rows(
        members,
        cells.of_child(members, "object"),
        cells.member_keys(members),
        np.isin(members, assigned),
        ~is_plain_target,
        _may_pass_on(reader, members),
        np.isin(cells.of_child(members, "index"), _enumerating(reader)),
    ):
        if is_written:
            heap.store(base, key, member)
        if is_read and not is_enumerated:  # a function's name is not enumerable
            reader.sinks.read(base, key)
        if is_read and is_used and key != b"length":
            heap.load(base, key, member)


def _may_pass_on(reader: Reader, nodes: Indices) -> Mask:
    """False where a value is only tested or computed with, which is so for many and saves following them."""
    tree = reader.tree
    holder = tree.parent[nodes]
    is_operand = tree.is_kind("binary_expression", "augmented_assignment_expression", at=holder)
    passes = tree.is_kind(
        "'+'", "'+='", "'||'", "'??'", *LOGICAL_ASSIGNMENTS, at=reader.cells.child(holder, "operator")
    )
    passes |= (reader.cells.of[holder] != NOTHING) & tree.in_field("right", at=nodes)
    is_tested = tree.is_kind("unary_expression", "update_expression", at=holder)
    return np.where(is_operand, passes, ~is_tested & ~tree.in_field("condition", at=nodes))


def _read_calls(reader: Reader) -> None:
    tree, cells, heap = reader.tree, reader.cells, reader.heap
    sites = tree.find("call_expression", "new_expression")
    written = np.maximum(cells.child(sites, "function"), cells.child(sites, "constructor"))
    callee = cells.unwrapped[written]
    lists = cells.child(sites, "arguments")
    arguments, spreads = reader.lists("arguments")
    templates, substitutions = cells.operands("template_string")
    is_tagged = tree.in_field("arguments", at=templates) & tree.is_kind(
        "template_substitution", at=substitutions
    )
    for template, cell in rows(templates[is_tagged], cells.of[substitutions[is_tagged]]):
        arguments.setdefault(template, [NOTHING]).append(cell)

    methods = where(tree.is_kind(*MEMBERS, at=callee))
    receiver = cells.unwrapped[cells.child(callee, "object")]
    method_names = dict(rows(methods, cells.member_keys(callee[methods])))
    # `[].slice.call(list)` is `list.slice()`.
    borrowed = methods[tree.is_kind("member_expression", at=receiver[methods])]
    borrowed_names = dict(rows(borrowed, cells.member_keys(receiver[borrowed])))
    second = np.where(lists >= 0, tree.stop[np.minimum(lists + 2, len(tree) - 1)] + 1, NOTHING)
    on_string = np.isin(np.frombuffer(tree.source, np.uint8)[tree.start[sites]], _QUOTES)

    for index, (site, target, this, items, constructs, key, starts_as_string) in enumerate(
        rows(
            sites,
            cells.of[callee],
            cells.of[receiver],
            lists,
            tree.is_kind("new_expression", at=sites),
            cells.literal_keys(np.where(second < tree.stop[sites], second, NOTHING)),
            on_string,
        )
    ):
        call = Call(this, arguments.get(items, ()), spreads.get(items, NOTHING), site, constructs, key)
        heap.call(target, call)
        name = method_names.get(index)
        if name == b"call" and borrowed_names.get(index, b"toString") != b"toString":
            heap.call(this, call := shifted(call))
            name = borrowed_names[index]
        if starts_as_string and name in (b"concat", b"includes", b"indexOf"):
            reader.sinks.maybe_text += call.arguments_from(0)
        elif name in METHODS:
            METHODS[name](reader.library, call)
        elif name == UNKNOWN and not call.arguments:
            reader.sinks.computed_call.append(this)


def _read_conversions(reader: Reader) -> None:
    """Operators that turn an object into a string."""
    tree, cells = reader.tree, reader.cells
    operations = tree.parent[tree.find("'+'", "'+='", "'=='", "'!='")]
    operations = operations[~tree.is_kind("unary_expression", at=operations)]
    left, right = cells.child(operations, "left"), cells.child(operations, "right")
    operands, others = np.append(left, right), np.append(right, left)
    is_sum = np.tile(tree.is_kind("'+'", "'+='", at=cells.child(operations, "operator")), 2)
    beside_string = tree.is_kind("string", "template_string", at=others)
    substitutions = tree.find("template_substitution")
    untagged = substitutions[~tree.in_field("arguments", at=tree.parent[substitutions])]
    keys = np.append(
        cells.child(tree.find("subscript_expression"), "index"), tree.find("computed_property_name") + 2
    )

    # With no string in sight, a variable that is computed with elsewhere is taken for a number.
    arithmetic = tree.parent[tree.find(*_ARITHMETIC)]
    numbers = np.concatenate([cells.of_child(arithmetic, field) for field in ("left", "right", "argument")])
    doubtful = np.setdiff1d(cells.of[np.append(operands[is_sum], keys)], numbers)
    reader.sinks.maybe_text += cell_list(
        np.append(cells.of[np.append(operands[beside_string], untagged)], doubtful)
    )


def _read_stack_traces(reader: Reader) -> None:
    """`new Error().stack` shows the name of the function that it is in."""
    tree, cells = reader.tree, reader.cells
    members = tree.find("member_expression")
    members = members[tree.is_kind("new_expression", at=cells.unwrapped[cells.child(members, "object")])]
    traces = members[[key == b"stack" for key in cells.member_keys(members)]]
    reader.sinks.name += cell_list(enclosing(tree, tree.find(*FUNCTIONS), traces))
