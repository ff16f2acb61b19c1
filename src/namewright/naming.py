"""From an analysed program to ranked names: the step that `recover` and `evaluate` share."""

from collections.abc import Callable

import numpy as np

from namewright.features.graph import build_graph
from namewright.languages.javascript import Program
from namewright.predict.inference import Candidate, rank_names
from namewright.predict.model import Model
from namewright.syntax.tree import Mask


def propose_names(
    program: Program, model: Model, hidden: Mask, progress: Callable[[float], None] = lambda done: None
) -> dict[int, list[Candidate]]:
    """Candidates for the `hidden` bindings. The model sees the names of all the others."""
    if not hidden.any():
        return {}
    names = program.bindings.names
    known = {binding: names[binding] for binding in np.flatnonzero(~hidden).tolist()}
    return rank_names(model, *build_graph(program.tree, program.bindings), known, progress)
