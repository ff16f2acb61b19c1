"""Which functions each training step sees, and what the network must write for them."""

from collections import Counter
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from namewright.corpus.functions import FunctionSplit
from namewright.features.arrays import Integers, mix
from namewright.features.words import split_words
from namewright.predict.function_inputs import (
    END,
    NAME_WORDS,
    SPECIAL_WORDS,
    UNKNOWN,
    FunctionInputs,
    Packer,
    Words,
    embedded_ids,
)
from namewright.training.settings import FunctionSettings

_GROUP = 48  # functions of about one length, padded together
_GROUPS_SORTED_TOGETHER = 400


class Group(NamedTuple):
    inputs: FunctionInputs[Tensor]
    words: Tensor
    outputs: Tensor
    prefixes: Tensor  # [function, step, word]
    prefix_words: Tensor
    targets: Tensor  # [function, step]: an output, or 0 after the end


def choose_words(split: FunctionSplit, settings: FunctionSettings) -> Words:
    """By how many projects have them: in a name for the writable ones, and anywhere for the rest."""
    pairs = set(zip(split.projects.tolist(), split.names, strict=True))
    in_names = Counter(
        word for _, word in {(project, word) for project, name in pairs for word in split_words(name)}
    )
    ranked = sorted(in_names, key=lambda word: (-in_names[word], word))
    writable = [*SPECIAL_WORDS, *ranked[: settings.writable_words]]

    projects = np.zeros(len(split.spellings), np.int64)
    ends = np.cumsum(split.contexts.sizes[:, 1], dtype=np.int64)[np.flatnonzero(np.diff(split.projects))]
    for words in np.split(split.contexts.words, ends):
        projects += np.bincount(words, minlength=len(projects)) > 0
    common = (split.spellings[word] for word in np.argsort(-projects, kind="stable") if projects[word])
    spellings = [*dict.fromkeys(chain(writable, common))]
    return Words(spellings[: max(settings.words, len(writable))], len(writable))


class FunctionBatches:
    def __init__(self, split: FunctionSplit, words: Words, settings: FunctionSettings) -> None:
        self._split, self._words, self._settings = split, words, settings
        self._packer = Packer(split.contexts, split.spellings, words)
        self._spelled = {word: number for number, word in enumerate(split.spellings)}
        self._name_lengths = np.array([len(split_words(name)) for name in split.names])

    def plan(self, epochs: float, alone_share: float) -> Integers:
        """[step, group, function]. The complement of a function's number means that it is read alone."""
        random = np.random.default_rng(self._settings.seed)
        group = min(_GROUP, self._settings.batch_size)
        groups_per_step = self._settings.batch_size // group
        steps = max(round(epochs * len(self._split) / (group * groups_per_step)), 1)
        wanted = steps * groups_per_step * group
        passes = [random.permutation(len(self._split)) for _ in range(-(-wanted // len(self._split)))]
        functions = np.concatenate(passes)[:wanted]
        alone = random.random(wanted) < alone_share
        pool = np.arange(wanted) // (group * _GROUPS_SORTED_TOGETHER)
        tokens, words = self._packer.sizes(functions, alone).T
        order = np.lexsort((words, self._name_lengths[functions] > 3, (tokens - 1) // 4, pool))
        groups = np.where(alone, ~functions, functions)[order].reshape(-1, group)
        shuffled = np.lexsort((random.random(len(groups)), pool[::group]))
        return groups[shuffled].reshape(steps, groups_per_step, group)

    def pack(self, planned: Integers, device: torch.device, step: int | None = None) -> Group:
        """With a `step`, some words lose their embedding, as the words of unseen projects will."""
        alone = planned < 0
        functions = np.where(alone, ~planned, planned)
        packed = self._packer.pack(functions, alone)
        if step is not None:
            draw = mix(packed.spelled, functions[:, None], step) / 2**32
            packed.words[(draw < self._settings.word_dropout) & (packed.words > 0)] = UNKNOWN
        targets = self._targets(functions, packed.spelled, packed.outputs)
        earlier = np.arange(targets.shape[1])[:, None] - 1 - np.arange(NAME_WORDS)
        prefixes = np.where(earlier >= 0, targets[:, np.maximum(earlier, 0)], 0)
        prefix_words = embedded_ids(prefixes, packed, self._words.writable)

        def moved(array: NDArray[np.int64]) -> Tensor:
            return torch.from_numpy(array).to(device)

        arrays = (packed.words, packed.outputs, prefixes, prefix_words, targets)
        return Group(FunctionInputs(*map(moved, packed.inputs)), *map(moved, arrays))

    def _targets(self, functions: Integers, spelled: Integers, outputs: Integers) -> NDArray[np.int64]:
        names = [split_words(self._split.names[function])[:NAME_WORDS] or [""] for function in functions]
        lengths, flat = np.array([*map(len, names)]), [*chain.from_iterable(names)]
        row = np.repeat(np.arange(len(names)), lengths)
        is_at = spelled[row] == np.array([self._spelled.get(word, -2) for word in flat])[:, None]
        ids = self._words.ids(flat)
        written = np.where(ids < self._words.writable, ids, UNKNOWN)
        targets = np.zeros((len(names), lengths.max() + 1), np.int64)
        is_word = np.arange(targets.shape[1]) < lengths[:, None]
        targets[is_word] = np.where(is_at.any(1), outputs[row, is_at.argmax(1)], written)
        targets[np.arange(len(names)), lengths] = END
        return targets
