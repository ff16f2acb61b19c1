"""The state machines that TypeScript and Babel make of generators and async functions."""

import numpy as np

from namewright.languages.intervals import enclosing
from namewright.languages.javascript.flow.reader import Reader, rows
from namewright.syntax.tree import Indices

_BODIES = ("function_expression", "generator_function")


def read_coroutines(reader: Reader, calls: Indices, on_this: Indices) -> None:
    tree, cells = reader.tree, reader.cells

    def taking_body(sites: Indices, position: int) -> tuple[Indices, Indices]:
        bodies = cells.unwrapped[cells.argument(sites, position)]
        is_body = tree.is_kind(*_BODIES, at=bodies)
        return sites[is_body], bodies[is_body]

    # `__awaiter(this, a, b, function () {})` and `__generator(this, function (state) {})`
    awaiters, generators = taking_body(on_this, 3), taking_body(on_this, 1)
    for sites, bodies in awaiters, generators:
        reader.flow(cells.of_argument(sites, 0), cells.this_of(bodies))
    reader.flow(cells.result_of(awaiters[1]), awaiters[0])

    # `regenerator.wrap(function (state) {}, self, this)`
    sites, bodies = taking_body(calls, 0)
    methods = cells.property_names(cells.child(sites, "function"))
    is_wrap = (methods == b"wrap") | (methods == b"w")
    reader.flow(cells.of_argument(sites[is_wrap], 2), cells.this_of(bodies[is_wrap]))
    steps = tree.find("array")
    steps = steps[tree.is_kind("number", at=steps + 2)]
    is_machine = np.isin(generators[1], cells.function_at(steps))
    machines = (
        np.append(generators[0][is_machine], sites[is_wrap]),
        np.append(generators[1][is_machine], bodies[is_wrap]),
    )
    _read_machines(reader, *machines, steps)

    # `asyncToGenerator(regenerator.mark(function () {}))` is that function.
    is_mark = np.isin(bodies, cells.function_at(sites[is_wrap]))
    marks = sites[is_mark]
    reader.flow(bodies[is_mark], marks)
    is_passed = tree.is_kind("arguments", at=tree.parent[marks])
    reader.flow(marks[is_passed], tree.parent[tree.parent[marks[is_passed]]])


def _read_machines(reader: Reader, sites: Indices, bodies: Indices, arrays: Indices) -> None:
    """Whatever a machine yields or returns may be sent back in, be an element of it, or be its result."""
    tree, cells = reader.tree, reader.cells
    states = cells.of_parameter(bodies, 0)
    sites, bodies, states = sites[states >= 0], bodies[states >= 0], states[states >= 0]
    if not len(sites):
        return
    given = {body: reader.graph.new_cell() for body in bodies.tolist()}
    for site, body, result, is_babel in rows(
        sites, bodies, cells.result_of(bodies), cells.of_argument(sites, 0) == bodies
    ):
        reader.graph.flow(given[body], site)
        reader.graph.flow(reader.heap.new_collection(given[body]), site)
        if is_babel:
            reader.graph.flow(result, given[body])  # Babel's `yield value` is `return value`

    # TypeScript gives `[operation, value]`, and Babel `state.abrupt(operation, value)`.
    members = cells.members[np.isin(cells.of_child(cells.members, "object"), states)]
    is_called = tree.in_field("function", at=members)
    steps = np.append(arrays, tree.parent[members[is_called]])
    values = np.maximum(cells.item("array", steps, 1), cells.argument(steps, 1))
    for body, value in rows(enclosing(tree, bodies, steps), cells.of[values]):
        if body >= 0:
            reader.graph.flow(value, given[body])

    keys = cells.member_keys(members)
    sent = np.where(is_called, tree.parent[members], members)[(keys == b"sent") | (keys == b"v")]
    for body, cell in rows(enclosing(tree, bodies, sent), sent):
        reader.graph.flow(given[body], cell)
