"""Which names a minifier, bundler or obfuscator made up.

`e` and `id` can be either a person's or a machine's, so each name is judged by the company it keeps: the
declarations, in source order, are split into hand-written and minified stretches.
"""

import re
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from namewright.languages.bindings import BindingKind, Bindings
from namewright.languages.javascript.hazards import COMMONJS_NAMES
from namewright.languages.stretches import minified_stretches
from namewright.syntax.tree import COMMENTS, Indices, Mask, Tree, count_before


class _Look(IntEnum):
    WORD = 0  # `options`
    SHORT_WORD = 1  # `key`: a minifier only gets to these in a huge bundle
    IDIOM = 2  # `id`, `dx`
    COUNTER = 3  # `i`, `x`
    LETTER = 4  # `e`
    ODD = 5  # `ne`, `e2`, `_e`
    ODD_TRIPLE = 6  # `tQe`, or a person's `p1x`
    GENERATED = 7  # `Qk`, `t$1`, `_0x3fa2`: no person's, wherever it stands


# Evidence is in log-odds that a declaration is in minified code.
_EVIDENCE_OF_LOOK = np.array([-3.0, -2.0, -0.7, 0.3, 1.0, 1.5, -1.0, 3.0])
_SPARED_WORD = -0.6  # minifiers can be told to spare the names of functions, and of top-level variables
_SHORT_FUNCTION = 1.0
_NO_SPACES = 3.0
_MINIFIERS_LITERAL = 2.0  # `!0` and `void 0`, which outlast a formatter
_COMMENT = -1.5

_NEARBY_MARKS = 6
_MANY_TRIPLES = 10  # odd three-letter names that show a minifier to have run out of shorter ones

_GENERATED = re.compile(r"\w{0,3}_0x[0-9a-f]{3,}\w*|[A-Za-z_$]{1,2}\$\d+|[A-Z][a-z]|\$[A-Za-z]")
_IDIOM = re.compile(
    r"""(?i:id|fn|el|cb|ok|on|to|db|fs|os|io|ms|op|ui|ip|ch|ev|ex|re|rx|up|at|by|it|me|no|px|ns|fd|ts|js|ws|vm)
    | [dcsrptvmw][xyzwh] | [abcpvxyz][2-4] | [a-z][01] | [xy]s""",
    re.VERBOSE,
)
# A mangled name, to which a later tool may have added underscores and a number to keep it distinct.
_MANGLED = re.compile(r"_*?(?P<stem>[\w$]{1,3}?)(?:[_$]?\d+)?")
_SHORT_WORD = re.compile(r"[A-Za-z][a-z]{2}|[A-Z]{3}")


def looks_machine_made(tree: Tree, bindings: Bindings) -> Mask:
    """For each binding, whether its name is worth replacing."""
    looks = {name: _look_of(name) for name in set(bindings.names)}
    look = np.array([looks[name] for name in bindings.names], np.intp)
    if sum(look is _Look.ODD_TRIPLE for look in looks.values()) >= _MANY_TRIPLES:
        look[look == _Look.ODD_TRIPLE] = _Look.ODD
        look[(look == _Look.SHORT_WORD) & np.array([len(name) == 3 for name in bindings.names])] = _Look.IDIOM
    is_minified = minified_stretches(_evidence(tree, bindings, look))
    is_generated: Mask = look == _Look.GENERATED
    return is_generated | (is_minified & (look >= _Look.IDIOM))


def _look_of(name: str) -> _Look:
    if _IDIOM.fullmatch(name) or (len(name) <= 2 and not name.isascii()):
        return _Look.IDIOM
    if _GENERATED.fullmatch(name):
        return _Look.GENERATED
    if len(name) == 1:
        return _Look.COUNTER if name in "ijkxyz_$" else _Look.LETTER
    mangled = _MANGLED.fullmatch(name)
    if not mangled:
        return _Look.WORD
    if len(mangled["stem"].lstrip("_")) <= 2:
        return _Look.ODD
    return _Look.SHORT_WORD if _SHORT_WORD.fullmatch(mangled["stem"]) else _Look.ODD_TRIPLE


def _evidence(tree: Tree, bindings: Bindings, look: NDArray[np.intp]) -> NDArray[np.float64]:
    evidence: NDArray[np.float64] = _EVIDENCE_OF_LOOK[look]
    is_function = np.isin(bindings.kind, (BindingKind.FUNCTION, BindingKind.CLASS))
    is_key = tree.is_kind("shorthand_property_identifier_pattern", at=bindings.declaration)
    evidence[(look <= _Look.SHORT_WORD) & (is_function | is_key | (bindings.scope == 0))] = _SPARED_WORD
    evidence[bindings.named(COMMONJS_NAMES)] = 0
    evidence[(look >= _Look.COUNTER) & is_function] += _SHORT_FUNCTION

    def follows(nodes: Indices) -> Mask:
        """For each declaration, whether one of these lies between it and the one before."""
        return np.diff(np.searchsorted(nodes, bindings.declaration), prepend=0) > 0

    evidence[follows(tree.find(*COMMENTS))] += _COMMENT
    operators = tree.find("'!'", "'void'")
    evidence[follows(operators[tree.is_kind("number", at=operators + 1)])] += _MINIFIERS_LITERAL

    # People and formatters put a space or a line break after these marks. Minifiers do not.
    marks = tree.find("','", "'='", "';'", "'=>'", "':'", "'{'")
    marks = marks[tree.end[marks] < len(tree.source)]
    spaced = count_before(np.frombuffer(tree.source, np.uint8)[tree.end[marks]] <= ord(" "))
    at = np.searchsorted(marks, bindings.declaration)
    first, stop = np.maximum(at - _NEARBY_MARKS, 0), np.minimum(at + _NEARBY_MARKS, len(marks))
    evidence[5 * (spaced[stop] - spaced[first]) < stop - first] += _NO_SPACES
    return evidence
