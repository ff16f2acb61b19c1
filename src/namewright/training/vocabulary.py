"""Choosing a vocabulary from the training split."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from namewright.corpus.shards import Example, Split
from namewright.features.affixes import splits
from namewright.features.arrays import Hashes, hash_text
from namewright.features.labels import TEXT, WORDS
from namewright.predict.namers import default_function_model
from namewright.predict.vocabulary import RESERVED_IDS, Table, Vocabulary
from namewright.training.settings import Settings

_EQUALITY = 0.5  # at 1, a language with few projects would have as many votes as one with many


def spellings_in(split: Split) -> dict[int, str]:
    """The true names, by their hashes."""
    return {hash_text(name): name for bundle in split.bundles() for name in set(bundle.names)}


def word_meanings(words: Table) -> NDArray[np.float32]:
    """For each word, the function model's vector at length 1, or zeros. That model has read more text."""
    spellings, vectors = default_function_model().word_vectors()["tokens"]
    vectors = vectors - vectors.mean(0)
    meanings = np.zeros((len(words), vectors.shape[1]), np.float32)
    ids = words.ids(np.array([*map(hash_text, spellings)], np.uint32))
    meanings[ids] = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    meanings[:RESERVED_IDS] = 0
    return meanings


def choose_vocabulary(
    split: Split, examples: list[Example], spellings: dict[int, str], settings: Settings
) -> Vocabulary:
    """What many projects share will occur in the next one; what one project repeats will not."""
    grouped = defaultdict[tuple[str, str], list[Example]](list)
    for language, name, example in zip(split.languages, split.projects, examples, strict=True):
        grouped[language, name].append(example)
    projects, sizes = [*grouped.values()], Counter(language for language, _ in grouped)
    weights = [(max(sizes.values()) / sizes[language]) ** _EQUALITY for language, _ in grouped]

    def commonest(limit: int, hashes_of: Callable[[Example], Iterable[Hashes]]) -> Table:
        seen, votes = [], []
        for project, weight in zip(projects, weights, strict=True):
            found = np.concatenate([part.ravel() for example in project for part in hashes_of(example)])
            distinct, count = np.unique(found[found != 0], return_counts=True)
            seen.append(distinct)
            votes.append(weight * (1 + np.log(count) / 4))
        distinct, position = np.unique(np.concatenate(seen), return_inverse=True)
        best = np.argsort(-np.bincount(position, np.concatenate(votes)), kind="stable")[:limit]
        return Table(np.sort(distinct[best]))

    names = commonest(settings.names, lambda example: [example.answers[example.scored, TEXT]])
    affixes = Counter[str]()
    for project in projects:
        own = np.unique(np.concatenate([example.answers[example.scored, TEXT] for example in project]))
        found = Counter(
            affix for key in np.setdiff1d(own, names.hashes).tolist() for affix, _ in splits(spellings[key])
        )
        affixes.update({affix: round(4 + math.log(count) * 2) for affix, count in found.items()})
    return Vocabulary(
        paths=commonest(settings.paths, lambda example: [example.graph.paths, example.graph.traits]),
        labels=commonest(
            settings.labels, lambda example: [example.graph.labels[:, TEXT], example.answers[:, TEXT]]
        ),
        words=commonest(
            settings.words, lambda example: [example.graph.labels[:, WORDS], example.answers[:, WORDS]]
        ),
        spellings=[spellings[key] for key in names.hashes.tolist()],
        affixes=[affix for affix, _ in affixes.most_common(settings.affixes)],
    )
