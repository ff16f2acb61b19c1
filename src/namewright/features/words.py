"""The words of a name, and the names that can be made from a label."""

import re
from functools import lru_cache

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_IDENTIFIER = re.compile(r"[A-Za-z_$][A-Za-z0-9_$]*")
_MAX_NAME_WORDS = 6

FORM_COUNT = 12


def split_words(name: str) -> list[str]:
    """`parseHTML5` and `PARSE_HTML_5` both give parse, html, 5."""
    return [word.lower() for word in _WORD.findall(name)]


@lru_cache(1 << 16)
def name_forms(label: str) -> list[str]:
    """The names that a variable could take from this label, with "" for a form that is no new name."""
    words = _WORD.findall(label)
    if not words or len(words) > _MAX_NAME_WORDS:
        return [label if _IDENTIFIER.fullmatch(label) else "", *[""] * (FORM_COUNT - 1)]
    parts = _capitalised(words, label.isupper())
    whole, last = _camel(parts), parts[-1].lower()
    forms = (
        label if _IDENTIFIER.fullmatch(label) else "",
        whole,
        last,
        _camel(parts[1:]),
        _camel(parts[:-1]),
        parts[0].lower(),
        _camel(parts[-2:]),
        _singular(whole),
        _singular(last),
        _plural(whole),
        "".join(parts),
        "_".join(words).upper(),
    )
    return [
        form if form and not form[0].isdigit() and forms.index(form) == position else ""
        for position, form in enumerate(forms)
    ]


def camel_case(name: str) -> str:
    return _camel(_capitalised(_WORD.findall(name), name.isupper()))


def _capitalised(words: list[str], is_shouted: bool) -> list[str]:
    return [word.capitalize() if is_shouted else word[0].upper() + word[1:] for word in words]


def _camel(parts: list[str]) -> str:
    return parts[0].lower() + "".join(parts[1:]) if parts else ""


def _singular(name: str) -> str:
    if name.endswith("ies"):
        return name[:-3] + "y"
    if name.endswith(("sses", "xes", "ches", "shes")):
        return name[:-2]
    if name.endswith("hildren"):
        return name[:-3]
    return name if name.endswith("ss") else name.removesuffix("s")


def _plural(name: str) -> str:
    if name.endswith("y") and not name.endswith(("ay", "ey", "oy")):
        return name[:-1] + "ies"
    if name.endswith(("ss", "x", "ch", "sh")):
        return name + "es"
    return name if name.endswith("s") else name + "s"
