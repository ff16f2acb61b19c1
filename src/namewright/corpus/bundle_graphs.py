"""The knowledge graphs of a corpus's bundles, and writing them in Nice2Predict's format."""

from contextlib import ExitStack
from pathlib import Path

import numpy as np

from namewright.corpus.bundles import Bundle
from namewright.corpus.extract import Extraction, ExtractionReport
from namewright.corpus.kinds import graph_file
from namewright.corpus.manifest import SPLITS
from namewright.features.front_end import FRONT_END, knowledge_graph
from namewright.features.graph import build_graph
from namewright.features.knowledge import KnowledgeGraph
from namewright.files import reporting
from namewright.interop.nice2predict import graph_line
from namewright.languages.javascript.binder import bind
from namewright.syntax.parse import parse


def bundle_graph(project: str, bundle: Bundle) -> KnowledgeGraph:
    """Imports are left out: they are not scored, and no bundle shows their names."""
    tree = parse(bundle.code.encode())
    bindings = bind(tree, "script")
    names, scored = bundle.answers(bindings)
    nothing_known = np.zeros(len(bindings), bool)
    return knowledge_graph(
        *build_graph(tree, bindings), bindings, names, nothing_known, np.flatnonzero(scored), project
    )


def _line_of(project: str, bundle: Bundle) -> tuple[int, bytes]:
    graph = bundle_graph(project, bundle)
    return len(graph.unknown), graph_line(graph)


def extract_graphs(extraction: Extraction, output: Path) -> ExtractionReport:
    report = ExtractionReport()
    draft, lines = extraction.begin(output, "graphs", _line_of, report)
    with reporting(output), ExitStack() as files:
        streams = {split: files.enter_context(graph_file(draft.files, split).open("wb")) for split in SPLITS}
        for split, _, (count, line) in lines:
            if count:
                streams[split].write(line)
                report.bindings[split] += count
    draft.publish({"front_end": FRONT_END, "rejected": report.rejected})
    return report
