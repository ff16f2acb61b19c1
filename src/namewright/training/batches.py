"""Windows drawn from a split, packed into tensors. The same seed and step give the same batch."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from namewright.corpus.bundles import Bundle
from namewright.corpus.shards import Example, Split
from namewright.features.arrays import Integers
from namewright.features.labels import TEXT
from namewright.predict.vocabulary import Vocabulary
from namewright.predict.windows import WINDOW, Inputs, Window, build_window, held_out_window
from namewright.training.noise import hide_evidence
from namewright.training.recipes import Recipes
from namewright.training.settings import Settings

_IMPORT_WEIGHT = 0.3
# How often a window shows no name, as most bundles do; some, where a minifier spared them; most; or, as for
# hand-written code, all but each row's own.
_ODDS_IN_BUNDLES, _ODDS_IN_SOURCES = (0.68, 0.13, 0.05, 0.14), (0.25, 0.1, 0.15, 0.5)
_ROWS_OF = {
    "own": "variables",
    "label_path": "paths",
    "label_target": "labels",
    "variable_path": "paths",
    "variable_target": "variables",
}


class Batch(NamedTuple):
    inputs: Inputs[Tensor]
    mentions: Tensor  # [window, channel, name]
    stems: Tensor  # [binding, recipe]: ids of names; the first is the true name itself
    affixes: Tensor  # [binding, recipe]: what each stem needs to become the true name
    copies: Tensor  # [binding, edge and form]: the recipe whose stem each copy gives, from 1 on
    weight: Tensor  # [binding]: 0 where the name is shown, and for padding
    blanks: Tensor  # a binding, a row of `inputs.paths` and the id of the label taken from there, in 3 rows


class Batches:
    def __init__(
        self,
        examples: list[Example],
        split: Split,
        vocabulary: Vocabulary,
        recipes: Recipes,
        settings: Settings,
    ) -> None:
        self._recipes, self._languages, projects = recipes, split.languages, split.projects
        self._examples, self._vocabulary, self._settings = examples, vocabulary, settings
        sizes: Counter[str] = Counter()
        for project, example in zip(projects, examples, strict=True):
            sizes[project] += len(example.graph)
        self._share = [min(1, (settings.project_bindings / sizes[project]) ** 0.5) for project in projects]
        self._mentions = [vocabulary.mentions(example.graph).astype(np.float16) for example in examples]

    def plan(self, epochs: float) -> Integers:
        """[step, window]: the example, and its window's first binding."""
        random = np.random.default_rng(self._settings.seed)
        passes = [self._epoch(random) for _ in range(int(np.ceil(epochs)))]
        windows, per_step = np.concatenate(passes), self._settings.windows_per_step
        steps = max(1, int(len(windows) * epochs / len(passes) / per_step))
        return np.resize(windows, (steps, per_step, 2))

    def _epoch(self, random: np.random.Generator) -> Integers:
        windows = []
        for number, (example, share) in enumerate(zip(self._examples, self._share, strict=True)):
            size = len(example.graph)
            starts = np.arange(-random.integers(WINDOW // 2), max(1, size - WINDOW // 2), WINDOW)
            starts = np.clip(starts[random.random(len(starts)) < share], 0, max(0, size - WINDOW))
            windows += [(number, start) for start in starts.tolist()]
        return random.permutation(np.array(windows or [(0, 0)]))

    def pack(self, windows: Integers, device: torch.device, step: int | None = None) -> Batch:
        """Given a training step, some true names are shown and some evidence is hidden."""
        random = None if step is None else np.random.default_rng([self._settings.seed, step])
        parts, answers = [], []
        for number, first in windows.tolist():
            example = self._examples[number]
            window, shown = self._window(example, self._languages[number], first, random)
            stems, affixes = self._recipes.of(example.answers[window.rows, TEXT])
            copies = np.zeros(window.copyable.shape, np.int8)
            for recipe in reversed(range(stems.shape[1])):
                copies[window.copyable == stems[:, recipe, None]] = recipe + 1
            copies[window.copyable == 0] = 0
            weight = np.where(example.scored[window.rows], 1, _IMPORT_WEIGHT if random else 0)
            weight = (weight * ~shown).astype(np.float32)
            columns = (self._vocabulary.names.ids(stems), affixes, copies, weight)
            parts.append(window.inputs)
            answers.append([_padded(column) for column in columns])
        inputs = _concatenate(parts)
        stems, affixes, copies, weight = map(np.concatenate, zip(*answers, strict=True))
        blanks = (
            hide_evidence(inputs, copies, self._settings, random) if random else np.zeros((3, 0), np.int64)
        )
        mentions = np.stack([self._mentions[number] for number in windows[:, 0]]).astype(np.float32)

        def tensors(*arrays: NDArray[Any]) -> list[Tensor]:
            return [torch.from_numpy(array).to(device) for array in arrays]

        return Batch(Inputs(*tensors(*inputs)), *tensors(mentions, stems, affixes, copies, weight, blanks))

    def _window(
        self, example: Example, language: str, first: int, random: np.random.Generator | None
    ) -> tuple[Window, NDArray[np.bool_]]:
        """Also gives the rows whose own names are shown."""
        graph, is_shown = example.graph, np.zeros(len(example.graph), bool)
        if random:
            draw = random.choice(4, p=_ODDS_IN_BUNDLES if language == Bundle.language else _ODDS_IN_SOURCES)
            least, most = ((0, 0), (0, 0.4), (0.4, 0.9), (0.5, 1.5))[draw]
            is_shown = random.random(len(graph)) < random.uniform(least, most)
            if draw == 3:
                rows = np.arange(first, min(first + WINDOW, len(graph)))
                neighbours = is_shown[graph.variable_target[rows]]
                window = held_out_window(graph, self._vocabulary, rows, example.answers, neighbours)
                return window, np.zeros(len(rows), bool)
        window = build_window(graph, self._vocabulary, first, example.answers, is_shown)
        return window, is_shown[window.rows]


def _padded(rows: Integers) -> Integers:
    if len(rows) == WINDOW:
        return rows
    return np.concatenate([rows, np.zeros((WINDOW - len(rows), *rows.shape[1:]), rows.dtype)])


def _concatenate(parts: list[Inputs[Integers]]) -> Inputs[Integers]:
    columns = {}
    for field, arrays in zip(Inputs._fields, zip(*parts, strict=True), strict=True):
        if table := _ROWS_OF.get(field):
            offsets = np.cumsum([0, *(len(getattr(part, table)) for part in parts[:-1])])
            arrays = tuple(array + offset for array, offset in zip(arrays, offsets, strict=True))
        columns[field] = np.concatenate(arrays if field in _ROWS_OF.values() else [*map(_padded, arrays)])
    return Inputs(**columns)
