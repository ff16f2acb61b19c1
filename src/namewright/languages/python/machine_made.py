"""Which names a minifier or obfuscator made up.

`i`, `df` and `v1` can be either a person's or a machine's, so each is judged by the company it keeps.
"""

import re
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from namewright.languages.bindings import BindingKind, Bindings
from namewright.languages.python.code import docstrings
from namewright.languages.stretches import minified_stretches
from namewright.syntax.tree import Indices, Mask, Tree


class _Look(IntEnum):
    WORD = 0
    IDIOM = 1
    COUNTER = 2
    SHORT = 3
    ODD = 4
    GENERATED = 5  # no person's, wherever it stands


_PATTERNS = {  # the first that fits
    _Look.WORD: re.compile(r"_+"),
    _Look.GENERATED: re.compile(
        r"\w{0,3}_0x[0-9a-fA-F]{3,}\w*|_*(?:[Oo0]{5,}|[Il1]{5,})_*|[a-z]+_[0-9A-F]{8}|[^\0-\uffff]+"
    ),
    _Look.IDIOM: re.compile(
        r"id|fn|df|ax|db|fd|fp|fh|ok|op|ip|ch|ex|ns|tb|kw|lo|hi|dt|tz|[xyz][s0-2]|d[xyz]"
    ),
    _Look.COUNTER: re.compile(r"[ijkxyz]"),
    _Look.ODD: re.compile(
        r"_?[A-Z][a-zA-Z]?|[a-z][A-Z]|_[a-z]|(?:var|arg|param|local|tmp|[vla])_?\d+|(?:[a-z]?[A-Z]+[a-z]){3,}\w?"
    ),
    _Look.SHORT: re.compile(r"\w\w?"),
}
_MANGLING = re.compile(r"^_[A-Za-z]\w*?__(?=[A-Za-z])")  # what a class puts before a private name

# Evidence is in log-odds that a declaration is in minified code.
_EVIDENCE_OF_LOOK = np.array([-3.0, -0.7, 0.3, 0.9, 1.5, 3.0])
_DOCSTRING = -3.0
_COMMENT = -1.0
_NO_SPACE = 2.0

_FEWEST_TO_JUDGE = 2
_NEARLY_ALL = 0.9


def looks_machine_made(tree: Tree, bindings: Bindings) -> Mask:
    """For each binding, whether its name is worth replacing."""
    looks = {name: _look_of(name) for name in set(bindings.names)}
    look = np.array([looks[name] for name in bindings.names], np.intp)
    is_variable = np.isin(bindings.kind, (BindingKind.VAR, BindingKind.CATCH))
    is_minified = minified_stretches(_evidence(tree, bindings, look, is_variable))
    # In a small file there is too little evidence for a stretch.
    if (look[is_variable] >= _Look.SHORT).sum() >= _FEWEST_TO_JUDGE and not len(docstrings(tree)):
        is_minified |= (look[is_variable] != _Look.WORD).mean() >= _NEARLY_ALL
    is_made: Mask = (look == _Look.GENERATED) | (is_minified & (look != _Look.WORD))
    return is_made


def _look_of(name: str) -> _Look:
    written = _MANGLING.sub("", name)
    return next((look for look, pattern in _PATTERNS.items() if pattern.fullmatch(written)), _Look.WORD)


def _evidence(
    tree: Tree, bindings: Bindings, look: NDArray[np.intp], is_variable: Mask
) -> NDArray[np.float64]:
    evidence: NDArray[np.float64] = _EVIDENCE_OF_LOOK[look]
    # Minifiers must spare the names of most parameters, definitions and imports.
    evidence[(~is_variable & (look <= _Look.COUNTER)) | bindings.named({"_"})] = 0

    def count_leading_to(nodes: Indices) -> Indices:
        return np.diff(np.searchsorted(nodes, bindings.declaration), prepend=0).astype(np.int32)

    evidence[count_leading_to(docstrings(tree)) > 0] += _DOCSTRING
    evidence[count_leading_to(tree.find("comment")) > 0] += _COMMENT

    # People put a space before the `=` of an assignment. Minifiers do not.
    names = bindings.declaration[is_variable & (look != _Look.WORD)]
    touching = names[np.isin(tree.end[names], tree.start[tree.find("'='")])]
    evidence[np.isin(bindings.declaration, touching)] += _NO_SPACE
    return evidence
