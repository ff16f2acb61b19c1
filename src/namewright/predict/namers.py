"""Opening a model that names functions, of either kind."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from namewright.features.function_context import CONTEXT_VERSION
from namewright.languages.forest import Forest
from namewright.mining.settings import MINING_VERSION
from namewright.predict import archive
from namewright.predict.composing import FunctionModel
from namewright.predict.guesses import Guesses
from namewright.syntax.tree import Mask

DEFAULT_FUNCTION_MODEL = archive.SHIPPED / "functions.model"


class Namer(Protocol):
    """`chosen` selects one or more of a forest's functions."""

    @property
    def calibration(self) -> archive.Calibration: ...

    @property
    def provenance(self) -> dict[str, Any]: ...

    def guess(self, forest: Forest, chosen: Mask) -> Iterator[Guesses]: ...

    def embed(self, forest: Forest, chosen: Mask) -> NDArray[np.float32]:
        """Rows of length 1."""

    def word_vectors(self) -> dict[str, tuple[list[str], NDArray[np.float32]]]:
        """Of the `tokens` and the `names`."""


def load_function_model(path: str | Path) -> Namer:
    """Reads what `namewright train` made of functions or path contexts. Nothing in it is run as code."""
    with archive.open_archive(path, {"functions": CONTEXT_VERSION, "code2vec": MINING_VERSION}) as (
        header,
        arrays,
    ):
        if header["kind"] == "functions":
            return FunctionModel.stored(header, arrays)
        from namewright.predict.code2vec import Code2vecModel

        return Code2vecModel.stored(header, arrays)


@cache
def default_function_model() -> Namer:
    return load_function_model(DEFAULT_FUNCTION_MODEL)
