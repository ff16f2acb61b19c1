"""The names that must stay."""

from pathlib import Path

import numpy as np

from namewright.languages.bindings import Bindings
from namewright.languages.hazards import Hazards, KeptBecause
from namewright.syntax.tree import Tree


def find_hazards(tree: Tree, bindings: Bindings, path: Path | None) -> Hazards:
    kept = dict.fromkeys(range(len(bindings)), KeptBecause.UNREAD)
    return Hazards(kept, np.empty(0, np.int32), frozenset(), [])
