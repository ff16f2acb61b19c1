"""Choosing the bindings that a hazard touches."""

import re

import numpy as np

from namewright.languages.bindings import Bindings
from namewright.languages.hazards import KeptBecause
from namewright.languages.lookups import tokens_around
from namewright.syntax.tree import Indices, Mask, Tree, where


def named_within(tree: Tree, bindings: Bindings, nodes: Indices) -> Mask:
    """For each binding, whether it is declared or used in one of these nodes."""
    return bindings.reached_by(tree.within(nodes)[bindings.use_node])


def namesakes(bindings: Bindings, uses: Mask) -> Mask:
    """For each binding, whether one of these uses could mean it, were the closer declarations not there."""
    found = np.zeros(len(bindings), bool)
    for name in np.unique(bindings.use_name[uses]).tolist():
        is_visible = bindings.visible_from(where(uses & (bindings.use_name == name)))
        found |= is_visible & bindings.named((bindings.spellings[name],))
    return found


def mentioned_by_owner(tree: Tree, bindings: Bindings, chosen: Mask, mention: re.Pattern[bytes]) -> Mask:
    """For each chosen binding, whether the pattern's group spells it in its scope or the comments above."""
    owners = bindings.scope_node[bindings.scope]
    before, _ = tokens_around(tree, owners)
    starts = np.where(before > 0, tree.end[before], 0)
    found = np.zeros(len(bindings), bool)
    mentions: dict[int, set[bytes]] = {}
    for binding in where(chosen).tolist():
        if (owner := int(owners[binding])) not in mentions:
            mentions[owner] = set(mention.findall(tree.source, starts[binding], tree.end[owner]))
        found[binding] = bindings.names[binding].encode(errors="surrogateescape") in mentions[owner]
    return found


def first_reasons(*findings: tuple[KeptBecause, Mask]) -> dict[int, KeptBecause]:
    """For each binding in any of the masks, the reason that comes with the first."""
    return {binding: reason for reason, mask in reversed(findings) for binding in where(mask).tolist()}
