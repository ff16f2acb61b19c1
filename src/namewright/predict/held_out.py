"""Names for bindings of hand-written code: each is hidden from itself, and the network sees the others."""

from collections.abc import Collection, Sequence

import numpy as np

from namewright.features.arrays import Integers
from namewright.languages.bindings import Candidate
from namewright.predict.inference import Ranker
from namewright.predict.windows import WINDOW
from namewright.workers import in_threads


def rank_held_out(
    ranker: Ranker, names: Sequence[str], wanted: Collection[int], group: Integers
) -> dict[int, list[Candidate]]:
    """A binding sees no name of its own `group`, which has a number for each binding."""
    ranker.reveal(dict(enumerate(names)))
    chosen = np.array(sorted(wanted), np.int64)

    def rank(first: int) -> dict[int, list[Candidate]]:
        rows = chosen[first : first + WINDOW]
        is_shown = group[ranker.graph.variable_target[rows]] != group[rows, None]
        return ranker.candidates(ranker.held_out(rows, is_shown))

    ranked: dict[int, list[Candidate]] = {}
    for window in (map if len(chosen) <= WINDOW else in_threads)(rank, range(0, len(chosen), WINDOW)):
        ranked |= window
    return ranked
