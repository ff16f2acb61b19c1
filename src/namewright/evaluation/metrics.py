"""Accuracy figures. Each is a share between 0 and 1 of all scored bindings, unless it says otherwise."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from statistics import fmean
from typing import TYPE_CHECKING

from namewright.features.words import split_words

if TYPE_CHECKING:
    from namewright.evaluation.outcomes import Outcome

CONFIDENT = 0.8
PRECISE = 0.9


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
    precise_share: float  # the most names, taken by confidence, of which nine in ten are right


def share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def words_of(name: str) -> set[str]:
    return set(split_words(name) or [name]) - {""}


def word_scores(names: Iterable[tuple[set[str], set[str]]]) -> tuple[float, float, float]:
    """Precision, recall and F1 over the pooled words of pairs of a given and a true name."""
    shared = guessed = wanted = 0
    for given, truth in names:
        shared, guessed, wanted = shared + len(given & truth), guessed + len(given), wanted + len(truth)
    return share(shared, guessed), share(shared, wanted), share(2 * shared, guessed + wanted)


def score(outcomes: list["Outcome"]) -> Scores:
    count = len(outcomes)
    top_1, top_2, top_3 = (
        share(sum(one.truth in one.ranked[:k] for one in outcomes), count) for k in (1, 2, 3)
    )
    by_project = defaultdict(list)
    for one in outcomes:
        by_project[one.project].append(one.given == one.truth)
    precision, recall, f1 = word_scores((words_of(one.given), words_of(one.truth)) for one in outcomes)
    confident = [one.given == one.truth for one in outcomes if one.confidence >= CONFIDENT]
    right_so_far = accumulate(
        one.given == one.truth for one in sorted(outcomes, key=lambda one: -one.confidence)
    )
    precise = max(
        (taken for taken, right in enumerate(right_so_far, 1) if right >= PRECISE * taken), default=0
    )
    return Scores(
        bindings=count,
        top_1=top_1,
        top_2=top_2,
        top_3=top_3,
        exact=share(sum(map(sum, by_project.values())), count),
        exact_by_project=share(sum(map(fmean, by_project.values())), len(by_project)),
        word_precision=precision,
        word_recall=recall,
        word_f1=f1,
        confident_share=share(len(confident), count),
        confident_exact=share(sum(confident), len(confident)),
        precise_share=share(precise, count),
    )
