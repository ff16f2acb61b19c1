"""Accuracy figures. Each is a share between 0 and 1 of all scored bindings, unless it says otherwise."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean

from namewright.evaluation.outcomes import Outcome
from namewright.features.words import split_words

CONFIDENT = 0.8


@dataclass(frozen=True)
class Scores:
    bindings: int
    # Of the model's ranking.
    top_1: float
    top_2: float
    top_3: float
    # Of the names in the output, after the renamer has settled clashes and kept what it must.
    exact: float
    exact_by_project: float  # the mean of each project's own share
    word_precision: float  # words are pooled over all bindings, and count once in a name
    word_recall: float
    word_f1: float
    confident_share: float
    confident_exact: float  # of the confident names


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def _words(name: str) -> set[str]:
    return set(split_words(name) or [name]) - {""}


def score(outcomes: list[Outcome]) -> Scores:
    count = len(outcomes)
    top_1, top_2, top_3 = (
        _share(sum(one.truth in one.ranked[:k] for one in outcomes), count) for k in (1, 2, 3)
    )
    by_project = defaultdict(list)
    shared = guessed = wanted = 0
    for one in outcomes:
        by_project[one.project].append(one.given == one.truth)
        given, truth = _words(one.given), _words(one.truth)
        shared, guessed, wanted = shared + len(given & truth), guessed + len(given), wanted + len(truth)
    confident = [one.given == one.truth for one in outcomes if one.confidence >= CONFIDENT]
    return Scores(
        bindings=count,
        top_1=top_1,
        top_2=top_2,
        top_3=top_3,
        exact=_share(sum(map(sum, by_project.values())), count),
        exact_by_project=_share(sum(map(fmean, by_project.values())), len(by_project)),
        word_precision=_share(shared, guessed),
        word_recall=_share(shared, wanted),
        word_f1=_share(2 * shared, guessed + wanted),
        confident_share=_share(len(confident), count),
        confident_exact=_share(sum(confident), len(confident)),
    )
