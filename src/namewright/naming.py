"""From an analysed program to ranked names: the step that `recover` and `evaluate` share."""

import re
from collections.abc import Callable

import numpy as np

from namewright.features.graph import build_graph
from namewright.languages.bindings import Bindings, Candidate
from namewright.predict.inference import rank_names
from namewright.predict.model import Model
from namewright.syntax.tree import Mask, Tree

# Authors do write `e` and `t2`, but to a reader they are worth having only when they are likely right.
_CRYPTIC = re.compile(r"[_$]*[a-hl-wA-Z]?\d*")
_CRYPTIC_CONFIDENCE = 0.25


def propose_names(
    tree: Tree,
    bindings: Bindings,
    model: Model,
    hidden: Mask,
    progress: Callable[[float], None] = lambda done: None,
) -> dict[int, list[Candidate]]:
    """Candidates for the `hidden` bindings. The model sees the names of all the others."""
    if not hidden.any():
        return {}
    known = {binding: bindings.names[binding] for binding in np.flatnonzero(~hidden).tolist()}
    ranked = rank_names(model, *build_graph(tree, bindings), known, progress)
    distinct = {name for candidates in ranked.values() for name, _ in candidates}
    cryptic = set(filter(_CRYPTIC.fullmatch, distinct))
    return {
        binding: [one for one in candidates if one[1] >= _CRYPTIC_CONFIDENCE or one[0] not in cryptic]
        or candidates
        for binding, candidates in ranked.items()
    }
