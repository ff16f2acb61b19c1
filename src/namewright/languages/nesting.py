"""The limit on nesting. Choosing a name takes memory for each scope between a variable and its uses."""

import numpy as np

from namewright.errors import NamewrightError
from namewright.languages.bindings import FREE, Bindings

MOST_SCOPES_CROSSED = 10_000_000


def check_nesting(bindings: Bindings, filename: str) -> None:
    if (crossed := scopes_crossed(bindings)) > MOST_SCOPES_CROSSED:
        raise NamewrightError(
            f"{filename}: nested too deeply: {crossed:,} scopes lie between its variables and their "
            f"deepest uses, and the limit is {MOST_SCOPES_CROSSED:,}"
        )


def scopes_crossed(bindings: Bindings) -> int:
    """A free name counts from the top of the file."""
    depth, above = np.minimum(np.arange(len(bindings.scope_parent)), 1), bindings.scope_parent
    while above.any():  # each round doubles the distance that is summed
        depth, above = depth + depth[above], above[above]
    home = np.append(depth[bindings.scope], np.zeros(len(bindings.spellings), depth.dtype))
    owner = np.where(bindings.use_binding == FREE, len(bindings) + bindings.use_name, bindings.use_binding)
    deepest = home.copy()
    np.maximum.at(deepest, owner, depth[bindings.use_scope])
    return int((deepest - home).sum())
