"""The parameters whose names matter outside their function."""

from functools import cached_property

import numpy as np

from namewright.languages.bindings import FREE, BindingKind
from namewright.languages.python.code import Code
from namewright.languages.python.occurrences import PARAMETER_LISTS, READ
from namewright.languages.python.scopes import FUNCTIONS
from namewright.syntax.tree import Indices, Mask, where

_READERS_OF_SIGNATURES = (
    *("signature", "from_callable", "getfullargspec", "getargspec", "getargs", "getcallargs"),
    *("__annotations__", "get_annotations", "get_type_hints", "render_doc"),
)
_BLIND_DECORATORS = (
    *("staticmethod", "classmethod", "property", "abstractmethod", "wraps", "cache", "lru_cache"),
    *("contextmanager", "asynccontextmanager"),
)
_TAKE_A_FUNCTION_FIRST = ("map", "filter")
_TAKE_A_KEY = ("sorted", "min", "max")


class Parameters:
    """Each answer has one entry per binding. `is_exposed` are the variables that can be reached by name."""

    def __init__(self, code: Code, is_exposed: Mask) -> None:
        self._code, self._is_exposed = code, is_exposed
        self._is_parameter: Mask = code.bindings.kind == BindingKind.PARAMETER
        self._function = code.tree.nearest(code.tree.is_kind(*FUNCTIONS))[code.bindings.declaration]

    def passed_by_keyword(self) -> Mask:
        tree, names = self._code.tree, self._code.bindings.declaration
        slashes = tree.find("positional_separator")
        slash = np.zeros(len(tree), np.int32)
        slash[tree.parent[slashes]] = slashes
        is_positional = names < slash[tree.nearest(tree.is_kind(*PARAMETER_LISTS))[names]]
        is_starred = tree.is_kind("list_splat_pattern", "dictionary_splat_pattern", at=tree.parent[names])
        may_be = self._is_parameter & ~is_positional & ~is_starred
        functions = np.unique(self._function[may_be]).tolist()
        return may_be & np.isin(self._function, [node for node in functions if self._may_get_keywords(node)])

    def seen_by_decorators(self) -> Mask:
        code = self._code
        decorated = [
            code.child(code.parent(node), "definition")
            for node in code.tree.find("decorator").tolist()
            if code.name(node)[1:].partition("(")[0].rpartition(".")[2].strip() not in _BLIND_DECORATORS
        ]
        return self._is_parameter & np.isin(self._function, decorated)

    def seen_by_reflection(self) -> Mask:
        code = self._code
        asks_for_help = any(code.field(node) == "function" for node in code.identifiers("help"))
        return self._is_parameter & (asks_for_help or bool(code.identifiers(*_READERS_OF_SIGNATURES)))

    def _may_get_keywords(self, function: int) -> bool:
        code = self._code
        if code.kind(code.parent(function)) == "decorated_definition":
            return True
        if code.kind(function) == "lambda":
            value = code.expression(function)
            if self._is_called_by_position(value):
                return False
            name = code.assigned_to(value) if code.field(value) == "right" else None
        else:
            name = code.child(function, "name")
        holder = FREE if name is None else self._binding_at[name]
        return bool(holder == FREE or self._escapes[holder])

    @cached_property
    def _binding_at(self) -> Indices:
        return self._code.bindings.binding_at(np.arange(len(self._code.tree), dtype=np.int32))

    @cached_property
    def _escapes(self) -> Mask:
        """Whether anything is done with a variable's value, other than to call it without keywords."""
        code, bindings = self._code, self._code.bindings
        uses, holders = bindings.use_node, code.tree.parent[bindings.use_node]
        is_read = (code.use_kind == READ) & ~code.tree.is_kind("nonlocal_statement", at=holders)
        escapes = is_read | code.tree.is_kind("augmented_assignment", at=holders)
        may_be_called = code.tree.is_kind("call", "argument_list", "keyword_argument", at=holders)
        for use in where(escapes & may_be_called & (bindings.use_binding != FREE)).tolist():
            escapes[use] = not self._is_called_by_position(int(uses[use]))
        return bindings.reached_by(escapes) | self._is_exposed

    def _is_called_by_position(self, value: int) -> bool:
        """Either on the spot, or by a builtin that it is handed to."""
        code = self._code
        if (arguments := code.arguments(value)) is not None:
            return all(code.kind(node) not in ("keyword_argument", "dictionary_splat") for node in arguments)
        holder = code.parent(value)
        if code.kind(holder) == "keyword_argument" and code.name(holder + 1) == "key":
            return self._is_call_of(code.parent(code.parent(holder)), _TAKE_A_KEY)
        is_first = code.kind(holder) == "argument_list" and value == holder + 2
        return is_first and self._is_call_of(code.parent(holder), _TAKE_A_FUNCTION_FIRST)

    def _is_call_of(self, call: int, builtins: tuple[str, ...]) -> bool:
        code, callee = self._code, call + 1
        return (
            code.kind(callee) == "identifier"
            and code.name(callee) in builtins
            and self._binding_at[callee] == FREE
            and code.name(callee) not in code.assigned_globals
            and not self._imports_unknown_names
        )

    @cached_property
    def _imports_unknown_names(self) -> bool:
        return len(self._code.tree.find("wildcard_import")) > 0
