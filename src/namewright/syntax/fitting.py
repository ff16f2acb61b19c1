"""Choosing which breaks to take, outermost group first, so that lines fit."""

from typing import NamedTuple

import numpy as np

from namewright.syntax.breaks import NO_HUG, Break, Breaks, Shapes
from namewright.syntax.tree import Indices, Mask, count_before, where

LINE_WIDTH = 100
INDENT = 2
DEEPEST_INDENT = 60  # columns; deeper code stays here, so that the output grows linearly
LEAST_ROOM = 60  # columns that a line may fill, however far it is indented

_UNREACHABLE = np.iinfo(np.int32).max


# Memory views, because Python reads their items far faster than an array's. Columns are counted as if the
# whole file were one line.
class _Groups(NamedTuple):
    flat_end: memoryview  # the column that the line reaches if the group stays whole
    after_flat: memoryview  # the event to go on with then
    hug_end: memoryview  # the same two, if only its hugged part breaks
    after_hug: memoryview
    hang: memoryview


class _Places(NamedTuple):
    group: memoryview
    unbroken_end: memoryview  # the column that the line reaches if a filling break is not taken
    column: memoryview
    step: memoryview
    hang: memoryview


def fit_lines(breaks: Breaks, shapes: Shapes, width: Indices) -> Indices:
    """For each gap, the indentation in columns of the line that starts there, or -1 if none does."""
    at = where(breaks.kind != Break.NEVER)
    groups, group_of = np.unique(breaks.group[at], return_inverse=True)
    node, moves_node = groups >> 1, groups & 1 == 0
    first, stop = shapes.first_token[node], shapes.stop_token[node]
    np.minimum.at(first, group_of, at)  # a node moves together with the comments before it

    column = count_before(width + breaks.space)
    hard_before = count_before(breaks.kind >= Break.HARD)
    break_columns = np.append(column[at], column[-1])

    def column_of_next_break(gap: Indices) -> Indices:
        return break_columns[np.searchsorted(at, gap)]

    def has_hard(first_gap: Indices, stop_gap: Indices) -> Mask:
        return hard_before[stop_gap] > hard_before[first_gap]

    # Events in reading order. At each token: groups that would move it, its break, then groups it begins.
    key = np.concatenate([3 * first + np.where(moves_node, 0, 2), 3 * at + 1])
    events = np.argsort(key, kind="stable")
    key = key[events]

    first_gap = first + ~moves_node
    hug = shapes.hug[node]
    hug_first, hug_stop = shapes.first_token[hug], shapes.stop_token[hug]
    can_hug = (hug != NO_HUG) & ~has_hard(first_gap, hug_first + 1) & ~has_hard(hug_stop, stop)

    # An item runs to the next break of its group, or to the group's end.
    by_group = np.argsort(group_of, kind="stable")
    item_stop = stop[group_of]
    has_next = np.diff(group_of[by_group]) == 0
    item_stop[by_group[:-1][has_next]] = at[by_group[1:][has_next]]
    may_stay = (breaks.kind[at] == Break.FILL) & ~has_hard(at, item_stop)

    indent = np.full(len(width), -1, np.int32)
    indent[at] = _take_breaks(
        events.data,
        _Groups(
            flat_end=np.where(has_hard(first_gap, stop), _UNREACHABLE, column_of_next_break(stop)).data,
            after_flat=np.searchsorted(key, 3 * stop).data,
            hug_end=np.where(can_hug, column_of_next_break(hug_first + 1), _UNREACHABLE).data,
            after_hug=np.searchsorted(key, 3 * hug_first + 2).data,
            hang=(INDENT * (shapes.hangs[node] & ~moves_node)).data,
        ),
        _Places(
            group=group_of.data,
            unbroken_end=np.where(may_stay, column_of_next_break(item_stop), _UNREACHABLE).data,
            column=(column[at] + breaks.space[at]).data,
            step=(INDENT * breaks.step[at]).data,
            hang=(INDENT * breaks.hang[at]).data,
        ),
    )
    return indent


def _take_breaks(events: memoryview, groups: _Groups, places: _Places) -> Indices:
    """Each choice depends on the last, so this is a loop. It jumps over all that is inside a group that fits.

    Events number the groups first and then the places to break.
    """
    flat_end, after_flat, hug_end, after_hug, group_hang = groups
    group_of, unbroken_end, column, step, hang = places
    group_count, event_count = len(flat_end), len(events)
    indents = np.full(len(group_of), -1, np.int32)
    taken = indents.data
    base = [-1] * group_count  # the indentation at which each broken group began
    indent, limit, position = 0, LINE_WIDTH, 0
    while position < event_count:
        event = events[position]
        position += 1
        if event >= group_count:
            place = event - group_count
            if unbroken_end[place] > limit and (level := base[group_of[place]]) >= 0:
                taken[place] = indent = min(level + step[place], DEEPEST_INDENT)
                limit = column[place] + max(LINE_WIDTH - indent, LEAST_ROOM)
                indent += hang[place]
        elif flat_end[event] <= limit:
            position = after_flat[event]
        elif hug_end[event] <= limit:
            position = after_hug[event]
        else:
            base[event] = indent
            indent += group_hang[event]
    return indents
