"""A copy of the source, altered so that tree-sitter reads it rightly, and the way back from its tree."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from namewright.syntax.tree import Indices, Tree, count_before, where


class Misread(Exception):
    """No repair helps: the program is invalid at this offset into the source."""

    def __init__(self, offset: int, cause: str = "") -> None:
        super().__init__(offset, cause)
        self.offset, self.cause = offset, cause

    def explain(self, source: bytes) -> str:
        if self.cause:
            return self.cause
        ahead = source[self.offset : self.offset + 30].decode(errors="ignore")
        token = re.match(r"[\w$]+|[-+*%&|^<>=!?.]+|.", ahead, re.DOTALL)
        if not token:
            return "unexpected end of input"
        if ahead.startswith(("\\u", "\\x")):
            return "malformed escape sequence"
        if not token[0].isprintable():
            return f"unexpected character U+{ord(token[0]):04X}"
        return f"unexpected `{token[0]}`"


class Insert(NamedTuple):
    """Tokens for the parser's eyes only. They leave no node behind."""

    offset: int
    text: bytes


class Overwrite(NamedTuple):
    """Bytes in place of as many others.

    If they make a token, it becomes one of kind `token`. If `only_in` has kinds, this is a guess: it
    is taken back unless the bytes come out inside a leaf of one of them, or a child of one.
    """

    offset: int
    text: bytes
    token: str = ""
    only_in: tuple[str, ...] = ()


Repair = Insert | Overwrite

# The node that a stand-in keyword yields, and the node that the true one means.
_TRUE_PARENTS = {
    "'using'": ("lexical_declaration", "using_declaration"),
    "'let'": ("variable_declaration", "lexical_declaration"),
    "'new'": ("unary_expression", "new_expression"),
    "'await'": ("unary_expression", "await_expression"),
}
_ANONYMOUS_FORMS = {
    "function_declaration": "function_expression",
    "generator_function_declaration": "generator_function",
    "class_declaration": "class",
}


def as_plain_word(offset: int) -> Overwrite:
    """Makes the keyword there an ordinary name."""
    return Overwrite(offset, b"_")


class Patch:
    def __init__(self, source: bytes) -> None:
        self.source = source
        self.text = source
        self._inserted = np.zeros(0, np.int32)  # the offset in `text` of every inserted byte
        self._made: dict[Repair, None] = {}  # in order, with offsets into `source`

    def original(self, offsets: Indices) -> Indices:
        return offsets - np.searchsorted(self._inserted, offsets).astype(np.int32)

    def original_offset(self, offset: int) -> int:
        return offset - bisect_left(self._inserted.data, offset)

    def untried(self, repairs: Iterable[Repair]) -> list[Repair]:
        """Leaves out what has been done before, so that two rules cannot undo each other for ever."""
        return [repair for repair in repairs if self._in_source(repair) not in self._made]

    def _in_source(self, repair: Repair) -> Repair:
        return repair._replace(offset=self.original_offset(repair.offset))

    def apply(self, repairs: Iterable[Repair]) -> bool:
        """Makes repairs whose offsets are into the present `text`, and says whether there were any."""
        distinct = sorted(set(repairs))
        if not distinct:
            return False
        text = bytearray(self.text)
        places: list[int] = []
        additions = bytearray()
        for repair in distinct:
            self._made[self._in_source(repair)] = None
            if isinstance(repair, Overwrite):
                text[repair.offset : repair.offset + len(repair.text)] = repair.text
            else:
                places += [repair.offset] * len(repair.text)
                additions += repair.text
        at = np.array(places, np.int32)
        self.text = np.insert(np.frombuffer(text, np.uint8), at, np.frombuffer(additions, np.uint8)).tobytes()
        moved = self._inserted + np.searchsorted(at, self._inserted, "right")
        self._inserted = np.sort(np.append(moved, at + np.arange(len(at)))).astype(np.int32)
        return True

    def retractions(self, tree: Tree) -> list[Repair]:
        """Repairs that take back the guesses which the tree of `text` shows to be wrong."""
        guesses = [repair for repair in self._made if isinstance(repair, Overwrite) and repair.only_in]
        offsets = np.array([guess.offset for guess in guesses], np.int32)
        offsets += np.searchsorted(self.original(self._inserted), offsets, "right").astype(np.int32)
        leaves = _leaves_at(tree, offsets) if guesses else offsets
        return self.untried(
            Overwrite(at, self.source[guess.offset : guess.offset + len(guess.text)])
            for guess, at, leaf in zip(guesses, offsets.tolist(), leaves.tolist(), strict=True)
            if not any(
                tree.kind_names[tree.kind[node]] in guess.only_in for node in (leaf, tree.parent[leaf])
            )
        )

    def restore(self, tree: Tree) -> Tree:
        """The tree of the source, given that of `text`. May raise `Misread`."""
        if not self._made:
            return tree
        tree = replace(tree, source=self.source)
        if len(self._inserted):
            tree = _drop_inserted(replace(tree, start=self.original(tree.start), end=self.original(tree.end)))
        overwrites = (repair for repair in self._made if isinstance(repair, Overwrite))
        telling = [repair for repair in overwrites if repair.token]
        return _restore_tokens(tree, telling) if telling else tree


def _leaves_at(tree: Tree, offsets: Indices) -> Indices:
    return tree.leaves[np.searchsorted(tree.start[tree.leaves], offsets, "right") - 1]


def _drop_inserted(tree: Tree) -> Tree:
    is_real = np.zeros(len(tree), np.bool_)
    is_real[tree.leaves] = (tree.start < tree.end)[tree.leaves]
    real_before = count_before(is_real)
    dropped = real_before[tree.stop] == real_before[:-1]
    dropped[0] = False
    _check_semicolons(tree, where(dropped & tree.is_kind("';'")))

    # `(a)._` stands for `(a)`.
    members = tree.parent[dropped & tree.is_kind("property_identifier")]
    dropped[members] = True
    tree.field[members + 1] = tree.field[members]

    # `export default class _ {}` stands for `export default class {}`.
    nameless = tree.parent[dropped & tree.in_field("name")]
    for declaration, expression in _ANONYMOUS_FORMS.items():
        nodes = nameless[tree.is_kind(declaration, at=nameless)]
        tree.kind[nodes], tree.field[nodes] = (
            tree.kind_names.index(expression),
            tree.field_names.index("value"),
        )

    # `;import''with{}` stands for the attributes of the statement before.
    imports = where(dropped & tree.is_kind("'import'")) - 1
    statements = where(tree.is_kind("import_statement", "export_statement"))
    owners = statements[np.searchsorted(statements, imports) - 1]
    dropped[imports] = True
    tree.parent[imports] = owners
    tree.stop[owners] = tree.stop[imports]
    return tree.without(dropped)


def _check_semicolons(tree: Tree, semicolons: Indices) -> None:
    """The language inserts none that would be an empty statement or part a `for` loop's head."""
    holder = tree.parent[semicolons]
    previous = tree.leaves[np.searchsorted(tree.leaves, semicolons) - 1]
    wrong = tree.is_kind("empty_statement", at=holder) & ~tree.is_kind("'{'", "'}'", at=previous)
    wrong |= tree.is_kind("for_statement", at=holder) | tree.in_field("initializer", "condition", at=holder)
    if wrong.any():
        raise Misread(int(tree.start[semicolons[wrong][0]]), "the statement is incomplete")


def _restore_tokens(tree: Tree, overwrites: list[Overwrite]) -> Tree:
    names = tuple(dict.fromkeys(("using_declaration", *(repair.token for repair in overwrites))))
    tree = replace(
        tree, kind_names=tree.kind_names + tuple(name for name in names if name not in tree.kind_names)
    )
    names = tree.kind_names
    leaves = _leaves_at(tree, np.array([repair.offset for repair in overwrites], np.int32))
    for repair, leaf in zip(overwrites, leaves.tolist(), strict=True):
        kind, parent = names[tree.kind[leaf]], tree.parent[leaf]
        is_name = kind.endswith("identifier") and repair.text.startswith(b"_")
        is_token = is_name or kind.strip("'").encode().startswith(repair.text.strip())
        if is_token and tree.start[leaf] == repair.offset:
            tree.kind[leaf] = names.index(repair.token)
            tree.end[leaf] = repair.offset + len(repair.text)
            stand_in, true_kind = _TRUE_PARENTS.get(repair.token, ("", ""))
            if names[tree.kind[parent]] == stand_in:
                tree.kind[parent] = names.index(true_kind)
    # `<out, T>` stands for `<out T>`.
    modifiers = tree.parent[tree.find("'in'", "'out'")]
    dropped = np.zeros(len(tree), np.bool_)
    dropped[modifiers[tree.is_kind("type_parameter", at=modifiers)]] = True
    return tree.without(dropped) if dropped.any() else tree
