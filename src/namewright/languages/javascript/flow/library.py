"""The standard library's objects, and the steps that the models of its functions are made of."""

from collections.abc import Callable
from functools import partial

from namewright.languages.javascript.flow.graph import NOTHING
from namewright.languages.javascript.flow.heap import (
    ELEMENTS,
    ENTRY_KEYS,
    ENTRY_VALUES,
    Call,
    Heap,
)
from namewright.languages.javascript.flow.sinks import Sinks

HOOKS = frozenset({b"toString", b"toJSON", b"valueOf"})

Model = Callable[["Library", Call], None]


def models(table: dict[bytes, Model], names: str, prefix: str = "") -> Callable[[Model], Model]:
    """Enters the decorated function in `table` under each of the space-separated names."""

    def register(model: Model) -> Model:
        table.update(dict.fromkeys(((prefix + name).encode() for name in names.split()), model))
        return model

    return register


class Library:
    """A promise or a proxy is taken for the value inside it, and a copy of an array for the array."""

    def __init__(self, heap: Heap, sinks: Sinks, statics: dict[bytes, Model]) -> None:
        global_object = heap.global_object
        self.heap, self.sinks, self.flow = heap, sinks, heap.graph.flow
        self.thrown = heap.graph.new_cell()
        self.caught = self.either(self.thrown)
        self.module = heap.new_object()  # this file's exports
        self.listeners = heap.new_object()  # by the event's name, whatever the emitter
        # An object's cell, a key, and the cell of a function under it that the engine calls, as a getter is.
        self.hooks: list[tuple[int, bytes, int]] = []
        self.applied_descriptors: set[int] = set()  # those of compiled classes, whose keys are known
        self._objects = {b"": global_object, b"Function.prototype": heap.function_prototype}
        self._objects |= dict.fromkeys((b"globalThis", b"window", b"self", b"global"), global_object)
        self._objects |= dict.fromkeys((b"exports", b"module.exports"), self.module)
        for path in list(self._objects)[1:]:
            self._attach(path)
        self.flow(self.global_named(b"Function"), heap.field(heap.function_prototype, b"constructor"))
        self.function_call = self.global_named(b"Function.prototype.call")
        for path, model in statics.items():
            heap.natives[self.global_named(path)] = partial(model, self)

    def global_named(self, path: bytes) -> int:
        if path not in self._objects:
            self._objects[path] = self.heap.new_object()
            self._attach(path)
        return self._objects[path]

    def _attach(self, path: bytes) -> None:
        owner, _, key = path.rpartition(b".")
        self.flow(self._objects[path], self.heap.field(self.global_named(owner), key))

    def elements(self, cell: int) -> int:
        return self.heap.loaded(cell, ELEMENTS)

    def either(self, *cells: int) -> int:
        union = self.heap.graph.new_cell()
        for cell in cells:
            self.flow(cell, union)
        return union

    def pair(self, key: int, value: int) -> int:
        pair = self.heap.new_collection()
        self.heap.fill(pair, (key, value), NOTHING)
        return pair

    def give_collection(self, call: Call, *elements: int) -> int:
        collection = self.heap.new_collection(*elements)
        self.flow(collection, call.result)
        return collection

    def give_alike(self, call: Call, *elements: int) -> None:
        """A new collection of the receiver's class."""
        collection = self.give_collection(call, *elements)
        self.heap.load(call.this, b"constructor", self.heap.field(collection, b"constructor"))

    def call_back(self, callback: int, *arguments: int, this: int = NOTHING) -> int:
        """Returns the cell of the callback's result."""
        result = self.heap.graph.new_cell()
        self.heap.call(callback, Call(this, arguments, result=result))
        return result

    def applied(self, call: Call) -> Call:
        """`f.apply(a, b)` as `f` sees it."""
        return Call(call.argument(0), (), self.elements(call.argument(1)), call.result)

    def visit(self, call: Call) -> int:
        """Calls back as `forEach` does."""
        value = self.elements(call.this)
        self.heap.load(call.this, ENTRY_VALUES, value)
        key = self.heap.loaded(call.this, ENTRY_KEYS)
        return self.call_back(call.argument(0), value, key, call.this, this=call.argument(1))


def shifted(call: Call) -> Call:
    """`f.call(a, b)` as `f` sees it."""
    return Call(call.argument(0), call.arguments[1:], call.spread, call.result)
