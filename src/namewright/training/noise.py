"""Hiding part of a batch, so that the network learns from code what will hold in other projects."""

import numpy as np

from namewright.features.arrays import Integers
from namewright.predict.vocabulary import NOTHING, UNKNOWN
from namewright.predict.windows import NODE_TEXT, NODE_WORDS, Inputs
from namewright.training.settings import Settings

_BLANKABLE_EDGES = 16  # a binding's later edges are too remote to be guessed


def hide_evidence(
    inputs: Inputs[Integers], copies: Integers, settings: Settings, random: np.random.Generator
) -> Integers:
    """Changes `inputs` and `copies` in place. Returns the blanks: labels taken out, to be guessed."""
    width = inputs.label_path.shape[1]
    dropped = random.random((len(copies), width + inputs.variable_path.shape[1])) < settings.edge_dropout

    is_word = (inputs.labels[:, NODE_TEXT] > UNKNOWN) & (inputs.labels[:, NODE_WORDS.start] != NOTHING)
    draw = random.random((len(copies), _BLANKABLE_EDGES)) * is_word[inputs.label_target[:, :_BLANKABLE_EDGES]]
    bindings = np.flatnonzero(draw.any(1) & (random.random(len(copies)) < settings.blank_share))
    edge = draw[bindings].argmax(1)
    label = inputs.label_target[bindings, edge]
    blanks = np.stack([bindings, inputs.label_path[bindings, edge], inputs.labels[label, NODE_TEXT]])
    dropped[bindings, :width] |= inputs.label_target[bindings] == label[:, None]

    copies.reshape(*dropped.shape, -1)[dropped] = 0
    inputs.label_path[dropped[:, :width]] = inputs.label_target[dropped[:, :width]] = 0
    inputs.variable_path[dropped[:, width:]] = inputs.variable_target[dropped[:, width:]] = 0
    # A new project's labels have no embedding, only their words.
    for nodes in (inputs.labels, inputs.variables):
        forgotten = (random.random(len(nodes)) < settings.label_dropout) & (nodes[:, NODE_TEXT] != NOTHING)
        nodes[forgotten, NODE_TEXT] = UNKNOWN
    return blanks
