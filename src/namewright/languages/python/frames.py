"""The variables that a program can reach by name while it runs: `locals()`, `eval`, frames and the like."""

from collections.abc import Iterator

import numpy as np

from namewright.languages.bindings import FREE, BindingKind
from namewright.languages.python.code import Code
from namewright.languages.python.occurrences import READ
from namewright.languages.python.scopes import find_scopes
from namewright.languages.spans import spans
from namewright.syntax.tree import Mask

_ANYWHERE = -1  # in place of the node at which a frame is looked into, when it could be any frame

_WITHOUT_ARGUMENTS = ("vars", "dir")  # with one they look at that instead
_EVALUATORS = ("eval", "exec", "execfile", "exec_")
_ALWAYS = ("locals", "breakpoint", "set_trace")
_BUILTINS = ("builtins", "__builtins__", "__builtin__")

_FRAME_SOURCES = (
    *("_getframe", "currentframe", "_current_frames", "getouterframes", "getinnerframes"),
    *("f_back", "tb_frame", "gi_frame", "cr_frame", "ag_frame", "walk_stack", "walk_tb"),
)
_NAMELESS_PARTS = ("f_code", "f_globals", "f_builtins", "f_lineno", "f_lasti")
_READERS_OF_ANY_FRAME = (
    *("co_varnames", "co_cellvars", "co_freevars", "getargvalues", "getclosurevars", "getgeneratorlocals"),
    *("getcoroutinelocals", "getasyncgenlocals", "capture_locals", "cgitb", "post_mortem"),
)


def seen_in_frames(code: Code) -> Mask:
    """A frame holds a function's own variables, and those of outer functions that it or one within uses."""
    tree, bindings = code.tree, code.bindings
    looks = [*_looks_by_builtins(code), *_looks_by_frames(code), *_looks_by_queries(code)]
    looks += tree.find("exec_statement").tolist()
    if _ANYWHERE in looks or not looks:
        return np.full(len(bindings), bool(looks))
    scopes = find_scopes(tree, bindings.use_node[code.use_kind == BindingKind.PARAMETER])
    # Since 3.12 a comprehension shares the frame of the function around it.
    seen = set(np.flatnonzero(np.isin(scopes.frame, scopes.frame[scopes.at[looks]])).tolist())
    return np.array([not span.isdisjoint(seen) for span in spans(bindings)[0]], bool)


def _looks_by_builtins(code: Code) -> Iterator[int]:
    """Follows each builtin through plain assignments and imports. Handed on otherwise, it may go anywhere."""
    modules = code.names_of_module(*_BUILTINS)
    if _is_searched_by_name(code, modules):
        yield _ANYWHERE
    waiting = [(name, name) for name in (*_WITHOUT_ARGUMENTS, *_EVALUATORS, *_ALWAYS)]
    followed = set()
    while waiting:
        name, builtin = pair = waiting.pop()
        if pair in followed:
            continue
        followed.add(pair)
        for node in code.identifiers(name):
            if alias := code.import_alias(node):
                waiting.append((alias, builtin))
            if not _is_read(code, node):
                continue
            expression = code.expression(node)
            if (arguments := code.arguments(expression)) is not None:
                if _looks_at_its_caller(code, builtin, arguments):
                    yield node
            elif name != builtin or _may_be_the_builtin(code, node, modules):
                target = code.assigned_to(expression)
                if target is None:
                    yield _ANYWHERE
                else:
                    # Under a name that is its own, a variable would not be taken for the builtin again.
                    waiting.append((code.name(target), builtin))
                    if code.name(target) == builtin:
                        yield _ANYWHERE


def _is_read(code: Code, identifier: int) -> bool:
    uses = code.bindings.use_node
    use = np.searchsorted(uses, identifier)
    is_use = use < len(uses) and uses[use] == identifier
    return bool(code.use_kind[use] == READ) if is_use else code.field(identifier) == "attribute"


def _may_be_the_builtin(code: Code, node: int, modules: set[str]) -> bool:
    name, bindings = code.name(node), code.bindings
    if code.field(node) == "attribute":
        return code.name(code.parent(node) + 1).rpartition(".")[2] in modules
    if any(map(code.is_imported, code.identifiers(name))):
        return True
    is_free = bindings.binding_at(np.array([node], np.int32))[0] == FREE
    return bool(is_free) and not (name in _WITHOUT_ARGUMENTS and name in code.assigned_globals)


def _is_searched_by_name(code: Code, modules: set[str]) -> bool:
    """Whether the builtins are got at other than as `builtins.name`, as in `getattr(builtins, text)`."""
    return any(
        _is_read(code, node) and code.attribute_of(code.expression(node)) in (None, "__dict__")
        for node in code.identifiers(*modules)
    ) or any(
        text in _BUILTINS and code.kind(code.parent(code.parent(node))) in ("argument_list", "subscript")
        for node, text in code.strings.items()
    )


def _looks_at_its_caller(code: Code, builtin: str, arguments: list[int]) -> bool:
    if builtin in _WITHOUT_ARGUMENTS:
        return all(code.name(argument).startswith("*") for argument in arguments)
    if builtin in _EVALUATORS:
        has_namespace = len(arguments) == 2 and (
            code.kind(arguments[1]) == "dictionary" or code.name(arguments[1]) == "globals()"
        )
        return bool(arguments) and not has_namespace
    return True


def _looks_by_frames(code: Code) -> Iterator[int]:
    if code.mentions(*_READERS_OF_ANY_FRAME) or not code.words_in_strings.isdisjoint(
        ("f_locals", *_FRAME_SOURCES)
    ):
        yield _ANYWHERE
    of_own_frame = set()
    for node in code.identifiers(*_FRAME_SOURCES):
        if code.is_imported(node) and not code.import_alias(node):
            continue
        frame = code.expression(node)
        arguments = code.arguments(frame)
        if arguments is not None:
            frame = code.expression(code.parent(frame))
        part = code.attribute_of(frame)
        is_own = code.name(node) in ("_getframe", "currentframe") and arguments is not None
        if is_own and part == "f_locals" and all(code.name(depth) == "0" for depth in arguments or ()):
            of_own_frame.add(code.child(code.parent(frame), "attribute"))
            yield node
        elif part not in (*_NAMELESS_PARTS, "f_back"):
            yield _ANYWHERE
    if not of_own_frame.issuperset(code.identifiers("f_locals")) or _uses_stack(code):
        yield _ANYWHERE


def _uses_stack(code: Code) -> bool:
    """`stack` and `trace` are common words, so they count only as those of `inspect`."""
    modules = code.names_of_module("inspect")
    return bool(code.identifiers("inspect")) and any(
        code.is_imported(node)
        or (code.field(node) == "attribute" and code.name(code.parent(node) + 1) in modules)
        for node in code.identifiers("stack", "trace")
    )


def _looks_by_queries(code: Code) -> Iterator[int]:
    """In `table.query(f"a > @{name}")` pandas could be asked for any variable."""
    for node in code.identifiers("query"):
        if any("@" in code.name(argument) for argument in code.arguments(code.expression(node)) or ()):
            yield node
