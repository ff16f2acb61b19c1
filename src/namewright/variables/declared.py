"""What is known of a variable before any model is asked."""

import re
from typing import Literal, NamedTuple

import numpy as np

from namewright.languages.bindings import Bindings
from namewright.syntax.tree import COMMENTS, Tree

VariableKind = Literal["variable", "parameter", "function", "other"]

_DOCUMENTED = re.compile(
    r"""(?:[@\\](?:param|arg|argument)(?:\[.*?\])?\s+(?:\{.*\}\s*)?\[?(?:\.\.\.)?|<param name=")([\w$]+)"""
)


class Variable(NamedTuple):
    """Anything that the file declares. Imports, classes and types are "other", and serve as context."""

    name: str
    kind: VariableKind
    scope: int
    start: int  # of its name where it is first declared, in bytes
    end: int
    type: str = ""  # the name of its declared type, if that is a class or the like; "[]" follows for a list
    is_keyed: bool = (
        False  # it is declared under a key, as in `{a}` and `{a: b}`, so its author saw that name
    )
    caution: str | None = None  # why a person should look at a rename, even if the program cannot tell


def variables_of(
    tree: Tree, bindings: Bindings, kinds: list[VariableKind], cautions: list[str | None]
) -> list[Variable]:
    nodes = bindings.declaration
    places = bindings.scope.tolist(), tree.start[nodes].tolist(), tree.end[nodes].tolist()
    return [
        Variable(name, kind, scope, start, end, caution=caution)
        for name, kind, caution, scope, start, end in zip(
            bindings.names, kinds, cautions, *places, strict=True
        )
    ]


def documentation_cautions(tree: Tree, bindings: Bindings, kinds: list[VariableKind]) -> list[str | None]:
    """For the parameters that the last comment on parameters above them lists."""
    comments, source = tree.find(*COMMENTS), tree.source
    # The lines of one comment may be nodes of their own, and C#'s end before their text.
    blocks: list[tuple[int, int]] = []
    for start, end in zip(tree.start[comments].tolist(), tree.end[comments].tolist(), strict=True):
        end = max(end, source.find(b"\n", start, start + 1000))
        if blocks and not source[blocks[-1][1] : start].strip():
            start = blocks.pop()[0]
        blocks.append((start, end))
    listed = {
        start: names
        for start, end in blocks
        if (names := set(_DOCUMENTED.findall(source[start:end].decode())))
    }
    above, documented = (
        np.searchsorted([*listed], tree.start[bindings.declaration]),
        [set[str](), *listed.values()],
    )
    return [
        "a comment documents it by this name" if kind == "parameter" and name in documented[last] else None
        for name, kind, last in zip(bindings.names, kinds, above.tolist(), strict=True)
    ]
