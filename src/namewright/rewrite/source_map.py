"""Version 3 source maps: writing one from the output back to the input, and reading the names in one."""

import json
import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from namewright.syntax.positions import line_and_column
from namewright.syntax.render import Rendered
from namewright.syntax.tree import Indices, Tree, where

_BASE64 = np.frombuffer(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", np.uint8)
_DIGITS = {chr(digit): value for value, digit in enumerate(_BASE64.tolist())}
_NAMED_SEGMENT = re.compile(r"(?:[g-z0-9+/]*[A-Za-f]){5}")
_FIELDS = 5  # output column, source, input line, input column, name
_SEGMENTS_AT_ONCE = 1 << 16


def source_map(
    tree: Tree, rendered: Rendered, renamed: Iterable[int], *, source: str, file: str | None = None
) -> str:
    """The map as JSON, with a segment for each token. The `renamed` leaves carry their names in the input.

    `source` and `file` are the paths of the input and the output, as seen from the map.
    """
    is_renamed = np.zeros(len(tree), np.bool_)
    is_renamed[np.fromiter(renamed, np.int32)] = True
    # A literal's first token stands for all of it.
    is_part = tree.is_kind("string", "regex", at=tree.parent[rendered.node])
    is_part &= tree.parent[rendered.node] != rendered.node - 1
    node, offset = rendered.node[~is_part], rendered.offset[~is_part]

    named = where(is_renamed[node])
    names: dict[bytes, int] = {}
    name = np.array([names.setdefault(text, len(names)) for text in tree.texts(node[named])], np.int32)

    line, column = line_and_column(rendered.text, offset)
    input_line, input_column = line_and_column(tree.source, tree.start[node])
    new_lines = _steps(line)
    fields = np.zeros((len(node), _FIELDS), np.int32)
    fields[:, 0] = np.where(new_lines > 0, column, _steps(column))
    fields[:, 2], fields[:, 3] = _steps(input_line), _steps(input_column)
    fields[named, 4] = _steps(name)
    is_present = np.ones(fields.shape, np.bool_)
    is_present[:, 4] = is_renamed[node]

    parts = (slice(at, at + _SEGMENTS_AT_ONCE) for at in range(0, len(node), _SEGMENTS_AT_ONCE))
    mappings = b"".join(_encode(fields[part], is_present[part], new_lines[part]) for part in parts)
    document = {
        "version": 3,
        **({} if file is None else {"file": file}),
        "sources": [source],
        "sourcesContent": [tree.source.decode()],
        "names": [text.decode() for text in names],
        "mappings": mappings.removeprefix(b",").decode(),
    }
    return json.dumps(document, separators=(",", ":"))


def _steps(values: Indices) -> Indices:
    return np.diff(values, prepend=np.int32(0))


def _encode(fields: Indices, is_present: NDArray[np.bool_], new_lines: Indices) -> bytes:
    """Base64 VLQ, each segment after a comma or after a semicolon for each line that it moves down."""
    values = fields[is_present].astype(np.int64)
    values = np.abs(values) << 1 | (values < 0)
    digit_counts = np.searchsorted(32 ** np.arange(1, 7), values, "right") + 1
    value_starts = np.cumsum(digit_counts) - digit_counts
    place = np.arange(digit_counts.sum()) - np.repeat(value_starts, digit_counts)
    remaining = np.repeat(values, digit_counts) >> 5 * place
    digits = _BASE64[remaining & 31 | (remaining > 31) * 32]

    field_counts = is_present.sum(axis=1)
    segment_starts = value_starts[np.cumsum(field_counts) - field_counts]
    separators = np.where(new_lines > 0, ord(";"), ord(","))
    repeats = np.maximum(new_lines, 1)
    return np.insert(digits, np.repeat(segment_starts, repeats), np.repeat(separators, repeats)).tobytes()


def named_positions(mappings: str, names: list[str]) -> list[tuple[int, int, str]]:
    """The generated line and column, from 0, of each segment that has a name, and that name."""
    positions = []
    name = 0
    for line, row in enumerate(mappings.split(";") if names else []):
        column = 0
        for segment in map(_decode, row.split(",") if _NAMED_SEGMENT.search(row) else []):
            column += segment[0]
            if len(segment) == _FIELDS:
                name += segment[-1]
                positions.append((line, column, names[name]))
    return positions


def _decode(segment: str) -> list[int]:
    values, value, shift = [], 0, 0
    for digit in map(_DIGITS.__getitem__, segment):
        value |= (digit & 31) << shift
        shift += 5
        if digit < 32:
            values.append(-(value >> 1) if value & 1 else value >> 1)
            value = shift = 0
    return values
