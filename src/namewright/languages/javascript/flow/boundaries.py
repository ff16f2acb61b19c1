"""Where values leave the program's variables: the global object, exports, JSX, `with` and `eval`."""

import re

import numpy as np

from namewright.languages.intervals import enclosing
from namewright.languages.javascript import jsx
from namewright.languages.javascript.flow.cells import GLOBAL_OBJECT
from namewright.languages.javascript.flow.graph import NOTHING
from namewright.languages.javascript.flow.heap import PROTO, Call
from namewright.languages.javascript.flow.reader import Reader, cell_list, rows
from namewright.languages.javascript.occurrences import has_child
from namewright.syntax.tree import Mask, where

_WORD = re.compile(r"[\w$]+")
_REFLECTING_WORDS = frozenset({"name", "toString", "String"})


def read_globals(reader: Reader, is_script: bool) -> None:
    bindings, heap = reader.bindings, reader.heap
    free = reader.cells.free_variables
    for name in reader.cells.keys(free):
        reader.library.global_named(name)
    variables = np.append(free, bindings.declaration[(bindings.scope == 0) & is_script])
    for cell, name in rows(variables, reader.cells.keys(variables)):
        reader.graph.flow(cell, heap.field(GLOBAL_OBJECT, name))
        reader.graph.flow(heap.field(GLOBAL_OBJECT, name), cell)


def read_exports(reader: Reader, exported: Mask) -> None:
    """A module can import itself, and a namespace's exports are its properties."""
    tree, cells, heap, module = reader.tree, reader.cells, reader.heap, reader.library.module
    declared = reader.bindings.declaration[exported]
    specifiers = tree.find("export_specifier")
    local = cells.child(specifiers, "name")
    public = np.maximum(local, cells.child(specifiers, "alias"))
    for cell, key in rows(cells.of[np.append(declared, local)], cells.keys(np.append(declared, public))):
        heap.store(module, key, cell)
    defaults = tree.find("export_statement")
    defaults = defaults[has_child(tree, defaults, tree.is_kind("'default'"))]
    values = np.maximum(cells.of_child(defaults, "value"), cells.of_child(defaults, "declaration"))
    for cell in cell_list(values):
        heap.store(module, b"default", cell)

    imports = tree.parent[tree.find("import")]
    names = cells.child(tree.find("internal_module", "module"), "name")
    uses = reader.bindings.use_node  # of the path `A.B`, the variable is the first name
    names = uses[np.searchsorted(uses, names[~tree.is_kind("string", at=names)])]
    for cell in cell_list(cells.of[np.append(imports, names)]):
        reader.graph.flow(module, cell)


def read_imports(reader: Reader) -> None:
    """An imported name may be one of Node's, and from a relative path it may be this file's own export."""
    tree, cells, heap, library = reader.tree, reader.cells, reader.heap, reader.library
    others = library.global_named(b"require")
    clauses, names = cells.operands("import_clause", "namespace_import", "import_require_clause")
    specifiers = tree.find("import_specifier")
    public = cells.child(specifiers, "name")
    variables = np.append(names, np.maximum(public, cells.child(specifiers, "alias")))
    keys = [b"default" if flag else b"" for flag in tree.is_kind("import_clause", at=clauses)]
    paths = cells.child(enclosing(tree, tree.find("import_statement"), variables), "source")
    for cell, key, path in rows(cells.of[variables], keys + cells.keys(public), cells.literal_keys(paths)):
        module = library.module if path.startswith(b".") else others
        is_whole = not key or (key, module) == (b"default", others)
        reader.graph.flow(module if is_whole else heap.loaded(module, key), cell)

    # In `import a = b.c`, a namespace's export is known by its name alone.
    aliases = tree.find("import_alias")
    last = tree.stop[aliases] - 1
    last -= tree.is_kind("';'", at=last)
    for cell, key in rows(cells.of[aliases + 2], cells.keys(last)):
        heap.load(library.module, key, cell)


def read_jsx(reader: Reader) -> None:
    """Each element calls the factory, which is taken to call the component with its properties."""
    tree, bindings, cells, heap = reader.tree, reader.bindings, reader.cells, reader.heap
    factory = reader.graph.new_cell()
    for root, *path in jsx.factories(tree):
        uses = bindings.uses_named(root)
        cell = reader.library.either(*cell_list(cells.of[bindings.use_node[uses]]))
        for key in path:
            cell = heap.loaded(cell, key.encode(errors="replace"))
        reader.graph.flow(cell, factory)
    for cell in bindings.declaration[jsx.configured_factories(bindings)].tolist():
        reader.graph.flow(cell, factory)

    tags = tree.find("jsx_opening_element", "jsx_self_closing_element")
    elements = np.where(tree.is_kind("jsx_opening_element", at=tags), tree.parent[tags], tags)
    props = {}
    for element, tag, component in rows(elements, tags, cells.of_child(tags, "name")):
        props[element] = props[tag] = heap.new_object()
        children = heap.own_field(props[tag], b"children")
        heap.call(factory, Call(NOTHING, [component, props[tag]], children, element))
        reader.library.call_back(component, props[tag])
        # Where the factory is in another file, the element is as React makes it.
        heap.store(reader.graph.create(element), b"type", component)
        heap.store(element, b"props", props[tag])

    attributes, values = cells.operands("jsx_attribute")
    for tag, key, cell in rows(tree.parent[attributes], tree.texts(attributes + 1), cells.of[values]):
        heap.store(props[tag], key, cell)
    holders, items = cells.operands("jsx_element", "jsx_opening_element", "jsx_self_closing_element")
    is_item = ~tree.in_field("name", at=items)
    holders, items = holders[is_item], items[is_item]
    for holder, cell, is_child in rows(holders, cells.of[items], tree.is_kind("jsx_element", at=holders)):
        heap.store(props[holder], b"children" if is_child else PROTO, cell)


def read_dynamic_scopes(reader: Reader) -> None:
    tree, bindings, cells = reader.tree, reader.bindings, reader.cells
    statements = tree.find("with_statement")
    for statement, base in rows(statements, cells.of_child(statements, "object")):
        first, stop = np.searchsorted(bindings.use_node, [statement, tree.stop[statement]])
        nodes = bindings.use_node[first:stop]
        for key, cell in rows(cells.keys(nodes), cells.of[nodes]):
            reader.sinks.read(base, key)
            reader.heap.load(base, key, cell)

    # Evaluated code that speaks of names or strings may ask them of any variable that it mentions.
    evaluators = where(bindings.uses_named("eval", "Function"))
    calls = enclosing(tree, tree.find("call_expression", "new_expression"), bindings.use_node[evaluators])
    is_callee = (calls >= 0) & (bindings.use_node[evaluators] < cells.child(calls, "arguments"))
    is_callee &= cells.function_at(bindings.use_node[evaluators]) < calls
    mentioned: set[str] = set()
    for code in tree.texts(cells.child(calls[is_callee], "arguments")):
        words = set(_WORD.findall(code.decode(errors="replace")))
        if words & _REFLECTING_WORDS:
            mentioned |= words
    if mentioned:
        is_exposed = bindings.named(mentioned) & bindings.visible_from(evaluators[is_callee])
        for cell in bindings.declaration[is_exposed].tolist():
            reader.sinks.expose(cell)
