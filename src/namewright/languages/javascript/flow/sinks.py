"""The places where a program looks at a function's name or text, and the functions that reach them."""

from collections import defaultdict
from dataclasses import dataclass, field

from namewright.languages.javascript.flow.heap import ELEMENTS, UNKNOWN, Heap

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
        reached = _trace_through_properties(heap, self.name, self.maybe_name)
        cells = self.inspected
        for _ in range(_INSPECTED_LEVELS):
            shown = heap.graph.trace(near=cells)
            reached |= shown | {heap.constructor_of[value] for value in shown & heap.constructor_of.keys()}
            cells = [heap.any_field(value) for value in shown & heap.written]
        return reached & heap.functions.keys()

    def stringified_functions(self, heap: Heap) -> set[int]:
        found = reached = _trace_through_properties(heap, self.text, self.maybe_text)
        while arrays := found & heap.collections & heap.written:  # an array's text is that of its elements
            found = heap.graph.trace(near=map(heap.any_field, arrays)) - reached
            reached |= found
        # On a function with no properties of its own, a computed call can only be of a built-in method.
        reached |= heap.graph.trace(near=self.computed_call) - heap.written
        return reached & heap.functions.keys()


def _trace_through_properties(heap: Heap, far: list[int], near: list[int]) -> set[int]:
    """Also follows a named property of a crowded cell, as in `this.constructor.name` with many subclasses."""
    graph = heap.graph
    reached = graph.trace(far=far)
    bases = defaultdict(list)
    for base in graph.crowded:
        for key, target in heap.loads_from(base):
            if target in reached and key not in (UNKNOWN, ELEMENTS):
                bases[key].append(base)
    fields = [
        cell for key, cells in bases.items() for cell in heap.existing_fields(graph.trace(far=cells), key)
    ]
    return reached | graph.trace(near=[*near, *fields])
