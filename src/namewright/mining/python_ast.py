"""Abstract trees from Python's own parser, to compare with tree-sitter's."""

import ast
import warnings
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from namewright.languages.forest import Problems, SourceFile
from namewright.languages.python.functions import is_special
from namewright.mining.trees import Ast, Subject, annotation_name

_OPERATORS = (ast.operator, ast.unaryop, ast.boolop, ast.cmpop)
_ORDERED = ("Assign", "AugAssign", "Subscript", "Attribute", "Call")
_Node = ast.AST | tuple[str, str]  # the pair is a name's field and its text


def parse_with_python(files: list[SourceFile], problems: Problems) -> tuple[Ast, list[str], list[Subject]]:
    """The tree, the paths of the files in it, and its functions. Its nodes have no places in the source."""
    type_ids: defaultdict[str, int] = defaultdict(lambda: len(type_ids))
    text_ids: defaultdict[str, int] = defaultdict(lambda: len(text_ids))
    types, parents, texts = [type_ids["Module"]], [0], [-1]
    paths, functions = [], []
    for file in files:
        try:
            with warnings.catch_warnings(action="ignore"):
                pending: list[tuple[_Node, int]] = [(ast.parse(file.text.decode()), 0)]
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            problems.unread.append(f"{file.path}: {error}")
            continue
        paths.append(file.path)
        while pending:
            node, parent = pending.pop()
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                functions.append(_subject(node, len(types), file.path))
            kind, text, children = _parts(node)
            pending += [(child, len(types)) for child in reversed(children)]
            types.append(type_ids[kind])
            parents.append(parent)
            texts.append(-1 if children else text_ids[text])
    stops = [*range(1, len(types) + 1)]
    for child in reversed(range(len(types))):
        stops[parents[child]] = max(stops[parents[child]], stops[child])
    kinds, parent_array, stop, text_array = (
        np.array(part, np.int32) for part in (types, parents, stops, texts)
    )
    is_ordered = np.array([name.partition(":")[0] in _ORDERED for name in type_ids])[kinds]
    spans = np.zeros((len(types), 2), np.int32)
    return (
        Ast([*type_ids], kinds, parent_array, stop, [*text_ids], text_array, is_ordered, spans),
        paths,
        functions,
    )


def _parts(node: _Node) -> tuple[str, str, list[_Node]]:
    """Its type, its text if it is a leaf, and its children."""
    if isinstance(node, tuple):
        return *node, []
    kind = type(node).__name__
    if isinstance(node, ast.Name):
        return kind, node.id, []
    if isinstance(node, ast.Constant):
        is_huge = isinstance(node.value, int) and node.value.bit_length() > 1000  # `str` refuses those
        return f"{kind}:{type(node.value).__name__}", "" if is_huge else str(node.value), []
    children = [*_children(node)]
    operator = next((child for child in children if isinstance(child, _OPERATORS)), None)
    kind += f":{type(operator).__name__}" if operator else ""
    return kind, "", [child for child in children if not isinstance(child, (*_OPERATORS, ast.expr_context))]


def _children(node: ast.AST) -> Iterator[_Node]:
    for field, value in ast.iter_fields(node):
        for one in value if isinstance(value, list) else [value]:
            if isinstance(one, str):
                yield field, one
            elif isinstance(one, ast.AST):
                yield one


def _subject(node: ast.FunctionDef | ast.AsyncFunctionDef, root: int, path: str) -> Subject:
    is_blank = all(
        isinstance(one, ast.Pass) or (isinstance(one, ast.Expr) and isinstance(one.value, ast.Constant))
        for one in node.body
    )
    modifiers = frozenset(["async"] if isinstance(node, ast.AsyncFunctionDef) else [])
    annotations = frozenset(annotation_name(ast.unparse(one)) for one in node.decorator_list)
    return Subject(
        root, path, node.name, (node.name,), is_special(node.name.encode()), is_blank, modifiers, annotations
    )
