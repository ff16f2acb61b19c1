"""What the methods of functions, collections and promises do. They go by name, whatever the receiver."""

from functools import partial

from namewright.languages.javascript.flow.graph import NOTHING
from namewright.languages.javascript.flow.heap import ELEMENTS, ENTRY_KEYS, ENTRY_VALUES, Call, Function
from namewright.languages.javascript.flow.library import Library, Model, models, shifted

METHODS: dict[bytes, Model] = {}
_method = partial(models, METHODS)


@_method("call")
def _call(library: Library, call: Call) -> None:
    library.heap.call(call.this, shifted(call))


@_method("apply")
def _apply(library: Library, call: Call) -> None:
    library.heap.call(call.this, library.applied(call))


@_method("bind")
def _bind(library: Library, call: Call) -> None:
    library.flow(call.this, call.result)  # a bound function's name holds its target's
    spread = NOTHING
    if len(call.arguments) > 1:
        rest = library.heap.new_collection()
        library.flow(library.heap.new_function(Function(rest=rest)), call.result)
        spread = library.elements(rest)
    library.heap.call(call.this, Call(call.argument(0), call.arguments[1:], spread))
    library.heap.graph.watch(call.this, _uncurry, (library, call))


def _uncurry(bound: int, _cause: int, site: tuple[Library, Call]) -> None:
    """`Function.prototype.call.bind(method)` takes the method's receiver as its first argument."""
    library, binding = site
    if bound == library.function_call:
        uncurried = library.heap.new_object()
        library.heap.natives[uncurried] = lambda call: library.heap.call(binding.argument(0), shifted(call))
        library.flow(uncurried, binding.result)


@_method("toString toLocaleString")
def _to_string(library: Library, call: Call) -> None:
    if not call.arguments:  # a radix or an encoding shows that the receiver is no function
        library.sinks.text.append(call.this)


@_method("join")
def _join(library: Library, call: Call) -> None:
    library.sinks.maybe_text += library.elements(call.this), call.argument(0)


@_method("test exec startsWith endsWith localeCompare encode hasOwnProperty")
def _convert_argument(library: Library, call: Call) -> None:
    if len(call.arguments) == 1:
        library.sinks.maybe_text.append(call.arguments[0])


@_method("on once addListener prependListener addEventListener")
def _listen(library: Library, call: Call) -> None:
    library.heap.store(library.listeners, call.key, call.argument(1))


@_method("emit")
def _emit(library: Library, call: Call) -> None:
    library.heap.call(
        library.heap.loaded(library.listeners, call.key), shifted(call)._replace(this=call.this)
    )


@_method("listeners rawListeners")
def _listeners(library: Library, call: Call) -> None:
    library.give_collection(call, library.heap.loaded(library.listeners, call.key))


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
    library.heap.pass_collections(call.this, call.result)
    _push(library, call)


@_method("concat flat union")
def _concat(library: Library, call: Call) -> None:
    parts = library.either(*call.arguments_from(0)) if call.arguments else library.elements(call.this)
    library.heap.store(call.this, ELEMENTS, parts)
    library.heap.store(call.this, ELEMENTS, library.elements(parts))
    library.heap.pass_collections(call.this, call.result)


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
    library.heap.pass_collections(call.this, call.result)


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
    library.heap.pass_collections(call.this, call.result)


@_method("next")
def _next(library: Library, call: Call) -> None:
    _push(library, call)
    library.give_collection(call, library.elements(call.this))


@_method("throw")
def _throw(library: Library, call: Call) -> None:
    library.flow(call.argument(0), library.thrown)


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
    library.give_alike(call, library.elements(call.this))


@_method("map")
def _map(library: Library, call: Call) -> None:
    library.give_alike(call, library.visit(call))


@_method("flatMap")
def _flat_map(library: Library, call: Call) -> None:
    mapped = library.visit(call)
    library.give_alike(call, mapped, library.elements(mapped))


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
    library.flow(library.call_back(call.argument(1), library.caught), call.result)


@_method("catch")
def _catch(library: Library, call: Call) -> None:
    library.flow(call.this, call.result)
    library.flow(library.call_back(call.argument(0), library.caught), call.result)


@_method("finally valueOf")
def _give_receiver(library: Library, call: Call) -> None:
    library.flow(call.this, call.result)
