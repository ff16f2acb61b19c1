"""What to mine."""

from dataclasses import dataclass
from typing import Literal

MINING_VERSION = 1
MAX_LENGTH = 64
MAX_CONTEXTS = 1_000_000

Style = Literal["c2s", "code2seq", "c2v"]
Label = Literal["function", "file", "folder"]
Parser = Literal["tree-sitter", "ast"]


@dataclass(frozen=True)
class Mining:
    style: Style = "c2s"
    label: Label = "function"
    parser: Parser = "tree-sitter"
    length: int = 8  # in edges
    width: int = 2
    contexts: int = 200  # for one label

    # Filters. All bounds are inclusive.
    min_tree_size: int = 0
    max_tree_size: int | None = None
    max_token_words: int | None = None
    max_name_words: int | None = None
    constructors: bool = False
    blank_functions: bool = False
    without_modifiers: tuple[str, ...] = ()
    without_annotations: tuple[str, ...] = ()
