"""What links a binding to a label or to another binding."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from namewright.features.arrays import Hashes, Integers


class Edges(NamedTuple):
    """A path is seen three ways, so that a rare one still has familiar halves."""

    source: Integers  # a binding
    target: Integers  # in the outline's numbering of labels and bindings; 0 for none
    up: Hashes
    down: Hashes
    whole: Hashes
    cost: Integers  # the cheapest edges are kept; one step through the tree costs `STEP`

    def take(self, positions: Integers) -> "Edges":
        return Edges(*(np.take(column, positions) for column in self))  # type: ignore[arg-type]


STEP = 4


def join(groups: Iterable[Edges]) -> Edges:
    """Columns of one value are repeated to their group's length."""
    full = [[np.broadcast_to(column, len(group.source)) for column in group] for group in groups]
    types = (np.int32, np.int32, np.uint32, np.uint32, np.uint32, np.int16)
    columns = zip(zip(*full, strict=True), types, strict=True)
    return Edges(*(np.concatenate(parts, dtype=dtype, casting="unsafe") for parts, dtype in columns))
