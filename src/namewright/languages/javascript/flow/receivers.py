"""What can only be read once the graph is solved: who calls a function, and who inherits a hook."""

import numpy as np

from namewright.languages.intervals import enclosing
from namewright.languages.javascript.flow.cells import FUNCTIONS, MEMBERS
from namewright.languages.javascript.flow.heap import Call
from namewright.languages.javascript.flow.reader import Reader, cell_list, rows
from namewright.syntax.tree import Indices


def read_call_stacks(reader: Reader) -> None:
    """`f.caller` is whatever calls `f`. A stack trace made in `f` shows `f` and then that caller."""
    tree, cells, bindings = reader.tree, reader.cells, reader.bindings
    functions = cells.find(*FUNCTIONS)

    def callers(function: int) -> list[int]:
        sites = [call.result for _, call in reader.heap.callers.get(function, ())]
        nodes = np.array([site for site in sites if 0 <= site < len(tree)], np.int32)
        return cell_list(enclosing(tree, functions, nodes))

    members = _members_named(reader, b"caller")
    for member, base in rows(members, cells.of_child(members, "object")):
        for function in reader.graph.values(base):
            for caller in callers(function):
                reader.graph.flow(caller, member)

    errors = bindings.use_node[bindings.uses_named("Error")]
    errors = errors[~tree.is_kind("binary_expression", at=tree.parent[errors])]  # `instanceof` makes none
    stacks = _members_named(reader, b"stack")
    # One that is only put in a property, as in `this.stack = new Error().stack`, is for people to read.
    stacks = stacks[~tree.is_kind(*MEMBERS, at=cells.child(tree.parent[stacks], "left"))]
    reading = enclosing(tree, functions, stacks)
    for function in cell_list(np.intersect1d(reading, enclosing(tree, functions, errors))):
        reader.sinks.name += function, *callers(function)


def _members_named(reader: Reader, key: bytes) -> Indices:
    members = reader.cells.members
    named: Indices = members[reader.cells.member_keys(members) == key]
    return named


def read_inherited_hooks(reader: Reader) -> None:
    """A function that the engine calls also runs on all that inherits from its object."""
    heap, graph = reader.heap, reader.graph
    heirs = heap.heirs() if reader.library.hooks else {}
    for target, hook in reader.library.hooks:
        family = list(graph.values(target))
        for value in family:
            if len(family) <= graph.capacity:
                family += set(heirs.get(value, ())).difference(family)
        heap.call(hook, Call(reader.library.either(*family), ()))
