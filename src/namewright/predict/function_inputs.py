"""Functions' contexts as the padded arrays that the network reads, in training and in inference alike."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from namewright.features.arrays import Integers, rank_in_run
from namewright.features.function_context import FILE_TRAIT, TOKEN_WORDS, WORD_TRAIT_IDS, Contexts, Section

SPECIAL_WORDS = ("<nothing>", "<unknown>", "<end>")
UNKNOWN, END = 1, 2  # their ids
NAME_WORDS = 7  # the longest name that the model composes

# How many values each of a word's traits has: in the file, in its token, its sections, its counts.
_WORD_TRAITS = (WORD_TRAIT_IDS + 1, TOKEN_WORDS**2, 2 ** len(Section), 16)
ALL_WORD_TRAIT_IDS = sum(_WORD_TRAITS)

_PACKED_TOGETHER = 256
_LENGTH_STEPS = np.array([4, 16])  # of tokens and words: torch compiles a kernel for each new shape

Array = TypeVar("Array")


class FunctionInputs(NamedTuple, Generic[Array]):
    traits: Array  # [function, token, trait], with 0 for padding
    word_traits: Array  # [function, word, trait]
    owners: Array  # [function, word]: its token, or -1 for padding


@dataclass(frozen=True)
class Words:
    """The words that have an embedding. The first `writable` can be written, and any word can be copied."""

    spellings: list[str]
    writable: int

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.spellings)}

    def ids(self, words: list[str]) -> NDArray[np.int64]:
        known = self._ids
        return np.array([known.get(word, UNKNOWN) for word in words], np.int64)


class Packed(NamedTuple):
    inputs: FunctionInputs[NDArray[np.int64]]
    words: NDArray[np.int64]  # [function, word]: in the model's vocabulary
    spelled: NDArray[np.int64]  # in the contexts' own spellings, or -1
    # What writing that word is called: its id if it is writable, else `writable` plus its first position.
    outputs: NDArray[np.int64]


class Packer:
    def __init__(self, contexts: Contexts, spellings: list[str], words: Words) -> None:
        self.contexts, self._ids, self._writable = contexts, words.ids(spellings), words.writable
        self.spellings = spellings
        sizes = contexts.sizes[:, :2].astype(np.int64)
        self.starts = np.cumsum(sizes, 0) - sizes

    def sizes(self, functions: Integers, alone: NDArray[np.bool_] | bool) -> Integers:
        """[function, 2]: its tokens and its words."""
        sizes = self.contexts.sizes[functions]
        return np.where(np.reshape(alone, (-1, 1)), sizes[:, 2:], sizes[:, :2])

    def each(self, functions: Integers, alone: bool) -> Iterator[Packed]:
        """One function at a time, without padding."""
        for first in range(0, len(functions), _PACKED_TOGETHER):
            some = functions[first : first + _PACKED_TOGETHER]
            inputs, *others = self.pack(some, alone)
            for row, (tokens, words) in enumerate(self.sizes(some, alone).tolist()):
                word_traits, owners, *rest = (
                    array[row : row + 1, :words] for array in (*inputs[1:], *others)
                )
                yield Packed(
                    FunctionInputs(inputs.traits[row : row + 1, :tokens], word_traits, owners), *rest
                )

    def pack(self, functions: Integers, alone: NDArray[np.bool_] | bool) -> Packed:
        """Of a function that is read `alone`, nothing outside its own code counts."""
        contexts, alone = self.contexts, np.broadcast_to(alone, len(functions))
        sizes, starts = self.sizes(functions, alone), self.starts[functions]
        lengths = -(-sizes.max(0) // _LENGTH_STEPS) * _LENGTH_STEPS
        is_token, is_word = (np.arange(lengths[axis]) < sizes[:, axis, None] for axis in (0, 1))
        (row, token), (word_row, position) = np.nonzero(is_token), np.nonzero(is_word)

        traits = np.zeros((*is_token.shape, contexts.traits.shape[1]), np.int64)
        traits[is_token] = contexts.traits[starts[row, 0] + token]
        traits[alone, :, FILE_TRAIT] = 0

        at = starts[word_row, 1] + position
        spelled, owner = contexts.words[at], contexts.owners[at].astype(np.int64)
        section = contexts.sections[starts[word_row, 0] + owner]
        _, first, same = np.unique(word_row << 32 | spelled, return_index=True, return_inverse=True)
        counts = np.bincount(same * len(Section) + section, minlength=len(first) * len(Section))
        counts = counts.reshape(-1, len(Section))
        in_code, in_siblings = counts[:, : Section.DOCUMENTATION].sum(1), counts[:, Section.SIBLING]
        token_key = word_row << 8 | owner
        word_traits = (
            np.where(alone[word_row], WORD_TRAIT_IDS, contexts.word_traits[at]),
            rank_in_run(token_key) * TOKEN_WORDS + rank_in_run(token_key[::-1])[::-1],
            ((counts > 0) @ (1 << np.arange(len(Section))))[same],
            (np.minimum(in_code, 3) * 4 + np.minimum(in_siblings, 3))[same],
        )

        def padded(values: NDArray[np.integer], fill: int) -> NDArray[np.int64]:
            array = np.full((*is_word.shape, *values.shape[1:]), fill, np.int64)
            array[is_word] = values
            return array

        ids = self._ids[spelled]
        outputs = np.where((ids > END) & (ids < self._writable), ids, self._writable + position[first][same])
        numbered = np.column_stack(word_traits) + np.cumsum((0, *_WORD_TRAITS[:-1]))
        inputs = FunctionInputs(traits, padded(numbered, 0), padded(owner, -1))
        return Packed(inputs, padded(ids, 0), padded(spelled, -1), padded(outputs, 0))


def embedded_ids(outputs: NDArray[np.int64], packed: Packed, writable: int) -> NDArray[np.int64]:
    """The vocabulary's id for each output, where `outputs` has a row for each function."""
    flat = outputs.reshape(len(outputs), -1)
    copied = np.take_along_axis(packed.words, np.maximum(flat - writable, 0), 1)
    return np.where(flat < writable, flat, copied).reshape(outputs.shape)
