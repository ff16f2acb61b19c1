"""Java."""

import re

from namewright.languages.language import Functions, Language, declared_functions, word_set
from namewright.syntax.tree import Tree


def _find_functions(tree: Tree) -> Functions:
    constructors = ("constructor_declaration", "compact_constructor_declaration")
    return declared_functions(tree, ("method_declaration",), constructors)


JAVA = Language(
    name="java",
    title="Java",
    grammars={".java": "java"},
    find_functions=_find_functions,
    casing="camel",
    reserved=word_set(
        """abstract assert boolean break byte case catch char class const continue default do double else enum
        extends false final finally float for goto if implements import instanceof int interface long native
        new null package private protected public return short static strictfp super switch synchronized this
        throw throws transient true try void volatile while yield"""
    ),
    strings=("string_literal",),
    containers=("class_body", "interface_body", "enum_body"),
    annotations=("annotation", "marker_annotation"),
    ordered=("assignment_expression", "array_access", "field_access", "method_invocation"),
    has_overloads=True,
    misread=re.compile(rb"@\w+(?= ?\.\.\. )"),  # `String @Nullable ... names`
)
