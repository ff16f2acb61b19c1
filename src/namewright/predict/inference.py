"""Ranked names for a program's bindings."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from namewright.features.arrays import Hashes
from namewright.features.graph import Graph
from namewright.features.labels import DESCRIPTION_WIDTH, FORMS, describe
from namewright.features.words import name_forms
from namewright.predict.model import Model
from namewright.predict.vocabulary import RESERVED_IDS
from namewright.predict.windows import WINDOW, build_window
from namewright.workers import core_count

Candidate = tuple[str, float]

CANDIDATES = 8
# After each round, the names at least this probable are settled, and inform their neighbours in the next.
SETTLING = (0.4, 0.0)


def rank_names(
    model: Model,
    graph: Graph,
    labels: list[str],
    known: Mapping[int, str],
    progress: Callable[[float], None] = lambda done: None,
) -> dict[int, list[Candidate]]:
    """For each binding that is not `known`, its likeliest names with calibrated confidences, best first."""
    ranking = _Ranking(model, graph, labels)
    ranking.settle(known)
    hidden = np.flatnonzero(~ranking.is_known)
    with ThreadPoolExecutor(core_count()) as pool:
        for number, threshold in enumerate(SETTLING):
            starts = np.unique(np.flatnonzero(~ranking.is_known) // WINDOW * WINDOW).tolist()
            for done, _ in enumerate(pool.map(ranking.run_window, starts)):
                progress((number + done / len(starts)) / len(SETTLING))
            sure = np.flatnonzero(~ranking.is_known & (ranking.probability[:, 0] >= threshold))
            if not threshold or not len(sure):
                break
            best = map(ranking.spelling.__getitem__, ranking.hashes[sure, 0].tolist())
            ranking.settle(dict(zip(sure.tolist(), best, strict=True)))
    spelling = ranking.spelling
    rows = zip(
        ranking.hashes[hidden].tolist(), model.calibrated(ranking.probability[hidden]).tolist(), strict=True
    )
    return {
        binding: [(spelling[key], confidence) for key, confidence in zip(*row, strict=True) if key]
        for binding, row in zip(hidden.tolist(), rows, strict=True)
    }


class _Ranking:
    def __init__(self, model: Model, graph: Graph, labels: list[str]) -> None:
        vocabulary = model.vocabulary
        self._model, self._graph = model, graph
        self._mentions = vocabulary.mentions(graph)[None]
        self._vocabulary_hashes = np.pad(vocabulary.names.hashes, (RESERVED_IDS, 0))
        self._names = np.zeros((len(graph), DESCRIPTION_WIDTH), np.uint32)
        self.is_known = np.zeros(len(graph), bool)
        self.hashes = np.zeros((len(graph), CANDIDATES), np.uint32)
        self.probability = np.zeros((len(graph), CANDIDATES), np.float32)
        self.spelling = dict(zip(vocabulary.names.hashes.tolist(), vocabulary.spellings, strict=True))
        self._learn_spellings(labels, graph.labels)

    def _learn_spellings(self, texts: list[str], descriptions: Hashes) -> None:
        forms = chain.from_iterable(map(name_forms, texts))
        self.spelling.update(zip(descriptions[:, FORMS].ravel().tolist(), forms, strict=True))

    def settle(self, names: Mapping[int, str]) -> None:
        distinct = {name: number for number, name in enumerate(dict.fromkeys(names.values()))}
        descriptions = describe(list(distinct))
        self._learn_spellings(list(distinct), descriptions)
        self._names[list(names)] = descriptions[[distinct[name] for name in names.values()]]
        self.is_known[list(names)] = True

    def run_window(self, first: int) -> None:
        window = build_window(self._graph, self._model.vocabulary, first, self._names, self.is_known)
        probability, output = self._model.session.run(
            None, {**window.inputs._asdict(), "mentions": self._mentions}
        )
        copy = output - len(self._vocabulary_hashes)
        hashes = np.where(
            copy < 0,
            self._vocabulary_hashes.take(output, mode="clip"),
            np.take_along_axis(window.copyable, np.maximum(copy, 0), 1),
        )
        hidden = ~self.is_known[window.rows]
        rows = window.rows[hidden]
        self.hashes[rows], self.probability[rows] = _merged(hashes[hidden], probability[hidden])


def _merged(hashes: Hashes, probability: NDArray[np.float32]) -> tuple[Hashes, NDArray[np.float32]]:
    """Several outputs may stand for one name; their probabilities add up."""
    same = hashes[:, :, None] == hashes[:, None, :]
    is_first = (same.argmax(2) == np.arange(hashes.shape[1])) & (hashes != 0)
    total = (same * probability[:, None, :]).sum(2) * is_first
    best = np.argsort(-total, axis=1, kind="stable")[:, :CANDIDATES]
    return np.take_along_axis(hashes * is_first, best, 1), np.take_along_axis(total, best, 1)
