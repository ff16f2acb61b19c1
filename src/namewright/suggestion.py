"""Better names for the functions and variables of hand-written code."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np

from namewright.errors import NamewrightError, SourceSyntaxError
from namewright.languages.forest import Forest, Problems, SourceFile
from namewright.languages.language import spell
from namewright.predict.archive import Calibration, calibrated
from namewright.predict.guesses import Guesses
from namewright.predict.namers import Namer
from namewright.syntax.positions import places_in
from namewright.syntax.tree import Mask, where
from namewright.targets import (
    NothingToName,
    OnError,
    Place,
    Target,
    namer_from,
    on_functions,
    over_files,
    places,
    refuse,
)

if TYPE_CHECKING:
    from namewright.variables import Variables

Kind = Literal["function", "variable", "all"]

_PRIVATE_MARK = re.compile(r"#?_*")
_EVIDENCE, _EVIDENCE_SHARE, _EVIDENCE_BYTES = 4, 0.04, 400


@dataclass(frozen=True)
class Suggestion:
    name: str
    confidence: float  # the chance that its words are exactly those that an author would choose


@dataclass(frozen=True)
class Evidence:
    line: int
    column: int
    text: str
    attention: float  # its share of all; for a variable, the share of the first name's chance that it gives


@dataclass(frozen=True)
class Suggested(Place):
    suggestions: list[Suggestion]
    evidence: list[Evidence]


def suggest(
    path: str | Path = "<input>",
    line: int | None = None,
    *,
    code: str | bytes | None = None,
    language: str | None = None,
    kind: Kind | None = None,
    top: int = 5,
    model: Namer | str | Path | None = None,
    jobs: int | None = 1,
    on_error: OnError = refuse,
) -> list[Suggested]:
    """The best names for each function of a file or a folder, or for the one on a line (also as `PATH:LINE`).

    `kind` is "function", as by default, "variable" for variables and parameters, or "all". `model` names the
    functions. `code` is read in place of the file. `language` overrides a file's suffix, and selects a
    folder's files. `on_error` gets the message about each bad file of a folder; by default the first is
    raised.
    """
    return [*suggest_each(Target.of(path, line, language, code), kind, top, model, jobs, on_error)]


def suggest_each(
    target: Target,
    kind: Kind | None,
    top: int,
    model: Namer | str | Path | None,
    jobs: int | None,
    on_error: OnError,
) -> Iterator[Suggested]:
    if (kind := kind or "function") not in get_args(Kind):
        raise NamewrightError(f"kind is {kind!r}, not one of {', '.join(get_args(Kind))}")
    if kind == "variable" and model is not None:
        raise NamewrightError("a model of your own names only functions here; leave it out for variables")
    namer = None if kind == "variable" else namer_from(model)
    work = partial(_suggest_for, namer, kind != "function", top, target.line, target.is_folder)
    return over_files(work, target, jobs=jobs, on_error=on_error)


def _suggest_for(
    namer: Namer | None,
    with_variables: bool,
    top: int,
    line: int | None,
    in_folder: bool,
    files: list[SourceFile],
) -> tuple[list[Suggested], Problems]:
    found, problems, absent = list[Suggested](), Problems(), list[NothingToName]()
    if namer:
        try:
            functions, problems = on_functions(partial(_suggest_in, namer, top), line, files)
            found += (one for _, one in functions)
        except NothingToName as error:
            absent.append(error)
    if with_variables:
        for file in files:
            try:
                found += _suggest_variables(file, top, line)
            except NothingToName as error:
                absent += [] if in_folder else [error]
            except SourceSyntaxError as error:
                if not any(message.startswith(f"{file.path}:") for message in problems.unread):
                    problems.unread.append(str(error))
        order = {file.path: number for number, file in enumerate(files)}
        found.sort(key=lambda one: (order[one.path], one.line, one.column))
    if len(absent) == bool(namer) + with_variables:
        raise absent[0]
    return found, problems


def _suggest_variables(file: SourceFile, top: int, line: int | None) -> list[Suggested]:
    from namewright.variables import Ranking, Variables

    variables = Variables(file)
    ranking, declared = Ranking(variables), variables.declared
    declared_at = places_in(file.text, (one.start for one in declared))
    chosen = ranking.nameable
    if line is not None:
        used = _used_on(file, variables, line)
        chosen = [one for one in chosen if declared_at[one][0] == line] or [
            one for one in chosen if one in used
        ]
        if not chosen:
            raise NothingToName(f"{file.path}:{line}: no variable is on this line")
    found = []
    for number, candidates in ranking.best_names(chosen).items():
        # Each variable's evidence takes a run of the network, which is too slow for whole files.
        clues = variables.evidence(number, candidates[0][0]) if line and candidates else []
        spots = places_in(file.text, (clue.start for clue in clues)) if clues else []
        evidence = [Evidence(*spot, clue.text, clue.weight) for spot, clue in zip(spots, clues, strict=True)]
        place = Place(file.path, *declared_at[number], declared[number].kind, declared[number].name)
        suggestions = [Suggestion(*candidate) for candidate in candidates[:top]]
        found.append(Suggested(**vars(place), suggestions=suggestions, evidence=evidence))
    return found


def _used_on(file: SourceFile, variables: "Variables", line: int) -> set[int]:
    places = places_in(file.text, (use.start for use in variables.uses))
    return {use.variable for use, place in zip(variables.uses, places, strict=True) if place[0] == line}


def _suggest_in(model: Namer, top: int, forest: Forest, chosen: Mask) -> list[tuple[Place, Suggested]]:
    guessed, speller = [*model.guess(forest, chosen)], Speller(forest)
    results = []
    for function, place, guesses, evidence in zip(
        where(chosen).tolist(),
        places(forest, chosen),
        guessed,
        _evidence(forest, chosen, guessed),
        strict=True,
    ):
        suggestions = speller.suggestions(function, guesses, model.calibration)[:top]
        results.append((place, Suggested(**vars(place), suggestions=suggestions, evidence=evidence)))
    return results


class Speller:
    """Turns a model's words into names that a forest's functions may have."""

    def __init__(self, forest: Forest) -> None:
        language, tree, functions = forest.language, forest.tree, forest.functions
        self._language, self._names = language, forest.names
        self._wants_capital = language.wants_capital(tree, functions)
        self._allows_reserved = language.allows_reserved(tree, functions)
        self._scopes = [
            *zip(forest.file_of(functions.node).tolist(), forest.containers.tolist(), strict=True)
        ]
        self._taken = set() if language.has_overloads else set(zip(self._scopes, self._names, strict=True))

    def suggestions(self, function: int, guesses: Guesses, calibration: Calibration) -> list[Suggestion]:
        confidences = calibrated(np.array([guess.score for guess in guesses.ranked]), calibration)
        names: dict[str, float] = {}
        for guess, confidence in zip(guesses.ranked, confidences.round(4).tolist(), strict=True):
            if name := self._legal_name(function, guess.words):
                names.setdefault(name, confidence)
        return [Suggestion(*pair) for pair in names.items()]

    def _legal_name(self, function: int, words: tuple[str, ...]) -> str | None:
        """A private function keeps its `_` or `#`, since that is more than a name."""
        old, language = self._names[function], self._language
        bare = spell(words, "pascal" if self._wants_capital[function] else language.casing)
        name = (_PRIVATE_MARK.match(old) or [""])[0] + bare
        is_reserved = name in language.reserved and not self._allows_reserved[function]
        is_taken = name != old and (self._scopes[function], name) in self._taken
        return name if bare.isidentifier() and not is_reserved and not is_taken else None


def _evidence(forest: Forest, named: Mask, guessed: list[Guesses]) -> list[list[Evidence]]:
    """The pieces of code that got most attention. A text that stands in several places counts as one."""
    source, chosen = forest.tree.source, []
    for name, guesses in zip(forest.tree.texts(forest.functions.name[named]), guessed, strict=True):
        shares: defaultdict[bytes, float] = defaultdict(float)
        starts: dict[bytes, int] = {}
        order, total = np.argsort(-guesses.attention, kind="stable"), float(guesses.attention.sum()) or 1
        for (start, end), weight in zip(
            guesses.spans[order].tolist(), guesses.attention[order].tolist(), strict=True
        ):
            text = source[start : min(end, start + _EVIDENCE_BYTES)]
            shares[text] += weight / total
            starts.setdefault(text, start)
        shares.pop(name, None)  # the model saw only a blank there
        best = sorted(shares.items(), key=lambda pair: -pair[1])[:_EVIDENCE]
        chosen.append([(starts[text], text, share) for text, share in best if share >= _EVIDENCE_SHARE])
    lines, columns = forest.place(np.array([start for some in chosen for start, _, _ in some], np.int32))
    positions = zip(lines.tolist(), columns.tolist(), strict=True)
    return [
        [
            Evidence(*next(positions), " ".join(text.decode(errors="ignore").split()), round(share, 3))
            for _, text, share in some
        ]
        for some in chosen
    ]
