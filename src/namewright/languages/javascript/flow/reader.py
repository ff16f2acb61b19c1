"""What the two halves of reading a program into the flow graph have in common."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from namewright.languages.bindings import Bindings
from namewright.languages.javascript.flow.cells import GLOBAL_OBJECT, Cells
from namewright.languages.javascript.flow.graph import NOTHING, Graph
from namewright.languages.javascript.flow.heap import ELEMENTS, Heap
from namewright.languages.javascript.flow.library import Library
from namewright.languages.javascript.flow.sinks import Sinks
from namewright.syntax.tree import Indices, Tree


def rows(*columns: NDArray[Any] | list[Any]) -> Iterator[Any]:
    return zip(*(column if isinstance(column, list) else column.tolist() for column in columns), strict=True)


class Reader:
    def __init__(self, tree: Tree, bindings: Bindings) -> None:
        self.tree, self.bindings = tree, bindings
        self.cells = Cells(tree, bindings)
        self.graph = Graph(len(tree))
        self.heap, self.sinks = Heap(self.graph), Sinks()
        self.library = Library(self.heap, self.sinks, self.graph.create(GLOBAL_OBJECT))

    def flow(self, sources: Indices, targets: Indices) -> None:
        moves = (sources != NOTHING) & (targets != NOTHING) & (sources != targets)
        for source, target in rows(sources[moves], targets[moves]):
            self.graph.flow(source, target)

    def lists(self, kind: str) -> tuple[dict[int, list[int]], dict[int, int]]:
        """For each array or argument list: its items' cells up to any spread, and one cell for the others."""
        holders, items = self.cells.operands(kind)
        is_spread = self.tree.is_kind("spread_element", at=items)
        # A hole, like a spread, puts what follows it in another position than its rank.
        commas = self.tree.find("','")
        holes = commas[self.tree.is_kind("','", "'['", at=commas - 1)]
        spreads = {holder: self.graph.new_cell() for holder in self.tree.parent[holes].tolist()}
        positional = defaultdict(list)
        for holder, cell, spread in rows(holders, self.cells.of[items], is_spread):
            if spread and holder not in spreads:
                spreads[holder] = self.graph.new_cell()
            if holder not in spreads:
                positional[holder].append(cell)
            elif spread:
                self.heap.load(cell, ELEMENTS, spreads[holder])
            else:
                self.graph.flow(cell, spreads[holder])
        return positional, spreads


def cell_list(cells: Indices) -> list[int]:
    return [int(cell) for cell in np.unique(cells[cells != NOTHING])]
