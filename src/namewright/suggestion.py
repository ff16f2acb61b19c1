"""Better names for the functions of hand-written code."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np

from namewright.errors import NamewrightError
from namewright.languages.forest import Forest
from namewright.languages.language import spell
from namewright.predict.archive import calibrated
from namewright.predict.guesses import Guesses
from namewright.predict.namers import Namer
from namewright.syntax.tree import Mask, where
from namewright.targets import OnError, Place, Target, namer_from, over_functions, places, refuse
from namewright.workers import Progress, no_progress

Kind = Literal["function"]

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
    attention: float  # its share of all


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

    `code` is read in place of the file. `language` overrides a file's suffix, and selects a folder's files.
    `on_error` gets the message about each bad file of a folder; by default the first is raised.
    """
    if kind not in (None, "function"):
        raise NamewrightError(f"kind is {kind!r}, not 'function'")
    return [*suggest_each(Target.of(path, line, language, code), top, model, jobs, on_error)]


def suggest_each(
    target: Target,
    top: int,
    model: Namer | str | Path | None,
    jobs: int | None,
    on_error: OnError,
    progress: Progress = no_progress,
) -> Iterator[Suggested]:
    work = partial(_suggest_in, namer_from(model), top)
    return (
        found for _, found in over_functions(work, target, jobs=jobs, on_error=on_error, progress=progress)
    )


def _suggest_in(model: Namer, top: int, forest: Forest, chosen: Mask) -> list[tuple[Place, Suggested]]:
    guessed, speller = [*model.guess(forest, chosen)], _Speller(forest)
    results = []
    for function, place, guesses, evidence in zip(
        where(chosen).tolist(),
        places(forest, chosen),
        guessed,
        _evidence(forest, chosen, guessed),
        strict=True,
    ):
        confidences = calibrated(np.array([guess.score for guess in guesses.ranked]), model.calibration)
        names: dict[str, float] = {}
        for guess, confidence in zip(guesses.ranked, confidences.round(4).tolist(), strict=True):
            if name := speller.legal_name(function, guess.words):
                names.setdefault(name, confidence)
        suggestions = [Suggestion(*pair) for pair in names.items()][:top]
        results.append((place, Suggested(**vars(place), suggestions=suggestions, evidence=evidence)))
    return results


class _Speller:
    def __init__(self, forest: Forest) -> None:
        language, tree, functions = forest.language, forest.tree, forest.functions
        self._language, self._names = language, forest.names
        self._wants_capital = language.wants_capital(tree, functions)
        self._allows_reserved = language.allows_reserved(tree, functions)
        self._scopes = [
            *zip(forest.file_of(functions.node).tolist(), forest.containers.tolist(), strict=True)
        ]
        self._taken = set() if language.has_overloads else set(zip(self._scopes, self._names, strict=True))

    def legal_name(self, function: int, words: tuple[str, ...]) -> str | None:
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
