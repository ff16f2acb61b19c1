"""A program that stays open while its names are pinned, one after another."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple, TypedDict, Unpack

import numpy as np

from namewright.errors import NamewrightError
from namewright.languages.bindings import Bindings, Candidate
from namewright.languages.javascript.source_type import SourceType
from namewright.languages.reading import AnyDialect, is_script
from namewright.predict.evidence import Clue, candidates_if_hidden, weigh_clues
from namewright.predict.inference import Ranker
from namewright.predict.model import Model
from namewright.recovery import recover, written
from namewright.references.maps import mapped_names
from namewright.references.pins import Pins, check_pins, pinned_names
from namewright.references.proposals import propose
from namewright.results import Known, Name, Naming, Recovery
from namewright.rewrite import choose_names
from namewright.syntax.tree import Tree
from namewright.variable_models import VariableModel


class DocumentOptions(TypedDict, total=False):
    """As for `recover`."""

    rename_all: bool
    min_confidence: float
    source_type: SourceType
    dialect: AnyDialect
    input_map: bool


class Offer(NamedTuple):
    """A name that a variable could be pinned to."""

    name: str
    confidence: float
    evidence: list[Clue] | None  # only the attention network gives any


class _Remembering:
    """The attention network as a model of one program, whose graph it builds once."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._ranker: Ranker | None = None

    def ranker(self, tree: Tree, bindings: Bindings) -> Ranker:
        self._ranker = self._ranker or Ranker.of(self._model, tree, bindings)
        return self._ranker

    def rank_bindings(
        self, tree: Tree, bindings: Bindings, known: Mapping[int, str]
    ) -> dict[int, list[Candidate]]:
        return self.ranker(tree, bindings).rank(known)


class Document:
    """Gives the names that `recover` would with the same pins, but analyses the program only once.

    Variables are numbered as in `Recovery.names`. One thread may use it at a time.
    """

    def __init__(
        self, source: bytes, filename: str, model: VariableModel, **options: Unpack[DocumentOptions]
    ) -> None:
        self._model = _Remembering(model) if isinstance(model, Model) else model
        first = recover(source, filename=filename, model=self._model, **options)
        self.filename, self.warnings = filename, first.warnings
        self.program, self._naming = first.naming.program, first.naming
        self.first_rendering, self.first_names = first.rendered, first.naming.names
        self._min_confidence = options.get("min_confidence", 0.0)
        self._rules = self.program.rules
        tree, bindings = self.program.tree, self.program.bindings
        self._mapped: dict[int, Known] = {}
        if options.get("input_map", True) and is_script(self.program.dialect):
            with suppress(NamewrightError):  # `recover` has warned of it
                self._mapped = mapped_names(tree, bindings, filename, None, [])
        self._hidden = np.isin(np.arange(len(bindings)), [*first.naming.candidates])
        self._stated = self._mapped
        self._offered: dict[int, Sequence[Candidate]] = {}  # a pinned variable keeps those it had before
        self._note_offers()
        self._pinned: dict[int, Known] = {}
        self.variables: list[Name] = first.names  # their output positions are those of the first rendering

    @property
    def pins(self) -> dict[str, str]:
        """In the form that `recover` takes."""
        pinned = map(self.variables.__getitem__, self._pinned)
        return {f"{name.line}:{name.column}": name.new for name in pinned}

    def repin(self, pins: Pins) -> list[int]:
        """Replaces all pins, and gives the variables that change. An illegal pin changes nothing."""
        program, tree, bindings = self.program, self.program.tree, self.program.bindings
        pinned = pinned_names(pins, tree, bindings, self.filename)
        stated = self._mapped | pinned
        proposals = propose(tree, bindings, self._model, None, stated, self._hidden, lambda done: None)
        choices = choose_names(program, proposals.candidates, self._min_confidence, proposals.settled)
        check_pins(pins, pinned, program, choices, self.filename)

        changed = [
            binding
            for binding, choice in enumerate(choices)
            if choice != self._naming.choices[binding]
            or proposals.candidates.get(binding) != self._naming.candidates.get(binding)
            or (binding in pinned) != (binding in self._pinned)
        ]
        self._pinned, self._stated = pinned, stated
        # Writing and checking the code would take most of the time, and can wait until it is asked for.
        self._naming = Naming(program, proposals.candidates, choices, stated)
        self._note_offers()
        for binding in changed:
            old = self.variables[binding]
            position = (old.line, old.column, old.output_line, old.output_column)
            self.variables[binding] = self._naming.described(binding, position)
        return changed

    def recovery(self, *, layout: bool = True) -> Recovery:
        """The program with its present names, written and checked by the renamer."""
        return written(self.filename, self._naming, self.warnings, layout=layout)

    def offers(self, binding: int) -> list[Offer]:
        """The model's names for a variable, best first. One may still clash with a name that must stay."""
        candidates, evidence = self._offered.get(binding, []), {}
        if isinstance(self._model, _Remembering):
            ranker = self._model.ranker(self.program.tree, self.program.bindings)
            ranker.reveal(self._shown_names())
            candidates = candidates or candidates_if_hidden(ranker, binding)
            evidence = weigh_clues(ranker, binding, (name for name, _ in candidates))
        offers: dict[str, Offer] = {}
        cased = [(*self._rules.conventional(binding, [one])[0], one[0]) for one in candidates]
        for name, confidence, uncased in sorted(cased, key=lambda one: -one[1]):
            if self._rules.allows(binding, name):
                offers.setdefault(name, Offer(name, round(confidence, 3), evidence.get(uncased)))
        return [*offers.values()]

    def _shown_names(self) -> dict[int, str]:
        names = self.program.bindings.names
        readable = {binding: names[binding] for binding in np.flatnonzero(~self._hidden).tolist()}
        return readable | {binding: one.name for binding, one in self._stated.items()}

    def _note_offers(self) -> None:
        self._offered.update(pair for pair in self._naming.candidates.items() if pair[0] not in self._stated)
