"""What the function model reads: a function's code, and what the rest of its file says about it.

A function's name is hidden wherever it stands as a whole word, and is left out of every count. So any
renaming of it gives the same context.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from heapq import nlargest
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from namewright.features.arrays import hash_text, mix
from namewright.features.documentation import describing_nodes, docstrings
from namewright.features.function_tokens import find_tokens, pieces_of
from namewright.features.words import split_words
from namewright.languages.forest import Forest
from namewright.syntax.tree import Indices, Mask, where

CONTEXT_VERSION = 1

HIDDEN, NO_WORD = "<name>", "<none>"
TRAIT_IDS = 8192
FILE_TRAIT = -1  # the column that depends on the rest of the file
WORD_TRAIT_IDS = 50
TOKEN_WORDS = 6

_SCANNED = (300, 100)  # of a long function's tokens: from its start, and from its end
_KEPT = (48, 16)  # of the distinct ones among them
_DOCUMENTATION, _RETURN_NOTE, _COMMENTS = 20, 6, 8
_CONTAINER_HEAD = 7
_SIBLINGS_SEEN, _SIBLINGS_NEAR, _SIBLINGS_ALIKE = 20, 2, 5
_CALL_SITES, _AROUND_CALL = 3, (4, 2)
_FILLERS = frozenset(("the", "a", "an", "The", "A", "An", "summary", "brief"))
_SCALE = [0, 1, 2, 2, *[3] * 4, 4]  # counts, coarsely


class Section(IntEnum):
    SIGNATURE = 0
    BODY = 1
    RETURNED = 2
    DOCUMENTATION = 3
    CONTAINER = 4
    SIBLING = 5
    CALL_SITE = 6


@dataclass(frozen=True)
class Contexts:
    """Of several functions, end to end. Each one's own code comes first, so it can be read alone."""

    sizes: Indices  # [function, 4]: tokens, words, own tokens, own words
    traits: NDArray[np.uint16]  # [token, trait]
    sections: NDArray[np.uint8]  # [token]
    words: Indices  # [word]: a position in a list of spellings
    owners: NDArray[np.uint8]  # [word]: its token, counted within the function
    word_traits: NDArray[np.uint8]  # [word]: how much the rest of the file uses it

    def __len__(self) -> int:
        return len(self.sizes)


@dataclass(frozen=True)
class Described:
    contexts: Contexts
    spellings: list[str]
    spans: Indices  # [token, 2]: the bytes that it came from


def describe_functions(forest: Forest, chosen: Mask, *, alone: bool = False) -> Described:
    """With `alone`, only their own code."""
    reader = _Reader(forest)
    files = forest.file_of(forest.functions.node)
    for file in np.unique(files[chosen]).tolist():
        first, stop = np.searchsorted(files, (file, file + 1)).tolist()
        in_file = _File(reader, file, range(first, stop))
        for function in (where(chosen[first:stop]) + first).tolist():
            in_file.describe(function, alone)
    return reader.finish()


@lru_cache(1 << 17)
def _words(text: str) -> tuple[str, ...]:
    return tuple(split_words(text)[:TOKEN_WORDS]) or (NO_WORD,)


def _scaled(count: int) -> int:
    return _SCALE[min(count, len(_SCALE) - 1)]


class _Reader:
    """A forest's arrays as lists, which Python indexes faster, and the output as it grows."""

    def __init__(self, forest: Forest) -> None:
        tree, functions = forest.tree, forest.functions
        self.forest, self.tokens = forest, find_tokens(forest)
        tokens, before = self.tokens, self.tokens.before
        self.texts, self.role = tokens.texts, tokens.roles[:, 0].tolist()
        self.is_identifier, self.is_string = tokens.is_identifier.tolist(), tokens.is_string.tolist()
        self.statement, self.is_returned = tokens.statement.tolist(), tokens.is_returned.tolist()
        self.file_starts = before[np.append(forest.roots, len(tree))].tolist()

        stop = tree.stop[functions.node]
        self.first, self.stop = before[functions.node].tolist(), before[stop].tolist()
        self.body = before[np.where(functions.body < 0, stop, functions.body)].tolist()
        self.name = before[functions.name].tolist()
        self.alias = np.where(functions.alias < 0, -1, before[functions.alias]).tolist()
        docstring = docstrings(forest)
        self.docstring = np.where(docstring < 0, -1, before[docstring]).tolist()
        self.comments, self.is_fixed = describing_nodes(forest), functions.is_fixed.tolist()

        is_function = np.zeros(len(tree), bool)
        is_function[functions.node] = True
        number = np.where(is_function, np.cumsum(is_function) - 1, -1)
        innermost = number[tree.nearest(is_function)]
        self.function_at, self.outer = innermost[tokens.node].tolist(), innermost[tree.parent[functions.node]]
        self.container = forest.containers.tolist()
        self.heads = self._heads(np.unique(forest.containers), is_function)

        self.spellings: defaultdict[str, int] = defaultdict(lambda: len(self.spellings))
        self.sizes: list[tuple[int, ...]] = []
        # For each token: the one whose role it has (or -1), its section, its place, a detail, its frequency.
        self.rows: list[tuple[int, int, int, int, int]] = []
        self.comment_nodes: list[int] = []
        self.word_counts: list[int] = []
        self.words: list[str] = []
        self.word_traits: list[int] = []

    def _heads(self, containers: Indices, is_function: Mask) -> dict[int, list[int]]:
        """The identifiers that introduce each class or object: its name and bases, or what takes it."""
        tree, before = self.forest.tree, self.tokens.before
        containers = containers[(containers > 0) & ~is_function[containers]]
        body = tree.child_by_field("body")[containers]
        holder = np.where(body < 0, tree.parent[containers], containers)
        holder = np.where(tree.is_kind("arguments", at=holder), tree.parent[holder], holder)
        spans = zip(before[holder].tolist(), before[np.maximum(body, containers)].tolist(), strict=True)
        return {
            container: [token for token in range(max(first, stop - 20), stop) if self.is_identifier[token]]
            for container, (first, stop) in zip(containers.tolist(), spans, strict=True)
        }

    def finish(self) -> Described:
        source, section, place, detail, frequency = np.array(self.rows, np.int32).reshape(-1, 5).T
        roles = np.where(source[:, None] < 0, np.uint32(0), self.tokens.roles[source])
        language = hash_text(self.forest.language.name)
        labels = (mix(section, language), mix(section, place, "place"), mix(section, detail, "detail"))
        traits = np.column_stack([roles, *labels, mix(section, frequency, "file")]) % (TRAIT_IDS - 1) + 1
        traits[source < 0, : roles.shape[1]] = 0
        sizes = np.array(self.sizes, np.int32).reshape(-1, 4)
        in_function = np.arange(len(source)) - np.repeat(np.cumsum(sizes[:, 0]) - sizes[:, 0], sizes[:, 0])
        contexts = Contexts(
            sizes,
            traits.astype(np.uint16),
            section.astype(np.uint8),
            np.fromiter(map(self.spellings.__getitem__, self.words), np.int32, len(self.words)),
            np.repeat(in_function, self.word_counts).astype(np.uint8),
            np.array(self.word_traits, np.uint8),
        )
        nodes = self.tokens.node[source]
        nodes[source < 0] = self.comment_nodes
        tree = self.forest.tree
        return Described(contexts, [*self.spellings], np.column_stack([tree.start[nodes], tree.end[nodes]]))


class _File:
    def __init__(self, reader: _Reader, file: int, functions: range) -> None:
        self._reader, self._functions = reader, functions
        texts, is_identifier = reader.texts, reader.is_identifier
        self._uses: defaultdict[str, list[int]] = defaultdict(list)
        self._tokens = range(*reader.file_starts[file : file + 2])
        for token in self._tokens:
            if is_identifier[token]:
                self._uses[texts[token]].append(token)
        self._declared = {token for one in functions for token in (reader.name[one], reader.alias[one])}
        self._names = {texts[reader.name[function]] for function in functions}
        self._in_identifiers = Counter(word for text in self._uses for word in set(_words(text)))
        self._in_names = Counter(word for name in self._names for word in set(_words(name)))
        self._mentions = {
            function: {
                texts[token]
                for token in self._scanned(function)
                if is_identifier[token] and token not in self._declared
            }
            for function in functions
        }
        self._mentioning = Counter(chain.from_iterable(self._mentions.values()))
        self._witnesses = {function: self._name_sources(function) for function in functions}
        self._hidden: set[str] = set()
        self._word_traits: dict[str, int] = {}

    def _scanned(self, function: int) -> Iterable[int]:
        first, stop = self._reader.first[function], self._reader.stop[function]
        if stop - first <= sum(_SCANNED):
            return range(first, stop)
        return chain(range(first, first + _SCANNED[0]), range(stop - _SCANNED[1], stop))

    def _name_sources(self, function: int) -> list[set[str]]:
        """For each word of a function's name, the identifiers in its code that have it too."""
        words = _words(self._reader.texts[self._reader.name[function]])
        return [{text for text in self._mentions[function] if word in _words(text)} for word in words]

    def describe(self, function: int, alone: bool) -> None:
        reader = self._reader
        names = (reader.name[function], reader.alias[function])
        self._hidden = {reader.texts[token] for token in names if token >= 0}
        self._word_traits = {}
        start = len(reader.rows), len(reader.words)
        self._add_code(function)
        own = len(reader.rows) - start[0], len(reader.words) - start[1]
        if not alone:
            self._add_documentation(function)
            self._add_containers(function)
            self._add_siblings(function)
            self._add_call_sites(function)
        reader.sizes.append((len(reader.rows) - start[0], len(reader.words) - start[1], *own))

    def _add(self, token: int, section: int, place: int, detail: int, words: tuple[str, ...] = ()) -> None:
        reader, frequency = self._reader, 0
        if not words:
            text = reader.texts[token]
            if text in self._hidden and reader.is_identifier[token]:
                words = (HIDDEN,)
            elif reader.is_string[token]:
                words = tuple(chain.from_iterable(map(self._shown, pieces_of(text)[:TOKEN_WORDS])))
                words = words[:TOKEN_WORDS] or (NO_WORD,)
            else:
                words = _words(text)
                if reader.is_identifier[token]:
                    frequency = 1 + _scaled(self._mentioning[text]) + 5 * (text in self._names)
        reader.rows.append((token, section, place, detail, frequency))
        reader.word_counts.append(len(words))
        reader.words += words
        known = self._word_traits
        reader.word_traits += [known.get(word) or self._word_trait(word) for word in words]

    def _shown(self, text: str) -> tuple[str, ...]:
        return (HIDDEN,) if self._is_hidden(text) else _words(text)

    def _is_hidden(self, text: str) -> bool:
        return text in self._hidden or f"#{text}" in self._hidden

    def _word_trait(self, word: str) -> int:
        """How many other identifiers of the file have this word, and how many other functions' names."""
        identifiers, names = self._in_identifiers.get(word, 0), self._in_names.get(word, 0)
        for name in self._hidden if identifiers else ():
            if word in _words(name):
                identifiers, names = identifiers - 1, names - (name in self._names)
        trait = self._word_traits[word] = _scaled(identifiers) + 5 * _scaled(names)
        return trait

    def _add_code(self, function: int) -> None:
        """A token that returns in the same role is counted, and not read again."""
        reader = self._reader
        texts, role, docstring = reader.texts, reader.role, reader.docstring[function]
        distinct: dict[tuple[str, int, bool], list[int]] = {}
        for token in self._scanned(function):
            if token != docstring:
                key = texts[token], role[token], reader.is_returned[token]
                distinct.setdefault(key, []).append(token)
        kept = [*distinct.values()]
        if len(kept) > sum(_KEPT):
            kept = kept[: _KEPT[0]] + kept[-_KEPT[1] :]
        body, last = reader.body[function], reader.statement[reader.stop[function] - 1]
        statements: dict[int, int] = {}
        for place, (token, *others) in enumerate(kept):
            ordinal = statements.setdefault(reader.statement[token], len(statements))
            section = Section.SIGNATURE if token < body else Section.BODY + reader.is_returned[token]
            is_last = reader.statement[others[-1] if others else token] == last
            self._add(token, section, place, min(ordinal, 11) * 6 + min(len(others), 2) * 2 + is_last)

    def _add_documentation(self, function: int) -> None:
        above, inside = self._reader.comments[function]
        pieces = [*self._pieces(above)]
        returns = [at for at, (text, _) in enumerate(pieces) if text in ("return", "returns", "Returns")]
        note = max(returns[-1:] or [0], default=0)
        parts = (
            pieces[:_DOCUMENTATION],
            pieces[note + 1 :][:_RETURN_NOTE] if note >= _DOCUMENTATION else [],
            [*self._pieces(inside)][:_COMMENTS],
        )
        for detail, part in enumerate(parts):
            for place, (text, node) in enumerate(part):
                self._add(
                    -1, Section.DOCUMENTATION, place + _DOCUMENTATION * detail, detail, self._shown(text)
                )
                self._reader.comment_nodes.append(node)

    def _pieces(self, nodes: list[int]) -> Iterator[tuple[str, int]]:
        tree = self._reader.forest.tree
        for node in nodes:
            for text in pieces_of(tree.text(node).decode(errors="ignore"))[:200]:
                if self._is_hidden(text) or (text not in _FILLERS and _words(text) != (NO_WORD,)):
                    yield text, node

    def _add_containers(self, function: int) -> None:
        reader = self._reader
        head = reader.heads.get(reader.container[function], [])[-_CONTAINER_HEAD:]
        for place, token in enumerate(head):
            self._add(token, Section.CONTAINER, place, 0)
        if (outer := reader.outer[function]) >= 0:
            self._add(reader.name[outer], Section.CONTAINER, 0, 1)

    def _add_siblings(self, function: int) -> None:
        """The names of the nearest functions, and of those whose code is most alike."""
        reader, mine = self._reader, self._mentions[function]
        first = max(function - _SIBLINGS_SEEN, self._functions.start)
        likeness = {}
        for other in range(first, min(function + _SIBLINGS_SEEN + 1, self._functions.stop)):
            if reader.texts[reader.name[other]] not in self._hidden and not reader.is_fixed[other]:
                theirs = self._mentions[other]
                shared = len(mine & theirs)
                likeness[other] = (
                    shared / (len(mine) + len(theirs) - shared + 1) - abs(other - function) / 1e3
                )
        others = [*likeness]
        middle = bisect_right(others, function)
        alike = nlargest(_SIBLINGS_ALIKE, others, key=likeness.__getitem__)
        near = others[max(middle - _SIBLINGS_NEAR, 0) : middle + _SIBLINGS_NEAR]
        shown = set()
        for other in (*near, *alike):
            if (name := reader.texts[reader.name[other]]) in shown:
                continue
            shown.add(name)
            is_beside = reader.container[other] == reader.container[function]
            place = (max(-3, min(other - function, 3)) + 3) * 2 + is_beside
            detail = min(alike.index(other), 2) if other in alike else 3
            detail = (detail * 6 + int(max(likeness[other], 0) * 6)) * 2 + self._opens_alike(function, other)
            self._add(reader.name[other], Section.SIBLING, place, detail)
            # A word that a sibling took from its own code is one that this function will replace by its own.
            for at, sources in enumerate(reversed(self._witnesses[other]), 1):
                reader.word_traits[-at] += WORD_TRAIT_IDS // 2 * (not sources <= self._hidden)

    def _opens_alike(self, function: int, other: int) -> bool:
        """Whether the same stands before both names, which is the return type in most languages."""
        reader = self._reader
        mine, theirs = (reader.texts[reader.first[one] : reader.name[one]][-1:] for one in (function, other))
        return mine == theirs

    def _add_call_sites(self, function: int) -> None:
        reader = self._reader
        uses = self._uses[reader.texts[reader.name[function]]]
        own = range(reader.first[function], reader.stop[function])
        middle = bisect_right(uses, own.start)
        nearby = (use for use in uses[max(middle - 20, 0) : middle + 20] if use not in self._declared)
        sites = {reader.function_at[use]: use for use in nearby if use not in own}
        for number, (caller, use) in enumerate([*sites.items()][:_CALL_SITES]):
            if caller >= 0:
                self._add(reader.name[caller], Section.CALL_SITE, 0, number)
            reach = _AROUND_CALL[0] - number, _AROUND_CALL[1]
            for token in range(use - reach[0], use + reach[1] + 1):
                if token in self._tokens and reader.statement[token] == reader.statement[use]:
                    self._add(token, Section.CALL_SITE, 1 + _AROUND_CALL[0] + token - use, number)
