"""Python text to a tree."""

from dataclasses import replace

from namewright.syntax.plain import parse_plainly
from namewright.syntax.tree import Tree


def parse(source: bytes, path: str) -> Tree:
    tree, error = parse_plainly(source, "python", path)
    if error:
        raise error
    return replace(tree, source=source)
