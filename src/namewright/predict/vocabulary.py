"""The paths, labels, words, names and affixes that a model has an embedding for."""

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
_BUCKET_SHIFT = 15


class Table:
    """Ids for a set of hashes."""

    def __init__(self, hashes: Hashes) -> None:
        """`hashes` is sorted, and the ids follow its order."""
        self.hashes = hashes
        self._padded = np.append(hashes, np.uint32(2**32 - 1))
        crowd = np.bincount(hashes >> _BUCKET_SHIFT, minlength=2 ** (32 - _BUCKET_SHIFT))
        self._first, self._probes = (np.cumsum(crowd) - crowd).astype(np.int32), int(crowd.max())

    def __len__(self) -> int:
        return len(self.hashes) + RESERVED_IDS

    def ids(self, hashes: Hashes) -> Integers:
        # Hashes are spread evenly, so their leading bits land within a step or two of the entry.
        position = self._first.take(hashes >> _BUCKET_SHIFT).astype(np.int64)
        for _ in range(self._probes - 1):
            position += self._padded.take(position) < hashes
        is_found = (self._padded.take(position) == hashes) & (position < len(self.hashes))
        return np.where(is_found, position + RESERVED_IDS, hashes != 0)


@dataclass(frozen=True)
class Vocabulary:
    paths: Table
    labels: Table
    words: Table
    spellings: list[str]  # the names, in the order of their hashes
    affixes: list[str]  # in the order of their ids

    @cached_property
    def names(self) -> Table:
        return Table(np.array([hash_text(name) for name in self.spellings], np.uint32))

    def mentions(self, graph: Graph) -> NDArray[np.float32]:
        """How much the file's own labels speak of each name: as it is, in camel case, and as a last word."""
        forms = self.names.ids(graph.labels[:, FORMS][:, :MENTION_CHANNELS])
        size = len(self.names)
        counts = np.stack([np.bincount(form, graph.mentions, size) for form in forms.T])
        counts[:, :RESERVED_IDS] = 0
        return np.asarray(np.minimum(np.log1p(counts) + (counts > 0), 6) / 3, np.float32)
