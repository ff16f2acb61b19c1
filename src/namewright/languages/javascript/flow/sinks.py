"""The places where a program looks at a function's name or text, and the functions that reach them."""

from dataclasses import dataclass, field

from namewright.languages.javascript.flow.heap import PROTO, UNKNOWN, Heap
from namewright.languages.javascript.flow.search import trace

_INSPECTED_LEVELS = 3  # `console.log` shows a value, its properties and theirs


@dataclass
class Sinks:
    """Lists of cells. What certainly asks for a name or a text is traced further than what merely might."""

    name: list[int] = field(default_factory=list)  # `f.name`
    maybe_name: list[int] = field(default_factory=list)  # `f[key]`
    text: list[int] = field(default_factory=list)  # `f.toString()`
    maybe_text: list[int] = field(default_factory=list)  # `a + f`
    maybe_number: list[int] = field(default_factory=list)  # `a + o.x`, where some `.x` is computed with
    computed_call: list[int] = field(default_factory=list)  # `f[key]()`
    inspected: list[int] = field(default_factory=list)  # `console.log({f})`
    stack: list[int] = field(default_factory=list)  # `const {stack} = error`

    def read(self, base: int, key: bytes) -> None:
        if key == b"name":
            self.name.append(base)
        elif key == b"stack":
            self.stack.append(base)
        elif key == UNKNOWN:
            self.maybe_name.append(base)

    def expose(self, cell: int) -> None:
        """Hands the cell to code that cannot be read here."""
        self.inspected.append(cell)
        self.maybe_text.append(cell)

    def named_functions(self, heap: Heap) -> set[int]:
        reached = trace(heap, self.name, self.maybe_name)
        # An object with no name of its own has that of a function that it inherits from.
        reached |= heap.graph.trace(heap.existing_fields(reached - heap.functions.keys(), PROTO))
        cells = self.inspected
        for _ in range(_INSPECTED_LEVELS):
            shown = heap.graph.trace(cells)
            reached |= shown | {heap.constructor_of[value] for value in shown & heap.constructor_of.keys()}
            cells = _properties(heap, shown)
        return reached & heap.functions.keys()

    def stringified_functions(self, heap: Heap) -> set[int]:
        found = reached = trace(heap, self.text, self.maybe_text) | heap.graph.trace(self.maybe_number)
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
