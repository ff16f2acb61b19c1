"""Beam search for the likeliest sequences of words."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namewright.predict.function_inputs import NAME_WORDS

_GIVEN_UP_BELOW = 0.01  # of the best name's probability

# For each prefix: the chances of its likeliest next words, those words, its chance to end, and its attention.
Step = Callable[
    [list[tuple[int, ...]]], tuple[list[list[float]], list[list[int]], list[float], NDArray[np.float32]]
]


class Beam(NamedTuple):
    chance: float
    prefix: tuple[int, ...]  # the latest word first
    attention: NDArray[np.float32]  # summed over its words


def search(step: Step, width: int) -> list[Beam]:
    """Whole names, the likeliest first."""
    beams = [Beam(1, (), np.zeros(1, np.float32))]
    finished: list[Beam] = []
    while beams:
        longer = []
        for beam, chances, words, ending, attention in zip(
            beams, *step([beam.prefix for beam in beams]), strict=True
        ):
            if beam.prefix:
                finished.append(beam._replace(chance=beam.chance * ending))
            if len(beam.prefix) < NAME_WORDS:
                summed = beam.attention + attention
                pairs = zip(chances, words, strict=True)
                longer += [(beam.chance * chance, (word, *beam.prefix), summed) for chance, word in pairs]
        longer.sort(key=lambda beam: -beam[0])
        floor = max((name.chance for name in finished), default=0) * _GIVEN_UP_BELOW
        # Some go on however unlikely they are, so that a sure name has alternatives too.
        spared = width // 2 if len(finished) < 2 * width else 0
        beams = [Beam(*beam) for rank, beam in enumerate(longer[:width]) if beam[0] > floor or rank < spared]
    return sorted(finished, key=lambda name: -name.chance)
