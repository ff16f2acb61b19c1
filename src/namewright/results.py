"""What `recover` returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from namewright.languages.bindings import BindingKind, Candidate
from namewright.languages.hazards import KeptBecause
from namewright.languages.javascript.program import Program
from namewright.rewrite import Choice
from namewright.rewrite.source_map import source_map
from namewright.syntax.positions import line_and_column
from namewright.syntax.render import Rendered
from namewright.syntax.tree import Indices

_ALTERNATIVES = 4
_READABLE = "it does not look machine-made"
_CONFIRMED = "it is the name that the model would give"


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
    confidence: float | None  # the chance that `new` is exactly the author's name; None if no model gave it
    alternatives: list[Alternative]  # the model's other candidates, which may not be legal here
    kept: str | None  # why `new` is `old`


class Recovery:
    """A program with its new names, already checked against the input."""

    def __init__(
        self,
        filename: str,
        program: Program,
        candidates: Mapping[int, Sequence[Candidate]],
        choices: Sequence[Choice],
        rendered: Rendered,
    ) -> None:
        self.filename = filename
        self.code = rendered.text.decode()
        self._program, self._candidates, self._choices, self._rendered = (
            program,
            candidates,
            choices,
            rendered,
        )
        olds = program.bindings.names
        self._is_renamed = np.array([new.name != old for new, old in zip(choices, olds, strict=True)], bool)
        self.variables = len(choices)
        self.renamed = int(self._is_renamed.sum())
        self.kept_for_safety = len(program.hazards.kept.keys() & candidates.keys())

    def __str__(self) -> str:
        return self.code

    @cached_property
    def names(self) -> list[Name]:
        """Every variable that the file declares, renamed or not, in order."""
        tree, bindings, rendered = self._program.tree, self._program.bindings, self._rendered
        token = np.searchsorted(rendered.node, bindings.declaration)
        before = _positions(tree.source, tree.start[bindings.declaration])
        after = _positions(rendered.text, rendered.offset[token])
        return [
            self._name(binding, (*old, *new))
            for binding, (old, new) in enumerate(zip(before, after, strict=True))
        ]

    def _name(self, binding: int, position: tuple[int, int, int, int]) -> Name:
        bindings, choice = self._program.bindings, self._choices[binding]
        kept: str | None = None
        if choice.kept is KeptBecause.NO_CANDIDATE and binding not in self._candidates:
            kept = _READABLE
        elif not self._is_renamed[binding]:
            kept = str(choice.kept or _CONFIRMED)
        others = [
            Alternative(name, round(confidence, 3))
            for name, confidence in self._candidates.get(binding, ())
            if name != choice.name
        ]
        kind = BindingKind(bindings.kind[binding]).name.lower()
        confidence = None if choice.kept else round(choice.confidence, 3)
        return Name(
            bindings.names[binding], choice.name, kind, *position, confidence, others[:_ALTERNATIVES], kept
        )

    def source_map(self, *, source: str | None = None, file: str | None = None) -> str:
        """A version 3 map from `code` to the input, as JSON. `source` and `file` are their URLs."""
        bindings = self._program.bindings
        renamed = bindings.use_node[np.append(self._is_renamed, False)[bindings.use_binding]]
        return source_map(
            self._program.tree, self._rendered, renamed, source=source or self.filename, file=file
        )


def _positions(text: bytes, offsets: Indices) -> list[tuple[int, int]]:
    line, column = line_and_column(text, offsets, "character")
    return list(zip((line + 1).tolist(), (column + 1).tolist(), strict=True))
