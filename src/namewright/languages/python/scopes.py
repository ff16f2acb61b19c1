"""The scopes of a program, and the one in which each node is evaluated."""

from dataclasses import dataclass

import numpy as np

from namewright.languages.python.occurrences import DEFAULTED, type_parameter_lists
from namewright.syntax.tree import Indices, Mask, Tree, chain_ends, where

FUNCTIONS = ("function_definition", "lambda")
INLINED = ("list_comprehension", "set_comprehension", "dictionary_comprehension")
COMPREHENSIONS = (*INLINED, "generator_expression")


@dataclass(frozen=True)
class Scopes:
    # One entry per scope.
    node: Indices
    parent: Indices
    is_class: Mask
    is_generic: Mask  # it holds only type parameters, and lies between a definition and what is around it
    frame: Indices  # itself, or for a comprehension the closest scope around it that is none

    at: Indices  # one entry per node


def find_scopes(tree: Tree, parameters: Indices) -> Scopes:
    """`parameters` are the names of all parameters, which alone in a signature belong to its function."""
    type_lists, generics = type_parameter_lists(tree)
    definitions = tree.find(*FUNCTIONS, "class_definition")
    bodies = tree.child_by_field("body")[definitions]
    comprehensions = tree.find(*COMPREHENSIONS)

    # A generic definition has two scopes and one node, so its body stands for the inner one.
    is_generic = np.isin(definitions, generics)
    own = np.arange(len(tree), dtype=np.int32)
    own[definitions[is_generic]] = bodies[is_generic]

    # For the nodes at which another scope takes over, the node of that scope.
    enters = np.full(len(tree), -1, np.int32)
    enters[0] = 0
    parts = where(tree.is_kind(*COMPREHENSIONS)[tree.parent])
    enters[parts] = tree.parent[parts]
    enters[bodies] = own[definitions]
    enters[parameters] = own[tree.nearest(tree.is_kind(*FUNCTIONS))[parameters]]
    enters[type_lists] = generics
    typed, owners = _typed_parts(tree)
    enters[typed[np.isin(owners, generics)]] = owners[np.isin(owners, generics)]

    step = np.where(enters >= 0, np.arange(len(tree), dtype=np.int32), tree.parent)
    iterables = _first_iterables(tree)
    step[iterables] = tree.parent[tree.parent[iterables]]

    node = np.unique(np.concatenate([[0], own[definitions], generics, comprehensions])).astype(np.int32)
    number = np.zeros(len(tree), np.int32)
    number[node] = np.arange(len(node))
    at = number[enters[chain_ends(step)]]
    parent = at[node]
    parent[number[bodies[is_generic]]] = number[definitions[is_generic]]
    return Scopes(
        node=node,
        parent=parent,
        is_class=np.isin(node, own[tree.find("class_definition")]),
        is_generic=np.isin(node, generics),
        frame=chain_ends(np.where(np.isin(node, comprehensions), parent, number[node])),
        at=at,
    )


def _typed_parts(tree: Tree) -> tuple[Indices, Indices]:
    """Annotations, bases and the values of aliases, with the definition whose type parameters they see."""
    parts = tree.find("type", "argument_list")
    parts = parts[tree.in_field("type", "return_type", "superclasses", "right", at=parts)]
    owners = tree.parent[parts]
    of_parameter = tree.is_kind("typed_parameter", *DEFAULTED, at=owners)
    return parts, np.where(of_parameter, tree.parent[tree.parent[owners]], owners)


def _first_iterables(tree: Tree) -> Indices:
    clauses = tree.find("for_in_clause")
    first = clauses[np.unique(tree.parent[clauses], return_index=True)[1]]
    iterables = where(tree.in_field("right"))
    return iterables[np.isin(tree.parent[iterables], first)]
