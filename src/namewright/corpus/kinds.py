"""Telling what a path on the command line holds."""

from pathlib import Path
from typing import Literal

from namewright.corpus import store
from namewright.corpus.manifest import SPLITS
from namewright.errors import NamewrightError
from namewright.interop.readers import find_split


def kind_of_data(data: Path) -> Literal["variables", "functions", "paths"]:
    if store.holds(data, "dataset") or (data / "dataset.json").is_file():
        return "variables"
    if store.holds(data, "functions") or (data / "functions.json").is_file():
        return "functions"
    if any(find_split(data, split) for split in SPLITS):
        return "paths"
    raise NamewrightError(
        f"{data}: not a finished dataset: it has no dataset.json, no functions.json and no path contexts"
    )
