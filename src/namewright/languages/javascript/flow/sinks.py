"""The places where a program looks at a function's name or text, and the functions that reach them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import islice

from namewright.languages.javascript.flow.graph import NOTHING
from namewright.languages.javascript.flow.heap import PROTO, UNKNOWN, Heap

_FEW = 16
_MOSTLY = 4  # functions for each other value
_CLOSE = 8  # cells
_SEARCH_STEPS, _LEAST_STEPS = 1_000_000, 50  # shared among the sinks, and for each
_INSPECTED_LEVELS = 3  # `console.log` shows a value, its properties and theirs


@dataclass
class Sinks:
    """Lists of cells. What certainly asks for a name or a text is traced further than what merely might."""

    name: list[int] = field(default_factory=list)  # `f.name`
    maybe_name: list[int] = field(default_factory=list)  # `f[key]`
    text: list[int] = field(default_factory=list)  # `f.toString()`
    maybe_text: list[int] = field(default_factory=list)  # `a + f`
    computed_call: list[int] = field(default_factory=list)  # `f[key]()`
    inspected: list[int] = field(default_factory=list)  # `console.log({f})`

    def read(self, base: int, key: bytes) -> None:
        if key == b"name":
            self.name.append(base)
        elif key == UNKNOWN:
            self.maybe_name.append(base)

    def expose(self, cell: int) -> None:
        """Hands the cell to code that cannot be read here."""
        self.inspected.append(cell)
        self.maybe_text.append(cell)

    def named_functions(self, heap: Heap) -> set[int]:
        reached = _trace(heap, self.name, self.maybe_name)
        # An object with no name of its own has that of a function that it inherits from.
        reached |= heap.graph.trace(heap.existing_fields(reached - heap.functions.keys(), PROTO))
        cells = self.inspected
        for _ in range(_INSPECTED_LEVELS):
            shown = heap.graph.trace(cells)
            reached |= shown | {heap.constructor_of[value] for value in shown & heap.constructor_of.keys()}
            cells = _properties(heap, shown)
        return reached & heap.functions.keys()

    def stringified_functions(self, heap: Heap) -> set[int]:
        found = reached = _trace(heap, self.text, self.maybe_text)
        while arrays := found & heap.collections:  # an array's text is that of its elements
            found = heap.graph.trace(_properties(heap, arrays)) - reached
            reached |= found
        # On a function with no properties of its own, a computed call can only be of a built-in method.
        reached |= heap.graph.trace(self.computed_call) - heap.written.keys()
        return reached & heap.functions.keys()


def _properties(heap: Heap, cells: set[int]) -> list[int]:
    """For each value among these cells, the cell of all its properties."""
    properties = [heap.any_field(cell) for cell in sorted(cells) if cell in heap.graph.values(cell)]
    heap.graph.solve()
    return properties


def _trace(heap: Heap, certain: list[int], possible: list[int]) -> set[int]:
    graph = heap.graph
    searched = set(certain) - {NOTHING}
    starved = [
        sink
        for sink in set(possible) - {NOTHING}
        if not graph.values(sink) and not graph.crowded.isdisjoint(islice(graph.upstream(sink), _CLOSE))
    ]
    steps = max(_SEARCH_STEPS // (len(searched) + len(starved) + 1), _LEAST_STEPS)

    def upstream(cell: int) -> Iterator[int]:
        return islice(graph.upstream(cell), steps)

    @cache
    def objects_in(base: int) -> set[int]:
        return {value for cell in upstream(base) for value in graph.values(cell)}

    starts = [*certain, *possible]
    for sink in searched:
        cells = _if_functions(heap, upstream(sink), tolerance=_FEW)
        starts += cells
        # A property of what got no further than a crowded cell, as in `this.constructor.name`.
        for base, key in (heap.named_loads[cell] for cell in cells if cell in heap.named_loads):
            if not graph.values(base):
                starts += heap.existing_fields(objects_in(base), key)
    for sink in starved:
        starts += _if_functions(heap, upstream(sink), tolerance=0)
    return graph.trace(starts)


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
