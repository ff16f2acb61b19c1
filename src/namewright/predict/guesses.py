"""What every model that names functions answers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namewright.syntax.tree import Indices

_COMPARED = 16


class Guess(NamedTuple):
    words: tuple[str, ...]
    score: float  # from 0 to 1, before calibration


class Guesses(NamedTuple):
    ranked: list[Guess]
    spans: Indices  # [piece of code, 2]: bytes of the forest's source
    attention: NDArray[np.float32]  # [piece of code]


def by_expected_overlap(guesses: list[Guess]) -> list[Guess]:
    return sorted(guesses, key=lambda guess: -guess.score)[:_COMPARED]
