"""Links the modules of a bundle, whose loader all values pass through and which therefore passes none on."""

from collections import defaultdict

import numpy as np

from namewright.languages.javascript.flow.cells import FUNCTIONS, Cells
from namewright.languages.javascript.flow.graph import NOTHING
from namewright.languages.javascript.flow.heap import PROTO, Call, Function, Heap
from namewright.languages.javascript.flow.reader import Reader, cell_list, rows
from namewright.syntax.tree import Indices


def new_module(heap: Heap) -> tuple[int, int]:
    """The `module` object, and the cell of its `exports`."""
    module = heap.new_object()
    exports = heap.own_field(module, b"exports")
    heap.graph.flow(heap.new_object(), exports)
    return module, exports


class _Modules:
    """The functions in object and array literals. One is taken for a module once something requires it.

    Webpack writes `id: function (module, exports, require) {}`, and browserify
    `id: [function (require, module, exports) {}, {path: id}]`.
    """

    def __init__(self, reader: Reader) -> None:
        tree, cells = reader.tree, reader.cells
        self._reader = reader
        methods = tree.find("method_definition")
        slots = np.concatenate([tree.find("pair"), cells.operands("array")[1], methods])
        values = cells.unwrapped[np.where(tree.is_kind("pair", at=slots), cells.child(slots, "value"), slots)]
        paths = cells.item("array", values, 1)
        is_browserified = (paths >= 0) & tree.is_kind("object", at=paths)
        functions = cells.unwrapped[np.where(is_browserified, cells.item("array", values, 0), values)]
        chosen = tree.is_kind(*FUNCTIONS, at=functions) & ~tree.is_kind("class_body", at=tree.parent[slots])
        self._slots, self.functions = slots[chosen], functions[chosen]
        self._paths = np.where(is_browserified, paths, NOTHING)[chosen]
        self.requires = np.where(
            self._paths >= 0, cells.of_parameter(self.functions, 0), cells.of_parameter(self.functions, 2)
        )
        self.exports = np.where(
            self._paths >= 0, cells.of_parameter(self.functions, 2), cells.of_parameter(self.functions, 1)
        )
        self._loaded: dict[int, int] = {}

    def link(self, sites: Indices, requires: Indices, requests: list[bytes]) -> None:
        """Gives each site the exports that it asks its `require` for."""
        cells, tables = self._reader.cells, self._reader.tree.parent[self._slots].tolist()
        by_id = defaultdict(list)
        for index, key in enumerate(_ids(cells, self._slots)):
            by_id[key].append(index)
        pairs = cells.tree.find("pair")
        pairs = pairs[np.isin(cells.tree.parent[pairs], self._paths)]
        paths = rows(cells.tree.parent[pairs], cells.keys(cells.child(pairs, "key")))
        ids = dict(zip(paths, cells.literal_keys(cells.child(pairs, "value")), strict=True))
        homes = dict(rows(self.requires, list(rows(tables, self._paths))))
        for site, require, request in rows(sites, requires, requests):
            table, known_paths = homes.get(require, (NOTHING, NOTHING))
            found = by_id.get(_canonical(ids.get((known_paths, request), request)), [])
            # Bundles nest, and each numbers its modules anew. Only a chunk looks beyond its own table.
            for index in [index for index in found if tables[index] == table] or found:
                self._reader.graph.flow(self._run(index), site)

    def _run(self, index: int) -> int:
        if index not in self._loaded:
            heap = self._reader.heap
            module, exports = new_module(heap)
            arguments = [NOTHING, module, exports] if self._paths[index] >= 0 else [module, exports]
            heap.call(int(self.functions[index]), Call(exports, arguments))
            self._loaded[index] = exports
        return self._loaded[index]


def _canonical(key: bytes) -> bytes:
    """A minifier writes 1000 as `1e3`."""
    digits, _, zeros = key.partition(b"e")
    return digits + b"0" * int(zeros) if digits.isdigit() and zeros.isdigit() and len(zeros) == 1 else key


def _ids(cells: Cells, slots: Indices) -> list[bytes]:
    tree = cells.tree
    tables = tree.parent[slots]
    commas = tree.find("','")
    order = np.sort(tree.parent[commas].astype(np.int64) * len(tree) + commas)
    starts = tables.astype(np.int64) * len(tree)
    positions = np.searchsorted(order, starts + slots) - np.searchsorted(order, starts)
    # `Array(20).concat([...])` starts at 20.
    padding = cells.child(cells.child(tree.parent[tree.parent[tables]], "function"), "object")
    names = np.maximum(cells.child(slots, "key"), cells.child(slots, "name"))
    return [
        b"%d" % (position + (int(skipped) if skipped.isdigit() else 0)) if in_array else _canonical(key)
        for in_array, position, skipped, key in rows(
            tree.is_kind("array", at=tables),
            positions,
            cells.literal_keys(cells.argument(padding, 0)),
            cells.keys(np.where(names >= 0, names, slots + 1)),
        )
    ]


def _loaders(cells: Cells, calls: Indices, callees: Indices) -> Indices:
    """The variables of functions that hand themselves to an entry of a table: `table[id](m, e, load)`."""
    tree = cells.tree
    is_looked_up = tree.is_kind("subscript_expression", at=callees)
    calls = calls[is_looked_up | tree.is_kind("subscript_expression", at=cells.child(callees, "object"))]
    own = cells.of_child(cells.function_at(calls), "name")
    loaders: Indices = own[(own == cells.of_argument(calls, 2)) | (own == cells.of_argument(calls, 3))]
    return loaders


def read_modules(reader: Reader) -> None:
    tree, cells, heap = reader.tree, reader.cells, reader.heap
    calls = tree.find("call_expression")
    callees = cells.child(calls, "function")
    modules = _Modules(reader)
    requires = np.setdiff1d(np.append(modules.requires, _loaders(cells, calls, callees)), [NOTHING])

    direct = calls[np.isin(cells.of[callees], requires)]
    direct = direct[tree.is_kind("string", "number", at=cells.argument(direct, 0))]
    # `import(id)` becomes `.then(require.bind(null, id))`, or binds a helper of `require` to it.
    owners = cells.child(callees, "object")
    binders = np.where(np.isin(cells.of[owners], requires), cells.of[owners], cells.of_argument(calls, 0))
    is_bound = np.isin(binders, requires)
    is_bound[is_bound] = cells.property_names(callees[is_bound]) == b"bind"
    bound = calls[is_bound]
    if not len(direct) + len(bound):
        return
    loaded = np.array([reader.graph.new_cell() for _ in bound], np.int32)
    for site, cell in rows(bound, loaded):
        reader.graph.flow(heap.new_function(Function(returned=cell)), site)
    modules.link(
        np.append(direct, loaded),
        np.append(cells.of_child(direct, "function"), binders[is_bound]),
        cells.literal_keys(np.append(cells.argument(direct, 0), cells.argument(bound, 1))),
    )

    # `require.n(exports)` gives a getter of the default export, which is also its property `a`.
    is_helper = np.isin(cells.of[owners], requires)
    getters = calls[is_helper][cells.property_names(callees[is_helper]) == b"n"]
    for site, exports in rows(getters, cells.of_argument(getters, 0)):
        default = reader.library.either(exports, heap.loaded(exports, b"default"))
        reader.graph.flow(heap.new_function(Function(returned=default)), site)
        heap.store(site, b"a", default)

    _read_reexports(reader, modules, calls, direct)


def _read_reexports(reader: Reader, modules: _Modules, calls: Indices, required: Indices) -> None:
    """`export *` is `__exportStar(require(id), exports)`, or a loop over `Object.keys` of the required."""
    tree, cells = reader.tree, reader.cells
    stars = calls[np.isin(cells.argument(calls, 0), required)]
    for heir, source in rows(cells.of_argument(stars, 1), cells.of_argument(stars, 0)):
        reader.heap.store(heir, PROTO, source)

    loops = tree.parent[cells.members_named(b"keys")]
    loops = loops[
        np.isin(cells.of_argument(loops, 0), cell_list(cells.of_child(tree.parent[required], "name")))
    ]
    exports = dict(rows(modules.functions, modules.exports))
    for function, source in rows(cells.function_at(loops), cells.of_argument(loops, 0)):
        reader.heap.store(exports.get(function, NOTHING), PROTO, source)
