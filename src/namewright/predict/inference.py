"""Ranked names for a program's bindings."""

from collections.abc import Callable, Mapping
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from namewright.features.affixes import VERBS, attach
from namewright.features.arrays import Hashes, Integers, hash_text
from namewright.features.convention import Convention
from namewright.features.graph import Graph, build_graph
from namewright.features.labels import DESCRIPTION_WIDTH, describe, form_spellings
from namewright.features.words import FORM_COUNT
from namewright.forks import can_fork, from_both_ends
from namewright.languages.bindings import Bindings, Candidate
from namewright.predict.model import Model
from namewright.predict.vocabulary import RESERVED_IDS
from namewright.predict.windows import WINDOW, Window, build_window, held_out_window
from namewright.syntax.tree import Mask, Tree
from namewright.workers import core_count, in_threads

CANDIDATES = 8
_WINDOWS_WORTH_A_FORK = 8
_LEAST_COMPOSED = 0.015  # spelling a name out takes Python's time
_STEM_CREDIT = 0.1  # `node` is a true name for a `mediaNode`, if not the author's
_VERB_FACTOR, _UNSURE = 5, 0.25  # among unsure names, `getArea` tells of a function and `area` does not

Chances = NDArray[np.float32]
Ranked = dict[int, list[Candidate]]


class Outputs(NamedTuple):
    """The network's likeliest outputs. Each array is [binding, output]."""

    name: Hashes
    probability: NDArray[np.float32]
    edge: Integers  # that the name is copied along, label edges first; negative for a vocabulary's name


class Ranker:
    """Ranks one graph's bindings. Asked again, it runs only the windows that see a changed name."""

    def __init__(self, model: Model, graph: Graph, labels: list[str], grammar: str = "javascript") -> None:
        self.model, self.graph, self.labels = model, graph, labels
        self.convention = Convention(grammar, labels)
        vocabulary = model.vocabulary
        self._mentions = vocabulary.mentions(graph)[None]
        self._name_hashes = np.pad(vocabulary.names.hashes, (RESERVED_IDS, 0))
        self._lasting = dict(zip(vocabulary.names.hashes.tolist(), vocabulary.spellings, strict=True))
        self._lasting.update(form_spellings(labels, graph.labels))
        self._spelling = self._lasting  # with the forms of the known names too
        self._is_verb = np.array([affix in VERBS for affix in vocabulary.affixes], bool)
        self.known: dict[int, str] = {}
        self._is_known = np.zeros(len(graph), bool)
        self._names = np.zeros((len(graph), DESCRIPTION_WIDTH), np.uint32)
        self._ranked: dict[int, Ranked] = {}  # by a window's first binding

    @classmethod
    def of(cls, model: Model, tree: Tree, bindings: Bindings) -> Self:
        return cls(model, *build_graph(tree, bindings), tree.grammar)

    def rank(self, known: Mapping[int, str], progress: Callable[[float], None] = lambda done: None) -> Ranked:
        """For each binding that is not `known`, its likeliest names with calibrated confidences."""
        self.reveal(known)
        starts = range(0, len(self.graph), WINDOW)
        needed = [first for first in starts if not self._is_known[first : first + WINDOW].all()]
        stale = [first for first in needed if first not in self._ranked]
        # A quarter of a window's work holds the interpreter. On two cores a fork does better than threads.
        is_forked = len(stale) >= _WINDOWS_WORTH_A_FORK and core_count() == 2 and can_fork()
        for done, ranked in enumerate(
            (from_both_ends if is_forked else in_threads)(self._rank_window, stale)
        ):
            self._ranked[stale[done]] = ranked
            progress((done + 1) / len(stale))
        return dict(chain.from_iterable(self._ranked[first].items() for first in needed))

    def reveal(self, known: Mapping[int, str]) -> None:
        """From now on the network sees these names, and no others."""
        changed = sorted({binding for binding, _ in known.items() ^ self.known.items()})
        if not changed:
            return
        as_learned = self.convention.as_learned
        self._names[changed] = describe([as_learned(known.get(binding, "")) for binding in changed])
        self._is_known[changed] = [binding in known for binding in changed]
        self._spelling = self._lasting | form_spellings(
            map(as_learned, known.values()), self._names[[*known]]
        )
        self.known = dict(known)
        if self.convention.follow(known.values()):
            self._ranked.clear()
        if self._ranked:
            sees = np.isin(self.graph.variable_target, changed) & (self.graph.variable_path > 0)
            for window in np.unique(np.append(sees.nonzero()[0], changed) // WINDOW).tolist():
                self._ranked.pop(window * WINDOW, None)

    def window(self, first: int, hiding: int | None = None) -> Window:
        is_known = (
            self._is_known if hiding is None else self._is_known & (np.arange(len(self.graph)) != hiding)
        )
        return build_window(self.graph, self.model.vocabulary, first, self._names, is_known)

    def held_out(self, rows: Integers, is_shown: Mask) -> Window:
        """`is_shown` chooses among the names that were revealed."""
        return held_out_window(self.graph, self.model.vocabulary, rows, self._names, is_shown)

    def run(self, window: Window) -> Outputs:
        probability, output, *affixing = self.model.session.run(
            None, {**window.inputs._asdict(), "mentions": self._mentions}
        )
        copy = output - len(self._name_hashes)
        copied = np.take_along_axis(window.copyable, np.maximum(copy, 0), 1)
        name = np.where(copy < 0, self._name_hashes.take(output, mode="clip"), copied)
        whole = Outputs(name, probability, copy // FORM_COUNT)
        return self._with_affixes(whole, *affixing) if affixing else whole

    def _with_affixes(
        self, whole: Outputs, affixed: Chances, column: Integers, affix: Integers, affix_chance: Chances
    ) -> Outputs:
        """`column` is [binding, stem]: the outputs that the affixes, [binding, stem, affix], go with."""
        stem, edge = (np.take_along_axis(part, column, 1) for part in (whole.name, whole.edge))
        stem[:, 1] *= stem[:, 1] != stem[:, 0]
        as_stem = ((whole.name[:, None] == stem[:, :, None]) * affixed[:, None]).sum(2) * (stem != 0)
        chance = as_stem[:, :, None] * affix_chance
        chance = np.maximum(chance, np.minimum(_VERB_FACTOR * chance, _UNSURE) * self._is_verb[affix])
        chance *= chance >= _LEAST_COMPOSED
        worthy, affixes = chance.nonzero(), self.model.vocabulary.affixes
        pairs = zip(affix[worthy].tolist(), stem[worthy[:2]].tolist(), strict=True)
        spelled = [attach(affixes[number], self._spelling[key]) for number, key in pairs]
        composed = np.zeros(chance.shape, np.uint32)
        composed[worthy] = keys = [*map(hash_text, spelled)]
        self._spelling.update(zip(keys, spelled, strict=True))
        return Outputs(
            np.hstack([whole.name, composed.reshape(len(stem), -1)]),
            np.hstack([whole.probability + _STEM_CREDIT * affixed, chance.reshape(len(stem), -1)]),
            np.hstack([whole.edge, edge.repeat(affix.shape[2], 1)]),
        )

    def candidates(self, window: Window) -> Ranked:
        outputs, spelling = self.run(window), self._spelling
        hashes, total = merged(outputs.name, outputs.probability, CANDIDATES)
        rows = zip(window.rows.tolist(), hashes.tolist(), self.model.calibrated(total).tolist(), strict=True)
        in_use = self.convention.as_written
        return {
            binding: in_use(
                [(spelling[key], share) for key, share in zip(keys, shares, strict=True) if key],
                self.known.get(binding, ""),
            )
            for binding, keys, shares in rows
        }

    def _rank_window(self, first: int) -> Ranked:
        ranked = self.candidates(self.window(first))
        return {binding: own for binding, own in ranked.items() if binding not in self.known}


def merged(
    hashes: Hashes, probability: NDArray[np.float32], count: int
) -> tuple[Hashes, NDArray[np.float32]]:
    """Several outputs may stand for one name; their probabilities add up."""
    same = hashes[:, :, None] == hashes[:, None, :]
    is_first = (same.argmax(2) == np.arange(hashes.shape[1])) & (hashes != 0)
    total = (same * probability[:, None, :]).sum(2) * is_first
    best = np.argsort(-total, axis=1, kind="stable")[:, :count]
    return np.take_along_axis(hashes * is_first, best, 1), np.take_along_axis(total, best, 1)
