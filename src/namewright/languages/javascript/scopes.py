"""The scopes of a program, as nested ranges of nodes."""

from dataclasses import dataclass

import numpy as np

from namewright.languages.intervals import Nest, enclosing
from namewright.languages.javascript.occurrences import CLASSES
from namewright.languages.lookups import kind_of
from namewright.syntax.tree import Indices, Mask, Tree, where

_BLOCKS = ("statement_block", "switch_body", "for_statement", "for_in_statement", "index_signature")
_SELF_NAMING = ("function_expression", "generator_function", "class")
_OWNERS_OF_VAR_BLOCKS = ("class_static_block", "internal_module", "module", "ambient_declaration")


@dataclass(frozen=True)
class Scopes:
    """One entry per scope, in pre-order. A scope covers the nodes from `first` up to `stop`.

    A function's scope starts at its parameters, which leaves its name, computed key and decorators outside.
    Its body shares that scope, since the two may not declare one name twice; so does a catch clause's.
    """

    node: Indices
    first: Indices
    stop: Indices
    body: Indices  # what is declared from this node on cannot be seen before it
    parent: Indices
    var_scope: Indices  # where a `var` written in this scope belongs
    nest: Nest


def find_scopes(tree: Tree) -> Scopes:
    heads = where(tree.is_kind("type_parameters", "formal_parameters") | tree.in_field("parameter"))
    owners, earliest = np.unique(tree.parent[heads], return_index=True)

    blocks = tree.find(*_BLOCKS)
    is_body = tree.is_kind("statement_block", at=blocks) & np.isin(tree.parent[blocks], owners)
    bodies, blocks = blocks[is_body], blocks[~is_body]

    # `if (a) function f() {}` acts as if the function had a block to itself.
    functions = tree.find("function_declaration")
    branches = functions[tree.is_kind("if_statement", "else_clause", at=tree.parent[functions])]

    names = where(tree.in_field("name"))
    names = names[tree.is_kind(*_SELF_NAMING, at=tree.parent[names])]

    # What `infer` declares is seen from the `extends` operand to the end of the true branch.
    conditionals = tree.find("conditional_type")
    tested, otherwise = (
        tree.child_by_field(field)[conditionals] if len(conditionals) else conditionals
        for field in ("right", "alternative")
    )

    root = np.zeros(1, np.int32)
    node = np.concatenate([root, owners, blocks, branches, tree.parent[names], conditionals])
    first = np.concatenate([root, heads[earliest], blocks, branches, names, tested]).astype(np.int32)
    stop = tree.stop[node]
    stop[len(node) - len(conditionals) :] = otherwise
    body = first.copy()
    body[1 + np.searchsorted(owners, tree.parent[bodies])] = bodies
    holds_vars = np.zeros(len(node), bool)
    holds_vars[: 1 + len(owners) + len(blocks)] = np.concatenate(
        [
            [True],
            ~tree.is_kind("catch_clause", at=owners),
            tree.is_kind(*_OWNERS_OF_VAR_BLOCKS, at=tree.parent[blocks]),
        ]
    )

    order = np.argsort(first)
    node, first, stop, body, holds_vars = (column[order] for column in (node, first, stop, body, holds_vars))
    nest = Nest(first, stop)
    var_scopes = where(holds_vars)
    var_scope = var_scopes[Nest(first[var_scopes], stop[var_scopes]).innermost(first)]
    return Scopes(node, first, stop, body, np.maximum(nest.parents(), 0), var_scope, nest)


def lookup_positions(tree: Tree, nodes: Indices) -> Indices:
    """Where each name is looked up: in place, but for a parameter's decorator, which sees no parameter."""
    decorators = tree.find("decorator")
    decorators = decorators[
        tree.is_kind("required_parameter", "optional_parameter", at=tree.parent[decorators])
    ]
    if not len(decorators):
        return nodes
    decorator = enclosing(tree, decorators, nodes)
    method = tree.parent[tree.parent[tree.parent[decorator]]]
    return np.where(decorator >= 0, method, nodes)


def in_strict_code(tree: Tree, nodes: Indices) -> Mask:
    """For each node, whether a class or a "use strict" directive makes it strict."""
    strings = tree.find("string")
    strings = strings[tree.end[strings] - tree.start[strings] == len('"use strict"')]
    strict = [
        tree.parent[block] if block else 0
        for string, text in zip(strings.tolist(), tree.texts(strings), strict=True)
        if text[1:-1] == b"use strict" and (block := _prologue_of(tree, string)) is not None
    ]
    classes = tree.find(*CLASSES)
    return tree.within(np.append(classes, np.array(strict, np.int32)))[nodes]


def _prologue_of(tree: Tree, string: int) -> int | None:
    """The program or function body among whose directives this string stands."""
    statement = int(tree.parent[string])
    block = int(tree.parent[statement])
    owner = kind_of(tree, tree.parent[block])
    if block and not (
        kind_of(tree, block) == "statement_block" and ("function" in owner or "method" in owner)
    ):
        return None
    child = block + 1
    while child <= statement:
        is_directive = kind_of(tree, child) == "expression_statement" and kind_of(tree, child + 1) == "string"
        if not is_directive and kind_of(tree, child) not in (
            "'{'",
            "comment",
            "html_comment",
            "hash_bang_line",
        ):
            return None
        child = tree.stop[child]
    return block
