"""Which names a decompiler or minifier made up, in the languages that are compiled.

`var10000` is no person's name. `text`, `num2` and `i` can be, so they count only in a machine's file.
"""

import re

import numpy as np

from namewright.languages.bindings import BindingKind, Bindings
from namewright.syntax.tree import COMMENTS, Mask, Tree

_BANNER = re.compile(
    rb"""Decompiled\ (?:by|with|using)\ (?:CFR|Procyon|Jad|JetBrains|ICSharpCode|ILSpy|dnSpy|Fern|Vine|DJ)
    | (?:FernFlower|Vineflower|Quiltflower|Hex-Rays)\ decompiler | JD-Core\ Version | JADX\ (?:INFO|WARN)
    | /\*\ (?:loaded|renamed|compiled)\ from: | //\ Token:\ 0x[0-9A-F]{8}\ RID | //\ ILSpy\ generated""",
    re.VERBOSE | re.IGNORECASE,
)
_MANGLED = re.compile(r"_?[A-Za-z]\d*|[A-Za-z]{2}")
_NUMBERED = re.compile(r".*\D(?:[2-9]|\d\d+)")  # decompilers leave the first of a kind bare
_FEWEST_UNMISTAKABLE, _UNMISTAKABLE_SHARE = 3, 0.3
_FEWEST_LOCALS, _FEWEST_NUMBERED, _AMBIGUOUS_SHARE = 8, 3, 0.85
_FEWEST_MARKS, _SPACED_SHARE = 10, 0.2


def looks_decompiled(
    tree: Tree, bindings: Bindings, unmistakable: re.Pattern[str], ambiguous: re.Pattern[str]
) -> Mask:
    """For each binding, whether its name is worth replacing. The patterns must match whole names.

    Names of one or two letters are ambiguous in any language.
    """

    def matching(pattern: re.Pattern[str]) -> Mask:
        return bindings.named(set(filter(pattern.fullmatch, set(bindings.names))))

    is_sure, is_typical = matching(unmistakable), matching(ambiguous)
    is_possible = is_sure | is_typical | matching(_MANGLED)
    is_local = bindings.kind == BindingKind.VAR  # the names of parameters often outlast a compiler
    is_machines_file = (
        is_sure.sum() >= max(_FEWEST_UNMISTAKABLE, _UNMISTAKABLE_SHARE * len(bindings))
        or (
            is_local.sum() >= _FEWEST_LOCALS
            and is_possible[is_local].mean() >= _AMBIGUOUS_SHARE
            and (is_local & is_typical & matching(_NUMBERED)).sum() >= _FEWEST_NUMBERED
        )
        or _is_minified(tree)
        or any(map(_BANNER.search, tree.texts(tree.find(*COMMENTS))))
    )
    return is_possible if is_machines_file else is_sure


def _is_minified(tree: Tree) -> bool:
    """People and formatters put a space or a line break after a statement. Minifiers do not."""
    after = tree.end[tree.find("';'", "'{'", "'}'")]
    after = after[after < len(tree.source)]
    is_spaced = np.frombuffer(tree.source, np.uint8)[after] <= ord(" ")
    return bool(len(after) >= _FEWEST_MARKS and is_spaced.mean() < _SPACED_SHARE)
