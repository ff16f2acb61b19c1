"""Follows a read of a name or a text back to its functions, past crowded cells where that is telling."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, islice

from namewright.languages.javascript.flow.graph import NOTHING
from namewright.languages.javascript.flow.heap import PROTO, Heap

_FEW = 16
_MOSTLY = 4  # functions for each other value
_CLOSE = 8  # cells
_ALIASES = 2  # a property, and a variable that it is put in
_SEARCH_STEPS, _LEAST_STEPS = 1_000_000, 50  # shared among the sinks, and for each


def trace(heap: Heap, certain: list[int], possible: list[int]) -> set[int]:
    """The cells, values among them, that reach those that certainly or possibly ask for a name or a text."""
    graph = heap.graph
    searched = set(certain) - {NOTHING}
    empty = {
        sink: list(islice(graph.upstream(sink), _CLOSE))
        for sink in set(possible) - {NOTHING}
        if not graph.values(sink)
    }
    starved = [sink for sink, close in empty.items() if not graph.crowded.isdisjoint(close)]
    far = _Search(heap, max(_SEARCH_STEPS // (len(searched) + len(starved) + 1), _LEAST_STEPS))
    near = _Search(heap, _LEAST_STEPS)

    starts = [*certain, *possible]
    for sink in searched:
        cells = _if_functions(heap, far.upstream(sink), tolerance=_FEW)
        lost = far.lost_properties(cells)
        starts += cells + lost
        for cell in graph.crowded.intersection(lost):  # as `constructor` is, deep in a hierarchy
            starts += _if_functions(heap, near.upstream(cell), tolerance=_FEW)
        starts += _if_functions(heap, near.upstream_of_lost(cells[:_CLOSE]), tolerance=_FEW)
    for sink in starved:
        starts += _if_functions(heap, far.upstream(sink), tolerance=0)
    # `"" + task.run`, for more tasks than one cell holds.
    holds_function = cache(heap.holds_function)
    for cell in heap.named_loads.keys() & {cell for close in empty.values() for cell in close[:_ALIASES]}:
        if holds_function(heap.named_loads[cell][1]):
            starts += _if_functions(heap, near.upstream_of_lost([cell]), tolerance=0)
    return graph.trace(starts)


class _Search:
    def __init__(self, heap: Heap, steps: int) -> None:
        self._heap, self._graph, self._steps = heap, heap.graph, steps
        self._objects: dict[tuple[int, bool], set[int]] = {}

    def upstream(self, cell: int) -> Iterator[int]:
        return islice(self._graph.upstream(cell), self._steps)

    def upstream_of_lost(self, cells: list[int]) -> Iterator[int]:
        return chain.from_iterable(map(self.upstream, self.lost_properties(cells, deep=True)))

    def lost_properties(self, cells: Iterable[int], *, deep: bool = False) -> list[int]:
        """The properties that these cells would have read, had the objects got past a crowded cell."""
        heap = self._heap
        return [
            cell
            for base, key in (heap.named_loads[cell] for cell in cells if cell in heap.named_loads)
            if deep or key == b"constructor" or not self._graph.values(base)
            for cell in heap.existing_fields(self._objects_in(base, deep), key)
        ]

    def _objects_in(self, base: int, deep: bool) -> set[int]:
        """`deep` adds prototypes, and what is itself a lost property, as in `this.options.task`."""
        if (base, deep) not in self._objects:
            heap, graph = self._heap, self._graph
            cells = list(self.upstream(base))
            # `new kind()` for many kinds, here or in a factory.
            made = [*cells, *(s for cell in graph.crossings.intersection(cells) for s in graph.sources(cell))]
            callees = (heap.constructions[cell] for cell in made if cell in heap.constructions)
            kinds = self._values_behind(callee for callee in callees if not graph.values(callee))
            objects = {heap.instance(kind) for kind in kinds & heap.functions.keys()}.union(
                *map(graph.values, cells)
            )
            if deep:
                objects |= self._values_behind(self.lost_properties(cells[:_CLOSE]))
                objects |= self._values_behind(heap.existing_fields(objects, PROTO))
            self._objects[base, deep] = objects
        return self._objects[base, deep]

    def _values_behind(self, cells: Iterable[int]) -> set[int]:
        upstream = islice(chain.from_iterable(map(self.upstream, cells)), self._steps * _CLOSE)
        return {value for cell in upstream for value in self._graph.values(cell)}


def _if_functions(heap: Heap, upstream: Iterator[int], *, tolerance: int) -> list[int]:
    """The cells upstream of a sink, unless they create too many values that are not functions.

    Code that takes objects of every sort, as a serialiser does, tests for functions before it reads on.
    """
    cells: list[int] = []
    functions = others = 0
    for cell in upstream:
        cells.append(cell)
        if cell in heap.functions:
            functions += 1
        elif cell in heap.graph.values(cell):
            others += 1
        if others > tolerance:
            return []
    is_mostly_functions = functions > heap.graph.capacity and functions >= _MOSTLY * others
    return cells if is_mostly_functions or functions + others <= tolerance else []
