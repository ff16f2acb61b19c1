"""What every model that names functions answers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namewright.syntax.tree import Indices


class Guess(NamedTuple):
    words: tuple[str, ...]
    score: float  # from 0 to 1, before calibration


class Guesses(NamedTuple):
    ranked: list[Guess]
    spans: Indices  # [piece of code, 2]: bytes of the forest's source
    attention: NDArray[np.float32]  # [piece of code]


def unit(vectors: NDArray[np.floating]) -> NDArray[np.float32]:
    """Each scaled to length 1."""
    return np.asarray(
        vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12), np.float32
    )
