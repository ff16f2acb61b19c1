"""Java text to a tree, and a token to the name that it spells."""

import re
import unicodedata
from dataclasses import replace

import numpy as np

from namewright.languages.java.functions import JAVA
from namewright.syntax.plain import parse_plainly
from namewright.syntax.tree import Indices, Tree, count_before

# The compiler decodes escapes before anything else, so one can end a comment or be part of a name.
_ESCAPE = re.compile(rb"\\\\|\\u+(?P<code>[0-9a-fA-F]{4})")


def parse(text: bytes, name: str) -> Tree:
    decoded, ends, lost = _decode_escapes(text)
    assert JAVA.misread
    tree, error = parse_plainly(JAVA.misread.sub(lambda found: b" " * len(found[0]), decoded), "java", name)
    if error:
        raise error
    start, end = (at + lost[np.searchsorted(ends, at, "right")] for at in (tree.start, tree.end))
    return replace(tree, source=text, start=start, end=end)


def spell(token: bytes) -> str:
    name = _decode_escapes(token)[0] if b"\\" in token else token
    return "".join(c for c in name.decode(errors="surrogateescape") if unicodedata.category(c) != "Cf")


def _decode_escapes(text: bytes) -> tuple[bytes, Indices, Indices]:
    """The new text, where each decoded character ends in it, and the bytes that were lost before each."""
    pieces, ends, lost, done, length = [], [], [], 0, 0
    for escape in _ESCAPE.finditer(text):
        code = int(escape["code"] or b"0", 16)
        if code and not 0xD800 <= code < 0xE000:  # the grammar takes neither a NUL nor half a character
            character = chr(code).encode()
            pieces += [text[done : escape.start()], character]
            length += escape.start() - done + len(character)
            ends.append(length)
            lost.append(len(escape[0]) - len(character))
            done = escape.end()
    return b"".join([*pieces, text[done:]]), np.array(ends, np.int32), count_before(np.array(lost, np.int32))
