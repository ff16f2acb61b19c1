"""What a language other than JavaScript must supply for its variables to be named."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path

from namewright.languages.bindings import Bindings, Candidate
from namewright.languages.hazards import Hazards
from namewright.languages.language import Language
from namewright.syntax.tree import Mask, Tree

_IDENTIFIER = re.compile(r"[A-Za-z_]\w*", re.ASCII)


@dataclass(frozen=True)
class Scoping:
    """Its bindings are the names inside functions. Globals, fields, methods and types are free names."""

    language: Language
    parse: Callable[[bytes, str], Tree]  # from text and a file's name. The tree's source is that very text
    bind: Callable[[Tree], Bindings]
    find_hazards: Callable[[Tree, Bindings, Path | None], Hazards]  # with the file, if it is on disk
    looks_machine_made: Callable[[Tree, Bindings], Mask]
    is_reserved: Callable[[str], bool]  # no variable may be given such a name


def scoping_of(language: Language) -> Scoping:
    """Imported when it is needed, so that no language slows another's start."""
    scoping: Scoping = import_module(f"namewright.languages.{language.name}.scoping").SCOPING
    return scoping


@dataclass(frozen=True)
class ScopedProgram:
    scoping: Scoping
    tree: Tree
    bindings: Bindings
    hazards: Hazards
    source_type: None = None

    @property
    def dialect(self) -> str:
        return self.scoping.language.name

    @cached_property
    def rules(self) -> "_Rules":
        return _Rules(self)

    def reread(self, text: bytes) -> tuple[Tree, Bindings]:
        tree = self.scoping.parse(text, "output")
        return tree, self.scoping.bind(tree)


class _Rules:
    def __init__(self, program: ScopedProgram) -> None:
        self._names, self._implicit = program.bindings.names, program.hazards.reserved
        self._is_reserved = program.scoping.is_reserved

    def allows(self, binding: int, name: str) -> bool:
        return name == self._names[binding] or bool(
            _IDENTIFIER.fullmatch(name) and name not in self._implicit and not self._is_reserved(name)
        )

    def conventional(self, binding: int, candidates: Sequence[Candidate]) -> Sequence[Candidate]:
        return candidates


def analyse(scoping: Scoping, text: bytes, name: str = "<input>", path: Path | None = None) -> ScopedProgram:
    tree = scoping.parse(text, name)
    bindings = scoping.bind(tree)
    return ScopedProgram(scoping, tree, bindings, scoping.find_hazards(tree, bindings, path))
