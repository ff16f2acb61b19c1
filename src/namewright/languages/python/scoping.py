"""What the renamer needs of Python."""

from pathlib import Path

import numpy as np

from namewright.languages.bindings import Bindings
from namewright.languages.hazards import Hazards, KeptBecause
from namewright.languages.python.binder import bind
from namewright.languages.python.functions import PYTHON
from namewright.languages.python.parser import parse
from namewright.languages.scoping import Scoping
from namewright.syntax.tree import Tree


def _keep_all(tree: Tree, bindings: Bindings, path: Path | None) -> Hazards:
    kept = dict.fromkeys(range(len(bindings)), KeptBecause.UNREAD)
    return Hazards(kept, np.empty(0, np.int32), frozenset(), [])


SCOPING = Scoping(
    language=PYTHON,
    parse=parse,
    bind=bind,
    find_hazards=_keep_all,
    looks_machine_made=lambda tree, bindings: np.array([len(name) <= 2 for name in bindings.names], bool),
    is_reserved=lambda name: name in PYTHON.reserved or name == "_" or name.startswith("__"),
)
