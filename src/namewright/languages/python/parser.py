"""Python text to a tree. The grammar refuses some valid programs, and accepts many that are not."""

from dataclasses import replace

from namewright.languages.python.compiler import refusal
from namewright.languages.python.mending import mend, without_nested_stars
from namewright.languages.python.versions import may_be_newer, may_be_python_2
from namewright.syntax.plain import parse_plainly
from namewright.syntax.tree import Tree


def parse(source: bytes, path: str) -> Tree:
    mended = mend(source)
    tree, unread = parse_plainly(mended, "python", path)
    if unread:
        tree, unread = parse_plainly(without_nested_stars(mended), "python", path)
    tree = replace(tree, source=source)
    refused = refusal(source, path)
    if refused and not (may_be_python_2(tree) or may_be_newer(tree, refused.line)):
        raise refused
    if unread:
        raise parse_plainly(source, "python", path)[1] or unread  # the copy has lost some line breaks
    return tree
