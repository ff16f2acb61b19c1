"""C# text to a tree, and a token to the name that it spells."""

import re
import unicodedata
from dataclasses import replace

from namewright.languages.csharp.functions import CSHARP
from namewright.syntax.plain import parse_plainly
from namewright.syntax.tree import Tree

# The compiler's own names, which decompilers print: `<>c__DisplayClass`, `CS$<>8__locals1`.
_UNSPEAKABLE = re.compile(
    rb"""(?:CS\$|(?<![\w>]))(?:<>\w+|<+[\w.$]+(?:>[\w$|]+)??>[a-z0-9]__\w+(?:\|\w+)?) | \b(?:CS|VB)\$[\w$]+
    | (?<![\w>])<(?:Module|PrivateImplementationDetails)>""",
    re.VERBOSE,
)
_RARE_LINE_BREAK = re.compile("\x85|\u2028|\u2029".encode())  # each ends a comment
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\U(000[0-9a-fA-F]{5})")


def parse(text: bytes, name: str) -> Tree:
    """With `#if`, or from a decompiler, a file need not fit the grammar, so its tree may hold errors."""
    plain = _RARE_LINE_BREAK.sub(lambda found: b"\n".ljust(len(found[0])), text)
    tree, error = parse_plainly(plain, "c_sharp", name)
    if error:
        speakable, count = _UNSPEAKABLE.subn(lambda found: b"_" * len(found[0]), plain)
        if count:
            tree, _ = parse_plainly(speakable, "c_sharp", name)
        elif not CSHARP.may_use_macros(name, text):
            raise error
    # Each is one token: a name that can be a keyword holds that keyword, and a `///` comment its slashes.
    is_inside = tree.is_kind("identifier", "implicit_parameter", "documentation_comment")[tree.parent]
    return replace(tree.without(is_inside), source=text)


def spell(token: bytes) -> str:
    name = token.decode(errors="surrogateescape").removeprefix("@")
    name = _ESCAPE.sub(lambda escape: chr(int(escape[1] or escape[2], 16)), name)
    return "".join(c for c in name if unicodedata.category(c) != "Cf")
