"""The names in a file's own source map. No URL is fetched, and nothing outside the file's folder is read."""

import base64
import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote, unquote_to_bytes

import numpy as np

from namewright.errors import NamewrightError
from namewright.files import read_limited
from namewright.languages.bindings import FREE, Bindings
from namewright.languages.javascript.functions import KEYWORDS
from namewright.languages.javascript.naming import IDENTIFIER
from namewright.references.rows import pack
from namewright.results import Known, Origin
from namewright.rewrite.source_map import decode_mappings
from namewright.syntax.positions import LINE_END, line_and_column
from namewright.syntax.tree import COMMENTS, Indices, Tree

MAX_MAP_BYTES = 500 * 2**20
_POINTER = re.compile(rb"/[/*][#@]\s*sourceMappingURL=\s*([^\s*]+)")
_GUARD = re.compile(rb"\A\)\]\}'.*")  # a first line that stops browsers from running the map
_ELSEWHERE = re.compile(r"/|\.\./|\w+:")
_MANGLED_LENGTH = 3
_FITTING_SHARE = 0.8  # of a map's segments, those that must start where a token does


class _Section:
    def __init__(self, document: dict[str, Any], line: int, column: int) -> None:
        segments = decode_mappings(document["mappings"])
        segments[segments[:, 0] == 0, 1] += column
        segments[:, 0] += line
        self.segments = segments[segments[:, 2] >= 0]
        self.names: list[str] = document.get("names") or []
        self._contents: list[str | None] = document.get("sourcesContent") or []
        self._lines: dict[int, list[str]] = {}

    def word_at(self, source: int, line: int, column: int) -> str:
        if source not in self._lines:
            content = self._contents[source] if source < len(self._contents) else None
            self._lines[source] = LINE_END.split(content or "")
        lines = self._lines[source]
        found = IDENTIFIER.match(lines[line], column) if line < len(lines) else None
        return found[0] if found else ""


def is_usable_name(name: str) -> bool:
    return bool(IDENTIFIER.fullmatch(name)) and name not in KEYWORDS


def mapped_names(
    tree: Tree, bindings: Bindings, filename: str, path: Path | None, warnings: list[str]
) -> dict[int, Known]:
    """Empty if there is no map with better names. Without a `path`, only an inline one counts.

    Raises NamewrightError if there is one, and it is damaged or was made for other code.
    """
    comments = tree.texts(tree.find("comment")[::-1])
    url = next((found[1] for found in map(_POINTER.match, comments) if found), b"").decode()
    is_inline = url.startswith("data:")
    beside = None if is_inline or path is None else _map_beside(path, url)
    if not is_inline and not beside:
        if path and _ELSEWHERE.match(unquote(url)):
            warnings.append(f"{filename}: its source map, {url}, is outside its folder and is not read")
        return {}
    where = str(beside or filename)
    try:
        document = json.loads(
            _GUARD.sub(b"", read_limited(beside, MAX_MAP_BYTES) if beside else _inline(url))
        )
        names = _names(tree, bindings, document)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        cause = error if type(error) is ValueError else "it is damaged, or not a source map"
        raise NamewrightError(f"{where}: the source map is not used: {cause}") from error
    # The map of one of our own outputs leads back to the minified names.
    if sum(len(name) - len(bindings.names[binding]) for binding, name in names.items()) < 0:
        return {}
    return {binding: Known(name, 1.0, Origin.SOURCE_MAP, where) for binding, name in names.items()}


def _map_beside(path: Path, url: str) -> Path | None:
    named = unquote(re.split("[?#]", url)[0]).replace("\0", "")
    folder = os.path.realpath(path.parent)
    for name in (named, named.rpartition("/")[2], f"{path.name}.map", f"{path.stem}.map"):
        if name.startswith(("/", "\\")) or ":" in name:  # on Windows, even a look at these may reach a server
            continue
        found = path.parent / name
        if Path(os.path.realpath(found)).is_relative_to(folder) and os.path.isfile(found):  # noqa: PTH113
            return found
    return None


def _inline(url: str) -> bytes:
    media_type, _, data = url.partition(",")
    content = unquote_to_bytes(data)
    return base64.b64decode(content + b"==") if media_type.endswith(";base64") else content


def _names(tree: Tree, bindings: Bindings, document: dict[str, Any]) -> dict[int, str]:
    """For each binding, the name that most of its mapped uses agree on."""
    sections = list(_sections(document))
    # A compiler's `util_1.extend` is mapped to `extend`, so the source's text serves short names only.
    is_short = np.array([len(name) <= _MANGLED_LENGTH for name in bindings.names], bool)
    named: defaultdict[int, Counter[str]] = defaultdict(Counter)
    read: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for section, nodes in zip(sections, _tokens(tree, sections), strict=True):
        rows = np.column_stack([bindings.binding_at(nodes), section.segments[:, 2:]])
        rows = rows[rows[:, 0] != FREE]
        has_name = rows[:, -1] >= 0
        for binding, name in rows[has_name][:, [0, -1]].tolist():
            named[binding][section.names[name].rpartition(".")[2]] += 1  # Rollup writes `Util.extend`
        # Tools leave out a name that they did not change, and some leave out all.
        for binding, *position, _ in rows[
            is_short[rows[:, 0]] & ~np.isin(rows[:, 0], rows[has_name, 0])
        ].tolist():
            read[binding][section.word_at(*position)] += 1
    return {
        binding: name
        for binding, votes in {**read, **named}.items()
        for name, count in votes.items()
        if 2 * count > votes.total() and is_usable_name(name)
    }


def _tokens(tree: Tree, sections: list[_Section]) -> list[Indices]:
    """The token at which each segment starts, or 0. A licence may have been put on top of the mapped code."""
    leaves = tree.leaves
    lines, columns = line_and_column(tree.source, tree.start[leaves])
    places, nodes = np.append(pack(lines, columns), np.iinfo(np.int64).max), np.append(leaves, np.int32(0))
    code_lines = lines[~tree.is_kind(*COMMENTS, "hash_bang_line", at=leaves)]
    first_mapped = min((one.segments[0, 0] for one in sections if len(one.segments)), default=0)
    for banner in (0, *(code_lines[:1] - first_mapped)):
        tokens, fits = [], [np.zeros(0, bool)]
        for section in sections:
            place = pack(section.segments[:, 0] + banner, section.segments[:, 1])
            leaf = np.searchsorted(places, place)
            tokens.append(np.where(places[leaf] == place, nodes[leaf], 0))
            fits.append(tokens[-1][section.segments[:, -1] >= 0 if section.names else slice(None)] > 0)
        fit = np.concatenate(fits)
        if fit.sum() >= _FITTING_SHARE * len(fit):
            return tokens
    raise ValueError("it was made for other code")


def _sections(document: dict[str, Any]) -> Iterator[_Section]:
    """An index map joins several maps, each with the line and column at which it starts."""
    if "sections" not in document:
        yield _Section(document, 0, 0)
    for section in document.get("sections", ()):
        if "map" in section:
            yield _Section(section["map"], section["offset"]["line"], section["offset"]["column"])
