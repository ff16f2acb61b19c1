"""The paths, labels, words and names that a model has an embedding for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from namewright.features.arrays import Hashes, Integers, hash_text
from namewright.features.graph import Graph
from namewright.features.labels import FORMS

NOTHING, UNKNOWN = 0, 1  # the first two ids of every table
RESERVED_IDS = 2

MENTION_CHANNELS = 3


def look_up(table: Hashes, hashes: Hashes) -> Integers:
    """The ids of hashes in a sorted table."""
    position = np.minimum(np.searchsorted(table, hashes), len(table) - 1)
    return np.where(table[position] == hashes, position + RESERVED_IDS, np.where(hashes, UNKNOWN, NOTHING))


@dataclass(frozen=True)
class Vocabulary:
    """Each table is sorted by hash."""

    paths: Hashes
    labels: Hashes
    words: Hashes
    names: list[str]

    @cached_property
    def name_hashes(self) -> Hashes:
        return np.array([hash_text(name) for name in self.names], np.uint32)

    def mentions(self, graph: Graph) -> NDArray[np.float32]:
        """How much the file's own labels speak of each name: as it is, in camel case, and as a last word."""
        forms = look_up(self.name_hashes, graph.labels[:, FORMS][:, :MENTION_CHANNELS])
        size = len(self.names) + RESERVED_IDS
        counts = np.stack([np.bincount(form, graph.mentions, size) for form in forms.T])
        counts[:, :RESERVED_IDS] = 0
        return np.minimum(np.log1p(counts) + (counts > 0), 6).astype(np.float32) / np.float32(3)
