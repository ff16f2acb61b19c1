"""All that `suggest`, `check` and `lsp` ask of a file: its variables, their names and a safe rename."""

import re
from collections.abc import Collection, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from namewright.errors import SourceSyntaxError
from namewright.languages.bindings import FREE, Candidate
from namewright.languages.forest import SourceFile
from namewright.languages.hazards import Hazards
from namewright.languages.reading import dialect_in, is_script, read_program
from namewright.languages.renamable import Renamable
from namewright.predict.evidence import weigh_clues
from namewright.predict.held_out import rank_held_out
from namewright.predict.inference import Ranker
from namewright.predict.model import default_model
from namewright.rewrite.in_place import Replacement, Vacancies, rename_in_place
from namewright.variables import javascript, scoped
from namewright.variables.declared import Variable

_CLUES = 4


class Use(NamedTuple):
    start: int
    end: int
    variable: int


class Clue(NamedTuple):
    start: int
    text: str
    weight: float


class Variables:
    """A variable's number is its position in `declared`. Raises `SourceSyntaxError`."""

    def __init__(self, file: SourceFile) -> None:
        dialect = dialect_in(file.language, file.path)
        try:
            self._reading = read_program(file.text, dialect, file.path, Path(file.path))
        except SourceSyntaxError:
            if not file.language.may_use_macros(file.path, file.text):
                raise
            self._reading = read_program(b"", dialect, file.path)  # a list for a macro, say, has no variables
        self._tree, self._bindings = self._reading.tree, self._reading.bindings

    @cached_property
    def declared(self) -> list[Variable]:
        describe = javascript.describe if is_script(self._tree.grammar) else scoped.describe
        return describe(self._tree, self._bindings)

    @cached_property
    def uses(self) -> list[Use]:
        """Declarations are uses too."""
        tree, bindings = self._tree, self._bindings
        is_bound = bindings.use_binding != FREE
        nodes = bindings.use_node[is_bound]
        return [
            *map(
                Use,
                tree.start[nodes].tolist(),
                tree.end[nodes].tolist(),
                bindings.use_binding[is_bound].tolist(),
            )
        ]

    @cached_property
    def _ranker(self) -> Ranker:
        return Ranker.of(default_model(), self._tree, self._bindings)

    def rank(self, wanted: Collection[int], *, hiding_scope: bool = False) -> dict[int, list[Candidate]]:
        """Names for each, from a model that sees all the other names, or all of other scopes."""
        bindings = self._bindings
        group = bindings.scope if hiding_scope else np.arange(len(bindings))
        return rank_held_out(self._ranker, bindings.names, wanted, group) if wanted else {}

    @cached_property
    def unaided(self) -> dict[int, list[Candidate]]:
        """Names for all, from a model that sees none, as in `recover`."""
        return self._ranker.rank({})

    def evidence(self, variable: int, name: str) -> list[Clue]:
        """Each clue is placed where its text stands nearest to a use of the variable."""
        self._ranker.reveal(dict(enumerate(self._bindings.names)))
        uses = self._tree.start[self._bindings.use_node[self._bindings.use_binding == variable]]
        clues: dict[int, Clue] = {}
        for clue in weigh_clues(self._ranker, variable, [name])[name]:
            standing = re.finditer(
                rb"(?<![\w$])%s(?![\w$])" % re.escape(clue.text.encode()), self._tree.source
            )
            if clue.text and (starts := [found.start() for found in standing]):
                nearest = min(starts, key=lambda start: int(np.abs(uses - start).min()))
                clues.setdefault(nearest, Clue(nearest, clue.text, max(clue.weight, clue.copied)))
        return [*clues.values()][:_CLUES]

    @cached_property
    def _program(self) -> Renamable:
        """Hazards take longer than all the rest, so they wait until a rename is in question."""
        return self._reading.with_hazards(self._reading.find_hazards())

    @cached_property
    def _likely_vacancies(self) -> Vacancies:
        return Vacancies(self._reading.with_hazards(Hazards({}, np.empty(0, np.int32), frozenset(), [])))

    @cached_property
    def _vacancies(self) -> Vacancies:
        return Vacancies(self._program)

    def is_vacant(self, variable: int, name: str) -> bool:
        """Whether the name is well-formed and clashes with no other. Quick, and no promise of safety."""
        return self._likely_vacancies.fits(variable, name)

    def obstacle(self, names: Mapping[int, str]) -> str | None:
        """Why these variables cannot take these names together, if they cannot."""
        for variable, name in names.items():
            if reason := self._program.hazards.kept.get(variable):
                return str(reason)
            if not self._vacancies.fits(variable, name, names):
                return f"the name {name} is not free there"
        return None

    def rename(self, names: Mapping[int, str]) -> tuple[dict[int, str], list[Replacement]]:
        """Those of the names that are safe, where the earlier wins, and their edits, in order.

        Raises `VerificationError` unless the edited program is the same but for those names.
        """
        return rename_in_place(self._program, names)
