"""The macros and the declarations that a file can see: its own, and those of the headers that are found."""

import stat
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from namewright.languages.c.keywords import ANNOTATIONS, TAGS, is_name, looks_like_macro
from namewright.languages.c.library import PRELUDE, is_standard_header
from namewright.languages.c.macros import Macro, definitions
from namewright.languages.c.reading import Preprocessed, preprocess
from namewright.languages.c.tokens import is_word, partners

_FOLDERS = (".", "include", "inc", "src", "lib")
_LEVELS_UP = 6
_MOST_HEADERS, _LARGEST_HEADER, _MOST_BYTES = 1000, 4 << 20, 32 << 20


@dataclass
class Globals:
    names: set[str] = field(default_factory=set)  # of variables, functions, types and constants
    types: set[str] = field(default_factory=set)
    function_types: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class _Summary:
    includes: list[str]  # each with its quotes or angle brackets
    macros: list[tuple[str, Macro]]
    declared: Globals


@dataclass(frozen=True)
class Surroundings:
    macros: dict[str, list[Macro]]
    declared: Globals
    is_complete: bool  # no macro is unseen, but for those of the standard headers


def surroundings_of(file: Preprocessed, path: Path | None) -> Surroundings:
    own = _summarise(file)
    headers, is_complete = _follow_includes(own, path and path.absolute())
    macros, declared = defaultdict[str, dict[Macro, None]](dict), Globals()
    for summary in (_prelude(), own, *headers):
        for name, macro in summary.macros:
            macros[name][macro] = None
        declared.names |= summary.declared.names
        declared.types |= summary.declared.types
        declared.function_types |= summary.declared.function_types
    is_included = path is not None and path.suffix.lower() == ".h"  # after macros that nothing here tells of
    distinct = {name: list(found) for name, found in macros.items()}
    return Surroundings(distinct, declared, is_complete and not is_included)


@cache
def _prelude() -> _Summary:
    return _summarise(preprocess(PRELUDE))


def _follow_includes(own: _Summary, path: Path | None) -> tuple[list[_Summary], bool]:
    """Without the compiler's options, every header of the right name counts."""
    above = path.parents[:_LEVELS_UP] if path else ()
    folders = [folder for parent in above for name in _FOLDERS if _is_folder(folder := parent / name)]
    pending, is_complete, size = [(own, path)], True, 0
    headers: dict[tuple[int, int], _Summary] = {}
    asked = set[tuple[str, Path | None]]()
    while pending:
        summary, includer = pending.pop()
        for include in summary.includes:
            name, is_quoted = include[1:-1], include.startswith('"')
            beside = includer.parent if includer else None
            if (include, beside) in asked or (not is_quoted and is_standard_header(name)):
                continue
            asked.add((include, beside))
            found = list(_regular_files([beside], name)) if beside else []
            if not (found and is_quoted):
                found += _regular_files(folders, name)
            is_complete &= bool(found) or is_standard_header(name)
            for header, identity, stamp in found:
                if identity in headers:
                    continue
                fits = len(headers) < _MOST_HEADERS and stamp[0] <= min(_LARGEST_HEADER, _MOST_BYTES - size)
                if fits and (read := _read(header, stamp)):
                    headers[identity], size = read, size + stamp[0]
                    pending.append((read, header))
                else:
                    is_complete = False
    return list(headers.values()), is_complete


def _is_folder(path: Path) -> bool:
    try:
        return path.is_dir()
    except OSError:
        return False


def _regular_files(folders: list[Path], name: str) -> Iterator[tuple[Path, tuple[int, int], tuple[int, int]]]:
    """Each with what tells it from other files, and with its size and its time of change."""
    for folder in folders:
        try:
            status = (path := folder / name).stat()
        except (OSError, ValueError):
            continue
        if stat.S_ISREG(status.st_mode):
            yield path, (status.st_dev, status.st_ino), (status.st_size, status.st_mtime_ns)


@lru_cache(maxsize=2 * _MOST_HEADERS)
def _read(path: Path, stamp: tuple[int, int]) -> _Summary | None:
    try:
        with path.open("rb") as header:
            return _summarise(preprocess(header.read(stamp[0])))
    except OSError:
        return None


def _summarise(file: Preprocessed) -> _Summary:
    tokens = file.tokens
    operands = (
        "".join(tokens.words(directive[2:]))
        for directive in tokens.directives
        if tokens.command(directive) in ("include", "include_next", "import")
    )
    includes = [operand if operand[:1] in ('"', "<") else "<>" for operand in operands]  # a macro may name it
    return _Summary(includes, list(definitions(tokens)), _globals([tokens.text[at] for at in file.shown]))


def _globals(words: list[str]) -> Globals:
    """By the tokens around each name, as headers hold too many macros to be parsed. It may miss some."""
    found, closing = Globals(), partners(words)
    words = [*words, "", "", ""]
    at, is_typedef = 0, False
    while word := words[at]:
        before, after = words[at - 1], words[at + 1]
        last, name, is_function = closing.get(at, at), "", False
        if word in ("typedef", ";"):
            is_typedef = word == "typedef"
        elif word == "{" and "enum" in (before, words[at - 2]):
            found.names.update(
                words[inner]
                for inner in range(at + 1, last)
                if words[inner - 1] in ("{", ",") and words[inner + 1] in (",", "=", "}")
            )
        elif word == "(" and words[last + 1] in ("(", "[") and is_name(words[last - 1]):
            name, is_function = words[last - 1], words[last - 2] != "*"
        elif is_name(word) and (before in ("*", "}", ",", ")") or is_word(before)) and before not in TAGS:
            is_function = after == "(" and words[at + 2] != "*"
            ends_declarator = after in (";", ",", "[", "=") or after in ANNOTATIONS or looks_like_macro(after)
            if before != "typedef" and (ends_declarator or (is_function and not looks_like_macro(word))):
                name = word
        if name:
            found.names.add(name)
            if is_typedef:
                (found.function_types if is_function else found.types).add(name)
        at = last + 1
    return found
