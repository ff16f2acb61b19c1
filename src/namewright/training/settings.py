"""Everything that decides what a training run produces."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    epochs: float = 3.0
    patience: int = 4  # validations in a row without a better loss before training stops
    windows_per_step: int = 12
    learning_rate: float = 0.004
    embedding_learning_rate: float = 0.01
    weight_decay: float = 0.05
    embedding_weight_decay: float = 0.05

    width: int = 256
    edge_width: int = 128
    layers: int = 4
    heads: int = 4
    dropout: float = 0.0
    edge_dropout: float = 0.1
    label_dropout: float = 0.15

    # The largest tables allowed. Entries are ranked by how many projects have them.
    paths: int = 24_000
    labels: int = 12_000
    words: int = 6_000
    names: int = 8_000

    # Of a project with more bindings than this, each epoch takes the geometric mean of the two.
    project_bindings: int = 5_000
