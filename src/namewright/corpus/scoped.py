"""The variables of Python, Java, C# and C, which are learned from files as they were written."""

from collections.abc import Iterator

import numpy as np

from namewright.corpus.bundles import Files
from namewright.corpus.shards import Example
from namewright.errors import SourceSyntaxError
from namewright.features.convention import as_learned
from namewright.features.graph import Graph, build_graph, side_by_side
from namewright.features.labels import describe
from namewright.features.translation import is_nameable
from namewright.languages.reading import read_program
from namewright.predict.windows import WINDOW


def make_examples(
    language: str, files: dict[str, str], rejected: dict[str, str]
) -> Iterator[tuple[Files, Example]]:
    """Most files have too few variables to fill a window, so several share an example."""
    texts: dict[str, str] = {}
    graphs: list[Graph] = []
    names: list[str] = []
    scored: list[bool] = []
    for position, (path, text) in enumerate(files.items(), 1):
        try:
            tree, bindings, *_ = read_program(text.encode(), language, path)
        except SourceSyntaxError as error:
            rejected[path] = f"line {error.line}: {error.cause}"
        else:
            if (nameable := is_nameable(tree, bindings)).any():
                texts[path] = text
                graphs.append(build_graph(tree, bindings)[0])
                names += (as_learned(name, tree.grammar) for name in bindings.names)
                scored += nameable.tolist()
        if graphs and (len(names) >= WINDOW or position == len(files)):
            yield (
                Files(language, texts, names),
                Example(side_by_side(graphs), describe(names), np.array(scored)),
            )
            texts, graphs, names, scored = {}, [], [], []
