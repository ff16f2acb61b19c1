"""How astminer and code2vec write labels, tokens and paths."""

import re
from functools import lru_cache

import numpy as np

from namewright.features.arrays import Integers
from namewright.mining.settings import Style
from namewright.mining.trees import Ast
from namewright.syntax.tree import Indices

HIDDEN_NAME, EMPTY = "METHOD_NAME", "<E>"
DIRECTIONS = ("UP", "TOP", "DOWN")

_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[_0-9\s]")
_UNWRITTEN = re.compile(r"""\\n|["',]|[^!-~]""")
_NO_LETTER = re.compile(r"[^a-z]")
_CODE2VEC_TOKEN_LENGTH = 50
_BOXED = {"Integer": "int", "Character": "char"}  # the others differ from their primitives in case alone
_POSITIONS = 1 << 20


def _normal(piece: str) -> str:
    piece = _UNWRITTEN.sub("", piece.lower())
    return _NO_LETTER.sub("", piece) or piece


@lru_cache(1 << 17)
def split_token(text: str) -> str:
    """`getHTTPCode2` gives `get|http|code`."""
    return "|".join(filter(None, map(_normal, _BREAK.split(text)))) or EMPTY


@lru_cache(1 << 17)
def whole_token(text: str) -> str:
    """`rowCount` gives `rowcount`."""
    return _normal(_BOXED.get(text, text))[:_CODE2VEC_TOKEN_LENGTH] or "BLANK"


def spell_token(text: str, style: Style) -> str:
    return whole_token(text) if style == "c2v" else split_token(text)


def spell_paths(ast: Ast, nodes: Indices, up: Integers, style: Style) -> tuple[list[str], Integers]:
    """The distinct paths, and which of them each column of `nodes` is."""
    steps = _steps(ast, nodes, up, style)
    # Among a million paths, two share a 64-bit hash once in 30 million times.
    key = np.zeros(nodes.shape[1], np.uint64)
    for row in steps:
        key = (key ^ key >> np.uint64(29)) * np.uint64(0x9E3779B97F4A7C15) + row.astype(np.uint64)
    first, number = in_order_of_first_use(key)
    distinct, step = np.unique(steps[:, first], return_inverse=True)
    texts = [_spell_step(ast, one, style) for one in distinct.tolist()]
    step = step.reshape(len(steps), -1)
    if style == "c2v":
        return _java_hashes(texts, step), number
    return ["".join(row)[1:] for row in np.array(texts, object)[step.T].tolist()], number


def in_order_of_first_use(keys: Integers) -> tuple[Integers, Integers]:
    """Where each distinct key first stands, and the number of each key among those."""
    _, first, same = np.unique(keys, return_index=True, return_inverse=True)
    order = np.argsort(first)
    number = np.empty_like(order)
    number[order] = np.arange(len(order))
    return first[order], number[same]


def _steps(ast: Ast, nodes: Indices, up: Integers, style: Style) -> Integers:
    """A number for all that is written of each node: its type, its direction, its position. -1 is padding."""
    place = np.arange(len(nodes))[:, None]
    direction = np.sign(place - up) + 1 if style != "code2seq" else np.zeros_like(nodes)
    steps = (ast.type[nodes] * np.int64(3) + direction) * _POSITIONS
    if style == "c2v":
        is_leaf = ast.text[nodes] >= 0
        is_numbered = is_leaf | ast.is_ordered[np.where(direction == 2, nodes, ast.parent[nodes])]
        steps += np.where(is_numbered, np.minimum(ast.position[nodes] + 1, _POSITIONS - 1), 0)
    return np.where(nodes > 0, steps, -1)


def _spell_step(ast: Ast, step: int, style: Style) -> str:
    if step < 0:
        return ""
    rest, position = divmod(step, _POSITIONS)
    kind, direction = divmod(rest, 3)
    name = ast.type_names[kind]
    if style == "c2v":
        return ("({})^", "({})", "_({})")[direction].format(f"{name}{position - 1}" if position else name)
    return f"|{name} {DIRECTIONS[direction]}" if style == "c2s" else f"|{name}"


def _java_hashes(texts: list[str], step: Integers) -> list[str]:
    """Java's `String.hashCode` of each column's texts joined, from the hash and the length of each."""
    hashes = np.array([_java_hash(text) for text in texts], np.uint32)
    shifts = np.array([pow(31, len(text), 2**32) for text in texts], np.uint32)
    total = np.zeros(step.shape[1], np.uint32)
    for row in step:
        total = total * shifts[row] + hashes[row]
    return [*map(str, total.view(np.int32).tolist())]


@lru_cache(1 << 14)
def _java_hash(text: str) -> int:
    return sum(ord(letter) * 31**place for place, letter in enumerate(reversed(text))) % 2**32
