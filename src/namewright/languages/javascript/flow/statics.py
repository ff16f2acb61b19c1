"""What the global functions and constructors do. They go by dotted path, and aliases of them are followed."""

from functools import partial

from namewright.languages.javascript.flow.graph import NOTHING
from namewright.languages.javascript.flow.heap import (
    ACCESSORS,
    ELEMENTS,
    ENTRY_KEYS,
    ENTRY_VALUES,
    PROTO,
    UNKNOWN,
    Call,
    Function,
)
from namewright.languages.javascript.flow.library import HOOKS, Library, Model, models, shifted
from namewright.languages.javascript.flow.methods import METHODS

STATICS: dict[bytes, Model] = {}
_global = partial(models, STATICS)
NODE = "require."  # every other module is one object, `require` itself, with the functions of Node's modules


@_global("String RegExp Symbol Symbol.for String.raw Blob Buffer.from btoa escape alert parseInt parseFloat")
@_global("encodeURI encodeURIComponent JSON.parse")
@_global("Script runInThisContext runInNewContext runInContext Worker", NODE)
def _convert_arguments(library: Library, call: Call) -> None:
    library.sinks.maybe_text += call.arguments_from(0)


@_global("Error TypeError RangeError SyntaxError")
def _error(library: Library, call: Call) -> None:
    library.sinks.maybe_text.append(call.argument(0))
    library.flow(call.argument(1), call.result)  # it has the `cause` of its options


@_global("AggregateError")
def _aggregate_error(library: Library, call: Call) -> None:
    _error(library, shifted(call))
    library.flow(library.heap.new_object(), call.result)
    library.heap.store(call.result, b"errors", call.argument(0))


@_global("URLSearchParams Headers")
def _convert_properties(library: Library, call: Call) -> None:
    library.sinks.maybe_text.append(library.heap.loaded(call.argument(0), UNKNOWN))


@_global("structuredClone")
def _clone(library: Library, call: Call) -> None:
    """Its error quotes the function that it cannot clone."""
    _convert_arguments(library, call)
    _convert_properties(library, call)


@_global("CustomEvent")
def _custom_event(library: Library, call: Call) -> None:
    library.call_back(library.heap.loaded(library.listeners, call.key), call.argument(1))


@_global("require")
def _require(library: Library, call: Call) -> None:
    library.flow(library.global_named(b"require"), call.result)


@_global("inherits", NODE)
def _node_inherits(library: Library, call: Call) -> None:
    heap, heir, base = library.heap, call.argument(0), call.argument(1)
    heap.store(heir, b"super_", base)
    heap.store(heap.loaded(heir, b"prototype"), PROTO, heap.loaded(base, b"prototype"))


@_global("JSON.stringify")
def _stringify(library: Library, call: Call) -> None:
    """A replacer is shown every value, however deep."""
    if call.argument(1) != NOTHING:
        value = library.either(call.argument(0))
        library.heap.load(value, UNKNOWN, value)
        library.call_back(call.argument(1), NOTHING, value)


@_global("Function.prototype.toString Function.toString Object.toString")
def _function_to_string(library: Library, call: Call) -> None:
    library.sinks.text.append(call.this)


@_global("concat includes indexOf match replace search slice split substring trim", "String.prototype.")
def _borrow_from_string(library: Library, call: Call) -> None:
    library.sinks.maybe_text.append(call.this)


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
@_global("inspect format throws rejects equal strictEqual deepEqual deepStrictEqual", NODE)
@_global("notEqual notStrictEqual notDeepEqual notDeepStrictEqual ifError", NODE)
def _inspect(library: Library, call: Call) -> None:
    library.sinks.inspected += call.arguments_from(0)
    if b"%s" in call.key:  # a format string
        _convert_arguments(library, call)


@_global("promisify callbackify deprecate", NODE)
@_global("Object Object.freeze Object.seal Object.preventExtensions Iterator.from")
def _give_argument(library: Library, call: Call) -> None:
    library.flow(call.argument(0), call.result)


def _give_instance(library: Library, call: Call) -> None:
    """Called on a subclass, a built-in class's factory makes one of that subclass."""
    library.heap.load(call.this, b"prototype", call.result)


@_global("Promise.resolve Promise.all")
def _resolve(library: Library, call: Call) -> None:
    _give_argument(library, call)
    _give_instance(library, call)


@_global("Promise.race Promise.any")
def _race(library: Library, call: Call) -> None:
    library.heap.load(call.argument(0), ELEMENTS, call.result)


@_global("Promise.allSettled")
def _all_settled(library: Library, call: Call) -> None:
    outcome = library.heap.new_object()
    library.heap.store(outcome, b"value", library.elements(call.argument(0)))
    library.heap.store(outcome, b"reason", library.caught)
    library.give_collection(call, outcome)


@_global("Promise.reject")
def _reject(library: Library, call: Call) -> None:
    METHODS[b"throw"](library, call)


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
    heap, target, handler = library.heap, call.argument(0), call.argument(1)
    library.call_back(heap.loaded(handler, UNKNOWN), target, this=handler)
    heap.store(target, UNKNOWN, library.call_back(heap.loaded(handler, b"get")))
    library.call_back(heap.loaded(handler, b"set"), target, NOTHING, heap.loaded(target, UNKNOWN))
    arguments = heap.new_collection()
    returned = library.either(
        library.call_back(heap.loaded(handler, b"apply"), target, NOTHING, arguments),
        library.call_back(heap.loaded(handler, b"construct"), target, arguments, target),
    )
    library.flow(heap.new_function(Function(returned=returned, rest=arguments)), call.result)


@_global("Array Array.of WeakRef")
def _array_of(library: Library, call: Call) -> None:
    _give_instance(library, call)
    library.give_collection(call, *call.arguments_from(0))


@_global("Array.from Array.fromAsync")
def _array_from(library: Library, call: Call) -> None:
    _give_instance(library, call)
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
    entry = library.elements(call.argument(0))
    library.sinks.maybe_text.append(library.heap.loaded(entry, b"0"))
    library.heap.store(call.result, UNKNOWN, library.heap.loaded(entry, b"1"))


@_global("Object.getOwnPropertyNames Reflect.ownKeys")
def _own_keys(library: Library, call: Call) -> None:
    """These list a prototype's `constructor` too, so that a computed key may now reach it."""
    constructor = library.heap.loaded(call.argument(0), b"constructor")
    library.heap.store(call.argument(0), b"listed constructor", constructor)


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
    define(library, created, UNKNOWN, library.heap.loaded(call.argument(1), UNKNOWN))


@_global("Object.getPrototypeOf Reflect.getPrototypeOf")
def _get_prototype(library: Library, call: Call) -> None:
    _give_argument(library, call)
    library.heap.load(call.argument(0), PROTO, call.result)


def define(library: Library, target: int, key: bytes, descriptor: int) -> None:
    heap = library.heap
    value = heap.loaded(descriptor, b"value")
    heap.store(target, key, value)
    getter = heap.loaded(descriptor, b"get")
    heap.store(target, key, library.call_back(getter, this=target))
    heap.store(target, ACCESSORS, getter)
    library.call_back(heap.loaded(descriptor, b"set"), heap.loaded(target, key), this=target)
    library.hooks.append((target, key, value if key in HOOKS else getter))


@_global("Object.defineProperty Reflect.defineProperty")
def _define_property(library: Library, call: Call) -> None:
    _give_argument(library, call)
    descriptor = call.argument(2)
    if library.applied_descriptors:
        descriptor = library.heap.graph.new_cell()
        library.heap.graph.watch(call.argument(2), _pass_unapplied, (library, descriptor))
    define(library, call.argument(0), call.key, descriptor)


def _pass_unapplied(descriptor: int, source: int, site: tuple[Library, int]) -> None:
    library, target = site
    if descriptor not in library.applied_descriptors:
        library.flow(descriptor, target, source)


@_global("Object.defineProperties")
def _define_properties(library: Library, call: Call) -> None:
    _give_argument(library, call)
    define(library, call.argument(0), UNKNOWN, library.heap.loaded(call.argument(1), UNKNOWN))


def _descriptor(library: Library, call: Call) -> int:
    library.sinks.read(call.argument(0), call.key)
    descriptor = library.heap.new_object()
    library.heap.store(descriptor, UNKNOWN, library.heap.loaded(call.argument(0), call.key))
    for accessor in b"get", b"set":
        library.heap.store(descriptor, accessor, library.heap.loaded(call.argument(0), ACCESSORS))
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
    METHODS[b"apply"](library, shifted(call))


@_global("Reflect.construct")
def _reflect_construct(library: Library, call: Call) -> None:
    spread = library.elements(call.argument(1))
    library.heap.call(call.argument(2), Call(NOTHING, (), result=call.result, constructs=True))
    library.heap.call(call.argument(0), Call(NOTHING, (), spread, call.result, constructs=True))
    library.heap.call(call.argument(0), Call(call.result, ()))
