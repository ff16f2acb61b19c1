"""Array idioms that the extractor uses throughout."""

import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint32]
Integers = NDArray[np.integer[Any]]
Costs = Integers | NDArray[np.bool_] | int


def hash_text(text: str) -> int:
    """The same on every machine and in every run. Only "" gives 0."""
    return zlib.crc32(text.encode())


def mix(*parts: Integers | NDArray[np.bool_] | int | str) -> Hashes:
    """One hash of the parts, in order, element by element."""
    mixed = np.full(1, 0x811C9DC5, np.uint32)
    for part in parts:
        mixed = mixed ^ np.asarray(hash_text(part) if isinstance(part, str) else part).astype(
            np.uint32, copy=False
        )
        mixed *= np.uint32(0x9E3779B1)
        mixed ^= mixed >> 15
    return mixed


def run_starts(ordered: Integers) -> NDArray[np.bool_]:
    """Where each run of equal values begins."""
    starts = np.ones(len(ordered), bool)
    starts[1:] = ordered[1:] != ordered[:-1]
    return starts


def rank_in_run(ordered: Integers) -> Integers:
    """How many equal values stand right before each one."""
    position = np.arange(len(ordered))
    return position - np.maximum.accumulate(run_starts(ordered) * position)


def stable_order(key: Integers) -> Integers:
    """A stable `argsort`, several times faster, for keys that leave room for a position in 63 bits."""
    position_bits = len(key).bit_length()
    packed = key.astype(np.int64) << position_bits | np.arange(len(key))
    packed.sort()
    order: Integers = packed & (1 << position_bits) - 1
    return order


def number_distinct(key: Integers) -> tuple[Integers, Integers]:
    """Where each distinct key first stands, in the keys' order, and each key's number. Beats `np.unique`."""
    order = stable_order(key)
    is_first = run_starts(key[order])
    number = np.empty(len(key), np.int64)
    number[order] = np.cumsum(is_first) - 1
    return order[is_first], number


def order_by(group: Integers, cost: Costs) -> Integers:
    """The stable order by group, and then by a cost below 256."""
    return stable_order(group.astype(np.int64) << 8 | np.clip(cost, 0, 255))


def count_earlier(key: Integers) -> Integers:
    """How many equal keys stand anywhere before each one."""
    order = stable_order(key)
    count = np.empty(len(key), np.int64)
    count[order] = rank_in_run(key[order])
    return count


def cheapest(group: Integers, cost: Costs, limit: int) -> Integers:
    """The positions of each group's cheapest entries, by group and then by cost."""
    order = order_by(group, cost)
    return order[rank_in_run(group[order]) < limit]


def pair_ids(first: Integers, second: Integers) -> Integers:
    """A number for each distinct pair, counting from 0 in the pairs' order."""
    return np.unique(first.astype(np.int64) << 32 | second, return_inverse=True)[1]


def matches(wanted: Integers, ordered: Integers) -> tuple[Integers, Integers]:
    """Every pair of positions at which `wanted` and the sorted array hold the same value."""
    first = np.searchsorted(ordered, wanted)
    counts = np.searchsorted(ordered, wanted, "right") - first
    rows = np.repeat(np.arange(len(wanted)), counts)
    return rows, first[rows] + rank_in_run(rows)


def magnitude(count: NDArray[Any]) -> Integers:
    """Counts on a coarse scale: exact up to 3, then two steps for each doubling."""
    return np.asarray(np.minimum(2.2 * np.log2(count + 1.0), 14), np.int32)
