"""A copy of the source, of the same length, without what the grammar misreads.

It takes a line that is indented less inside brackets for the end of a block, `type(a).b = c` for an alias,
the format in `f"{a:=b}"` for an assignment, and `f"\\{a}"` for plain text. So lines are joined as Python
joins them, and the text of strings is filled with one letter.
"""

import re
from functools import cache
from typing import NamedTuple

_LETTER = rb"[\w\x80-\xff]"
_TOKEN = re.compile(
    rb"""(?P<comment>\#[^\r\n]*)
    | (?P<continuation>\\(?:\r\n|\r|\n))
    | (?P<line_end>[\r\n]+)
    | (?P<prefix>(?<!%(letter)b)[A-Za-z]{1,2})?(?P<quote>'''|\"\"\"|'|\")
    | (?P<generic>(?<!%(letter)b)(?:def|class|type)[ \t]+(?!(?:in|is|if|or|and)\b)%(letter)b+[ \t]*\[)
    | (?P<type>(?<!%(letter)b)type(?!%(letter)b|[ \t]+%(letter)b+[ \t]*=))
    | (?P<opening>[(\[{]) | (?P<closing>[)\]}]) | (?P<colon>:) | (?P<equals>=)"""
    % {b"letter": _LETTER},
    re.VERBOSE,
)
_STAR_BEFORE_BRACKET = re.compile(rb"(?:[,(\[;:\n]|\bfor)[ \t]*\*(?=[ \t]*[(\[])")
_INTERPOLATING = {b"f", b"fr", b"rf", b"t", b"tr", b"rt"}
_FORMAT_TEXT = re.compile(rb"[^{}]*")


class _Open(NamedTuple):
    """A bracket, or a string or a part of one, that has yet to be closed."""

    kind: str  # "bracket", "generic" (a list of type parameters), "field", "format" or "string"
    text: re.Pattern[bytes] | None = None  # the run of literal text, where that is what comes next
    quote: bytes = b""


def mend(source: bytes) -> bytes:
    copy, at = bytearray(source), 0
    opened = [_Open("file")]
    while at < len(source):
        inner = opened[-1]
        if inner.text and (text := inner.text.match(source, at)):
            copy[at : text.end()] = b"x" * len(text[0])
            at = text.end() + _leave_text(source[text.end() : text.end() + 1], opened)
            continue
        token = _TOKEN.search(source, at)
        if not token:
            break
        at = token.end()
        match token.lastgroup:
            case "continuation" | "comment" | "line_end" as gap if gap == "continuation" or len(opened) > 1:
                copy[token.start() : at] = b" " * len(token[0])
            case "quote":
                text_run = _text_of_string((token["prefix"] or b"").lower(), token["quote"])
                opened.append(_Open("string", text_run, token["quote"]))
            case "type":
                copy[at - 1] = ord("x")
            case "generic":
                opened.append(_Open("generic"))
            case "opening":
                opened.append(_Open("bracket"))
            case "closing" if len(opened) > 1:
                opened.pop()
            case "colon" if inner.kind == "field":
                opened[-1] = _Open("format", _FORMAT_TEXT)
            case "equals" if inner.kind == "generic":  # the grammar knows bounds, and no defaults
                copy[at - 1] = ord(":")
    return bytes(copy)


def without_nested_stars(mended: bytes) -> bytes:
    """For `a, *(b, c) = d`. This also hits calls and displays, so it is for text that does not parse."""
    return _STAR_BEFORE_BRACKET.sub(_unstarred, mended)


def _unstarred(found: re.Match[bytes]) -> bytes:
    return found[0][:-1] + b" "


def _leave_text(mark: bytes, opened: list[_Open]) -> int:
    """Opens a field, or closes the string or format. Gives the length of what did so."""
    if mark == b"{":
        opened.append(_Open("field"))
        return 1
    return len(opened.pop().quote) or 1


@cache
def _text_of_string(prefix: bytes, quote: bytes) -> re.Pattern[bytes]:
    mark = quote[:1]
    stops, inner_quote = (b"", b"|%b(?!%b)" % (mark, mark * 2)) if len(quote) == 3 else (rb"\r\n", b"")
    escape = rb"\\\r\n|\\."
    if prefix in _INTERPOLATING:
        stops += b"{"
        escape = (b"" if b"r" in prefix else rb"\\N\{[^}]*\}|") + rb"\{\{|\\(?=\{)|" + escape
    return re.compile(rb"(?:[^\\%b%b]+|%b%b)*+" % (mark, stops, escape, inner_quote), re.DOTALL)
