"""Objects, their properties and inheritance, and calls, as edges of the flow graph."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from namewright.languages.javascript.flow.graph import NOTHING, Graph

# A key is a property's name. These stand for something else, and no name in UTF-8 can equal one.
UNKNOWN = b"\xff?"  # a computed key: a write may be to any property, and a read from any
ELEMENTS = b"\xff*"  # the same, but on collections only
INDEX = b"\xff#"  # for reading: a computed key that is a number
ENTRY_KEYS, ENTRY_VALUES = b"\xffkeys", b"\xffvalues"  # of a Map or a Set
ACCESSORS = b"\xffaccessors"  # the getters and setters themselves
HAS_INSTANCE = b"\xffhasInstance"
_EVERY = b"\xffevery"
PROTO = b"__proto__"

_NOT_ENUMERATED = frozenset(
    {PROTO, b"prototype", b"constructor", ENTRY_KEYS, ENTRY_VALUES, ACCESSORS, HAS_INSTANCE}
)
_NEVER_COMPUTED = _NOT_ENUMERATED | {_EVERY, b"call", b"apply", b"bind"}
_ANY_KEY = frozenset({UNKNOWN, ELEMENTS, INDEX})
_DEEPEST_NATIVE = 2  # built-in functions can be handed one another for ever: `setTimeout(setTimeout, ...)`


class Call(NamedTuple):
    """Every field but `key` and `constructs` holds cells."""

    this: int
    arguments: Sequence[int]
    spread: int = NOTHING  # any further arguments, in unknown positions
    result: int = NOTHING
    constructs: bool = False
    key: bytes = UNKNOWN  # the first literal among the first two arguments

    def argument(self, position: int) -> int:
        return self.arguments[position] if position < len(self.arguments) else self.spread

    def arguments_from(self, position: int) -> list[int]:
        return [*self.arguments[position:], self.spread]


class Function(NamedTuple):
    parameters: Sequence[int] = ()
    this: int = NOTHING
    returned: int = NOTHING
    rest: int = NOTHING  # the array of a rest parameter
    arguments: int = NOTHING  # the `arguments` object
    delegate: int = NOTHING  # for a class with no constructor, the cell of its base class


class Heap:
    """One value stands for every object that an expression creates.

    A constructor's instances and its prototype are one value too.
    """

    def __init__(self, graph: Graph, global_object: int) -> None:
        self.graph = graph
        self.global_object = graph.create(global_object)
        self.functions: dict[int, Function] = {}
        self.natives: dict[int, Callable[[Call], None]] = {}  # what calling a built-in function does
        # What calling a well-known helper does, whether or not its own cells are crowded.
        self.shortcuts: dict[int, Callable[[Call], None]] = {}
        self.collections: set[int] = set()
        self.constructor_of: dict[int, int] = {}
        self.written: dict[int, set[int]] = {}  # by value, the cells of the properties that are written
        self.named_loads: dict[int, tuple[int, bytes]] = {}  # the base and the key, by target
        self.constructions: dict[int, int] = {}  # the callee of each `new`, by its result
        self.callers: defaultdict[int, list[tuple[int, Call]]] = defaultdict(list)  # with the callee's cell
        self.function_prototype = self.new_object()
        self._instances: dict[int, int] = {}
        self._fields: dict[tuple[int, bytes], int] = {}
        self._written_under: defaultdict[bytes, list[int]] = defaultdict(list)
        self._inheriting: defaultdict[int, list[tuple[bytes, int]]] = defaultdict(list)  # keys and cells
        self._delegated: set[tuple[int, ...]] = set()
        self._native_depth = 0

    def new_object(self) -> int:
        return self.graph.create(self.graph.new_cell())

    def new_collection(self, *elements: int) -> int:
        collection = self.new_object()
        self.collections.add(collection)
        for cell in elements:
            self.graph.flow(cell, self.own_field(collection, UNKNOWN))
        return collection

    def new_function(self, function: Function) -> int:
        value = self.new_object()
        self.functions[value] = function
        return value

    def instance(self, constructor: int) -> int:
        instance = self._instances.get(constructor)
        if instance is None:
            instance = self._instances[constructor] = self.new_object()
            self.constructor_of[instance] = constructor
            self.graph.kindred.update((constructor, instance))
            self.graph.flow(constructor, self.field(instance, b"constructor"))
            self.graph.flow(self.field(constructor, b"prototype"), self.field(instance, PROTO))
        return instance

    def field(self, value: int, key: bytes) -> int:
        """The cell of a property, inherited values included."""
        cell = self._fields.get((value, key))
        if cell is None:
            cell = self._fields[value, key] = self.graph.new_cell()
            self._connect_field(value, key, cell)
        return cell

    def _connect_field(self, value: int, key: bytes, cell: int) -> None:
        graph = self.graph
        if key == _EVERY:
            for written in self.written.get(value, ()):
                graph.flow(written, cell)
        if key == PROTO:
            if value in self.functions:
                graph.flow(self.function_prototype, cell)
            for heir in self._inheriting.get(value, ()):
                graph.watch(cell, self._load_from, heir)
        elif key == b"prototype":
            if value in self.functions:
                graph.flow(self.instance(value), cell)
        elif value in self.collections and value not in self.constructor_of:
            if key.isdigit() or key == b"value":  # an iterator's result is a collection too
                graph.flow(self.field(value, UNKNOWN), cell)
        elif key == UNKNOWN:
            graph.crossings.add(cell)
            for heir in self._inheriting.get(value, ()):
                self._connect_computed(value, *heir)
        else:
            # Most objects have no prototype of note and no computed key, so these links wait for one.
            if (value, PROTO) in self._fields or value in self.functions:
                graph.watch(self.field(value, PROTO), self._load_from, (key, cell))
            if (value, UNKNOWN) in self._fields:
                self._connect_computed(value, key, cell)
            self._inheriting[value].append((key, cell))

    def _connect_computed(self, value: int, key: bytes, cell: int) -> None:
        # If every global got what `window[key] = value` writes, it would reach all over the file.
        if key not in _NEVER_COMPUTED and value != self.global_object:
            self.graph.flow(self._fields[value, UNKNOWN], cell)

    def own_field(self, value: int, key: bytes) -> int:
        """The cell of a property, for writing to."""
        cell = self.field(value, key)
        if key not in _NOT_ENUMERATED and cell not in (written := self.written.setdefault(value, set())):
            written.add(cell)
            self._written_under[key].append(cell)
            if (value, _EVERY) in self._fields:
                self.graph.flow(cell, self._fields[value, _EVERY])
            if key.isdigit() and value not in self.collections:
                self.graph.flow(cell, self.field(value, INDEX))
        return cell

    def any_field(self, value: int) -> int:
        return self.field(value, _EVERY)

    def existing_fields(self, values: set[int], key: bytes) -> list[int]:
        return [self._fields[value, key] for value in values if (value, key) in self._fields]

    def holds_function(self, key: bytes) -> bool:
        """Whether any object has a function under this key."""
        functions, values = self.functions.keys(), self.graph.values
        return any(not functions.isdisjoint(values(cell)) for cell in self._written_under.get(key, ()))

    def heirs(self) -> dict[int, list[int]]:
        """By value, those that have been found to inherit from it directly."""
        heirs = defaultdict(list)
        for (value, key), cell in self._fields.items():
            if key == PROTO:
                for prototype in self.graph.values(cell):
                    heirs[prototype].append(value)
        return heirs

    def load(self, base: int, key: bytes, target: int) -> None:
        if key not in _ANY_KEY:
            self.named_loads[target] = base, key
        self.graph.watch(base, self._load_from, (key, target))

    def loaded(self, base: int, key: bytes) -> int:
        if base == NOTHING:
            return NOTHING
        target = self.graph.new_cell()
        self.load(base, key, target)
        return target

    def _load_from(self, value: int, base: int, load: tuple[bytes, int]) -> None:
        key, target = load
        if key in _ANY_KEY:
            if key == UNKNOWN or value in self.collections:
                key = _EVERY
            elif key == ELEMENTS:
                return
        self.graph.flow(self.field(value, key), target, base)

    def store(self, base: int, key: bytes, source: int) -> None:
        if source != NOTHING:
            self.graph.watch(base, self._store_in, (key, source))

    def _store_in(self, value: int, base: int, store: tuple[bytes, int]) -> None:
        key, source = store
        if key == ELEMENTS:
            if value not in self.collections:
                return
            key = UNKNOWN
        elif key == PROTO and value in self.collections:  # these inherit nothing, so they get a copy
            key, source = UNKNOWN, self.loaded(source, UNKNOWN)
        self.graph.flow(source, self.own_field(value, key), base)

    def pass_collections(self, source: int, target: int) -> None:
        self.graph.watch(source, self._pass_collection, target)

    def _pass_collection(self, value: int, source: int, target: int) -> None:
        if value in self.collections:
            self.graph.flow(value, target, source)

    def call(self, callee: int, call: Call) -> None:
        if call.constructs:
            self.constructions[call.result] = callee
        self.graph.watch(callee, self._enter, (call, self._native_depth))

    def _enter(self, value: int, callee: int, site: tuple[Call, int]) -> None:
        call, depth = site
        function = self.functions.get(value)
        if function is None:
            if value in self.natives and depth < _DEEPEST_NATIVE:
                self._run_native(self.natives[value], call, depth)
            return
        self.callers[value].append((callee, call))
        if value in self.shortcuts and depth < _DEEPEST_NATIVE:
            self._run_native(self.shortcuts[value], call, depth)
        flow = self.graph.flow
        this, arguments, spread, result, constructs, _ = call
        if constructs:
            this = self.instance(value)
            flow(this, result, callee)
        if function.this != NOTHING:
            flow(this, function.this, callee)
        if function.returned != NOTHING:
            flow(function.returned, result, callee)
        for argument, parameter in zip(arguments, function.parameters, strict=False):
            flow(argument, parameter, callee)
        if spread != NOTHING:
            for parameter in function.parameters[len(arguments) :]:
                flow(spread, parameter, callee)
        if function.rest != NOTHING:
            self.fill(function.rest, arguments[len(function.parameters) :], spread, callee)
        if function.arguments != NOTHING:
            self.fill(function.arguments, arguments, spread, callee)
        # A cycle of delegates must not pass one call around for ever.
        if (
            function.delegate != NOTHING
            and (passed := (value, this, spread, *arguments)) not in self._delegated
        ):
            self._delegated.add(passed)
            self.call(function.delegate, Call(this, arguments, spread, result))

    def _run_native(self, native: Callable[[Call], None], call: Call, depth: int) -> None:
        self._native_depth = depth + 1
        native(call)
        self._native_depth = 0

    def fill(self, array: int, elements: Sequence[int], spread: int, cause: int = NOTHING) -> None:
        for position, element in enumerate(elements):
            if element != NOTHING:
                self.graph.flow(element, self.own_field(array, b"%d" % position), cause)
        if spread != NOTHING:
            self.graph.flow(spread, self.own_field(array, UNKNOWN), cause)
