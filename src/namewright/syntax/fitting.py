"""Choosing which breaks to take, outermost group first, so that lines fit."""

import numpy as np

from namewright.syntax.breaks import NO_HUG, Break, Breaks, Shapes
from namewright.syntax.tree import Indices, count_before, where

LINE_WIDTH = 100
INDENT = 2
DEEPEST_INDENT = 60  # columns; deeper code stays here, so that the output grows linearly
LEAST_ROOM = 60  # columns that a line may fill, however far it is indented

_UNREACHABLE = np.iinfo(np.int32).max
_OPEN, _OPEN_HANGING, _FILL, _BREAK, _HARD = range(5)


def fit_lines(breaks: Breaks, shapes: Shapes, width: Indices) -> Indices:
    """For each gap, the indentation in columns of the line that starts there, or -1 if none does."""
    count = len(width)
    at = where(breaks.kind != Break.NEVER)
    groups, group_at = np.unique(breaks.group[at], return_inverse=True)
    node, leads = groups >> 1, groups & 1 == 0
    first, stop = shapes.first_token[node], shapes.stop_token[node]

    # Columns are counted as if the whole file were one line.
    end_column = count_before(width + breaks.space)
    start_column = end_column[:-1] + breaks.space
    hard = count_before(breaks.kind >= Break.HARD)
    next_break = np.append(at, np.int32(count))

    def column_at_next_break(gap: Indices) -> Indices:
        return end_column[next_break[np.searchsorted(at, gap)]]

    def has_hard(after: Indices, before: Indices) -> np.ndarray:
        return hard[before] > hard[np.minimum(after + 1, before)]

    flat_end = np.where(has_hard(first - leads, stop), _UNREACHABLE, column_at_next_break(stop))
    hug = shapes.hug[node]
    hug_first, hug_stop = shapes.first_token[hug], shapes.stop_token[hug]
    can_hug = (hug != NO_HUG) & ~has_hard(first - leads, hug_first + 1) & ~has_hard(hug_stop - 1, stop)
    hug_end = np.where(can_hug, column_at_next_break(hug_first + 1), _UNREACHABLE)

    # Events in reading order. At each token: groups that would move it, the break, then groups it begins.
    key = np.concatenate([3 * first + np.where(leads, 0, 2), 3 * at + 1])
    order = np.argsort(key, kind="stable")
    key = key[order]

    def events(of_groups: np.ndarray, of_breaks: np.ndarray) -> memoryview:
        return np.concatenate([of_groups, of_breaks]).astype(np.int32)[order].data

    kind = breaks.kind[at]
    taken = np.full(len(key), -1, np.int32)
    _take_breaks(
        action=events(
            np.where(shapes.hangs[node] & ~leads, _OPEN_HANGING, _OPEN),
            np.select([kind == Break.FILL, kind == Break.SOFT], [_FILL, _BREAK], _HARD),
        ),
        group_of=events(np.arange(len(groups)), group_at),
        end=events(flat_end, column_at_next_break(at + 1)),
        start=events(hug_end, start_column[at]),
        flat_next=events(np.searchsorted(key, 3 * stop), INDENT * breaks.step[at]),
        hug_next=events(np.searchsorted(key, 3 * hug_first + 2), INDENT * breaks.hang[at]),
        taken=taken.data,
    )
    indent = np.full(count, -1, np.int32)
    indent[key[taken >= 0] // 3] = taken[taken >= 0]
    return indent


def _take_breaks(
    action: memoryview,
    group_of: memoryview,
    end: memoryview,
    start: memoryview,
    flat_next: memoryview,
    hug_next: memoryview,
    taken: memoryview,
) -> None:
    base = [-1] * len(action)
    indent, limit = 0, LINE_WIDTH
    event, count = 0, len(action)
    while event < count:
        what = action[event]
        if what <= _OPEN_HANGING:
            if end[event] <= limit:
                event = flat_next[event]
                continue
            if start[event] <= limit:
                event = hug_next[event]
                continue
            base[group_of[event]] = indent
            if what == _OPEN_HANGING:
                indent += INDENT
        elif (level := base[group_of[event]]) >= 0 and (what != _FILL or end[event] > limit):
            taken[event] = indent = min(level + flat_next[event], DEEPEST_INDENT)
            limit = start[event] + max(LINE_WIDTH - indent, LEAST_ROOM)
            indent += hug_next[event]
        event += 1
