"""Calls: those that are written out, and those that `instanceof` and decorators make."""

from functools import partial

import numpy as np

from namewright.languages.intervals import enclosing
from namewright.languages.javascript.flow.cells import FIELDS
from namewright.languages.javascript.flow.graph import NOTHING
from namewright.languages.javascript.flow.heap import HAS_INSTANCE, UNKNOWN, Call
from namewright.languages.javascript.flow.library import Library, shifted
from namewright.languages.javascript.flow.methods import METHODS
from namewright.languages.javascript.flow.reader import Reader, cell_list, rows
from namewright.languages.javascript.occurrences import CLASSES

_QUOTES = np.frombuffer(b"\"'`", np.uint8)
_STRINGS = ("string", "template_string")
_TAKING_TEXT = frozenset(
    {b"concat", b"includes", b"indexOf", b"padEnd", b"padStart"}
)  # of a string's methods


def read_calls(reader: Reader) -> None:
    _read_call_expressions(reader)
    _read_instance_tests(reader)
    _read_decorators(reader)


def _read_call_expressions(reader: Reader) -> None:
    tree, cells = reader.tree, reader.cells
    sites = tree.find("call_expression", "new_expression")
    written = np.maximum(cells.child(sites, "function"), cells.child(sites, "constructor"))
    sites, callee = sites[written >= 0], cells.unwrapped[written[written >= 0]]
    objects = cells.child(callee, "object")
    receiver = np.where(objects >= 0, cells.unwrapped[objects], NOTHING)
    lists = cells.child(sites, "arguments")
    arguments, spreads = reader.lists("arguments", lists)
    _, substitutions = cells.operands("template_string")
    substitutions = substitutions[tree.is_kind("template_substitution", at=substitutions)]
    substitutions = substitutions[tree.in_field("arguments", at=tree.parent[substitutions])]
    tags = np.searchsorted(sites, tree.parent[tree.parent[substitutions]])
    for index, cell in rows(tags, cells.of[substitutions]):
        arguments[index] = [*(arguments[index] or [NOTHING]), cell]  # the strings come first

    # Of `on("key", f)` or `Reflect.get(o, "key")`.
    first = np.where(lists >= 0, np.minimum(lists + 2, len(tree) - 1), NOTHING)
    literal = np.where(tree.is_kind(*_STRINGS, at=first), first, tree.stop[first] + 1)
    reader.each(
        partial(_call, reader.library),
        cells.of[callee],
        cells.of[receiver],
        arguments,
        spreads,
        sites,
        tree.is_kind("new_expression", at=sites),
        cells.literal_keys(np.where(literal < tree.stop[sites], literal, NOTHING)),
        cells.property_names(callee),
        cells.property_names(receiver),
        np.isin(np.frombuffer(tree.source, np.uint8)[tree.start[sites]], _QUOTES)
        | np.isin(cells.of[receiver], _string_variables(reader)),
    )


def _string_variables(reader: Reader) -> list[int]:
    declarators = reader.tree.find("variable_declarator")
    is_string = reader.tree.is_kind(*_STRINGS, at=reader.cells.child(declarators, "value"))
    return cell_list(reader.cells.of_child(declarators[is_string], "name"))


def _call(
    library: Library,
    callee: int,
    this: int,
    arguments: list[int],
    spread: int,
    result: int,
    constructs: bool,
    key: bytes,
    method: bytes,
    receiver_name: bytes,
    on_string: bool,
) -> None:
    call = Call(this, arguments, spread, result, constructs, key)
    library.heap.call(callee, call)
    # `[].slice.call(list)` is `list.slice()`.
    if method in (b"call", b"apply") and receiver_name in METHODS and receiver_name != b"toString":
        call = shifted(call) if method == b"call" else library.applied(call)
        library.heap.call(this, call)
        method = receiver_name
    if on_string and method in _TAKING_TEXT:
        library.sinks.maybe_text += call.arguments_from(0)
    elif method in METHODS:
        METHODS[method](library, call)
    elif method == UNKNOWN and not arguments:
        library.sinks.computed_call.append(this)


def _read_instance_tests(reader: Reader) -> None:
    tree, cells = reader.tree, reader.cells
    if b"hasInstance" in tree.source:
        tests = tree.parent[tree.find("'instanceof'")]
        for tested, judge in rows(cells.of_child(tests, "left"), cells.of_child(tests, "right")):
            reader.library.call_back(reader.heap.loaded(judge, HAS_INSTANCE), tested, this=judge)


def _read_decorators(reader: Reader) -> None:
    """Each is called both as TypeScript's experimental decorators are and as the standard ones are."""
    tree, cells, heap, library = reader.tree, reader.cells, reader.heap, reader.library
    decorators, functions = cells.operands("decorator")
    if not len(decorators):
        return
    # `@(expression)` is parsed as a call of nothing, with that expression for its argument.
    functions = np.where(tree.is_kind("arguments", at=functions + 1), functions + 3, functions)
    holders = tree.parent[decorators]
    classes, members = tree.find(*CLASSES), tree.find("method_definition", *FIELDS)
    owners = enclosing(tree, classes, np.maximum(holders, cells.child(holders, "declaration")))
    # A TypeScript method's decorators stand before it, not inside it.
    following = np.append(members, NOTHING)[np.searchsorted(members, decorators)]
    decorated = np.where(tree.is_kind("class_body", at=holders), following, holders)
    is_method = tree.is_kind("method_definition", at=decorated)
    for function, owner, method in rows(cells.of[functions], owners, np.where(is_method, decorated, NOTHING)):
        if owner >= 0:
            descriptor = heap.new_object()
            heap.store(descriptor, UNKNOWN, method)
            target = library.either(owner, heap.instance(owner), method)
            replacement = library.call_back(function, target, NOTHING, descriptor)
            if method != NOTHING:  # a wrapper runs on the same objects as the method
                wrapper = library.either(replacement, heap.loaded(descriptor, b"value"))
                heap.call(wrapper, Call(heap.functions[method].this, heap.functions[method].parameters))
