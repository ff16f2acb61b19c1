"""All that the renamer asks of a program, in any language."""

from collections.abc import Sequence
from typing import Protocol

from namewright.languages.bindings import Bindings, Candidate
from namewright.languages.hazards import Hazards
from namewright.syntax.tree import Tree


class NamingRules(Protocol):
    """Which names a binding may take, leaving aside clashes with other bindings."""

    def allows(self, binding: int, name: str) -> bool: ...

    def conventional(self, binding: int, candidates: Sequence[Candidate]) -> Sequence[Candidate]:
        """The candidates, best first, in the case that suits the binding."""


class Renamable(Protocol):
    @property
    def dialect(self) -> str: ...

    @property
    def source_type(self) -> str | None: ...

    @property
    def tree(self) -> Tree: ...

    @property
    def bindings(self) -> Bindings: ...

    @property
    def hazards(self) -> Hazards: ...

    @property
    def rules(self) -> NamingRules: ...

    def reread(self, text: bytes) -> tuple[Tree, Bindings]:
        """Reads the renamed program as this one was read. Raises `SourceSyntaxError`."""
