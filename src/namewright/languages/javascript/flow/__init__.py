"""Traces functions and classes to the places that read their name or their text.

Values are followed through variables, properties, collections, calls and the standard library, with no regard
to order. Only a small helper's callers are told apart. What the analysis cannot see, it does not report: code
in other files, and paths through large functions that very many different values share.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from namewright.languages.bindings import Bindings
from namewright.languages.javascript.flow import boundaries, receivers
from namewright.languages.javascript.flow.calls import read_calls
from namewright.languages.javascript.flow.compiled import read_compiled
from namewright.languages.javascript.flow.definitions import read_definitions
from namewright.languages.javascript.flow.expressions import read_expressions
from namewright.languages.javascript.flow.helpers import copy_shared_helpers
from namewright.languages.javascript.flow.modules import read_modules
from namewright.languages.javascript.flow.reader import Reader
from namewright.languages.javascript.flow.stacks import read_call_stacks
from namewright.languages.javascript.source_type import SourceType
from namewright.syntax.tree import Indices, Mask, Tree


class Reflection(NamedTuple):
    """The nodes of functions and classes, in source order."""

    name_is_read: Indices
    text_is_read: Indices


@contextmanager
def _collector_paused() -> Iterator[None]:
    """The graph is a great many small containers and no garbage, so scanning it as it grows is wasted."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def find_reflection(tree: Tree, source_type: SourceType, bindings: Bindings, exported: Mask) -> Reflection:
    def nodes(functions: set[int]) -> Indices:
        written = {originals.get(value, value) for value in functions}
        return np.array(sorted(value for value in written if value < len(tree)), np.int32)

    reader = Reader(tree, bindings)
    read_definitions(reader)
    read_expressions(reader)
    read_calls(reader)
    read_compiled(reader)
    read_modules(reader)
    boundaries.read_globals(reader, source_type == "script")
    boundaries.read_exports(reader, exported)
    boundaries.read_imports(reader)
    boundaries.read_jsx(reader)
    boundaries.read_dynamic_scopes(reader)
    reader.graph.solve()
    read_call_stacks(reader)
    receivers.read_thrown_functions(reader)
    receivers.read_comparisons(reader)
    receivers.read_inherited_hooks(reader)
    reader.graph.solve()
    originals = copy_shared_helpers(reader)
    named = reader.sinks.named_functions(reader.heap)
    stringified = reader.sinks.stringified_functions(reader.heap)
    reader.release()
    return Reflection(nodes(named), nodes(stringified))
