"""How C's variables are found and named."""

import numpy as np

from namewright.languages.c.binder import bind
from namewright.languages.c.functions import C
from namewright.languages.c.keywords import KEYWORDS
from namewright.languages.c.reading import parse
from namewright.languages.hazards import Hazards, KeptBecause
from namewright.languages.scoping import Scoping

SCOPING = Scoping(
    language=C,
    parse=parse,
    bind=bind,
    find_hazards=lambda tree, bindings, path: Hazards(
        dict.fromkeys(range(len(bindings)), KeptBecause.UNREAD), np.empty(0, np.int32), frozenset(), []
    ),
    looks_machine_made=lambda tree, bindings: np.zeros(len(bindings), bool),
    is_reserved=KEYWORDS.__contains__,
)
