"""Splitting declarations into hand-written and minified stretches. Evidence is in log-odds of the latter."""

import numpy as np
from numpy.typing import NDArray

from namewright.syntax.tree import Mask

_PRIOR = -2.5
_CHANGE_OF_STRETCH = 8.0


def minified_stretches(evidence: NDArray[np.float64]) -> Mask:
    """The likeliest split into stretches, True where minified: the Viterbi algorithm for two states."""
    leads = []  # how far the best split that ends minified is ahead of the best that does not
    lead = _PRIOR
    for amount in evidence.tolist():
        lead = min(max(lead, -_CHANGE_OF_STRETCH), _CHANGE_OF_STRETCH) + amount
        leads.append(lead)
    is_minified = lead > 0
    backwards = []
    for lead in reversed(leads):
        if abs(lead) > _CHANGE_OF_STRETCH:
            is_minified = lead > 0
        backwards.append(is_minified)
    return np.array(backwards[::-1], bool)
