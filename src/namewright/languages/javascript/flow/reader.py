"""The state shared by the steps that read a program into the flow graph."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from namewright.languages.bindings import Bindings
from namewright.languages.javascript.flow.cells import GLOBAL_OBJECT, Cells
from namewright.languages.javascript.flow.graph import NOTHING, Graph
from namewright.languages.javascript.flow.guards import drop_guarded_conversions
from namewright.languages.javascript.flow.heap import ELEMENTS, Heap
from namewright.languages.javascript.flow.library import Library
from namewright.languages.javascript.flow.sinks import Sinks
from namewright.languages.javascript.flow.statics import STATICS
from namewright.syntax.tree import Indices, Tree

# The work to be shared among the uses of names, and the most that a cell may then hold.
_ANY_VALUES, _KINDRED_VALUES = (20_000, 64), (400_000, 16)
_LEAST_CAPACITY = 4


Column = NDArray[Any] | list[Any]


class Step(NamedTuple):
    """An action and its arguments, row by row. Every integer is a cell, and so is every item of a list."""

    action: Callable[..., object]
    columns: tuple[Column, ...]
    places: list[Indices]  # a row belongs to the function that has one of these cells


def rows(*columns: Column) -> Iterator[Any]:
    return zip(*(column if isinstance(column, list) else column.tolist() for column in columns), strict=True)


def _capacity(bindings: Bindings, work: int, most: int) -> int:
    """A small program can afford to follow every value. A large one has helpers that all its parts share."""
    return min(max(work // (len(bindings.use_node) + 1), _LEAST_CAPACITY), most)


class Reader:
    def __init__(self, tree: Tree, bindings: Bindings) -> None:
        self.tree, self.bindings = tree, bindings
        self.cells = Cells(tree, bindings)
        drop_guarded_conversions(self.cells, bindings.use_node)
        self.graph = Graph(
            len(tree), _capacity(bindings, *_ANY_VALUES), _capacity(bindings, *_KINDRED_VALUES)
        )
        self.heap, self.sinks = Heap(self.graph, GLOBAL_OBJECT), Sinks()
        self.library = Library(self.heap, self.sinks, STATICS)
        self.steps: list[Step] = []

    def release(self) -> None:
        """Breaks the cycles that callbacks make, so that dropping the reader frees its memory at once."""
        self.graph.unwatch_all()
        self.heap.natives.clear()
        self.heap.shortcuts.clear()
        self.steps.clear()

    def each(self, action: Callable[..., object], *columns: Column, inside: Indices | None = None) -> None:
        """Does the action for each row, and notes that, so that a helper's rows can be done again.

        A row's own cells tell which function it belongs to, unless `inside` gives a node that does.
        """
        cells = [column for column in columns if isinstance(column, np.ndarray) and column.dtype.kind == "i"]
        self.steps.append(Step(action, columns, cells if inside is None else [inside]))
        for row in rows(*columns):
            action(*row)

    def flow(self, sources: Indices, targets: Indices) -> None:
        moves = (sources != NOTHING) & (targets != NOTHING) & (sources != targets)
        self.each(self.graph.flow, sources[moves], targets[moves])

    def lists(self, kind: str, holders: Indices) -> tuple[list[list[int]], Indices]:
        """For each array or argument list: its items' cells up to any spread, and one cell for the others."""
        tree, cells = self.tree, self.cells
        owners, items = cells.operands(kind)
        is_spread = tree.is_kind("spread_element", at=items)
        # A hole, like a spread, puts what follows it in another position than its rank.
        commas = tree.find("','")
        sparse = tree.parent[commas[tree.is_kind("','", "'['", at=commas - 1)]]
        first_loose = np.full(len(tree) + 1, len(tree), np.int32)
        np.minimum.at(first_loose, owners[is_spread], items[is_spread])
        first_loose[sparse] = 0
        is_loose = items >= first_loose[owners]
        self.flow(cells.of[items[is_loose & ~is_spread]], owners[is_loose & ~is_spread] + 1)
        self.each(self.heap.load, items[is_spread], [ELEMENTS] * is_spread.sum(), owners[is_spread] + 1)

        order = np.argsort(owners[~is_loose], kind="stable")
        owners, placed = owners[~is_loose][order], cells.of[items[~is_loose][order]].tolist()
        bounds = rows(np.searchsorted(owners, holders), np.searchsorted(owners, holders, "right"))
        positional = [placed[first:stop] for first, stop in bounds]
        return positional, np.where(first_loose[holders] < len(tree), holders + 1, NOTHING)


def cell_list(cells: Indices) -> list[int]:
    return sorted(set(cells.tolist()) - {NOTHING})
