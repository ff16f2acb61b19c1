"""Reads a much-shared helper again for one call at a time, which tells its callers apart.

`each`, `extend` or `once` passes nothing on when its cells are crowded. A copy with cells of its own does.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from namewright.languages.javascript.flow.heap import Call, Heap
from namewright.languages.javascript.flow.reader import Reader, rows

LARGEST_HELPER = 400  # nodes
# How many rows each round may do again. A helper calls another, or takes what another gave, in the next.
_ROWS = (2_000, 1_000, 500)
_DEEPEST = 2  # properties between an argument and the function that it carries

_Site = tuple[int, Call]  # a helper and a call of it
_Rows = list[tuple[Callable[..., object], list[Any]]]


def copy_shared_helpers(reader: Reader) -> dict[int, int]:
    """Returns, for the copy of each function, the original's node."""
    heap, tree = reader.heap, reader.tree
    starts = _crowded_helpers(reader)
    if not starts:
        return {}
    bodies = _rows_by_helper(reader, starts)
    free = set(reader.cells.free_variables.tolist())
    waiting: list[_Site] = []
    originals: dict[int, int] = {}
    for budget in _ROWS:
        for helper in starts:
            callers = heap.callers.pop(helper, ())
            waiting += ((helper, call) for callee, call in callers if callee not in heap.graph.crowded)
        sites, waiting = _nearest_to_sinks_first(reader, waiting), []
        known: dict[tuple[int, int], bool] = {}
        for helper, call in sites:
            if len(bodies[helper]) > budget or not _carry(heap, call.arguments_from(0), _DEEPEST, known):
                waiting.append((helper, call))
                continue
            budget -= len(bodies[helper])
            stop = int(tree.stop[helper])
            own = {helper, *range(starts[helper], stop)} - free
            offset = heap.graph.new_cells(stop - helper) - helper
            for action, row in bodies[helper]:
                action(*(_moved(item, own, offset) for item in row))
            originals |= {cell + offset: cell for cell in heap.functions.keys() & own}
            heap.call(helper + offset, call)
        heap.graph.solve()
    return originals


def _nearest_to_sinks_first(reader: Reader, sites: list[_Site]) -> list[_Site]:
    """By distance in the source, as a guess at which calls matter. A call made by a copy is the nearest."""
    sinks, size = reader.sinks, len(reader.tree)
    cells = np.array([*sinks.name, *sinks.text, *sinks.inspected], int)
    places = np.union1d(cells[(cells >= 0) & (cells < size)], [-size, 2 * size])
    nodes = np.array([call.result for _, call in sites], int)
    is_written = (nodes >= 0) & (nodes < size)
    after = np.searchsorted(places, nodes * is_written)
    distances = np.minimum(places[after] - nodes, nodes - places[after - 1]) * is_written
    return [sites[index] for index in np.argsort(distances, kind="stable").tolist()]


def _carry(heap: Heap, cells: Iterable[int], depth: int, known: dict[tuple[int, int], bool]) -> bool:
    """Whether one of the cells holds a function or an instance, or an object with one inside."""
    for cell in cells:
        for value in heap.graph.values(cell):
            if value in heap.functions or value in heap.constructor_of:
                return True
            if depth and (value, depth) not in known:
                known[value, depth] = _carry(heap, heap.written.get(value, ()), depth - 1, known)
            if known.get((value, depth)):
                return True
    return False


def _crowded_helpers(reader: Reader) -> dict[int, int]:
    """The small functions that too many values go through, each with the first cell after its name."""
    tree, heap, graph = reader.tree, reader.heap, reader.graph
    nodes = np.array(sorted(heap.callers), np.int32)
    nodes = nodes[nodes < len(tree)]
    firsts = np.maximum(reader.cells.child(nodes, "parameter"), reader.cells.child(nodes, "parameters"))
    is_small = (firsts >= 0) & (tree.stop[nodes] - nodes <= LARGEST_HELPER)
    starts, reach = {}, 0
    for node, first, stop in rows(nodes[is_small], firsts[is_small], tree.stop[nodes[is_small]]):
        function = heap.functions[node]
        is_busy = max(function.rest, function.arguments) >= 0 and len(heap.callers[node]) > graph.capacity
        is_shared = is_busy or not graph.crowded.isdisjoint(function.parameters)
        if node >= reach and is_shared and node not in heap.shortcuts:
            starts[node], reach = first, stop
    return starts


def _rows_by_helper(reader: Reader, starts: dict[int, int]) -> dict[int, _Rows]:
    helper_of = np.full(len(reader.tree) + 1, -1, np.int32)
    for helper, start in starts.items():
        helper_of[start : reader.tree.stop[helper]] = helper
    helper_of[reader.cells.free_variables] = -1
    bodies: dict[int, _Rows] = defaultdict(list)
    for action, columns, places in reader.steps:
        helpers = np.maximum.reduce([helper_of[cells] for cells in places])
        chosen = np.flatnonzero(helpers >= 0)
        picked = (
            [column[index] for index in chosen.tolist()]
            if isinstance(column, list)
            else column[chosen].tolist()
            for column in columns
        )
        for helper, *row in zip(helpers[chosen].tolist(), *picked, strict=True):
            bodies[helper].append((action, row))
    return bodies


def _moved(item: object, own: set[int], offset: int) -> object:
    if isinstance(item, list):
        return [cell + offset if cell in own else cell for cell in item]
    return item + offset if type(item) is int and item in own else item
