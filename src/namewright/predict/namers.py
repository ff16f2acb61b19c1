"""Opening a model that names functions, of either kind."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from namewright.features.function_context import CONTEXT_VERSION
from namewright.mining.settings import MINING_VERSION
from namewright.predict import archive
from namewright.predict.composing import FunctionModel

if TYPE_CHECKING:
    from namewright.predict.code2vec import Code2vecModel

Namer: TypeAlias = "FunctionModel | Code2vecModel"

DEFAULT_FUNCTION_MODEL = archive.SHIPPED / "functions.model"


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
