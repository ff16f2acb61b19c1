"""C's locals and parameters, and the names that they could hide."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from namewright.languages.bindings import FREE, BindingKind, Bindings
from namewright.languages.c.tokens import spell
from namewright.languages.lexical import Declarations, bind_lexically
from namewright.syntax.tree import Indices, Mask, Tree, chain_ends, count_before, where

_WRAPPERS = ("parenthesized_declarator", "attributed_declarator")
_DERIVED = ("pointer_declarator", "array_declarator", "function_declarator")


class Declared(NamedTuple):
    """Each name that a function declares, in its head or in a block."""

    node: Indices
    owner: Indices  # the declaration, parameter or enumerator
    home: Indices
    first: Indices
    is_parameter: Mask
    is_variable: Mask  # and not a function, an `extern`, a type or a constant


def bind(tree: Tree) -> Bindings:
    declared = find_declared(tree)
    names = tree.find("identifier", "type_identifier")
    is_tag = tree.is_kind("struct_specifier", "union_specifier", "enum_specifier", at=tree.parent[names])
    kind = np.where(declared.is_parameter, BindingKind.PARAMETER, BindingKind.VAR).astype(np.int32)
    bindings = bind_lexically(
        tree,
        where(_is_scope(tree)),
        names[~is_tag & (tree.end[names] > tree.start[names])],
        Declarations(declared.node, kind, declared.home, declared.first),
        spell,
    )
    return _freeing(
        bindings, bindings.reached_by(np.isin(bindings.use_node, declared.node[~declared.is_variable]))
    )


def _is_scope(tree: Tree) -> Mask:
    """A function's body shares the scope of its parameters."""
    is_function = tree.is_kind("function_definition")
    is_block = tree.is_kind("compound_statement") & ~is_function[tree.parent]
    return is_function | is_block | tree.is_kind("for_statement")


def find_declared(tree: Tree) -> Declared:
    """A prototype's parameters are left as uses: renamed along with a variable, they still mean nothing."""
    parent, nodes = tree.parent, np.arange(len(tree), dtype=np.int32)
    is_link = tree.in_field("declarator") | (tree.is_kind(*_WRAPPERS)[parent] & tree.is_named)
    is_link &= tree.is_kind(*_WRAPPERS, *_DERIVED, "identifier", "type_identifier")
    outermost = chain_ends(np.where(is_link & tree.is_kind(*_WRAPPERS, *_DERIVED)[parent], parent, nodes))
    node = where(is_link & tree.is_kind("identifier", "type_identifier") & (tree.end > tree.start))
    declarator = outermost[node]
    owner = parent[declarator]
    owner = np.where(tree.is_kind("init_declarator", at=owner), parent[owner], owner)
    derivation = tree.nearest(~tree.is_kind(*_WRAPPERS))[parent[node]]
    is_function = tree.is_kind("function_declarator", at=derivation)

    is_defined = is_function & tree.is_kind("function_definition", at=owner)
    is_head = np.zeros(len(tree), bool)
    is_head[derivation[is_defined]] = True
    is_parameter = tree.is_kind("parameter_declaration", at=owner) & is_head[parent[parent[owner]]]
    is_parameter &= ~is_function  # as likely as not a macro: `int UNUSED(size)`
    is_statement = tree.is_kind("declaration", "type_definition", at=owner)
    is_old_style = is_statement & tree.is_kind("function_definition", at=parent[owner])

    storage = tree.find("'extern'")
    is_variable = (is_parameter | is_old_style) | (
        tree.is_kind("declaration", at=owner) & ~is_function & ~np.isin(owner, parent[parent[storage]])
    )
    scope = tree.nearest(_is_scope(tree))
    first = np.where(is_old_style, tree.child_by_field("declarator")[scope[node]], tree.stop[declarator])
    constants = tree.find("enumerator")
    no = np.zeros(len(constants), bool)
    found = Declared(
        np.concatenate([node, constants + 1]),
        np.concatenate([owner, constants]),
        scope[np.concatenate([node, constants])],
        np.concatenate([first, tree.stop[constants]]),
        np.concatenate([is_parameter | is_old_style, no]),
        np.concatenate([is_variable, no]),
    )
    is_local = np.concatenate([is_parameter | is_statement, ~no]) & (found.home > 0)
    return Declared._make(column[is_local] for column in found)


def _freeing(bindings: Bindings, is_freed: Mask) -> Bindings:
    """These hide variables as any declaration does, but are none themselves."""
    number = np.append(np.where(is_freed, FREE, count_before(~is_freed)[:-1]), FREE).astype(np.int32)
    use_binding, stays = number[bindings.use_binding], where(~is_freed)
    return replace(
        bindings,
        names=[bindings.names[binding] for binding in stays.tolist()],
        kind=bindings.kind[stays],
        scope=bindings.scope[stays],
        declaration=bindings.declaration[stays],
        use_binding=use_binding,
        use_declares=bindings.use_declares & (use_binding != FREE),
    )
