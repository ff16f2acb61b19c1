"""Where lines may end, and which of those places break together."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from namewright.syntax.tree import Indices, Mask

NO_HUG = -1


class Break(IntEnum):
    NEVER = 0
    FILL = 1  # if its group is broken and the next item would not fit
    SOFT = 2  # if its group is broken
    HARD = 3
    BLANK = 4  # always, with an empty line


@dataclass
class Breaks:
    """One entry per gap. A group that does not fit on its line takes all its soft breaks.

    Each node has two groups: `2 * node + 1` for breaks between its tokens, and `2 * node` for the break that
    moves the whole node to the next line.
    """

    kind: NDArray[np.uint8]
    group: Indices
    step: NDArray[np.uint8]  # the indentation, in levels more than the line on which the group began
    hang: Mask  # what is nested in the new line goes a level deeper still, as after `? `
    space: Mask  # a space when the line goes on

    def put(self, at: Mask | Indices, kind: Break, step: int = 1, node: Indices | None = None) -> None:
        """Sets the break at some gaps. `node` has an entry for each of them, and defaults to their owners."""
        self.kind[at] = kind
        self.step[at] = step
        if node is not None:
            self.group[at] = 2 * node + 1


@dataclass
class Shapes:
    """One entry per node."""

    first_token: Indices
    stop_token: Indices
    # The bracketed part that may break in place of the node, as the callback in `f(a, function () {`.
    hug: Indices
    # Whether the first line counts as indented when the node is broken, as in a `var` list.
    hangs: Mask
