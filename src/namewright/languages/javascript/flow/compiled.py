"""The helpers that compilers add for classes, exports and spreading, known by their shape.

Every class of a bundle goes through them, which crowds them. So each call is also given its effect directly.
"""

from collections import defaultdict
from functools import partial

import numpy as np

from namewright.languages.javascript.flow.cells import Cells
from namewright.languages.javascript.flow.coroutines import read_coroutines
from namewright.languages.javascript.flow.graph import NOTHING
from namewright.languages.javascript.flow.heap import ELEMENTS, PROTO, Call, Function, Heap
from namewright.languages.javascript.flow.helpers import LARGEST_HELPER
from namewright.languages.javascript.flow.library import Library, Model, shifted
from namewright.languages.javascript.flow.methods import METHODS
from namewright.languages.javascript.flow.modules import new_module
from namewright.languages.javascript.flow.reader import Reader, cell_list, rows
from namewright.languages.javascript.flow.statics import STATICS, define
from namewright.syntax.tree import Indices

_PLAIN_FUNCTIONS = ("function_expression", "arrow_function")
_WAYS_TO_COPY = 3


def read_compiled(reader: Reader) -> None:
    calls = reader.tree.find("call_expression")
    on_this = calls[reader.tree.is_kind("this", at=reader.cells.argument(calls, 0))]
    _read_inheritance(reader, on_this)
    read_coroutines(reader, calls, on_this)
    _read_member_lists(reader, calls)
    _read_export_getters(reader, calls)
    _read_export_lists(reader, calls)
    _read_module_wrappers(reader)
    _read_spreading(reader, calls)


def _taking(cells: Cells, members: Indices, position: int) -> Indices:
    """The functions whose parameter in this position is the object of one of the members."""
    functions = cells.functions
    objects = cell_list(cells.of_child(members, "object"))
    return functions[np.isin(cells.of_parameter(functions, position), objects)]


def _read_inheritance(reader: Reader, on_this: Indices) -> None:
    """`__extends(heir, base)` sets the first one's prototype and reads the second one's."""
    tree, cells = reader.tree, reader.cells
    prototypes = cells.members_named(b"prototype")
    is_set = tree.in_field("left", at=prototypes)
    helpers = np.intersect1d(_taking(cells, prototypes[is_set], 0), _taking(cells, prototypes[~is_set], 1))
    # Babel's `super(a)` is `_callSuper(this, Heir, [a])`, or `_super.call(this, a)` on a helper's result.
    supers = defaultdict(list)
    for owner, *call in rows(
        cells.function_at(on_this),
        on_this,
        cells.of_argument(on_this, 1),
        cells.of_argument(on_this, 2),
    ):
        supers[owner].append(call)
    for helper in helpers.tolist():
        reader.heap.shortcuts[helper] = partial(_inherit, reader.heap, supers)


def _inherit(heap: Heap, supers: dict[int, list[list[int]]], call: Call) -> None:
    heir, base = call.argument(0), call.argument(1)
    heap.store(heir, PROTO, base)
    heap.store(heap.loaded(heir, b"prototype"), PROTO, heap.loaded(base, b"prototype"))
    heap.graph.watch(heir, _call_base, (heap, supers, base))


def _call_base(heir: int, _cause: int, site: tuple[Heap, dict[int, list[list[int]]], int]) -> None:
    heap, supers, base = site
    for result, second, third in supers.get(heir, ()):
        this = heap.functions[heir].this
        heap.graph.flow(this, result)
        heap.call(base, Call(this, (), heap.loaded(third, ELEMENTS)) if third >= 0 else Call(this, [second]))


def _read_member_lists(reader: Reader, calls: Indices) -> None:
    """`_createClass(C, [{key: "m", value: f}], statics)`, where a minifier may put a list in a variable."""
    tree, cells, heap = reader.tree, reader.cells, reader.heap
    arrays, descriptors = cells.operands("array")
    pairs = cells.item("object", descriptors, 0)
    is_pair = tree.is_kind("pair", at=pairs) & (cells.item("object", descriptors, 1) >= 0)
    arrays, descriptors, pairs = arrays[is_pair], descriptors[is_pair], pairs[is_pair]
    holders = np.maximum(*(cells.of_child(tree.parent[arrays], field) for field in ("left", "name")))
    lists = defaultdict(list)
    for array, holder, descriptor, label, key in rows(
        arrays,
        holders,
        descriptors,
        cells.keys(cells.child(pairs, "key")),
        cells.literal_keys(cells.child(pairs, "value")),
    ):
        if label == b"key":
            for cell in {array, holder} - {NOTHING}:
                lists[cell].append((key, descriptor))
    for position in (1, 2) if lists else ():
        sites = calls[np.isin(cells.of_argument(calls, position), list(lists))]
        # The helper gives its class back, also where that has no members.
        alike = calls[
            np.isin(cells.of_child(calls, "function"), cell_list(cells.of_child(sites, "function")))
        ]
        reader.flow(cells.of_argument(alike, 0), alike)
        owners, members = cells.argument(sites, 0), cells.argument(sites, position)
        # Where the helper is inlined, the call that is left names its target itself.
        on_prototype = tree.is_kind("array", at=members) & (cells.property_names(owners) != b"prototype")
        for owner, listed, is_inherited in rows(
            cells.of[owners], cells.of[members], on_prototype & (position == 1)
        ):
            target = heap.loaded(owner, b"prototype") if is_inherited else owner
            for key, descriptor in lists[listed]:
                reader.library.applied_descriptors.add(descriptor)
                define(reader.library, target, key, descriptor)
                reader.library.call_back(heap.loaded(descriptor, b"value"), this=target)


def _read_export_getters(reader: Reader, calls: Indices) -> None:
    """`export(target, {key: () => value})` and `export(target, "key", () => value)`."""
    tree, cells = reader.tree, reader.cells
    seconds = cells.argument(calls, 1)
    pairs = tree.find("pair")
    pairs = pairs[np.isin(tree.parent[pairs], seconds)]
    named = calls[tree.is_kind("string", at=seconds)]
    sites = np.append(tree.parent[tree.parent[tree.parent[pairs]]], named)
    getters = cells.unwrapped[np.append(cells.child(pairs, "value"), cells.argument(named, 2))]
    names = np.append(cells.child(pairs, "key"), cells.argument(named, 1))
    is_getter = tree.is_kind(*_PLAIN_FUNCTIONS, at=getters) & (cells.of_parameter(getters, 0) == NOTHING)
    for target, key, value in rows(
        cells.of_argument(sites[is_getter], 0),
        cells.keys(names[is_getter]),
        cells.result_of(getters[is_getter]),
    ):
        reader.heap.store(target, key, value)


def _read_export_lists(reader: Reader, calls: Indices) -> None:
    """Webpack's `require.d(target, ["key", () => value, "constant", 0, value])`."""
    tree, cells, heap = reader.tree, reader.cells, reader.heap
    calls = calls[np.isin(cells.child(calls, "function"), cells.members_named(b"d"))]
    arrays, keys = cells.operands("array")
    keys = keys[np.isin(arrays, cells.argument(calls, 1)) & tree.is_kind("string", at=keys)]
    following = tree.stop[keys] + 1
    is_constant = tree.is_kind("number", at=following)
    for target, key, cell, is_value in rows(
        cells.of_argument(tree.parent[tree.parent[tree.parent[keys]]], 0),
        cells.literal_keys(keys),
        cells.of[following + 2 * is_constant],
        is_constant,
    ):
        heap.store(target, key, cell if is_value else reader.library.call_back(cell))


def _read_module_wrappers(reader: Reader) -> None:
    tree, cells, heap = reader.tree, reader.cells, reader.heap
    for helper in _taking(cells, cells.members_named(b"__esModule"), 0).tolist():
        heap.shortcuts[helper] = partial(_import, heap)

    # `__commonJS = (body, module) => () => (body((module = {exports: {}}).exports, module), module.exports)`
    members = cells.members_named(b"exports")
    members = members[tree.is_kind("object", at=cells.of_child(members, "object"))]
    loaders = cells.function_at(members)
    for helper in cell_list(cells.function_at(tree.parent[loaders[loaders >= 0]])):
        heap.shortcuts[helper] = partial(_wrap_module, heap)


def _import(heap: Heap, call: Call) -> None:
    """`_interopRequireDefault` and its kin give the exports, or an object with them for its default."""
    wrapper = heap.new_object()
    heap.store(wrapper, b"default", call.argument(0))
    heap.graph.flow(wrapper, call.result)
    heap.graph.flow(call.argument(0), call.result)


def _wrap_module(heap: Heap, call: Call) -> None:
    module, exports = new_module(heap)
    heap.call(call.argument(0), Call(NOTHING, [exports, module]))
    heap.graph.flow(heap.new_function(Function(returned=exports)), call.result)


def _read_spreading(reader: Reader, calls: Indices) -> None:
    tree, cells, library = reader.tree, reader.cells, reader.library

    def enter(helpers: Indices, model: Model) -> None:
        for helper in cell_list(helpers[tree.stop[helpers] - helpers <= LARGEST_HELPER]):
            reader.heap.shortcuts[helper] = partial(model, library)

    # `__assign` and `_objectSpread` take any number of sources.
    copiers = np.append(cells.members_named(b"assign"), cells.members_named(b"getOwnPropertyDescriptors"))
    copiers = copiers[~tree.in_field("function", at=copiers)]
    enter(np.intersect1d(cells.function_at(copiers), cells.arguments_objects), STATICS[b"Object.assign"])

    # `__spreadArray(to, from, pack)` ends in `to.concat(...)`.
    joiners = _taking(cells, cells.members_named(b"concat"), 0)
    enter(np.intersect1d(joiners, cells.arguments_objects), _concatenate)

    # `__values`, `__read` and `_createForOfIteratorHelper` ask their argument for its iterator.
    enter(cells.function_at(cells.members_named(b"iterator")), _iterate)
    # `_toConsumableArray` and `_slicedToArray` are `a(list) || b(list) || c(list) || fail()`.
    tried = calls[tree.is_kind("'||'", at=np.minimum(tree.stop[calls], len(tree) - 1))]
    owners = cells.function_at(tried)
    owners = owners[(owners >= 0) & (cells.of_argument(tried, 0) == cells.of_parameter(owners, 0))]
    helpers, counts = np.unique(owners, return_counts=True)
    enter(helpers[counts == _WAYS_TO_COPY], _iterate)


def _concatenate(library: Library, call: Call) -> None:
    METHODS[b"concat"](library, shifted(call))


def _iterate(library: Library, call: Call) -> None:
    library.heap.graph.watch(call.argument(0), _give_iterable, (library.heap, call.result))


def _give_iterable(value: int, source: int, site: tuple[Heap, int]) -> None:
    heap, result = site
    if value in heap.collections:
        heap.graph.flow(value, result, source)
        if not heap.existing_fields({value}, b"n"):  # Babel's `next`
            step = heap.new_collection(heap.any_field(value))
            heap.graph.flow(heap.new_function(Function(returned=step)), heap.field(value, b"n"))
