"""Naming a split's functions, and the figures of how well that went."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from namewright.corpus.functions import FunctionSplit
from namewright.corpus.kinds import kind_of_data
from namewright.errors import NamewrightError
from namewright.evaluation.calibration import fit_curve
from namewright.evaluation.metrics import share, word_scores
from namewright.features.arrays import Integers
from namewright.features.words import split_words
from namewright.interop.readers import PathFile, find_split, read_path_files
from namewright.languages.registry import find_language
from namewright.predict.archive import Calibration
from namewright.predict.code2vec import Code2vecModel
from namewright.predict.composing import FunctionModel
from namewright.predict.guesses import Guess
from namewright.predict.namers import Namer
from namewright.workers import Progress, no_progress

Words = tuple[str, ...]


class Named(NamedTuple):
    language: str
    truth: Words
    ranked: list[Words]
    score: float  # of the first
    has_known_input: bool = True


@dataclass(frozen=True)
class FunctionScores:
    functions: int
    # Over all functions. Words are pooled and count once in a name. Numbers are no words, as in code2vec.
    top_1: float
    top_3: float
    top_5: float
    top_10: float
    word_precision: float
    word_recall: float
    word_f1: float
    # As code2vec counts: repeated words count again, `fileName` is `filename` in the top-k, and a function
    # with no known token or path is left out.
    code2vec_top_1: float
    code2vec_top_5: float
    code2vec_top_10: float
    code2vec_precision: float
    code2vec_recall: float
    code2vec_f1: float


def evaluate_namer(
    data: Path, split: str, model: Namer, *, alone: bool = False, progress: Progress = no_progress
) -> dict[str, FunctionScores]:
    """By language. Path contexts tell theirs by their folder or their name, or else go by their file's."""
    if kind_of_data(data) == "functions":
        if not isinstance(model, FunctionModel):
            raise NamewrightError(
                f"{data}: a code2vec model is measured on path contexts, not on this dataset"
            )
        return score_by_language(
            name_functions(FunctionSplit(data, split), model, alone=alone, progress=progress)
        )
    if not isinstance(model, Code2vecModel):
        raise NamewrightError(f"{data}: holds path contexts, so --model must name a code2vec model")
    if not (files := find_split(data, split)):
        raise NamewrightError(f"{data}: has no {split} split")
    outcomes = []
    for number, file in enumerate(files):
        progress(str(file), number / len(files))
        language = find_language(file.name.partition(".")[0]) or find_language(
            file.absolute().parent.parent.name
        )
        named = name_lines(read_path_files([file]), model, language.name if language else file.name)
        if not any(one.has_known_input for one in named):
            raise NamewrightError(
                f"{file}: the model knows none of its tokens and paths; was it mined alike?"
            )
        outcomes += named
    return score_by_language(outcomes)


def name_functions(
    split: FunctionSplit,
    model: FunctionModel,
    *,
    alone: bool = False,
    limit: int | None = None,
    progress: Progress = no_progress,
) -> list[Named]:
    """With a `limit`, that many functions, evenly spread."""
    chosen = spread(len(split), limit)
    composed = model.compose(model.packer(split.contexts, split.spellings), chosen, alone=alone)
    outcomes: list[Named] = []
    for function, (guesses, _, _) in zip(chosen.tolist(), composed, strict=True):
        progress("naming functions", len(outcomes) / len(chosen))
        outcomes.append(outcome(split.languages[function], split_words(split.names[function]), guesses))
    return outcomes


def name_lines(lines: PathFile, model: Code2vecModel, language: str, limit: int | None = None) -> list[Named]:
    contexts, chosen = model.translate(lines.contexts, lines.tokens, lines.paths), spread(len(lines), limit)
    own = [contexts[lines.starts[line] :][: lines.counts[line]] for line in chosen]
    ranked = model.rank(np.array([model.read(one)[0] for one in own]))
    return [
        outcome(language, lines.labels[line].split("|"), guesses)._replace(has_known_input=bool(one.any()))
        for line, guesses, one in zip(chosen, ranked, own, strict=True)
    ]


def outcome(language: str, truth: list[str], guesses: list[Guess]) -> Named:
    return Named(
        language, tuple(truth), [guess.words for guess in guesses], guesses[0].score if guesses else 0
    )


def calibration_from(outcomes: list[Named]) -> Calibration:
    return fit_curve([(one.score, one.ranked[0] == one.truth) for one in outcomes if one.ranked])


def spread(count: int, limit: int | None) -> Integers:
    return np.arange(count) if not limit or count <= limit else np.arange(limit) * count // limit


def score_by_language(outcomes: Iterable[Named]) -> dict[str, FunctionScores]:
    by_language = defaultdict(list)
    for one in outcomes:
        by_language[one.language].append(one)
    return {language: score_functions(by_language[language]) for language in sorted(by_language)}


def _letters(words: Words) -> Words:
    return tuple(word for word in words if not word.isdigit())


def score_functions(outcomes: list[Named]) -> FunctionScores:
    named = [(_letters(one.truth) or ("",), [*map(_letters, one.ranked)]) for one in outcomes]
    top = [share(sum(truth in ranked[:k] for truth, ranked in named), len(named)) for k in (1, 3, 5, 10)]
    words = word_scores((set(ranked[0] if ranked else ()), set(truth)) for truth, ranked in named)
    kept = (pair for pair, one in zip(named, outcomes, strict=True) if one.has_known_input)
    figures = [*top, *words, *_as_code2vec_counts([*kept])]
    return FunctionScores(len(named), *figures)


def _as_code2vec_counts(named: list[tuple[Words, list[Words]]]) -> tuple[float, ...]:
    right = wrong = missed = 0
    ranks = []
    for truth, ranked in named:
        legal = [words for words in ranked[:10] if "".join(words).isalpha()]
        first = legal[0] if legal else ()
        right += sum(word in truth for word in first)
        wrong += sum(word not in truth for word in first)
        missed += sum(word not in first for word in truth)
        ranks.append(next((rank for rank, words in enumerate(legal) if "".join(words) == "".join(truth)), 10))
    top = (share(sum(rank < k for rank in ranks), len(ranks)) for k in (1, 5, 10))
    return (
        *top,
        share(right, right + wrong),
        share(right, right + missed),
        share(2 * right, 2 * right + wrong + missed),
    )
