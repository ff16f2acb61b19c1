"""Everything that decides what a training run produces."""

import tomllib
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from namewright.errors import NamewrightError
from namewright.files import reporting


@dataclass(frozen=True)
class Settings:
    """Of the variable model."""

    seed: int = 0
    epochs: float = 7.0
    patience: int = 8  # validations in a row without a better loss before training stops
    windows_per_step: int = 12
    learning_rate: float = 0.004
    embedding_learning_rate: float = 0.015
    weight_decay: float = 0.1
    embedding_weight_decay: float = 0.4  # strong, since the embeddings are what learns projects by heart

    width: int = 192
    edge_width: int = 96
    layers: int = 3
    heads: int = 4
    edge_dropout: float = 0.15
    label_dropout: float = 0.3
    blank_share: float = 0.3  # of bindings, each of which has one label taken out and must guess it

    # The largest tables allowed. Entries are ranked by how many projects have them.
    paths: int = 24_000
    labels: int = 12_000
    words: int = 6_000
    names: int = 6_000

    # Of a project with more bindings than this, each epoch takes the geometric mean of the two.
    project_bindings: int = 5_000


@dataclass(frozen=True)
class FunctionSettings:
    seed: int = 0
    epochs: float = 2.0
    patience: int = 8
    batch_size: int = 192
    learning_rate: float = 0.003
    embedding_learning_rate: float = 0.015
    weight_decay: float = 0.08
    embedding_weight_decay: float = 0.06

    width: int = 192
    hidden_width: int = 512
    layers: int = 3
    decoder_layers: int = 3
    heads: int = 4
    word_dropout: float = 0.05
    alone_share: float = 0.12  # of functions, which are read without the rest of their file

    words: int = 12_000
    writable_words: int = 3_000


@dataclass(frozen=True)
class Code2vecSettings:
    seed: int = 0
    epochs: float = 5.0
    patience: int = 5  # validations in a row without a better F1
    batch_size: int = 256
    learning_rate: float = 0.003
    embedding_learning_rate: float = 0.02
    weight_decay: float = 0.01
    embedding_weight_decay: float = 0.1

    width: int = 128  # of tokens and paths; the code vector and the names have three times that
    dropout: float = 0.25
    contexts: int = 200  # of a function that has more, a step reads this many, drawn anew
    examples: int = 2_000_000_000  # training is cut to this many, if its epochs hold more

    # The largest tables allowed. Entries are ranked by how often they occur.
    tokens: int = 40_000
    paths: int = 40_000
    names: int = 15_000


AnySettings = Settings | FunctionSettings | Code2vecSettings
Kind = TypeVar("Kind", Settings, FunctionSettings, Code2vecSettings)


def read_settings(defaults: Kind, config: Path | None, **overrides: float | None) -> Kind:
    """The defaults, then the TOML file's values, then those overrides that are not None."""
    given = {name: value for name, value in overrides.items() if value is not None}
    return changed(changed(defaults, read_toml(config) if config else {}, f"{config}: "), given, "--")


def read_toml(path: Path) -> dict[str, Any]:
    with reporting(path):
        try:
            return tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except ValueError as error:
            raise NamewrightError(f"{path}: {error}") from error


def changed(settings: Kind, values: dict[str, Any], place: str) -> Kind:
    """`place` goes before a setting's name in a message."""
    defaults = asdict(type(settings)())
    for name, value in values.items():
        origin = place + name
        if name not in defaults:
            raise NamewrightError(f"{origin} is no setting; there are {', '.join(defaults)}")
        is_whole = isinstance(defaults[name], int)
        may_be_zero = name == "seed" or name.endswith(("dropout", "share", "decay"))
        limit = 1 if name.endswith(("dropout", "share")) else 2**31
        if (
            type(value) not in (int, int if is_whole else float)
            or not 0 <= value < limit
            or not (value or may_be_zero)
        ):
            wanted = f"a {'whole ' * is_whole}number {'from' if may_be_zero else 'above'} 0 and below {limit}"
            raise NamewrightError(f"{origin} is {value!r}, not {wanted}")
    return replace(settings, **values)
