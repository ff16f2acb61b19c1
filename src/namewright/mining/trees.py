"""Abstract trees: no punctuation and no comments, with operators in the nodes' types."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from namewright.features.arrays import rank_in_run, stable_order
from namewright.features.function_tokens import IDENTIFIER, operators
from namewright.languages.forest import Forest
from namewright.syntax.tree import COMMENTS, Indices, Mask, Tree, count_before, where

# Commas, spaces and bars part the fields of the output, so operators are spelled out.
_SYMBOLS = dict(
    zip(
        "+-*/%=<>!&|^~?.:@",
        "Plus Minus Times Divide Modulo Equal Less Greater Not And Or Xor Tilde Query Dot Colon At".split(),  # noqa: SIM905
        strict=True,
    )
)
_LISTS = ("arguments", "argument_list", "parameters", "parameter_list")


@dataclass(frozen=True)
class Subject:
    """A function or a file: what gets a label."""

    root: int
    path: str
    name: str = ""
    hidden: tuple[str, ...] = ()  # its names
    is_fixed: bool = False
    is_blank: bool = False
    modifiers: frozenset[str] = frozenset()
    annotations: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Ast:
    """In pre-order. Node 0 is its own parent, and its children are files."""

    type_names: list[str]
    type: Indices
    parent: Indices
    stop: Indices
    texts: list[str]
    text: Indices  # -1 for a node with children
    is_ordered: Mask  # code2vec numbers its children
    spans: Indices  # [node, 2]: bytes of the forest's source

    def __len__(self) -> int:
        return len(self.type)

    @cached_property
    def by_parent(self) -> Indices:
        """All nodes but the root, with siblings side by side."""
        return (stable_order(self.parent[1:]) + 1).astype(np.int32)

    @cached_property
    def position(self) -> Indices:
        """Among its siblings."""
        position = np.zeros(len(self), np.int32)
        position[self.by_parent] = rank_in_run(self.parent[self.by_parent])
        return position


def abstract(forest: Forest) -> tuple[Ast, Indices]:
    """Also gives the new number of each node of the forest that remains."""
    tree = forest.tree
    is_modifier = ~tree.is_named & tree.is_kind("modifiers")[tree.parent]
    is_kept = (tree.is_named | is_modifier) & ~tree.is_kind(*COMMENTS)
    has_children = np.zeros(len(tree), bool)
    has_children[tree.parent[1:][is_kept[1:]]] = True
    is_kept &= has_children | ~tree.is_kind(*(name for name in tree.kind_names if name.endswith(_LISTS)))
    kept, number = where(is_kept), count_before(is_kept)
    stop = number[tree.stop[kept]]
    is_leaf = stop == np.arange(1, len(kept) + 1)

    # A node that has lost its children, as `return;` has, is a leaf with the text of its first token.
    firsts = tree.leaves[np.minimum(np.searchsorted(tree.leaves, kept[is_leaf]), len(tree.leaves) - 1)]
    ids: defaultdict[bytes, int] = defaultdict(lambda: len(ids))
    text = np.full(len(kept), -1, np.int32)
    text[is_leaf] = [*map(ids.__getitem__, tree.texts(firsts))]
    type_names, types = _types(tree, is_modifier)
    ast = Ast(
        type_names=type_names,
        type=types[kept],
        parent=number[tree.parent[kept]],
        stop=stop,
        texts=[one.decode(errors="ignore") for one in ids],
        text=text,
        is_ordered=tree.is_kind(*forest.language.ordered, at=kept),
        spans=np.column_stack([tree.start[kept], tree.end[kept]]),
    )
    return ast, number


def _types(tree: Tree, is_modifier: Mask) -> tuple[list[str], Indices]:
    types = np.where(is_modifier, len(tree.kind_names), tree.kind).astype(np.int32)
    names = [*tree.kind_names, "modifier"]
    operator = operators(tree)
    operated = tree.parent[operator]
    pairs, pair = np.unique(types[operated] << 16 | tree.kind[operator], return_inverse=True)
    types[operated] = len(names) + pair
    for both in pairs.tolist():
        symbol = names[both & 0xFFFF][1:-1].title().replace(" ", "")
        names.append(f"{names[both >> 16]}:{''.join(_SYMBOLS.get(one, one) for one in symbol)}")
    return names, types


def file_subjects(ast: Ast, paths: list[str]) -> list[Subject]:
    return [*map(Subject, where(ast.parent == 0)[1:].tolist(), paths)]


def function_subjects(forest: Forest, number: Indices, *, with_heads: bool) -> list[Subject]:
    """Modifiers and annotations take time to read, so they are given only `with_heads`."""
    tree, functions = forest.tree, forest.functions
    aliases = [tree.text(alias).decode() if alias >= 0 else "" for alias in functions.alias.tolist()]
    subjects = [
        Subject(root, forest.paths[file], name, (name, alias) if alias else (name,), is_fixed, is_blank)
        for root, file, name, alias, is_fixed, is_blank in zip(
            number[functions.node].tolist(),
            forest.file_of(functions.node).tolist(),
            forest.names,
            aliases,
            functions.is_fixed.tolist(),
            forest.is_blank.tolist(),
            strict=True,
        )
    ]
    return _with_heads(forest, subjects) if with_heads else subjects


def _with_heads(forest: Forest, subjects: list[Subject]) -> list[Subject]:
    tree = forest.tree
    annotations = tree.find(*forest.language.annotations)
    leaves = tree.leaves[~tree.within(annotations)[tree.leaves]]
    headed = []
    for subject, *head in zip(subjects, forest.heads, forest.functions.name, strict=True):
        words, marks = (
            tree.texts(nodes[slice(*np.searchsorted(nodes, head))]) for nodes in (leaves, annotations)
        )
        names = (annotation_name(mark.decode()) for mark in marks)
        headed.append(
            replace(subject, modifiers=frozenset(map(bytes.decode, words)), annotations=frozenset(names))
        )
    return headed


def annotation_name(text: str) -> str:
    """`@a.b.Name(c)` gives `Name`."""
    return "".join(IDENTIFIER.findall(text.partition("(")[0])[-1:])
