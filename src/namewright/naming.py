"""From an analysed program to ranked names: the step that `recover` and `evaluate` share."""

import re
from collections.abc import Callable, Mapping
from itertools import chain
from operator import itemgetter

import numpy as np

from namewright.languages.bindings import Bindings, Candidate
from namewright.syntax.tree import Mask, Tree
from namewright.variable_models import VariableModel, rank_bindings

# Authors do write `e` and `t2`, but to a reader they are worth having only when they are likely right.
_CRYPTIC = re.compile(r"[_$]*[a-hl-wA-Z]?\d*")
_CRYPTIC_CONFIDENCE = 0.25


def propose_names(
    tree: Tree,
    bindings: Bindings,
    model: VariableModel,
    hidden: Mask,
    progress: Callable[[float], None] = lambda done: None,
    given: Mapping[int, str] | None = None,
) -> dict[int, list[Candidate]]:
    """Candidates for the `hidden` bindings. The model sees the others' names, or those `given` them."""
    if not hidden.any():
        return {}
    known = {binding: bindings.names[binding] for binding in np.flatnonzero(~hidden).tolist()}
    known.update(given or {})
    ranked = rank_bindings(model, tree, bindings, known, progress)
    cryptic = set(filter(_CRYPTIC.fullmatch, set(map(itemgetter(0), chain.from_iterable(ranked.values())))))
    return {
        binding: [one for one in candidates if one[0] not in cryptic or one[1] >= _CRYPTIC_CONFIDENCE]
        or candidates
        for binding, candidates in ranked.items()
    }
