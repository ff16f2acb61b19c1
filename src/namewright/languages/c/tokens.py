"""C text as the preprocessor sees it: tokens and directives, without comments and line splices."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

_LETTER = r"[A-Za-z_$\x80-\xff]|\\[uU]"
_WORD = rf"(?:{_LETTER})(?:[\w$\x80-\xff]+|\\[uU])*+"
_TOKEN = re.compile(
    rf"""(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z)|\A\xef\xbb\xbf)
    |(?:u8|[uUL])?(?:R"(?P<fence>\w*)\(.*?(?:\)(?P=fence)"|\Z)|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?)
    |(?:::)?{_WORD}(?:::(?:~?{_WORD}|`[\w ]*'))*+  # decompilers write C++'s qualified names
    |\.?\d(?:[eEpP][+-]|'\w|[\w.])*+
    |\.\.\.|<<=?|>>=?|->|\+\+|--|&&|\|\||\#\#|%:%:|%[:>]|<[:%]|:>|[-+*/%&|^<>=!]=|[\n!-~]""",
    re.ASCII | re.DOTALL | re.VERBOSE,
)
_DIGRAPHS = {"%:": "#", "%:%:": "##", "<%": "{", "%>": "}", "<:": "[", ":>": "]"}
_SPLICE = re.compile(rb"\\[ \t]*(?:\r\n?|\n)")
_UNIVERSAL = re.compile(r"\\u([0-9a-fA-F]{4})|\\U(000[0-9a-fA-F]{5})")
_NAME_START = re.compile(r"(?!(?:u8|[uUL])?R?['\"])(?:[^\W\d]|[$\x80-\U0010ffff]|::)", re.ASCII)

OPENING, CLOSING = frozenset("([{"), frozenset(")]}")


@dataclass(frozen=True)
class Tokens:
    text: list[str]
    start: list[int]  # byte offsets into the source
    end: list[int]
    starts_line: list[bool]
    is_spaced: list[bool]  # whether whitespace or a comment is before it
    directives: list[range]  # each from its `#` to the end of its line

    def words(self, span: range) -> list[str]:
        return self.text[span.start : span.stop]

    def command(self, directive: range) -> str:
        return self.text[directive[1]] if len(directive) > 1 else ""


def is_word(token: str) -> bool:
    """A name or a keyword."""
    return _NAME_START.match(token) is not None


def spell(name: bytes) -> str:
    text = _SPLICE.sub(b"", name).decode(errors="surrogateescape")
    return _UNIVERSAL.sub(lambda escape: chr(int(escape[1] or escape[2], 16)), text)


def tokenize(source: bytes) -> Tokens:
    joined = _SPLICE.sub(b"", source).replace(b"\r", b"\n").decode("latin-1")
    text: list[str] = []
    spans, starts_line, directives = [], [], []
    is_first, directive = True, None
    for found in _TOKEN.finditer(joined):
        token = found[0]
        if token == "\n":
            if directive is not None:
                directives.append(range(directive, len(text)))
            is_first, directive = True, None
        elif found.lastgroup != "comment":
            if not token.isascii() or "\\" in token:
                token = spell(token.encode("latin-1"))
            token = _DIGRAPHS.get(token, token)
            if is_first and token == "#":
                directive = len(text)
            text.append(token)
            spans.append(found.span())
            starts_line.append(is_first)
            is_first = False
    if directive is not None:
        directives.append(range(directive, len(text)))

    splices = np.array([splice.span() for splice in _SPLICE.finditer(source)], np.int64).reshape(-1, 2)
    removed = np.cumsum(np.append(0, splices[:, 1] - splices[:, 0]))
    places = splices[:, 0] - removed[:-1]
    start, end = np.array(spans, np.int64).reshape(-1, 2).T
    is_spaced = start != np.roll(end, 1)
    start = start + removed[np.searchsorted(places, start, "right")]
    end = end + removed[np.searchsorted(places, end, "left")]
    return Tokens(text, start.tolist(), end.tolist(), starts_line, is_spaced.tolist(), directives)


def partners(words: Sequence[str]) -> dict[int, int]:
    """For each opening bracket that is closed, where."""
    opened, closed = [], {}
    for at, word in enumerate(words):
        if word in OPENING:
            opened.append(at)
        elif word in CLOSING and opened:
            closed[opened.pop()] = at
    return closed


def unmatched(words: Sequence[str]) -> list[str]:
    """The brackets that have no partner among these words."""
    brackets: list[str] = []
    for word in words:
        if word in CLOSING and brackets and brackets[-1] in OPENING:
            brackets.pop()
        elif word in OPENING or word in CLOSING:
            brackets.append(word)
    return brackets
