"""The function model: its file, and the beam search that composes names with it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession

from namewright.features.arrays import Integers
from namewright.features.function_context import CONTEXT_VERSION, Contexts, describe_functions
from namewright.languages.forest import Forest
from namewright.predict import archive
from namewright.predict.archive import Embeddings
from namewright.predict.beams import search
from namewright.predict.function_inputs import END, NAME_WORDS, FunctionInputs, Packed, Packer, Words
from namewright.predict.guesses import Guess, Guesses, unit
from namewright.syntax.tree import Mask
from namewright.workers import in_threads

BEAMS, _BEAMS_FOR_VECTORS = 6, 3
ENCODED = ("tokens", "placed_words", "vector")


class Composed(NamedTuple):
    guesses: list[Guess]
    attention: NDArray[np.float32]  # [token]: for the first guess
    summary: NDArray[np.float32]


@dataclass(frozen=True)
class FunctionModel:
    networks: dict[str, bytes]  # the encoder and the decoder
    words: Words
    embeddings: Embeddings
    unexported: NDArray[np.float16]  # for fine-tuning: the small weights, which export may fold together
    calibration: archive.Calibration = archive.UNCALIBRATED
    provenance: dict[str, Any] = field(default_factory=dict)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return archive.without_caches(self)

    @cached_property
    def _encoder(self) -> InferenceSession:
        return archive.open_session(self.networks["encoder"])

    @cached_property
    def _decoder(self) -> InferenceSession:
        return archive.open_session(self.networks["decoder"])

    def save(self, path: Path) -> None:
        header = {
            "kind": "functions",
            "extractor": CONTEXT_VERSION,
            "words": self.words.spellings,
            "writable": self.words.writable,
            "calibration": self.calibration,
            "provenance": self.provenance,
        }
        arrays = {**self.embeddings.arrays("words"), "unexported": self.unexported}
        archive.save_archive(path, header, self.networks | arrays)

    @classmethod
    def stored(cls, header: dict[str, Any], arrays: Mapping[str, NDArray[Any]]) -> Self:
        model = cls(
            {name: arrays[name].tobytes() for name in ("encoder", "decoder")},
            Words(header["words"], header["writable"]),
            Embeddings.stored(arrays, "words"),
            arrays["unexported"],
            header["calibration"],
            header["provenance"],
        )
        model._try_out()
        return model

    def _try_out(self) -> None:
        """So that parts which do not fit together fail at once."""
        last = np.array([[len(self.words.spellings) - 1]])
        traits, word_traits = (given.shape[2] for given in self._encoder.get_inputs()[1:3])
        inputs = FunctionInputs(
            np.ones((1, 1, traits), np.int64), np.ones((1, 1, word_traits), np.int64), last * 0
        )
        self._search(Packed(inputs, last, last * 0, last * 0 + self.words.writable), ["word"])

    def word_vectors(self) -> dict[str, tuple[list[str], NDArray[np.float32]]]:
        """Names share their words' embeddings with tokens."""
        words, first = self.words, END + 1
        stops = {"tokens": len(words.spellings), "names": words.writable}
        return {
            kind: (words.spellings[first:stop], self.embeddings.rows(slice(first, stop)))
            for kind, stop in stops.items()
        }

    def guess(self, forest: Forest, chosen: Mask) -> Iterator[Guesses]:
        described = describe_functions(forest, chosen)
        ends = np.cumsum(described.contexts.sizes[:, 0])
        packer = self.packer(described.contexts, described.spellings)
        composed = self.compose(packer, np.arange(len(ends)), alone=False)
        for end, (guesses, attention, _) in zip(ends, composed, strict=True):
            yield Guesses(guesses, described.spans[end - len(attention) : end], attention)

    def embed(self, forest: Forest, chosen: Mask) -> NDArray[np.float32]:
        """From each function's own code, so that copies in other files have the same vector."""
        described = describe_functions(forest, chosen, alone=True)
        each = self.packer(described.contexts, described.spellings).each(np.arange(chosen.sum()), alone=True)
        return np.stack([*in_threads(partial(self._vector, spellings=described.spellings), each)])

    def _vector(self, packed: Packed, spellings: list[str]) -> NDArray[np.float32]:
        """Half is the encoder's summary. Half is the words of its likely names, which languages share."""
        guesses, _, summary = self._search(packed, spellings, _BEAMS_FOR_VECTORS)
        ids = self.words.ids([word for guess in guesses for word in guess.words])
        weights = np.array([guess.score**0.5 for guess in guesses for _ in guess.words], np.float32)
        return unit(unit(summary) + unit((weights * (ids > END)) @ unit(self.embeddings.rows(ids))))

    def packer(self, contexts: Contexts, spellings: list[str]) -> Packer:
        return Packer(contexts, spellings, self.words)

    def compose(self, packer: Packer, functions: Integers, *, alone: bool) -> Iterator[Composed]:
        """One function at a time: with 8-bit arithmetic, the rest of a batch would sway its names."""
        return in_threads(partial(self._search, spellings=packer.spellings), packer.each(functions, alone))

    def _search(self, packed: Packed, spellings: list[str], width: int = BEAMS) -> Composed:
        embedded = self.embeddings.rows(packed.words)
        *encoded, summary = self._encoder.run(None, {"words": embedded, **packed.inputs._asdict()})
        feed = dict(zip(ENCODED, encoded, strict=False), outputs=packed.outputs, owners=packed.inputs.owners)
        writable, known, spelled = self.words.writable, packed.words[0].tolist(), packed.spelled[0].tolist()

        def step(prefixes: list[tuple[int, ...]]) -> tuple[Any, Any, Any, Any]:
            padded = [(*prefix, *[0] * (NAME_WORDS - len(prefix))) for prefix in prefixes]
            ids = [[one if one < writable else known[one - writable] for one in prefix] for prefix in padded]
            given = {"prefixes": np.array([padded]), "embedded": self.embeddings.rows(np.array([ids]))}
            chances, outputs, endings, attention = self._decoder.run(None, feed | given)
            return chances[0].tolist(), outputs[0].tolist(), endings[0].tolist(), attention[0]

        def spell(output: int) -> str:
            is_copy = output >= writable
            return spellings[spelled[output - writable]] if is_copy else self.words.spellings[output]

        names = search(step, width)
        guesses = (Guess(tuple(map(spell, name.prefix[::-1])), name.chance) for name in names)
        legal = [guess for guess in guesses if "".join(guess.words).isalnum()]
        return Composed(legal, names[0].attention, summary[0])
