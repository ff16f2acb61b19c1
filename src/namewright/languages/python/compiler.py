"""A second opinion, from the compiler of the Python that is running. It runs none of the program."""

import ast
import symtable
import warnings
from collections import Counter

import numpy as np

from namewright.errors import SourceSyntaxError
from namewright.languages.bindings import Bindings
from namewright.languages.python.binder import normalised
from namewright.syntax.positions import editor_position
from namewright.syntax.tree import Tree

_TOO_DEEP = (RecursionError, MemoryError)
_NULL_BYTE = ValueError  # until 3.11.4


def refusal(source: bytes, path: str) -> SourceSyntaxError | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            symtable.symtable(source, "<source>", "exec")  # type: ignore[arg-type]  # it takes bytes too
    except SyntaxError as error:
        return SourceSyntaxError(path, max(error.lineno or 1, 1), max(error.offset or 1, 1), error.msg)
    except _NULL_BYTE as error:
        return SourceSyntaxError(path, 1, 1, str(error))
    except _TOO_DEEP:
        pass
    return None


def misread_names(tree: Tree, bindings: Bindings) -> set[str]:
    """The names that the compiler finds in a function or class more often than the tree has them there."""
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(tree.source)
    except (SyntaxError, _NULL_BYTE, *_TOO_DEEP):
        return set()
    return {name for _, name in _count_in_module(module) - _count_in_tree(tree, bindings)}


def _count_in_module(module: ast.Module) -> Counter[tuple[int, str]]:
    """By name, and by the first line of the definition whose body it is in."""
    found = []
    waiting: list[tuple[int, ast.AST]] = [(0, module)]
    while waiting:
        line, node = waiting.pop()
        if isinstance(node, ast.Name):
            found.append((line, node.id))
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            waiting += [
                (node.lineno if isinstance(child, ast.stmt) else line, child)
                for child in ast.iter_child_nodes(node)
            ]
        else:
            waiting += [(line, child) for child in ast.iter_child_nodes(node)]
    return Counter(found)


def _count_in_tree(tree: Tree, bindings: Bindings) -> Counter[tuple[int, str]]:
    is_body = tree.in_field("body") & tree.is_kind("function_definition", "class_definition")[tree.parent]
    bodies, body = np.unique(tree.nearest(is_body)[bindings.use_node], return_inverse=True)
    lines = np.where(bodies > 0, editor_position(tree.source, tree.start[tree.parent[bodies]])[0] + 1, 0)
    return Counter(zip(lines[body].tolist(), map(normalised, tree.texts(bindings.use_node)), strict=True))
