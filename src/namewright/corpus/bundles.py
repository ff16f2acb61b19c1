"""Joining a project's files as a bundler would, with every local name taken out and kept as the answer."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from namewright.corpus.esbuild import ORIGINAL_NAME
from namewright.errors import SourceSyntaxError
from namewright.languages.bindings import FREE, Bindings
from namewright.languages.javascript.binder import bind
from namewright.languages.javascript.occurrences import SHORTHANDS
from namewright.languages.javascript.required import is_required
from namewright.syntax.parse import parse
from namewright.syntax.render import render
from namewright.syntax.tree import Tree

_BUNDLE_BYTES = 400_000

# esbuild starts each top-level statement on a new line. A template's text may match too, so no match may
# take a backtick with it.
_IMPORT = re.compile(r'^import (?:([\w$\s{},*]*) from )?"[^"`\n]*"(?: (?:with|assert) [^;`]*)?;$', re.M)
_IMPORTED_NAME = re.compile(r"([A-Za-z_$][\w$]*)\s*(?:[,}]|$)")
_EXPORT_LIST = re.compile(r"^export [{*][^;`]*;$", re.M)
_EXPORT_KEYWORD = re.compile(
    r"^export (?:default (?=(?:async )?function\*? [\w$]|class (?!extends )[\w$])|(?!default))", re.M
)
_EXPORT_DEFAULT = re.compile(r"^export default ", re.M)
_MODULE_PATH = re.compile(r'\b(require|import)\("[^"`\n]*"\)')
_NO_PART_OF_A_BUNDLE = re.compile(r'\A#!.*|^"use strict";$', re.M)

# Until their names are unique, each file is a function of its own.
_OPEN, _CLOSE = "\nasync function __file__(){\n", "\n};/*__file__*/"
_HEAD, _TAIL = "(async function(){\n", "\n})();"


@dataclass(frozen=True)
class Bundle:
    """In `code` each local is `$` and its index in `names`."""

    code: str
    names: list[str]
    imports: list[int]  # the locals that stand for another module; they teach, and are not scored

    language = "javascript"

    @classmethod
    def around(cls, body: str, names: list[str], imports: list[int]) -> Self:
        return cls(_HEAD + body + _TAIL, names, imports)

    @property
    def body(self) -> str:
        return self.code[len(_HEAD) : -len(_TAIL)]

    def answers(self, bindings: Bindings) -> tuple[list[str], list[bool]]:
        """For each binding of `code`: its true name, and whether it is scored."""
        numbers, imports = [int(name[1:]) for name in bindings.names], set(self.imports)
        return [self.names[number] for number in numbers], [number not in imports for number in numbers]


@dataclass(frozen=True)
class Files:
    """What stands for a bundle in the languages that have none."""

    language: str
    texts: dict[str, str]  # by path
    names: list[str]  # of their bindings, as the model learns them


def make_bundles(files: dict[str, str], rejected: dict[str, str]) -> Iterator[Bundle]:
    """Files that follow each other by path share a bundle. One that does not parse is added to `rejected`."""
    group: list[tuple[str, str]] = []
    size = 0
    for position, (path, code) in enumerate(files.items(), 1):
        group.append((path, code))
        size += len(code)
        if size >= _BUNDLE_BYTES or position == len(files):
            yield from _link_what_parses(group, rejected)
            group, size = [], 0


def _link_what_parses(group: list[tuple[str, str]], rejected: dict[str, str]) -> list[Bundle]:
    try:
        return [_link([code for _, code in group])]
    except SourceSyntaxError as error:
        if len(group) == 1:
            rejected[group[0][0]] = f"after esbuild: {error.cause}"
            return []
    half = len(group) // 2
    return _link_what_parses(group[:half], rejected) + _link_what_parses(group[half:], rejected)


def _without_module_syntax(code: str) -> tuple[str, list[str]]:
    """The code, and the names that it imports."""
    imported = [name for clause in _IMPORT.findall(code) for name in _IMPORTED_NAME.findall(clause)]
    for pattern in (_IMPORT, _EXPORT_LIST, _EXPORT_KEYWORD, _NO_PART_OF_A_BUNDLE):
        code = pattern.sub("", code)
    return _MODULE_PATH.sub(r"\1(0)", _EXPORT_DEFAULT.sub(";0, ", code)), imported


def _link(files: list[str]) -> Bundle:
    modules = [_without_module_syntax(code) for code in files]
    tree = parse("".join(_OPEN + code + _CLOSE for code, _ in modules).encode())
    bindings = bind(tree, "commonjs")
    names = _original_names(tree, bindings)
    imports = np.flatnonzero(is_required(tree, bindings)).tolist()

    # A free name reaches a top-level declaration of another file, else the import that brought it.
    is_top_level = (bindings.scope > 0) & (bindings.scope_parent[bindings.scope] == 0)
    reached = {bindings.names[binding]: binding for binding in np.flatnonzero(is_top_level)[::-1].tolist()}
    prologues = []
    for _, imported in modules:
        unresolved = [name for name in dict.fromkeys(imported) if name not in reached]
        numbers = range(len(names), len(names) + len(unresolved))
        reached.update(zip(unresolved, numbers, strict=True))
        names += unresolved
        imports += numbers
        prologues.append("".join(f"var ${number};" for number in numbers))

    renamed = numbered_code(tree, bindings, reached)
    bodies = (body.removesuffix("};") for body in renamed.split(_OPEN)[1:])
    code = ";".join(prologue + body for prologue, body in zip(prologues, bodies, strict=True))
    return Bundle.around(code, names, imports)


def numbered_code(tree: Tree, bindings: Bindings, reached: Mapping[str, int]) -> str:
    """Without comments. Each binding is `$` and its number, and so is each free name that is `reached`."""
    replacements = dict.fromkeys(tree.find("comment").tolist(), b"")
    is_shorthand = tree.is_kind(*SHORTHANDS)
    uses = zip(
        bindings.use_node.tolist(), bindings.use_binding.tolist(), tree.texts(bindings.use_node), strict=True
    )
    for node, binding, text in uses:
        number = reached.get(text.decode(), FREE) if binding == FREE else binding
        if number != FREE and text != b"__file__":
            replacements[node] = b"%s:$%d" % (text, number) if is_shorthand[node] else b"$%d" % number
    return render(tree, replacements, layout=False, verbatim=np.empty(0, np.int32)).text.decode()


def _original_names(tree: Tree, bindings: Bindings) -> list[str]:
    noted = {found.end(): found[1].decode() for found in ORIGINAL_NAME.finditer(tree.source)}
    names = list(bindings.names)
    for use in np.flatnonzero(
        np.isin(tree.start[bindings.use_node], list(noted)) & (bindings.use_binding != FREE)
    ):
        names[bindings.use_binding[use]] = noted[int(tree.start[bindings.use_node[use]])]
    return names
