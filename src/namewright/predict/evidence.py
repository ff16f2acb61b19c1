"""Why the network gives a binding a name: what the name loses when a neighbour is cut off."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np

from namewright.features.arrays import hash_text
from namewright.features.graph import LABEL_EDGES
from namewright.features.words import FORM_COUNT
from namewright.languages.bindings import Candidate
from namewright.predict.inference import Ranker
from namewright.predict.windows import NODE_TEXT, WINDOW, Window
from namewright.syntax.tree import Mask

_CLUES = 6
_LEAST_WEIGHT = 0.05  # 8-bit arithmetic alone moves a probability by a few hundredths of itself
_LEAST_COPIED = 0.2
_PADDING = -1


class Clue(NamedTuple):
    kind: Literal["label", "variable", "syntax"]
    text: str  # the label; for a variable, its name if the network sees that, or else its anchor
    variable: int | None
    weight: float  # the share of the name's probability that is lost without this neighbour
    copied: float  # the share of the name's probability that is a copy of `text`


def candidates_if_hidden(ranker: Ranker, binding: int) -> list[Candidate]:
    return ranker.candidates(_window(ranker, binding))[binding]


def weigh_clues(ranker: Ranker, binding: int, names: Iterable[str]) -> dict[str, list[Clue]]:
    """For each name, the neighbours that count most. The binding's own name is hidden."""
    graph, label_count = ranker.graph, len(ranker.labels)
    # Labels and bindings in one numbering. Label 0 ends the edges that only describe a use's place.
    neighbour = np.concatenate(
        [
            np.where(graph.label_path[binding] > 0, graph.label_target[binding], _PADDING),
            np.where(
                graph.variable_path[binding] > 0, graph.variable_target[binding] + label_count, _PADDING
            ),
        ]
    )
    cuts = np.setdiff1d(np.append(neighbour, graph.anchor[binding]), [_PADDING])
    window, row = _window(ranker, binding), binding % WINDOW
    outputs = ranker.run(
        _with_doubles(window, row, neighbour == cuts[:, None], cuts == graph.anchor[binding])
    )
    source = np.where(outputs.edge[row] >= 0, neighbour.take(outputs.edge[row], mode="clip"), _PADDING)

    def clue(cut: int, weight: float, copied: float) -> Clue:
        if cut < label_count:
            return Clue("label" if cut else "syntax", ranker.labels[cut], None, weight, copied)
        other = cut - label_count
        seen = ranker.known.get(other, ranker.labels[graph.anchor[other]])
        return Clue("variable", seen, other, weight, copied)

    def clues_for(name: str) -> list[Clue]:
        shares = outputs.probability * (outputs.name == hash_text(ranker.convention.as_learned(name)))
        if not (whole := shares[row].sum()):
            return []
        weights = np.maximum(1 - shares[len(window.rows) :].sum(1) / whole, 0)
        copies = (source == cuts[:, None]) @ shares[row] / whole
        best = np.argsort(-weights, kind="stable")
        best = best[(weights[best] >= _LEAST_WEIGHT) | (copies[best] >= _LEAST_COPIED)][:_CLUES]
        return [clue(int(cuts[at]), round(float(weights[at]), 3), round(float(copies[at]), 3)) for at in best]

    return {name: clues_for(name) for name in names}


def _window(ranker: Ranker, binding: int) -> Window:
    return ranker.window(binding - binding % WINDOW, hiding=binding)


def _with_doubles(window: Window, row: int, is_cut: Mask, loses_anchor: Mask) -> Window:
    """Adds doubles of a row, each less some edges. No row hears a double, so one run tries them all."""
    inputs, count = window.inputs, len(is_cut)
    rows = np.append(np.arange(len(window.rows)), np.full(count, row))
    is_kept = np.pad(~is_cut, ((len(window.rows), 0), (0, 0)), constant_values=True)
    to_label, to_variable = np.hsplit(is_kept, [LABEL_EDGES])
    selves = inputs.variables[np.full(count, inputs.own[row])]
    selves[loses_anchor, NODE_TEXT:] = 0
    doubled = inputs._replace(
        traits=inputs.traits[rows],
        own=np.append(inputs.own, len(inputs.variables) + np.arange(count)),
        label_path=inputs.label_path[rows] * to_label,
        label_target=inputs.label_target[rows] * to_label,
        variable_path=inputs.variable_path[rows] * to_variable,
        variable_target=inputs.variable_target[rows] * to_variable,
        variables=np.vstack([inputs.variables, selves]),
    )
    copyable = window.copyable[rows] * is_kept.repeat(FORM_COUNT, 1)
    return Window(doubled, window.rows[rows], copyable)
