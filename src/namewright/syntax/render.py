"""A tree back to text, with new names and, if asked, new whitespace."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from namewright.syntax.fitting import DEEPEST_INDENT, LINE_WIDTH
from namewright.syntax.layout import lay_out
from namewright.syntax.tree import Indices, Tree, count_before

_MAP_COMMENT = re.compile(rb"//[#@]\s*sourceMappingURL=.*|/\*[#@][ \t]*sourceMappingURL=[ -~\t]*")
_WHITESPACE = b"\n\n" + b" " * DEEPEST_INDENT  # every gap that layout makes is a slice of this
_PIECES_AT_ONCE = 1 << 17


@dataclass(frozen=True)
class Rendered:
    text: bytes
    # One entry per token or comment in `text`, in order.
    node: Indices
    offset: Indices  # in bytes


def render(tree: Tree, replacements: Mapping[int, bytes], *, layout: bool, verbatim: Indices) -> Rendered:
    """Writes the tree's leaves, those in `replacements` with their new text.

    Whitespace inside the `verbatim` nodes stays as it is, and so does all of it without `layout`.
    A `sourceMappingURL` comment is dropped, since its map describes the input.
    """
    source, tokens = tree.source, tree.leaves
    stale = _map_comments(tree, verbatim)
    if layout:
        tokens = np.delete(tokens, np.searchsorted(tokens, stale))
    else:
        # A comment can be all that parts two words.
        fillers = {
            node: b" " if tree.text(node).startswith(b"/*") and node != tokens[-1] else b""
            for node in stale.tolist()
        }
        replacements = {**replacements, **fillers} if fillers else replacements
    if not len(tokens):
        return Rendered(b"" if layout else source, tokens, tokens)

    # The output is slices of one pool: a gap, a token, a gap, and so on to a last gap.
    pool = b"".join([source, _WHITESPACE, *replacements.values()])
    edges = np.empty(2 * len(tokens) + 2, np.int32)
    edges[0], edges[1:-1:2], edges[2:-1:2], edges[-1] = 0, tree.start[tokens], tree.end[tokens], len(source)
    start, length = edges[:-1], np.diff(edges)
    replaced = 2 * np.searchsorted(tokens, np.fromiter(replacements, np.int32, len(replacements))) + 1
    length[replaced] = np.fromiter(map(len, replacements.values()), np.int32, len(replacements))
    start[replaced] = len(source) + len(_WHITESPACE) + count_before(length[replaced])[:-1]

    if layout:
        whitespace = lay_out(tree, tokens, _widths(tree, tokens, length[1::2]), verbatim)
        made = ~whitespace.kept
        np.copyto(start[:-1:2], len(source) + 2 - whitespace.newlines, where=made)
        np.copyto(length[:-1:2], whitespace.newlines + whitespace.spaces, where=made)
        start[-1], length[-1] = len(source), 1

    emitted = ~np.isin(tokens, stale)
    return Rendered(_join_slices(pool, start, length), tokens[emitted], count_before(length)[1:-1:2][emitted])


def _map_comments(tree: Tree, verbatim: Indices) -> Indices:
    comments = tree.find("comment")
    stale = comments[[_MAP_COMMENT.fullmatch(text) is not None for text in tree.texts(comments)]]
    return stale[~tree.within(verbatim)[stale]] if len(stale) else stale


def _widths(tree: Tree, tokens: Indices, length: Indices) -> Indices:
    """Columns. Of text that runs over several lines only the first counts, and of a comment little."""
    width = np.minimum(length, 2 * LINE_WIDTH)
    texts = np.flatnonzero(tree.is_kind("string_fragment", "jsx_text", at=tokens) & (length > 2))
    width[texts] = [
        len(text[: 2 * LINE_WIDTH].partition(b"\n")[0].decode(errors="ignore"))
        for text in tree.texts(tokens[texts])
    ]
    width[tree.is_kind("comment", at=tokens) & (length > LINE_WIDTH // 4)] = LINE_WIDTH // 4
    return width


def _join_slices(pool: bytes, start: Indices, length: Indices) -> bytes:
    data = np.frombuffer(pool, np.uint8)
    parts = []
    for at in range(0, len(start), _PIECES_AT_ONCE):
        starts, lengths = start[at : at + _PIECES_AT_ONCE], length[at : at + _PIECES_AT_ONCE]
        offsets = count_before(lengths)
        index = np.repeat(starts - offsets[:-1], lengths)
        index += np.arange(offsets[-1], dtype=np.int32)
        parts.append(data[index].tobytes())
    return b"".join(parts)
