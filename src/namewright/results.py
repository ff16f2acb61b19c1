"""What `recover` returns."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from namewright.languages.bindings import BindingKind, Bindings, Candidate
from namewright.languages.hazards import KeptBecause
from namewright.languages.renamable import Renamable
from namewright.rewrite import Choice
from namewright.rewrite.source_map import source_map
from namewright.syntax.positions import line_and_column
from namewright.syntax.render import Rendered
from namewright.syntax.tree import Indices, Tree

NAMES_FORMAT_VERSION = 1
SETTLING_CONFIDENCE = 0.7  # a reference's name that is less sure competes with the others

_ALTERNATIVES = 4
_READABLE = "it does not look machine-made"
_CONFIRMED = "it is the name that the model would give"
_CONFIRMED_BY = "the {} gives it this name"
# A few matches prove nothing, since packages share helpers and idioms.
_RECOGNISING_CONFIDENCE = 0.8
_NAMES_OF_A_PART, _NAMES_OF_A_WHOLE = 200, 10  # by how much of their files the input holds
_RECOGNISING_SHARE = 0.25  # of the input's new names


class Origin(StrEnum):
    """Where a name came from. The earlier wins."""

    PIN = "pin"
    SOURCE_MAP = "source map"
    REFERENCE = "reference"
    MODEL = "model"


class Known(NamedTuple):
    """A name that is not the model's."""

    name: str
    confidence: float
    origin: Origin
    file: str | None
    package: str | None = None
    file_found: float = 0.0  # the share of the reference's file that the input holds


class Alternative(NamedTuple):
    name: str
    confidence: float


@dataclass(frozen=True)
class Name:
    """One variable, at its first declaration. Lines and columns count from 1, in characters."""

    old: str
    new: str
    kind: str
    line: int
    column: int
    output_line: int
    output_column: int
    confidence: float | None  # the chance that `new` is exactly the author's name; None if nothing gave it
    alternatives: list[Alternative]  # the model's other candidates, which may not be legal here
    kept: str | None  # why `new` is `old`
    origin: Origin | None = None
    origin_file: str | None = None  # the reference's file, the source map or the file of pins
    package: str | None = None  # `name@version` of the reference's file


class Naming:
    """What the renamer chose for each binding, and from what."""

    def __init__(
        self,
        program: Renamable,
        candidates: Mapping[int, Sequence[Candidate]],
        choices: Sequence[Choice],
        known: Mapping[int, Known],
    ) -> None:
        self.program, self.candidates, self.choices = program, candidates, choices
        self.names = [choice.name for choice in choices]
        self.known = {
            binding: one
            for binding, one in known.items()
            if not choices[binding].kept and _is_made_of(choices[binding].name, one.name)
        }

    def described(self, binding: int, position: tuple[int, int, int, int]) -> Name:
        bindings, choice = self.program.bindings, self.choices[binding]
        known = self.known.get(binding)
        kept: str | None = None
        if choice.kept is KeptBecause.NO_CANDIDATE and binding not in self.candidates:
            kept = _READABLE
        elif choice.name == bindings.names[binding]:
            kept = str(choice.kept or (_CONFIRMED_BY.format(known.origin) if known else _CONFIRMED))
        others = [
            Alternative(name, round(confidence, 3))
            for name, confidence in self.candidates.get(binding, ())
            if name != choice.name
        ]
        kind = BindingKind(bindings.kind[binding]).name.lower()
        confidence = None if choice.kept else round(choice.confidence, 3)
        origin = None if choice.kept else known.origin if known else Origin.MODEL
        return Name(
            bindings.names[binding], choice.name, kind, *position, confidence, others[:_ALTERNATIVES], kept,
            origin, known.file if known else None, known.package if known else None,
        )  # fmt: skip


class Recovery:
    """A program with its new names, already checked against the input."""

    def __init__(self, filename: str, naming: Naming, rendered: Rendered, warnings: Sequence[str]) -> None:
        self.filename, self.naming, self.rendered = filename, naming, rendered
        self.warnings = list(warnings)
        self.code = rendered.text.decode()
        olds = naming.program.bindings.names
        self._is_renamed = np.array([new != old for new, old in zip(naming.names, olds, strict=True)], bool)
        self.variables = len(olds)
        self.renamed = int(self._is_renamed.sum())
        self.kept_for_safety = len(naming.program.hazards.kept.keys() & naming.candidates.keys())
        self.origins = Counter(one.origin for one in naming.known.values())  # all but the model
        self.packages = _recognised(naming.known.values(), self.renamed)

    def __str__(self) -> str:
        return self.code

    @cached_property
    def names(self) -> list[Name]:
        """Every variable that the file declares, renamed or not, in order."""
        program, rendered = self.naming.program, self.rendered
        token = np.searchsorted(rendered.node, program.bindings.declaration)
        before = declared_at(program.tree, program.bindings)
        after = _positions(rendered.text, rendered.offset[token])
        return [
            self.naming.described(binding, (*old, *new))
            for binding, (old, new) in enumerate(zip(before, after, strict=True))
        ]

    def source_map(self, *, source: str | None = None, file: str | None = None) -> str:
        """A version 3 map from `code` to the input, as JSON. `source` and `file` are their URLs."""
        tree, bindings = self.naming.program.tree, self.naming.program.bindings
        renamed = bindings.use_node[np.append(self._is_renamed, False)[bindings.use_binding]]
        return source_map(tree, self.rendered, renamed, source=source or self.filename, file=file)


def stamp_of(name: str) -> str:
    """Shows whether a name in the report was edited. A plain copy would be caught by "replace all" too."""
    return f"{zlib.crc32(name.encode(errors='surrogatepass')):08x}"


def _is_made_of(name: str, proposal: str) -> bool:
    """The renamer may have changed its case, or added an underscore or a number."""
    return name.lower().strip("_0123456789") == proposal.lower().strip("_0123456789")


def _recognised(known: Iterable[Known], renamed: int) -> Counter[str]:
    """How many names each package gave. A file outside any package goes by its path."""
    given, proof = Counter[str](), defaultdict[str, float](float)
    for one in known:
        if one.origin is Origin.REFERENCE:
            source = one.package or str(one.file)
            given[source] += 1
            if one.confidence >= _RECOGNISING_CONFIDENCE:
                enough = min(_NAMES_OF_A_PART, 1 + _RECOGNISING_SHARE * renamed)
                proof[source] += 1 / enough + one.file_found / _NAMES_OF_A_WHOLE
    return Counter({source: count for source, count in given.items() if proof[source] >= 1})


def declared_at(tree: Tree, bindings: Bindings) -> list[tuple[int, int]]:
    """Each binding's line and column, as the names report gives them."""
    return _positions(tree.source, tree.start[bindings.declaration])


def _positions(text: bytes, offsets: Indices) -> list[tuple[int, int]]:
    line, column = line_and_column(text, offsets, "character")
    return list(zip((line + 1).tolist(), (column + 1).tolist(), strict=True))
