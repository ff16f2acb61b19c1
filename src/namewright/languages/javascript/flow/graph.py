"""Which values can reach which cells: an inclusion-based points-to solver with a bound on every set."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any

NOTHING = -1  # the cell of an expression that can be no object, such as a number

Values = frozenset[int]  # immutable, so that cells along a path share one set
# Called with each value that reaches a watched cell, then that cell, then the watcher's own argument.
Reaction = Callable[[int, int, Any], None]

_EMPTY: Values = frozenset()
_SPARE_CELLS = 4096


class Graph:
    """A cell is a number that stands for a place where values can be. A value is the cell that creates it.

    A cell that more than `capacity` values reach is *crowded*: it belongs to a helper such as `each` or
    `extend`, where following every value in to every way out would tie the whole program together. It passes
    nothing more on, which also bounds the work at `capacity` steps per edge.
    """

    def __init__(self, first_unused_cell: int, capacity: int, family_capacity: int) -> None:
        self.capacity = capacity
        self.crowded: set[int] = set()
        # Values that come in families, such as error classes. A cell with no others has more room.
        self.kindred: set[int] = set()
        self._room = max(capacity, family_capacity)
        self._last_cell = first_unused_cell - 1
        # By cell. Lists are faster here than dictionaries. The last entry is spare, and answers for NOTHING.
        size = first_unused_cell + _SPARE_CELLS
        self._held: list[Values] = [_EMPTY] * size
        self._targets: list[list[int] | None] = [None] * size
        self._sources: list[list[int] | None] = [None] * size  # source, cause, source, cause...
        self._watchers: list[list[tuple[Reaction, Any]] | None] = [None] * size
        self._arriving: dict[int, Values] = {}
        self._queue: deque[int] = deque()
        self._late_watchers: list[tuple[Reaction, Any, int, Values]] = []
        # Cells where paths from different callers or keys cross, so that what comes out is partly a guess.
        self.crossings: set[int] = set()

    def new_cell(self) -> int:
        return self.new_cells(1)

    def new_cells(self, count: int) -> int:
        """Returns the first of them."""
        self._last_cell += count
        if self._last_cell + 1 >= len(self._held):
            more = count + _SPARE_CELLS
            self._held += [_EMPTY] * more
            for lists in self._targets, self._sources, self._watchers:
                lists.extend([None] * more)
        return self._last_cell - count + 1

    def create(self, cell: int) -> int:
        """Makes the cell the origin of a value."""
        self._arrive(cell, frozenset((cell,)))
        return cell

    def flow(self, source: int, target: int, cause: int = NOTHING) -> None:
        """What `source` holds, `target` may hold. `cause` is the cell whose value showed that, if any."""
        if source >= 0 and target >= 0:
            if sources := self._sources[target]:
                sources += source, cause
            else:
                self._sources[target] = [source, cause]
            if target not in self.crowded:
                if targets := self._targets[source]:
                    targets.append(target)
                else:
                    self._targets[source] = [target]
                if held := self._held[source]:
                    self._arrive(target, held)

    def watch(self, cell: int, reaction: Reaction, argument: object) -> None:
        if cell >= 0:
            if watchers := self._watchers[cell]:
                watchers.append((reaction, argument))
            else:
                self._watchers[cell] = [(reaction, argument)]
            if held := self._held[cell]:
                self._late_watchers.append((reaction, argument, cell, held))

    def unwatch_all(self) -> None:
        self._watchers.clear()

    def _arrive(self, cell: int, values: Values) -> None:
        arriving = self._arriving
        if cell in arriving:
            if len(arriving[cell]) <= self._room:  # or else it is crowded already
                arriving[cell] |= values
        elif self._held[cell] is not values and cell not in self.crowded:
            arriving[cell] = values
            self._queue.append(cell)

    def solve(self) -> None:
        """First in, first out, so that a helper's cells mostly fill up before they pass anything on."""
        queue, late_watchers, pass_on = self._queue, self._late_watchers, self._pass_on
        while queue or late_watchers:
            while late_watchers:
                reaction, argument, cell, known = late_watchers.pop()
                for value in known:
                    reaction(value, cell, argument)
            for _ in range(len(queue)):
                pass_on(queue.popleft())

    def _pass_on(self, cell: int) -> None:
        total = values = self._arriving.pop(cell)
        if held := self._held[cell]:
            if values <= held:
                return
            values -= held
            total |= held
        if len(total) > self.capacity and (len(total) > self._room or not total <= self.kindred):
            self.crowded.add(cell)
            self._held[cell] = _EMPTY
            return
        self._held[cell] = total
        if targets := self._targets[cell]:
            for target in targets:
                self._arrive(target, values)
        if watchers := self._watchers[cell]:
            for reaction, argument in watchers.copy():
                for value in values:
                    reaction(value, cell, argument)

    def trace(self, cells: Iterable[int]) -> set[int]:
        """The cells from which values flow to these without passing a crowded one.

        The values that arrive that way are among them, since each is a cell.
        """
        reached: set[int] = set()
        pending = list(cells)
        while pending:
            cell = pending.pop()
            if self._held[cell] and cell not in reached:
                reached.add(cell)
                pending += self.sources(cell)
        return reached

    def upstream(self, cell: int) -> Iterator[int]:
        """The cells from which values flow to this one, nearest first, through crowded cells too.

        That finds all that is handed to a busy function. It stops at crossings: what a busy function
        returns to one caller says little about what the others gave it.
        """
        reached, order = {cell}, [cell]
        for current in order:
            yield current
            if current not in self.crossings:
                for source in self.sources(current):
                    if source not in reached:
                        reached.add(source)
                        order.append(source)

    def values(self, cell: int) -> Values:
        """Empty if the cell is crowded."""
        return self._held[cell]

    def sources(self, cell: int) -> list[int]:
        """Leaves out the edges that a cell caused before it turned out to be crowded."""
        edges = self._sources[cell] or []
        if len(edges) == 2:  # as for most cells
            return [] if edges[1] in self.crowded else edges[:1]
        if self.crowded.isdisjoint(causes := edges[1::2]):
            return edges[::2]
        return [source for source, cause in zip(edges[::2], causes, strict=True) if cause not in self.crowded]
