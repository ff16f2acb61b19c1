"""A code2vec model: its file, and naming functions with it."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession

from namewright.errors import NamewrightError
from namewright.features.arrays import Integers
from namewright.languages.forest import Forest
from namewright.mining.miner import Labelled, subjects_of
from namewright.mining.settings import MINING_VERSION, Mining
from namewright.predict import archive
from namewright.predict.archive import Embeddings
from namewright.predict.guesses import Guess, Guesses, unit
from namewright.syntax.tree import Mask, where

TABLES = ("tokens", "paths", "names")
UNKNOWN = "<PAD_OR_OOV>"  # the first entry of each table
RANKED = 10
_RANKED_TOGETHER = 256


def look_up(table: list[str], texts: list[str]) -> NDArray[np.int32]:
    ids = {text: number for number, text in enumerate(table)}
    return np.array([ids.get(text, 0) for text in texts], np.int32)


def translate(contexts: Integers, tokens: Integers, paths: Integers) -> NDArray[np.int32]:
    translated = np.empty(contexts.shape, np.int32)
    translated[:, ::2], translated[:, 1] = tokens[contexts[:, ::2]], paths[contexts[:, 1]]
    return translated


@dataclass(frozen=True)
class Code2vecModel:
    network: bytes
    vocabulary: dict[str, list[str]]  # by table
    embeddings: dict[str, Embeddings]
    unexported: NDArray[np.float16]
    mining: Mining | None  # None where another tool mined its data
    calibration: archive.Calibration = archive.UNCALIBRATED
    provenance: dict[str, Any] = field(default_factory=dict)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return archive.without_caches(self)

    @cached_property
    def _session(self) -> InferenceSession:
        return archive.open_session(self.network)

    @cached_property
    def _names(self) -> NDArray[np.float32]:
        return self.embeddings["names"].rows()

    def save(self, path: Path) -> None:
        header = {
            "kind": "code2vec",
            "extractor": MINING_VERSION,
            "vocabulary": self.vocabulary,
            "mining": self.mining and asdict(self.mining),
            "calibration": self.calibration,
            "provenance": self.provenance,
        }
        tables = {key: array for name in TABLES for key, array in self.embeddings[name].arrays(name).items()}
        archive.save_archive(path, header, {"network": self.network, "unexported": self.unexported, **tables})

    @classmethod
    def stored(cls, header: dict[str, Any], arrays: Mapping[str, NDArray[Any]]) -> Self:
        model = cls(
            arrays["network"].tobytes(),
            header["vocabulary"],
            {name: Embeddings.stored(arrays, name) for name in TABLES},
            arrays["unexported"],
            header["mining"] and Mining(**header["mining"]),
            header["calibration"],
            header["provenance"],
        )
        if any(len(model.vocabulary[name]) != len(model.embeddings[name].steps) for name in TABLES):
            raise ValueError("the tables and the vocabulary differ in size")
        model.rank(model.read(np.zeros((1, 3), np.int32))[0][None])
        return model

    def word_vectors(self) -> dict[str, tuple[list[str], NDArray[np.float32]]]:
        return {name: (self.vocabulary[name], self.embeddings[name].rows()) for name in ("tokens", "names")}

    def translate(self, contexts: Integers, tokens: list[str], paths: list[str]) -> NDArray[np.int32]:
        return translate(
            contexts, look_up(self.vocabulary["tokens"], tokens), look_up(self.vocabulary["paths"], paths)
        )

    def read(self, contexts: Integers) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """One function's code vector, and the attention that each of its contexts got."""
        padded = contexts if len(contexts) else np.zeros((1, 3), np.int32)
        parts = (
            self.embeddings[table].rows(ids)
            for table, ids in zip(("tokens", "paths", "tokens"), padded.T, strict=True)
        )
        feed = {"contexts": np.hstack([*parts])[None], "is_padding": ~padded[None].any(2)}
        vector, attention = self._session.run(None, feed)
        return vector[0], attention[0, : len(contexts)]

    def rank(self, vectors: NDArray[np.float32]) -> list[list[Guess]]:
        ranked = []
        for first in range(0, len(vectors), _RANKED_TOGETHER):
            logits = vectors[first : first + _RANKED_TOGETHER] @ self._names.T
            ranked += best_names(logits, self.vocabulary["names"])
        return ranked

    def guess(self, forest: Forest, chosen: Mask) -> Iterator[Guesses]:
        for vector, attention, spans in self._read_functions(forest, chosen):
            yield Guesses(self.rank(vector[None])[0], spans.reshape(-1, 2), attention.repeat(2))

    def embed(self, forest: Forest, chosen: Mask) -> NDArray[np.float32]:
        return unit(np.stack([vector for vector, _, _ in self._read_functions(forest, chosen)]))

    def _read_functions(self, forest: Forest, chosen: Mask) -> Iterator[tuple[NDArray[Any], ...]]:
        if self.mining is None or self.mining.label != "function" or self.mining.parser != "tree-sitter":
            raise NamewrightError(
                "this model cannot read source files: it was not trained on functions that "
                "`namewright extract` mined with tree-sitter"
            )
        ast, subjects = subjects_of(forest, self.mining)
        for mined in Labelled(
            forest.language, ast, [subjects[one] for one in where(chosen)], self.mining
        ).mine():
            ends = mined.counts.cumsum()[:-1]
            contexts = self.translate(mined.contexts, mined.tokens, mined.paths)
            for own, leaves in zip(np.split(contexts, ends), np.split(mined.leaves, ends), strict=True):
                yield *self.read(own), ast.spans[leaves]


def best_names(logits: NDArray[np.float32], names: list[str]) -> list[list[Guess]]:
    chances = np.exp(logits - logits.max(1, keepdims=True))
    chances /= chances.sum(1, keepdims=True)
    chances[:, 0] = -1
    count = min(RANKED, len(names) - 1)
    best = np.argpartition(-chances, count, 1)[:, :count]
    scores = np.take_along_axis(chances, best, 1)
    return [
        [
            Guess(tuple(names[name].split("|")), score)
            for score, name in sorted(zip(*row, strict=True), reverse=True)
        ]
        for row in zip(scores.tolist(), best.tolist(), strict=True)
    ]
