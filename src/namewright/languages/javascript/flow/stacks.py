"""The functions that a program finds on its own call stack. This needs the solved graph."""

import numpy as np

from namewright.languages.javascript.flow.cells import MEMBERS
from namewright.languages.javascript.flow.reader import Reader, cell_list, rows
from namewright.syntax.tree import Indices

_FURTHEST = 200  # cells between an error and the read of its stack


def read_call_stacks(reader: Reader) -> None:
    """`f.caller` is whatever calls `f`. A stack trace made in `f` shows `f` and then that caller."""
    cells = reader.cells

    def callers(function: int) -> list[int]:
        return cell_list(cells.function_at(_call_sites(reader, function)))

    members = cells.members_named(b"caller")
    for member, base in rows(members, cells.of_child(members, "object")):
        for function in reader.graph.values(base):
            for caller in callers(function):
                reader.graph.flow(caller, member)

    for function in _tracing_functions(reader):
        reader.sinks.name += function, *callers(function)


def _call_sites(reader: Reader, function: int) -> Indices:
    sites = [call.result for _, call in reader.heap.callers.get(function, ())]
    return np.array([site for site in sites if 0 <= site < len(reader.tree)], np.int32)


def _tracing_functions(reader: Reader) -> list[int]:
    """Those that make an error whose stack is read."""
    tree, cells, bindings = reader.tree, reader.cells, reader.bindings
    stacks = cells.members_named(b"stack")
    # One that is only put in a property, as in `this.stack = new Error().stack`, is for people to read.
    stacks = stacks[~tree.is_kind(*MEMBERS, at=cells.child(tree.parent[stacks], "left"))]
    patterns = np.array(reader.sinks.stack, np.int32)
    patterns = patterns[(patterns >= 0) & (patterns < len(tree))]
    reads = np.append(stacks, patterns)
    if not len(reads):
        return []
    errors = bindings.use_node[bindings.uses_named("Error", "TypeError", "RangeError", "SyntaxError")]
    errors = errors[~tree.is_kind("binary_expression", at=tree.parent[errors])]  # `instanceof` makes none
    makers = cells.function_at(errors)
    origins = _origins(reader, cell_list(np.append(cells.of_child(stacks, "object"), patterns)))
    is_read = np.isin(makers, cells.function_at(reads)) | np.isin(tree.parent[errors], origins)

    # A `catch` could get any error of the file. It is taken to get those of what its `try` calls.
    clauses = tree.find("catch_clause")
    clauses = clauses[np.isin(cells.of_child(clauses, "parameter"), origins)]
    if len(clauses):
        is_tried = tree.within(cells.child(tree.parent[clauses], "body"))
        called = [maker for maker in cell_list(makers) if is_tried[_call_sites(reader, maker)].any()]
        is_read |= np.isin(makers, called)
    return cell_list(makers[is_read])


def _origins(reader: Reader, cells: list[int]) -> list[int]:
    """An error is no value in the graph, so its way is followed back by the edges alone."""
    origins: set[int] = set()
    for cell in cells:
        order = [cell]
        for current in order:
            if len(order) < _FURTHEST and current != reader.library.caught:
                order += set(reader.graph.sources(current)).difference(order)
        origins.update(order)
    return sorted(origins)
