"""Repairs for tokens that are misread with or without a failure, which may then come much later.

A pattern finds the candidates, and the attempt's tree tells code from strings and comments.
"""

import re
from collections.abc import Iterator

from namewright.syntax.attempt import Attempt
from namewright.syntax.patch import Overwrite, Repair
from namewright.syntax.text_repairs import SPACES, joined_lines
from namewright.syntax.tree import COMMENTS

# Each pattern opens with a literal, which makes the search fast enough for every file.
_EXPORT = re.compile(rb"export(?=[ \t]*[\n\r/])(%s)" % SPACES)
_OPENS_COMMENT = rb"\s*+(?=//|/\*|-->|<!--)"
_INTO_ATTRIBUTE = {
    "=": re.compile(rb"""=\s*+["']""" + _OPENS_COMMENT),
    "html_character_reference": re.compile(rb"&#?\w++;" + _OPENS_COMMENT),
}


def repair_tokens(attempt: Attempt) -> Iterator[Repair]:
    text = attempt.text
    # `export` and a newline are read as a statement that names a variable.
    for match in _EXPORT.finditer(text, 0, attempt.length):
        if attempt.kind_starting_at(match.start()) == "identifier":
            yield from joined_lines(text, *match.span(1))
    # A comment is read inside a JSX attribute's string, as in `href="//a?b&c"`.
    for kind, pattern in _INTO_ATTRIBUTE.items():
        for match in pattern.finditer(text, 0, attempt.length):
            if (
                attempt.kind_starting_at(match.end()) in COMMENTS
                and attempt.kind_starting_at(match.start()) == kind
            ):
                yield Overwrite(match.end(), b"_")
