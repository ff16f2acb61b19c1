"""What can only be read once the graph is solved: who inherits a hook, and what is a function."""

from namewright.languages.javascript.flow.heap import Call
from namewright.languages.javascript.flow.reader import Reader, rows


def read_inherited_hooks(reader: Reader) -> None:
    """A function that the engine calls also runs on all that inherits from its object."""
    heap, graph = reader.heap, reader.graph
    hooks = [hook for hook in reader.library.hooks if graph.values(hook[2])]
    heirs = heap.heirs() if hooks else {}
    for target, key, hook in hooks:
        family = list(graph.values(target))
        known = set(family)
        for value in family:
            found = set(heirs.get(value, ())) - known
            if value == heap.function_prototype:  # of all functions, those that are asked for the key
                found = {function for function in found if heap.existing_fields({function}, key)}
            known |= found
            family += found
        heap.call(hook, Call(reader.library.either(*family), ()))


def read_thrown_functions(reader: Reader) -> None:
    """Errors crowd the way from `throw` to `catch`. The rare function among them goes past."""
    graph, library = reader.graph, reader.library
    thrown = map(graph.values, graph.sources(library.thrown))
    for function in sorted(
        {value for values in thrown if values <= reader.heap.functions.keys() for value in values}
    ):
        graph.flow(function, library.caught)


def read_comparisons(reader: Reader) -> None:
    """`f < g` compares two texts."""
    cells, values, functions = reader.cells, reader.graph.values, reader.heap.functions.keys()
    comparisons = reader.tree.parent[reader.tree.find("'<'", "'>'", "'<='", "'>='")]
    for sides in rows(cells.of_child(comparisons, "left"), cells.of_child(comparisons, "right")):
        if all(not functions.isdisjoint(values(side)) for side in sides):
            reader.sinks.maybe_text += sides
