"""Everything that decides what a training run produces."""

from dataclasses import dataclass

from namewright.systems.specs import Descent


@dataclass(frozen=True)
class Settings:
    """Of the variable model."""

    seed: int = 0
    epochs: float = 6.0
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
    paths: int = 36_000
    labels: int = 14_000
    words: int = 10_000
    names: int = 6_400
    affixes: int = 700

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


AnySettings = Settings | FunctionSettings | Code2vecSettings | Descent
