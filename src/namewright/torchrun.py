"""Where this process stands among those that `torchrun` started. Asking does not load torch."""

import os
from typing import NamedTuple


class Place(NamedTuple):
    rank: int = 0
    ranks: int = 1
    local_rank: int = 0  # on this machine


def place() -> Place:
    """Other launchers set RANK too, for jobs that have nothing to do with each other."""
    if "TORCHELASTIC_RUN_ID" not in os.environ:
        return Place()
    return Place(*(int(os.environ[name]) for name in ("RANK", "WORLD_SIZE", "LOCAL_RANK")))
