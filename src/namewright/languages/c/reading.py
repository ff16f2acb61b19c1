"""C text to a tree, by way of its outline. Comments and directives are not in the tree."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from namewright.errors import SourceSyntaxError
from namewright.languages.c.conditionals import Conditional, choose_branches
from namewright.languages.c.outline import outline
from namewright.languages.c.tokens import Tokens, tokenize
from namewright.syntax.plain import parse_plainly
from namewright.syntax.positions import editor_position
from namewright.syntax.tree import Indices, Tree, count_before


@dataclass(frozen=True)
class Preprocessed:
    tokens: Tokens
    shown: list[int]  # the tokens outside directives and outside the branches that are left out
    conditionals: list[Conditional]


@lru_cache(maxsize=2)
def preprocess(source: bytes) -> Preprocessed:
    tokens = tokenize(source)
    return Preprocessed(tokens, *choose_branches(tokens))


def parse(source: bytes, name: str) -> Tree:
    file = preprocess(source)
    tokens, shown = file.tokens, file.shown
    stand_ins = outline([tokens.text[at] for at in shown], [tokens.starts_line[at] for at in shown])
    pieces, spans = [], []
    for at, stand_in in zip(shown, stand_ins, strict=True):
        start, end = tokens.start[at], tokens.end[at]
        for piece in stand_in.split():
            pieces.append(piece)
            spans.append((start, end))
            start = end  # an added token takes no room
    tree, error = parse_plainly(" ".join(pieces).encode(), "c", name)
    tree = tree.without(tree.is_kind("string_literal", "char_literal")[tree.parent])
    tree = _placed(tree, source, pieces, np.array(spans or [(0, 0)], np.int32))
    if error is not None:
        _require_some_c(tree, file, name)
    return tree


def _placed(tree: Tree, source: bytes, pieces: list[str], spans: Indices) -> Tree:
    """The outline's tree, with offsets into the source."""
    bounds = count_before(np.array([len(piece) + 1 for piece in pieces or [""]], np.int32))

    def moved(offsets: Indices) -> Indices:
        piece = np.searchsorted(bounds[:-1], offsets, "right") - 1
        (start, end), inset = spans[piece].T, offsets - bounds[piece]
        is_at_end = offsets + 1 >= bounds[piece + 1]
        return np.array(np.where(is_at_end, end, np.minimum(start + inset, end)), np.int32)

    return replace(tree, source=source, start=moved(tree.start), end=moved(tree.end)).spanning_leaves()


def faults(tree: Tree) -> Indices:
    """What the grammar skipped, and what it made up. A macro may well bring its own semicolon."""
    leaves = tree.leaves
    made_up = leaves[(tree.start[leaves] == tree.end[leaves]) & ~tree.is_kind("';'", at=leaves)]
    return np.union1d(tree.find("ERROR"), made_up).astype(np.int32)


def _require_some_c(tree: Tree, file: Preprocessed, name: str) -> None:
    """Macros can make anything valid, so only text with no directive and no sound definition is refused."""
    commands = {file.tokens.command(directive) for directive in file.tokens.directives}
    if not commands.isdisjoint(("include", "define", "ifdef", "ifndef", "endif", "pragma")):
        return
    leaves = tree.leaves
    wrong = np.union1d(tree.find("ERROR"), leaves[tree.start[leaves] == tree.end[leaves]])
    bodies = tree.child_by_field("body")[tree.find("function_definition")]
    bodies = bodies[tree.is_kind("')'", "';'", at=bodies - 1) & (tree.parent[tree.parent[bodies]] == 0)]
    declarations = tree.find("declaration", "type_definition")
    declarations = declarations[tree.parent[declarations] == 0]
    types = tree.child_by_field("type")[declarations]
    is_typed = tree.is_kind("primitive_type", "sized_type_specifier", "struct_specifier", at=types)
    parts = np.concatenate([bodies, declarations[is_typed]])
    if len(wrong) and not (np.searchsorted(wrong, parts) == np.searchsorted(wrong, tree.stop[parts])).any():
        line, column = editor_position(tree.source, tree.start[wrong[:1]])
        raise SourceSyntaxError(name, int(line[0]) + 1, int(column[0]) + 1, "this does not read as C")
