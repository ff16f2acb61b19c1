"""The names of a file that can be judged, each with what its model makes of it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from namewright.checking.wording import Words, can_be_judged, words_of
from namewright.languages.bindings import Candidate
from namewright.languages.forest import Forest
from namewright.predict.namers import default_function_model
from namewright.suggestion import Speller
from namewright.syntax.tree import Mask, where
from namewright.variables import Ranking, Variables

_STEM = 5
_OVERRIDES = re.compile(rb"\boverrides?\b", re.IGNORECASE)
_FOUND_BY_NAME = re.compile(r"(?i:main|set_?up|tear_?down)|[Tt]est(?![a-z]).*")


@dataclass
class Subject:
    name: str
    kind: str
    scope: tuple[str, int]
    head: int  # where its declaration starts, in bytes
    start: int  # where its name does
    chances: dict[Words, float]  # the model's, whether or not those names are free
    suggestions: list[Candidate] = field(default_factory=list)  # that are free, best first
    variable: int | None = None  # its number for the renamer
    is_keyed: bool = False
    is_echoed: bool = False  # a function's own code has a word of its name

    @property
    def family(self) -> str:
        """Which model speaks for it: "function" or "variable"."""
        return self.scope[0]

    def chance_of(self, name: str) -> float:
        return self.chances.get(words_of(name), 0)


def _by_words(candidates: Iterable[tuple[Words, float]]) -> dict[Words, float]:
    chances: dict[Words, float] = {}
    for words, chance in candidates:
        chances[words] = chances.get(words, 0) + chance
    return chances


def variable_subjects(variables: Variables, ranking: Ranking) -> Iterator[Subject]:
    """Their suggestions are left empty, since few are needed."""
    for number, candidates in sorted(ranking.with_scope_hidden().items()):
        one = variables.declared[number]
        if can_be_judged(one.name):
            scope, chances = ("variable", one.scope), _by_words((words_of(name), p) for name, p in candidates)
            yield Subject(one.name, one.kind, scope, one.start, one.start, chances, [], number, one.is_keyed)


def judged_functions(forest: Forest) -> Mask:
    """Not those that are empty, or that owe their name to a base class, an overload or a test runner."""
    tree, chosen = forest.tree, forest.is_scored
    homes = [*zip(forest.containers.tolist(), forest.names, strict=True)]
    namesakes = Counter(homes)
    for function in where(chosen).tolist():
        head = tree.source[tree.start[forest.heads[function]] : tree.start[forest.functions.name[function]]]
        name = forest.names[function]
        is_dictated = (
            _OVERRIDES.search(head) or _FOUND_BY_NAME.fullmatch(name) or namesakes[homes[function]] > 1
        )
        chosen[function] = can_be_judged(name) and not is_dictated
    return chosen


def function_subjects(forest: Forest, chosen: Mask) -> Iterator[Subject]:
    """The forest holds one file."""
    if not chosen.any():
        return
    model, speller, starts = default_function_model(), Speller(forest), forest.tree.start - forest.starts[0]
    for function, guesses in zip(where(chosen).tolist(), model.guess(forest, chosen), strict=True):
        yield Subject(
            forest.names[function],
            "function",
            ("function", int(forest.containers[function])),
            int(starts[forest.heads[function]]),
            int(starts[forest.functions.name[function]]),
            _by_words(guesses.ranked),
            [(one.name, one.confidence) for one in speller.suggestions(function, guesses, model.calibration)],
            is_echoed=_is_echoed(forest, function),
        )


def _is_echoed(forest: Forest, function: int) -> bool:
    name, code = forest.names[function], forest.tree.text(forest.functions.node[function]).decode()
    code = code.replace(name, " ").lower()
    return any(word[:_STEM] in code for word in words_of(name) if len(word) > 2)
