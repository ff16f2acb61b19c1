"""Training whichever network fits the data."""

from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from namewright.corpus.kinds import kind_of_data
from namewright.errors import NamewrightError
from namewright.predict.code2vec import Code2vecModel
from namewright.predict.composing import FunctionModel
from namewright.predict.namers import load_function_model
from namewright.tables import read_settings
from namewright.training.code2vec import train_code2vec
from namewright.training.functions import train_function_model
from namewright.training.ranks import Ranks
from namewright.training.settings import Code2vecSettings, FunctionSettings, Settings
from namewright.training.variables import train_model
from namewright.workers import Progress

Kind = TypeVar("Kind", FunctionSettings, Code2vecSettings)

_SHAPE = ("width", "hidden_width", "layers", "decoder_layers", "heads")
_FINE_TUNING = FunctionSettings(learning_rate=0.0005, embedding_learning_rate=0.003)


def train_any_model(
    data: Path,
    output: Path,
    start: Path | None,
    config: Path | None,
    device: str,
    ranks: Ranks,
    progress: Progress,
    **overrides: float | None,
) -> dict[str, Any]:
    """Gives the new model's provenance."""
    kind = kind_of_data(data)
    if kind == "variables":
        settings = read_settings(Settings(), config, **overrides)
        return train_model(data, output, settings, device=device, ranks=ranks, progress=progress).provenance
    old = load_function_model(start) if start else None
    assert old is None or isinstance(old, FunctionModel | Code2vecModel)

    def settings_from(defaults: Kind) -> Kind:
        shape = (
            {name: value for name, value in old.provenance["settings"].items() if name in _SHAPE}
            if old
            else {}
        )
        chosen = read_settings(replace(defaults, **shape), config, **overrides)
        if other := [name for name, value in shape.items() if getattr(chosen, name) != value]:
            raise NamewrightError(f"{config}: {', '.join(other)} must stay as in {start}")
        return chosen

    if kind == "functions" and not isinstance(old, Code2vecModel):
        chosen = settings_from(_FINE_TUNING if old else FunctionSettings())
        return train_function_model(
            data, output, chosen, start=old, device=device, ranks=ranks, progress=progress
        ).provenance
    if kind == "paths" and not isinstance(old, FunctionModel):
        tuned = settings_from(Code2vecSettings())
        return train_code2vec(
            data, output, tuned, start=old, device=device, ranks=ranks, progress=progress
        ).provenance
    wanted = "path contexts" if kind == "functions" else "what `extract --format functions` writes"
    raise NamewrightError(f"{start}: this model learns from {wanted}, and {data} is not that")
