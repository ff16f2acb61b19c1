"""The ways in which the network can make each true name."""

import numpy as np

from namewright.features.affixes import SPLITS, splits
from namewright.features.arrays import Hashes, Integers, hash_text
from namewright.predict.vocabulary import RESERVED_IDS, UNKNOWN, Vocabulary


class Recipes:
    """A name's first recipe is itself, with no affix. Unused recipes are zeros."""

    def __init__(self, spellings: dict[int, str], vocabulary: Vocabulary) -> None:
        ids = {affix: number for number, affix in enumerate(vocabulary.affixes, RESERVED_IDS)}
        self._keys = np.array(sorted(spellings), np.uint32)
        self._stems = np.zeros((len(self._keys), 1 + SPLITS), np.uint32)
        self._affixes = np.zeros(self._stems.shape, np.int64)
        self._stems[:, 0] = self._keys
        for row, key in enumerate(self._keys.tolist()):
            for column, (affix, stem) in enumerate(splits(spellings[key]), 1):
                self._stems[row, column], self._affixes[row, column] = (
                    hash_text(stem),
                    ids.get(affix, UNKNOWN),
                )

    def of(self, names: Hashes) -> tuple[Hashes, Integers]:
        """The stems and the affixes' ids, each [name, recipe]."""
        rows = np.searchsorted(self._keys, names)
        return self._stems[rows], self._affixes[rows]
