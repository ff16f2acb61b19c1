"""What the standard library does with the objects and functions that it is given."""

from collections.abc import Callable
from functools import partial

from namewright.languages.javascript.flow.graph import NOTHING
from namewright.languages.javascript.flow.heap import (
    ELEMENTS,
    ENTRY_KEYS,
    ENTRY_VALUES,
    PROTO,
    UNKNOWN,
    Call,
    Function,
    Heap,
)
from namewright.languages.javascript.flow.sinks import Sinks

Model = Callable[["Library", Call], None]

METHODS: dict[bytes, Model] = {}  # by name, whatever the receiver
_GLOBALS: dict[bytes, Model] = {}  # by dotted path


def _models(table: dict[bytes, Model], names: str, prefix: str = "") -> Callable[[Model], Model]:
    def register(model: Model) -> Model:
        table.update(dict.fromkeys(((prefix + name).encode() for name in names.split()), model))
        return model

    return register


_method, _global = partial(_models, METHODS), partial(_models, _GLOBALS)


class Library:
    """A promise or a proxy is taken for the value inside it, and a copy of an array for the array."""

    def __init__(self, heap: Heap, sinks: Sinks, global_object: int) -> None:
        self.heap, self.sinks, self.flow = heap, sinks, heap.graph.flow
        self.thrown = heap.graph.new_cell()
        self.module = heap.new_object()  # this file's exports
        self._objects = {b"": global_object, b"Function.prototype": heap.function_prototype}
        self._objects |= dict.fromkeys((b"globalThis", b"window", b"self", b"global"), global_object)
        self._objects |= dict.fromkeys((b"exports", b"module.exports"), self.module)
        for path in list(self._objects)[1:]:
            self._attach(path)
        for path, model in _GLOBALS.items():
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

    def call_back(self, callback: int, *arguments: int, this: int = NOTHING) -> int:
        """Returns the cell of the callback's result."""
        result = self.heap.graph.new_cell()
        self.heap.call(callback, Call(this, arguments, result=result))
        return result

    def visit(self, call: Call) -> int:
        """Calls back as `forEach` does."""
        value = self.elements(call.this)
        self.heap.load(call.this, ENTRY_VALUES, value)
        key = self.heap.loaded(call.this, ENTRY_KEYS)
        return self.call_back(call.argument(0), value, key, call.this, this=call.argument(1))


def shifted(call: Call) -> Call:
    """`f.call(a, b)` as `f` sees it."""
    return Call(call.argument(0), call.arguments[1:], call.spread, call.result)


@_method("call")
def _call(library: Library, call: Call) -> None:
    library.heap.call(call.this, shifted(call))


@_method("apply")
def _apply(library: Library, call: Call) -> None:
    library.heap.call(call.this, Call(call.argument(0), (), library.elements(call.argument(1)), call.result))


@_method("bind")
def _bind(library: Library, call: Call) -> None:
    library.flow(call.this, call.result)  # a bound function's name holds its target's
    spread = NOTHING
    if len(call.arguments) > 1:
        rest = library.heap.new_collection()
        library.flow(library.heap.new_function(Function(rest=rest)), call.result)
        spread = library.elements(rest)
    library.heap.call(call.this, Call(call.argument(0), call.arguments[1:], spread))


@_method("toString toLocaleString")
def _to_string(library: Library, call: Call) -> None:
    if not call.arguments:  # a radix or an encoding shows that the receiver is no function
        library.sinks.text.append(call.this)


@_method("join")
def _join(library: Library, call: Call) -> None:
    library.sinks.maybe_text += library.elements(call.this), call.argument(0)


@_method("test exec match search startsWith endsWith localeCompare padStart padEnd encode write")
@_global("String RegExp Symbol Symbol.for String.raw Blob Buffer.from btoa escape alert parseInt parseFloat")
@_global("encodeURI encodeURIComponent Error TypeError RangeError SyntaxError JSON.parse")
def _convert_arguments(library: Library, call: Call) -> None:
    library.sinks.maybe_text += call.arguments_from(0)


@_method("replace replaceAll")
def _replace(library: Library, call: Call) -> None:
    library.sinks.maybe_text += call.argument(0), library.call_back(call.argument(1))


@_method("push")
def _push(library: Library, call: Call) -> None:
    for argument in call.arguments_from(0):
        library.heap.store(call.this, ELEMENTS, argument)


@_method("slice reverse toReversed unshift splice toSpliced fill with copyWithin take drop toArray")
def _rearrange(library: Library, call: Call) -> None:
    library.heap.store(call.this, ELEMENTS, library.elements(call.this))
    library.flow(call.this, call.result)
    _push(library, call)


@_method("concat flat union")
def _concat(library: Library, call: Call) -> None:
    parts = library.either(*call.arguments_from(0)) if call.arguments else library.elements(call.this)
    library.heap.store(call.this, ELEMENTS, parts)
    library.heap.store(call.this, ELEMENTS, library.elements(parts))
    library.flow(call.this, call.result)


@_method("pop shift at deref")
def _take_element(library: Library, call: Call) -> None:
    library.heap.load(call.this, ELEMENTS, call.result)


@_method("get")
def _get(library: Library, call: Call) -> None:
    library.heap.load(call.this, ENTRY_VALUES, call.result)


@_method("set")
def _set(library: Library, call: Call) -> None:
    library.heap.store(call.this, ENTRY_KEYS, call.argument(0))
    library.heap.store(call.this, ENTRY_VALUES, call.argument(1))
    library.flow(call.this, call.result)


@_method("keys")
def _keys(library: Library, call: Call) -> None:
    library.give_collection(call, library.heap.loaded(call.this, ENTRY_KEYS))


@_method("values")
def _values(library: Library, call: Call) -> None:
    library.give_collection(call, library.elements(call.this), library.heap.loaded(call.this, ENTRY_VALUES))


@_method("entries")
def _entries(library: Library, call: Call) -> None:
    library.flow(call.this, call.result)
    library.give_collection(call, library.pair(NOTHING, library.elements(call.this)))


@_method("add")
def _add(library: Library, call: Call) -> None:
    _push(library, call)
    library.flow(call.this, call.result)


@_method("next")
def _next(library: Library, call: Call) -> None:
    _push(library, call)
    library.give_collection(call, library.elements(call.this))


@_method("forEach some every findIndex findLastIndex")
def _for_each(library: Library, call: Call) -> None:
    library.visit(call)


@_method("find findLast")
def _find(library: Library, call: Call) -> None:
    library.visit(call)
    _take_element(library, call)


@_method("filter")
def _filter(library: Library, call: Call) -> None:
    library.visit(call)
    library.give_collection(call, library.elements(call.this))


@_method("map")
def _map(library: Library, call: Call) -> None:
    library.give_collection(call, library.visit(call))


@_method("flatMap")
def _flat_map(library: Library, call: Call) -> None:
    mapped = library.visit(call)
    library.give_collection(call, mapped, library.elements(mapped))


@_method("sort toSorted")
def _sort(library: Library, call: Call) -> None:
    element = library.elements(call.this)
    library.call_back(call.argument(0), element, element)
    library.heap.store(call.this, ELEMENTS, element)
    library.flow(call.this, call.result)
    if not call.arguments:  # the default order is by text
        library.sinks.maybe_text.append(element)


@_method("reduce reduceRight")
def _reduce(library: Library, call: Call) -> None:
    element = library.elements(call.this)
    library.flow(call.arguments[1] if len(call.arguments) > 1 else element, call.result)
    library.flow(library.call_back(call.argument(0), call.result, element, NOTHING, call.this), call.result)


@_method("then")
def _then(library: Library, call: Call) -> None:
    library.flow(library.call_back(call.argument(0), call.this), call.result)
    library.flow(library.call_back(call.argument(1), library.thrown), call.result)


@_method("catch")
def _catch(library: Library, call: Call) -> None:
    library.flow(call.this, call.result)
    library.flow(library.call_back(call.argument(0), library.thrown), call.result)


@_method("finally valueOf")
def _give_receiver(library: Library, call: Call) -> None:
    library.flow(call.this, call.result)


@_global("Function.prototype.toString Function.toString Object.toString")
def _function_to_string(library: Library, call: Call) -> None:
    library.sinks.text.append(call.this)


@_global("Function eval")
def _compile(library: Library, call: Call) -> None:
    _convert_arguments(library, call)
    code = library.heap.new_object()
    library.heap.natives[code] = partial(_expose_arguments, library)
    library.flow(code, call.result)


def _expose_arguments(library: Library, call: Call) -> None:
    for cell in call.arguments_from(0):
        library.sinks.expose(cell)


@_global("log info warn error debug dir table trace", "console.")
def _inspect(library: Library, call: Call) -> None:
    library.sinks.inspected += call.arguments_from(0)


@_global(
    "Object Object.freeze Object.seal Object.preventExtensions Promise.resolve Promise.all Iterator.from"
)
def _give_argument(library: Library, call: Call) -> None:
    library.flow(call.argument(0), call.result)


@_global("Promise.race Promise.any")
def _race(library: Library, call: Call) -> None:
    library.heap.load(call.argument(0), ELEMENTS, call.result)


@_global("Promise.allSettled")
def _all_settled(library: Library, call: Call) -> None:
    library.give_collection(
        call, library.heap.new_collection(library.elements(call.argument(0)), library.thrown)
    )


@_global("Promise.reject")
def _reject(library: Library, call: Call) -> None:
    library.flow(call.argument(0), library.thrown)


@_global("Promise")
def _promise(library: Library, call: Call) -> None:
    settlers = (library.heap.new_function(Function([cell])) for cell in (call.result, library.thrown))
    library.call_back(call.argument(0), *settlers)


@_global("setTimeout setInterval setImmediate process.nextTick")
def _schedule(library: Library, call: Call) -> None:
    library.heap.call(call.argument(0), Call(NOTHING, (), library.either(*call.arguments_from(1))))


@_global("Proxy")
def _proxy(library: Library, call: Call) -> None:
    _give_argument(library, call)
    library.call_back(library.heap.loaded(call.argument(1), UNKNOWN), call.argument(0))


@_global("Array Array.of WeakRef")
def _array_of(library: Library, call: Call) -> None:
    library.give_collection(call, *call.arguments_from(0))


@_global("Array.from Array.fromAsync")
def _array_from(library: Library, call: Call) -> None:
    element = library.heap.loaded(call.argument(0), UNKNOWN)
    library.give_collection(
        call, library.call_back(call.arguments[1], element) if call.arguments[1:] else element
    )


@_global("Set WeakSet")
def _new_set(library: Library, call: Call) -> None:
    collection = library.give_collection(call, library.elements(call.argument(0)))
    library.flow(library.heap.any_field(collection), library.heap.field(collection, ENTRY_KEYS))


@_global("Map WeakMap")
def _new_map(library: Library, call: Call) -> None:
    heap, entry = library.heap, library.elements(call.argument(0))
    collection = library.give_collection(call)
    keys, values = heap.field(collection, ENTRY_KEYS), heap.field(collection, ENTRY_VALUES)
    heap.load(entry, b"0", keys)
    heap.load(entry, b"1", values)
    heap.fill(collection, (), library.pair(keys, values))


@_global("Object.values")
def _object_values(library: Library, call: Call) -> None:
    library.give_collection(call, library.heap.loaded(call.argument(0), UNKNOWN))


@_global("Object.entries")
def _object_entries(library: Library, call: Call) -> None:
    library.give_collection(call, library.pair(NOTHING, library.heap.loaded(call.argument(0), UNKNOWN)))


@_global("Object.fromEntries")
def _from_entries(library: Library, call: Call) -> None:
    library.flow(library.heap.new_object(), call.result)
    library.heap.store(call.result, UNKNOWN, library.heap.loaded(library.elements(call.argument(0)), b"1"))


@_global("Object.assign Object.setPrototypeOf Reflect.setPrototypeOf")
def _inherit(library: Library, call: Call) -> None:
    """Copying another object's properties comes to the same as inheriting them."""
    _give_argument(library, call)
    for source in call.arguments_from(1):
        library.heap.store(call.argument(0), PROTO, source)


@_global("Object.create")
def _create(library: Library, call: Call) -> None:
    created = library.heap.new_object()
    library.flow(created, call.result)
    library.heap.store(created, PROTO, call.argument(0))
    _define(library, created, UNKNOWN, library.heap.loaded(call.argument(1), UNKNOWN))


@_global("Object.getPrototypeOf Reflect.getPrototypeOf")
def _get_prototype(library: Library, call: Call) -> None:
    _give_argument(library, call)
    library.heap.load(call.argument(0), PROTO, call.result)


def _define(library: Library, target: int, key: bytes, descriptor: int) -> None:
    heap = library.heap
    heap.store(target, key, heap.loaded(descriptor, b"value"))
    heap.store(target, key, library.call_back(heap.loaded(descriptor, b"get"), this=target))


@_global("Object.defineProperty Reflect.defineProperty")
def _define_property(library: Library, call: Call) -> None:
    _give_argument(library, call)
    _define(library, call.argument(0), call.key, call.argument(2))


@_global("Object.defineProperties")
def _define_properties(library: Library, call: Call) -> None:
    _give_argument(library, call)
    _define(library, call.argument(0), UNKNOWN, library.heap.loaded(call.argument(1), UNKNOWN))


def _descriptor(library: Library, call: Call) -> int:
    library.sinks.read(call.argument(0), call.key)
    descriptor = library.heap.new_object()
    library.heap.store(descriptor, UNKNOWN, library.heap.loaded(call.argument(0), call.key))
    return descriptor


@_global("Object.getOwnPropertyDescriptor Reflect.getOwnPropertyDescriptor")
def _get_descriptor(library: Library, call: Call) -> None:
    library.flow(_descriptor(library, call), call.result)


@_global("Object.getOwnPropertyDescriptors")
def _get_descriptors(library: Library, call: Call) -> None:
    library.flow(library.heap.new_object(), call.result)
    library.heap.store(call.result, UNKNOWN, _descriptor(library, call))


@_global("Reflect.get")
def _reflect_get(library: Library, call: Call) -> None:
    library.sinks.read(call.argument(0), call.key)
    library.heap.load(call.argument(0), call.key, call.result)


@_global("Reflect.set")
def _reflect_set(library: Library, call: Call) -> None:
    library.heap.store(call.argument(0), call.key, call.argument(2))


@_global("Reflect.apply")
def _reflect_apply(library: Library, call: Call) -> None:
    _apply(library, shifted(call))


@_global("Reflect.construct")
def _reflect_construct(library: Library, call: Call) -> None:
    spread = library.elements(call.argument(1))
    library.heap.call(call.argument(2), Call(NOTHING, (), result=call.result, constructs=True))
    library.heap.call(call.argument(0), Call(NOTHING, (), spread, call.result, constructs=True))
    library.heap.call(call.argument(0), Call(call.result, ()))
