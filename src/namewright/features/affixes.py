"""Names as a stem and an affix, in which `*` stands for the stem: `new*`, `*Index`, `EVENT_*`, `_*`."""

import re
from functools import lru_cache

from namewright.features.words import camel_case, split_words
from namewright.languages.language import word_set

SPLITS = 3
VERBS = word_set(
    """add* apply* build* check* create* find* get* handle* has* init* is* make* on* parse* remove* set* to*
    update*"""
)

_CAPITAL = "^"  # `^*Error` gives `SyntaxError`
_BOUNDARY = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Za-z])(?=[0-9]+$)|(?<=[A-Z0-9]_)(?=[A-Z])")
_SIGIL = re.compile(r"[_$]+(?=[a-z])")


@lru_cache(1 << 16)
def attach(affix: str, stem: str) -> str:
    before, _, after = affix.partition("*")
    if "_" in affix and affix.isupper():
        stem = "_".join(split_words(stem)).upper()
    elif before == _CAPITAL or before[-1:].isalnum():
        stem = stem[:1].upper() + stem[1:]
    return before.removeprefix(_CAPITAL) + stem + after


def splits(name: str) -> list[tuple[str, str]]:
    """Affixes and stems that make the name: around its first word, and on both sides of its last."""
    cuts = [found.start() for found in _BOUNDARY.finditer(name)]
    if sigil := _SIGIL.match(name):
        found = [(f"{sigil[0]}*", name[sigil.end() :])]
    elif cuts:
        front = name[: cuts[-1]].removesuffix("_")
        mark = _CAPITAL if name[0].isupper() and not name.isupper() else ""
        found = [(f"{name[:cut]}*", camel_case(name[cut:])) for cut in dict.fromkeys((cuts[0], cuts[-1]))]
        found.append((f"{mark}*{name[len(front) :]}", camel_case(front)))
    else:
        found = []
    return [(affix, stem) for affix, stem in found if stem[:1].isalpha() and attach(affix, stem) == name]
