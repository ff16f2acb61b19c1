"""The state shared by the steps that read a program into the flow graph."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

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

_WORK, _LEAST_CAPACITY, _MOST_CAPACITY = 20_000, 4, 64


def rows(*columns: NDArray[Any] | list[Any]) -> Iterator[Any]:
    return zip(*(column if isinstance(column, list) else column.tolist() for column in columns), strict=True)


def _capacity(bindings: Bindings) -> int:
    """A small program can afford to follow every value. A large one has helpers that all its parts share."""
    return min(max(_WORK // (len(bindings.use_node) + 1), _LEAST_CAPACITY), _MOST_CAPACITY)


class Reader:
    def __init__(self, tree: Tree, bindings: Bindings) -> None:
        self.tree, self.bindings = tree, bindings
        self.cells = Cells(tree, bindings)
        drop_guarded_conversions(self.cells, bindings.use_node)
        self.graph = Graph(len(tree), _capacity(bindings))
        self.heap, self.sinks = Heap(self.graph, GLOBAL_OBJECT), Sinks()
        self.library = Library(self.heap, self.sinks, STATICS)

    def release(self) -> None:
        """Breaks the cycles that callbacks make, so that dropping the reader frees its memory at once."""
        self.graph.unwatch_all()
        self.heap.natives.clear()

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
    return sorted(set(cells.tolist()) - {NOTHING})
