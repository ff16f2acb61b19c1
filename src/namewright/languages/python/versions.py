"""Syntax that only some versions of Python accept."""

import re
import sys

import numpy as np

from namewright.languages.python.occurrences import DEFAULTED, PARAMETER_LISTS, type_parameter_lists
from namewright.syntax.positions import editor_position
from namewright.syntax.tree import Indices, Tree

_OLD_NUMBER = re.compile(rb"0+[1-9]\d*|\w+[lL]")
_OLD_QUOTE = re.compile(rb"(?i:ur).*|`")


def after_comma_in_except(tree: Tree) -> Indices:
    """The `b` of `except a, b:`, which Python 2 assigns to and Python 3.14 reads."""
    commas = tree.find("','")
    return commas[tree.is_kind("except_clause", at=tree.parent[commas])] + 1


def may_be_python_2(tree: Tree) -> bool:
    lists, tuples = tree.find("expression_list"), tree.find("tuple_pattern")
    return bool(
        len(tree.find("print_statement", "exec_statement", "'<>'"))
        or len(after_comma_in_except(tree))
        or tree.is_kind("raise_statement", at=tree.parent[lists]).any()
        or tree.is_kind(*PARAMETER_LISTS, *DEFAULTED, at=tree.parent[tuples]).any()
        or any(map(_OLD_NUMBER.fullmatch, tree.texts(tree.find("integer"))))
        or any(map(_OLD_QUOTE.fullmatch, tree.texts(tree.find("string_start"))))
    )


def template_strings(tree: Tree) -> Indices:
    starts = tree.find("string_start")
    return tree.parent[starts[[b"t" in start.lower() for start in tree.texts(starts)]]]


def may_be_newer(tree: Tree, line: int) -> bool:
    """Whether a later Python than the one running might accept a program that this one refuses there."""
    if len(type_parameter_lists(tree)[0]) or len(tree.find("type_alias_statement")):
        return sys.version_info < (3, 13)
    if len(template_strings(tree)):
        return sys.version_info < (3, 14)
    strings = tree.parent[tree.find("interpolation")]  # since 3.12 their fields may hold any expression
    lines = editor_position(tree.source, np.append(tree.start[strings], tree.end[strings]))[0] + 1
    first, last = lines.reshape(2, -1)
    return sys.version_info < (3, 12) and bool(((first <= line) & (line <= last)).any())
