"""From source files to labelled trees, and from those to path contexts."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from namewright.features.arrays import Integers
from namewright.features.function_tokens import IDENTIFIER
from namewright.languages.forest import Forest, Problems, SourceFile, read_forests
from namewright.languages.language import Language
from namewright.mining.paths import PathIndex, nodes_on
from namewright.mining.settings import MAX_CONTEXTS, Mining
from namewright.mining.spelling import (
    HIDDEN_NAME,
    in_order_of_first_use,
    spell_paths,
    spell_token,
    split_token,
)
from namewright.mining.trees import Ast, Subject, abstract, file_subjects, function_subjects
from namewright.syntax.tree import Indices, count_before


@dataclass(frozen=True)
class Mined:
    """The path contexts of some subjects, end to end. Tokens and paths are in order of first use."""

    labels: list[str]
    counts: Integers  # [subject]
    tokens: list[str]
    paths: list[str]
    contexts: Integers  # [context, 3]: a token, a path and a token
    leaves: Integers  # [context, 2]


@dataclass(frozen=True)
class Labelled:
    language: Language
    ast: Ast
    subjects: list[Subject]
    mining: Mining

    @cached_property
    def labels(self) -> list[str]:
        if self.mining.label == "function":
            return [split_token(subject.name) for subject in self.subjects]
        paths = (Path(subject.path).absolute() for subject in self.subjects)
        names = (path.name if self.mining.label == "file" else path.parent.name for path in paths)
        return ["_".join(name.split()) or "_" for name in names]  # a space would end the label

    @cached_property
    def roots(self) -> Indices:
        return np.array([subject.root for subject in self.subjects], np.int32)

    @cached_property
    def _hidden(self) -> Integers:
        """Pairs of a subject and a text that is its name, or has that in it as a word, as a string may."""
        names = {name for subject in self.subjects for name in subject.hidden}
        showing = defaultdict(list)
        for number, text in enumerate(self.ast.texts):
            if text in names:
                showing[text].append(number)
            elif not text.isidentifier():
                for name in names.intersection(IDENTIFIER.findall(text.replace("\\n", " "))):
                    showing[name].append(number)
        pairs = (
            number << 32 | text
            for number, subject in enumerate(self.subjects)
            for name in subject.hidden
            for text in showing[name]
        )
        return np.sort(np.fromiter((*pairs, 2**62), np.int64))

    def texts_seen(self, subject: Integers | int, nodes: Integers) -> Integers:
        """The text of each node as its subject sees it. One past the last text stands for the hidden name."""
        texts = self.ast.text[nodes]
        keys = np.int64(subject) << 32 | texts.astype(np.uint32)
        return np.where(self._hidden[np.searchsorted(self._hidden, keys)] == keys, len(self.ast.texts), texts)

    def mine(self) -> Iterator[Mined]:
        """In as many pieces as keep memory small."""
        if not self.subjects:
            return
        index = PathIndex(self.ast, self.mining.length, self.mining.width)
        piece = np.minimum(index.count(self.roots), self.mining.contexts).cumsum() // MAX_CONTEXTS
        for numbers in np.split(np.arange(len(piece)), np.flatnonzero(np.diff(piece)) + 1):
            yield self._mine(index, numbers)

    def _mine(self, index: PathIndex, numbers: Integers) -> Mined:
        ast, mining = self.ast, self.mining
        found = index.sample(self.roots[numbers], mining.contexts)
        paths, path = spell_paths(ast, nodes_on(ast, found, mining.length), found.up, mining.style)
        leaves = np.column_stack([found.left, found.right])
        texts = self.texts_seen(numbers[found.subject, None], leaves).ravel()
        first, text = in_order_of_first_use(texts)
        tokens = [
            spell_token(ast.texts[one], mining.style) if one < len(ast.texts) else HIDDEN_NAME
            for one in texts[first].tolist()
        ]
        labels = [self.labels[number] for number in numbers.tolist()]
        counts = np.bincount(found.subject, minlength=len(numbers))
        return Mined(labels, counts, tokens, paths, np.column_stack([text[::2], path, text[1::2]]), leaves)


def label_trees(files: list[SourceFile], mining: Mining, problems: Problems) -> Iterator[Labelled]:
    """Those that pass the filters."""
    if mining.parser == "ast":
        from namewright.mining.python_ast import parse_with_python

        ast, paths, functions = parse_with_python(files, problems)
        subjects = functions if mining.label == "function" else file_subjects(ast, paths)
        yield Labelled(files[0].language, ast, _filtered(ast, subjects, mining), mining)
        return
    for forest in read_forests(files, problems):
        ast, subjects = subjects_of(forest, mining)
        yield Labelled(forest.language, ast, _filtered(ast, subjects, mining), mining)


def subjects_of(forest: Forest, mining: Mining) -> tuple[Ast, list[Subject]]:
    ast, number = abstract(forest)
    if mining.label != "function":
        return ast, file_subjects(ast, forest.paths)
    with_heads = bool(mining.without_modifiers or mining.without_annotations)
    return ast, function_subjects(forest, number, with_heads=with_heads)


def _filtered(ast: Ast, subjects: list[Subject], mining: Mining) -> list[Subject]:
    def is_long(text: str, limit: int | None) -> bool:
        return limit is not None and split_token(text).count("|") >= limit

    long_texts = np.array([*(is_long(text, mining.max_token_words) for text in ast.texts), False])
    long_before = count_before(long_texts[ast.text])

    def passes(subject: Subject) -> bool:
        stop = ast.stop[subject.root]
        size = int(stop - subject.root)
        return (
            mining.min_tree_size <= size <= (size if mining.max_tree_size is None else mining.max_tree_size)
            and long_before[stop] == long_before[subject.root]
            and not is_long(subject.name, mining.max_name_words)
            and (mining.constructors or not subject.is_fixed)
            and (mining.blank_functions or not subject.is_blank)
            and subject.modifiers.isdisjoint(mining.without_modifiers)
            and subject.annotations.isdisjoint(mining.without_annotations)
        )

    return [*filter(passes, subjects)]
