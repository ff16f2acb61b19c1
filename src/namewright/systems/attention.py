"""The kind of model that `recover` uses by default, as a system."""

from functools import cached_property
from typing import Self

import numpy as np

from namewright.features.arrays import hash_text
from namewright.predict.inference import CANDIDATES, Ranker
from namewright.predict.model import Model
from namewright.systems.ranking import Ranking
from namewright.systems.specs import AttentionSpec
from namewright.systems.system import Case, System


class Attention(System[AttentionSpec]):
    @classmethod
    def of(cls, spec: AttentionSpec, model: Model) -> Self:
        header, arrays = model.parts()
        return cls(spec, header, arrays, header.pop("names"))

    @cached_property
    def _model(self) -> Model:
        return Model.from_parts({**self.facts, "names": self.names}, self.arrays)

    def rank(self, case: Case) -> Ranking:
        graph = case.graph
        assert graph.origin, "a graph without its program"
        bindings = graph.origin.bindings.tolist()
        known = {binding: graph.labels[node] for node, binding in enumerate(bindings) if graph.is_given[node]}
        ranked = Ranker(self._model, graph.origin.graph, graph.origin.labels).rank(known)
        names, shares = (
            np.zeros((len(graph.unknown), CANDIDATES), np.uint32),
            np.zeros((len(graph.unknown), CANDIDATES)),
        )
        # Systems pass on only hashes, from which a name with an affix could not be spelled again.
        spellable = self.spellings.keys() | graph.spellings().keys()
        for row, node in enumerate(graph.unknown.tolist()):
            hashed = ((hash_text(name), share) for name, share in ranked[bindings[node]])
            for rank, (key, share) in enumerate(one for one in hashed if one[0] in spellable):
                names[row, rank], shares[row, rank] = key, share
        return Ranking.of(names, shares)
