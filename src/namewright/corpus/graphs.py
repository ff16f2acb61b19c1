"""Knowledge graphs for training and measuring: from Nice2Predict's files, or from a dataset's bundles."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import cast

from namewright.corpus import store
from namewright.corpus.kinds import graph_file, kind_of_data
from namewright.errors import NamewrightError
from namewright.features.knowledge import KnowledgeGraph
from namewright.interop.nice2predict import read_graphs


def has_split(data: Path, split: str) -> bool:
    if kind_of_data(data) == "variables":
        return split in store.read_index(data, "dataset")["splits"]
    return graph_file(data, split).is_file() and graph_file(data, split).stat().st_size > 0


def graphs_of(data: Path, split: str) -> Iterator[KnowledgeGraph]:
    """Those with a node to name. A single file stands for any split."""
    graphs: Iterable[KnowledgeGraph]
    if data.is_file():
        graphs = read_graphs(data)
    elif (kind := kind_of_data(data)) == "variables":
        # These bring all of `recover`, which files of graphs do without.
        from namewright.corpus.bundle_graphs import bundle_graph
        from namewright.corpus.bundles import Bundle
        from namewright.corpus.shards import Split

        bundles = Split(data, split, Bundle.language)
        graphs = map(bundle_graph, bundles.projects, cast(Iterator[Bundle], bundles.bundles()))
    elif kind == "graphs":
        graphs = read_graphs(data := graph_file(data, split))
    else:
        raise NamewrightError(
            f"{data}: holds {kind}, and this needs Nice2Predict's graphs or a dataset of variables"
        )
    is_empty = True
    for graph in graphs:
        if len(graph.unknown):
            is_empty = False
            yield graph
    if is_empty:
        raise NamewrightError(f"{data}: has no graph with a node to name")
