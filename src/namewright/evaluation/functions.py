"""Naming a split's functions, and the figures of how well that went."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from namewright.corpus.functions import FunctionSplit
from namewright.evaluation.metrics import share, word_scores
from namewright.features.arrays import Integers
from namewright.features.words import split_words
from namewright.interop.readers import PathFile
from namewright.predict.code2vec import Code2vecModel
from namewright.predict.composing import FunctionModel
from namewright.predict.guesses import Guess
from namewright.workers import Progress, in_threads, no_progress

_NAMED_TOGETHER = 256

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
    parts = np.array_split(chosen, -(-len(chosen) // _NAMED_TOGETHER))
    packer = model.packer(split.contexts, split.spellings)
    outcomes: list[Named] = []
    for part, composed in zip(parts, in_threads(lambda part: [*model.compose(packer, part, alone=alone)], parts), strict=True):
        progress("naming functions", len(outcomes) / len(chosen))
        for function, (guesses, _) in zip(part.tolist(), composed, strict=True):
            truth, ranked = tuple(split_words(split.names[function])), [guess.words for guess in guesses]
            outcomes.append(Named(split.languages[function], truth, ranked, guesses[0].score if guesses else 0))
    return outcomes


def name_lines(lines: PathFile, model: Code2vecModel, language: str, limit: int | None = None) -> list[Named]:
    contexts, chosen = model.translate(lines.contexts, lines.tokens, lines.paths), spread(len(lines), limit)
    own = [contexts[lines.starts[line] :][: lines.counts[line]] for line in chosen]
    ranked = model.rank(np.array([model.read(one)[0] for one in own]))
    labels = (lines.labels[line] for line in chosen)
    return [*map(partial(line_outcome, language), labels, ranked, (one.any() for one in own))]


def line_outcome(language: str, label: str, guesses: list[Guess], has_known_input: bool) -> Named:
    ranked = [guess.words for guess in guesses]
    return Named(language, tuple(label.split("|")), ranked, guesses[0].score if guesses else 0, has_known_input)


def spread(count: int, limit: int | None) -> Integers:
    return np.arange(count) if not limit or count <= limit else np.arange(limit) * count // limit


def score_by_language(outcomes: Iterable[Named]) -> dict[str, FunctionScores]:
    by_language = defaultdict(list)
    for outcome in outcomes:
        by_language[outcome.language].append(outcome)
    return {language: score_functions(by_language[language]) for language in sorted(by_language)}


def _letters(words: Words) -> Words:
    return tuple(word for word in words if not word.isdigit())


def score_functions(outcomes: list[Named]) -> FunctionScores:
    named = [(_letters(one.truth) or ("",), [*map(_letters, one.ranked)]) for one in outcomes]
    top = [share(sum(truth in ranked[:k] for truth, ranked in named), len(named)) for k in (1, 3, 5, 10)]
    words = word_scores((set(ranked[0] if ranked else ()), set(truth)) for truth, ranked in named)
    kept = (pair for pair, outcome in zip(named, outcomes, strict=True) if outcome.has_known_input)
    return FunctionScores(len(named), *top, *words, *_as_code2vec_counts([*kept]))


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
    return *top, share(right, right + wrong), share(right, right + missed), share(2 * right, 2 * right + wrong + missed)
