"""The code that `#if` may replace, or that the grammar could not read."""

import re
from typing import NamedTuple

import numpy as np

from namewright.languages.csharp.binder import MEMBERS, TYPES
from namewright.languages.csharp.reading import spell
from namewright.languages.lookups import matches
from namewright.syntax.tree import Indices, Tree, where

_WORD = re.compile(rb"(?:[\w\x80-\xff]|\\[uU])+")
_WHOLE_MEMBERS = re.compile(rb".*[;}]\s*", re.DOTALL)


class Unread(NamedTuple):
    nodes: Indices  # in which no name may change
    words: frozenset[str]  # of the text that has no tree, or no sure one


def find_unread(tree: Tree) -> Unread:
    """The grammar reads the first branch of an `#if`, and makes one token of all the others."""
    hidden = tree.find("preproc_else")
    missing = tree.leaves[tree.start[tree.leaves] == tree.end[tree.leaves]]
    missing = missing[~tree.is_kind("preproc_arg", "string_content", "raw_string_content", at=missing)]
    errors = np.append(tree.find("ERROR"), missing)
    conditions = tree.find("preproc_if", "preproc_else", "preproc_endif")
    if not len(errors) and not len(conditions):
        return Unread(errors, frozenset())

    is_member = tree.is_kind(*MEMBERS)
    member = tree.nearest(is_member)  # for an error outside all members, the root
    # A branch that ends amid a member, as with `#else public`, belongs to that which follows the `#endif`.
    beginnings = hidden[~matches(tree, hidden, _WHOLE_MEMBERS) & (member[hidden] == 0)]
    members = where(is_member)
    continued = members[np.isin(np.arange(len(members)), np.searchsorted(members, beginnings))]
    nodes = [member[errors], member[conditions][member[conditions] > 0], continued]
    if not tree.within(tree.find(*TYPES))[conditions].all():
        nodes.append(tree.find("global_statement"))
    texts = tree.texts(np.append(hidden, np.unique(member[errors])))
    words = {word for text in texts for word in _WORD.findall(text)}
    return Unread(np.concatenate(nodes), frozenset(map(spell, words)))
