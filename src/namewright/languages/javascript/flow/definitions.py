"""The values that a program creates: functions, classes, objects and arrays."""

from collections import defaultdict
from functools import partial

import numpy as np

from namewright.languages.intervals import enclosing
from namewright.languages.javascript.flow.cells import FIELDS, FUNCTIONS
from namewright.languages.javascript.flow.graph import NOTHING
from namewright.languages.javascript.flow.heap import (
    ACCESSORS,
    ELEMENTS,
    HAS_INSTANCE,
    PROTO,
    UNKNOWN,
    Call,
    Function,
    Heap,
)
from namewright.languages.javascript.flow.reader import Reader, rows
from namewright.languages.javascript.occurrences import CLASSES, has_child
from namewright.languages.javascript.typescript import parameter_properties
from namewright.syntax.tree import Indices


def read_definitions(reader: Reader) -> None:
    _read_functions(reader)
    _read_generators(reader)
    _read_classes(reader)
    _read_literals(reader)
    _read_members(reader)


def _read_functions(reader: Reader) -> None:
    tree, cells, heap = reader.tree, reader.cells, reader.heap
    functions = cells.functions
    lists, items = cells.operands("formal_parameters")
    targets = cells.unwrapped[items]
    is_real = ~tree.is_kind("this", at=targets)  # TypeScript's `this: T` takes no argument
    parameters, rests = defaultdict(list), {}
    for function, cell, is_rest in rows(
        tree.parent[lists[is_real]],
        cells.of[items[is_real]],
        tree.is_kind("rest_pattern", at=targets[is_real]),
    ):
        if is_rest:
            rests[function] = cell
        else:
            parameters[function].append(cell)
    arrows = tree.find("arrow_function")
    for function, cell in rows(arrows, cells.of_child(arrows, "parameter")):
        parameters.setdefault(function, [cell])
    arguments = dict(rows(cells.arguments_objects, cells.child(cells.arguments_objects, "parameters") + 1))
    returns, values = cells.operands("return_statement")
    owners = np.append(cells.function_at(returns), arrows)
    returned = np.append(cells.of[values], cells.of_child(arrows, "body"))
    gives = (owners >= 0) & (returned != NOTHING)
    reader.flow(returned[gives], cells.result_of(owners[gives]))

    # Most functions give no object or use no `this`, and their calls then need no edge for it.
    has_result = np.isin(functions, np.append(owners[gives], _generators(reader)))
    this = cells.this_of(functions)
    is_used = np.isin(this, cells.this_at(tree.find("this", "super", "meta_property")))
    has_this = (is_used | tree.is_kind("method_definition", at=functions)) & ~np.isin(functions, arrows)
    nodes = functions.tolist()
    reader.each(
        partial(_define_function, heap),
        functions,
        [parameters[function] for function in nodes],
        np.where(has_this, this, NOTHING),
        np.where(has_result, cells.result_of(functions), NOTHING),
        [rests.get(function, NOTHING) for function in nodes],
        [arguments.get(function, NOTHING) for function in nodes],
        inside=cells.result_of(functions),
    )
    reader.flow(functions, cells.of_child(functions, "name"))


def _generators(reader: Reader) -> Indices:
    starred = reader.tree.parent[reader.tree.find("'*'")]
    return starred[reader.tree.is_kind(*FUNCTIONS, at=starred)]


def _define_function(
    heap: Heap, node: int, parameters: list[int], this: int, result: int, rest: int, arguments: int
) -> None:
    heap.functions[heap.graph.create(node)] = Function(parameters, this, result, rest, arguments)
    heap.graph.crossings.add(result)
    if rest != NOTHING:
        heap.collections.add(heap.graph.create(rest))
    if arguments != NOTHING:
        heap.collections.add(heap.graph.create(arguments))
        heap.graph.flow(node, heap.field(arguments, b"callee"))


def _read_generators(reader: Reader) -> None:
    tree, cells, heap = reader.tree, reader.cells, reader.heap
    yields = tree.find("yield_expression")
    values = np.full(len(yields), NOTHING, np.int32)
    holders, operands = cells.operands("yield_expression")
    values[np.searchsorted(yields, holders)] = operands
    owner = cells.function_at(yields)
    generators = {function: heap.new_collection() for function in _generators(reader).tolist()}
    for function, generator in generators.items():
        reader.graph.flow(generator, heap.functions[function].returned)
        heap.store(generator, ELEMENTS, heap.functions[function].returned)  # its last step's value
    for node, function, cell, delegates in rows(
        yields, owner, cells.of[values], has_child(tree, yields, tree.is_kind("'*'"))
    ):
        generator = generators.get(function, NOTHING)
        heap.store(generator, ELEMENTS, heap.loaded(cell, ELEMENTS) if delegates else cell)
        heap.load(generator, ELEMENTS, node)  # what `next` sends in


def _read_classes(reader: Reader) -> None:
    tree, cells, heap, graph = reader.tree, reader.cells, reader.heap, reader.graph
    classes = tree.find(*CLASSES)
    if not len(classes):
        return
    reader.flow(classes, cells.of_child(classes, "name"))
    methods = tree.find("method_definition")
    constructors = {
        owner: method
        for owner, method, key in rows(
            tree.parent[tree.parent[methods]], methods, cells.keys(cells.child(methods, "name"))
        )
        if key == b"constructor"
    }
    clauses, extended = cells.operands("class_heritage", "extends_clause")
    is_base = cells.of[extended] != NOTHING
    bases = dict(rows(enclosing(tree, classes, clauses[is_base]), cells.of[extended[is_base]]))
    builtins = set(cells.free_variables.tolist())

    for node, this in rows(classes, cells.child(classes, "body")):
        base = bases.get(node, NOTHING)
        own = heap.functions.get(constructors.get(node, NOTHING))
        heap.functions[graph.create(node)] = own or Function(this=this, delegate=base)
        instance = heap.instance(node)
        graph.flow(instance, this)
        graph.flow(node, this + 1)
        graph.flow(base, heap.field(node, PROTO))
        heap.load(base, b"prototype", heap.field(instance, PROTO))
        graph.watch(base, _share_this, (reader, this))
        if base in builtins:  # it may extend Array, Map or Set
            heap.collections.add(instance)

    supers = tree.find("super")
    # A call of `super` and a static `super.key` go to the base class. Instances inherit all else.
    supers = supers[tree.in_field("function", at=supers) | tree.is_kind("'{'", at=cells.of[supers])]
    for node, owner in rows(supers, enclosing(tree, classes, supers)):
        graph.flow(bases.get(owner, NOTHING), node)
    cells.of[supers] = supers

    properties = parameter_properties(tree, reader.bindings)
    nodes = reader.bindings.use_node[properties]
    for this, key, cell in rows(cells.this_at(nodes), cells.keys(nodes), cells.of[nodes]):
        heap.store(this, key, cell)


def _share_this(base: int, cause: int, subclass: tuple[Reader, int]) -> None:
    """A base class's methods also run on the subclass and on its instances."""
    reader, this = subclass
    if base in reader.heap.functions:
        base_this = reader.heap.functions[base].this
        reader.graph.flow(this, base_this, cause)
        if 0 <= base_this < len(reader.tree) and reader.tree.kind[base_this] == reader.tree.kind[this]:
            reader.graph.flow(this + 1, base_this + 1, cause)


def _read_literals(reader: Reader) -> None:
    tree, cells, heap = reader.tree, reader.cells, reader.heap
    reader.each(reader.graph.create, tree.find("object"))
    arrays = tree.find("array")
    reader.each(partial(_define_array, heap), arrays, *reader.lists("array", arrays))

    pairs = tree.find("pair")
    pairs = pairs[cells.of_child(pairs, "value") != NOTHING]
    shorthands = tree.find("shorthand_property_identifier")
    owners = tree.parent[np.concatenate([pairs, shorthands])]
    keys = cells.keys(np.concatenate([cells.child(pairs, "key"), shorthands]))
    values = np.concatenate([cells.child(pairs, "value"), shorthands])
    reader.each(partial(_define_property, heap), owners, keys, cells.of[values])
    adopt_methods(reader, owners, values)

    spread = tree.find("spread_element")
    spread = spread[tree.is_kind("object", at=tree.parent[spread])]
    reader.each(partial(_define_property, heap), tree.parent[spread], [PROTO] * len(spread), spread)


def _define_array(heap: Heap, node: int, elements: list[int], spread: int) -> None:
    heap.collections.add(heap.graph.create(node))
    heap.fill(node, elements, spread)


def _define_property(heap: Heap, owner: int, key: bytes, value: int) -> None:
    heap.graph.flow(value, heap.own_field(owner, key))
    if key == b"then":  # like a promise, the object is taken for what it resolves to
        heap.call(value, Call(owner, [heap.new_function(Function([owner]))]))


def adopt_methods(reader: Reader, owners: Indices, values: Indices) -> None:
    """A function written straight into a property runs on that object, even if only the engine calls it."""
    values = reader.cells.unwrapped[values]
    is_method = reader.tree.is_kind(
        "function_expression", "generator_function", "method_definition", at=values
    )
    reader.flow(owners[is_method], reader.cells.this_of(values[is_method]))


def _read_members(reader: Reader) -> None:
    """Methods, accessors and fields."""
    tree, cells, heap, graph = reader.tree, reader.cells, reader.heap, reader.graph
    members = tree.find("method_definition", *FIELDS)
    holder = tree.parent[members]
    in_class = tree.is_kind("class_body", at=holder)
    adopt_methods(reader, holder[~in_class], members[~in_class])
    names = np.maximum(cells.child(members, "name"), cells.child(members, "property"))
    for member, name, owner, on_instance, key, value, is_getter, is_setter in rows(
        members,
        names,
        np.where(in_class, tree.parent[holder], holder),
        in_class & ~cells.is_static(members),
        cells.keys(names),
        np.where(tree.is_kind(*FIELDS, at=members), cells.of_child(members, "value"), members),
        has_child(tree, members, tree.is_kind("'get'", "'static get'")),
        has_child(tree, members, tree.is_kind("'set'")),
    ):
        target = heap.instance(owner) if on_instance else owner
        if is_getter or is_setter:
            graph.flow(member, heap.field(target, ACCESSORS))
        if key == UNKNOWN and tree.text(name).lower().endswith(b"iterator]"):
            _make_iterable(reader, target, value)
        elif key == UNKNOWN and tree.text(name).endswith(b"hasInstance]"):
            graph.flow(value, heap.field(target, HAS_INSTANCE))
        elif is_getter:
            graph.flow(heap.functions[member].returned, heap.own_field(target, key))
        elif is_setter:
            heap.call(member, Call(target, [heap.field(target, key)]))
        elif not (on_instance and key == b"constructor"):
            _define_property(heap, target, key, value)


def _make_iterable(reader: Reader, target: int, method: int) -> None:
    heap, library = reader.heap, reader.library
    heap.collections.add(target)
    iterator = library.call_back(method, this=target)
    step = library.call_back(heap.loaded(iterator, b"next"), this=iterator)
    heap.fill(target, (), library.either(library.elements(iterator), heap.loaded(step, b"value")))
