"""Everything that decides what a training run produces."""

import tomllib
from dataclasses import asdict, dataclass
from pathlib import Path

from namewright.errors import NamewrightError
from namewright.files import reporting


@dataclass(frozen=True)
class Settings:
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


def read_settings(config: Path | None, **overrides: float | None) -> Settings:
    """The defaults, then the TOML file's values, then those overrides that are not None."""
    values = {}
    if config:
        with reporting(config):
            try:
                values = tomllib.loads(config.read_text(encoding="utf-8-sig"))
            except ValueError as error:
                raise NamewrightError(f"{config}: {error}") from error
    values.update((name, value) for name, value in overrides.items() if value is not None)
    defaults = asdict(Settings())
    for name, value in values.items():
        origin = f"--{name}" if overrides.get(name) is not None else f"{config}: {name}"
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
    return Settings(**values)
