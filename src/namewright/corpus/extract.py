"""From a corpus of source files to a dataset of bundles and their graphs."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from namewright.corpus import store
from namewright.corpus.bundles import Bundle, make_bundles
from namewright.corpus.esbuild import JSX_MODES, find_esbuild, lower
from namewright.corpus.shards import Example, SplitWriter
from namewright.errors import SourceSyntaxError
from namewright.features.arrays import hash_text
from namewright.features.graph import EXTRACTOR_VERSION, build_graph
from namewright.features.labels import describe
from namewright.languages.javascript.binder import bind
from namewright.sources import DIALECTS
from namewright.syntax.parse import parse
from namewright.workers import Progress, in_processes, no_progress


@dataclass
class ExtractionReport:
    bindings: Counter[str] = field(default_factory=Counter)  # by split
    rejected: dict[str, str] = field(default_factory=dict)  # the cause, by project and path


def extract_dataset(
    corpus: Path,
    output: Path,
    *,
    esbuild: Path | None = None,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> ExtractionReport:
    projects = store.read_index(corpus, "corpus")["projects"]
    work = partial(_extract_project, corpus, find_esbuild(esbuild))
    store.begin(output, "dataset")
    report = ExtractionReport()
    writers: dict[str, SplitWriter] = {}
    for number, (examples, rejected) in enumerate(in_processes(work, projects, jobs)):
        name, split = projects[number]["name"], projects[number]["split"]
        progress(name, number / len(projects))
        report.rejected.update((f"{name}: {path}", cause) for path, cause in rejected.items())
        for bundle, example in examples:
            writers.setdefault(split, SplitWriter(output / split)).add(name, bundle, example)
            report.bindings[split] += len(example.graph)
    splits = {split: writer.index for split, writer in writers.items()}
    store.write_index(
        output, "dataset", {"extractor": EXTRACTOR_VERSION, "rejected": report.rejected, "splits": splits}
    )
    return report


def _extract_project(
    corpus: Path, esbuild: str, project: dict[str, str]
) -> tuple[list[tuple[Bundle, Example]], dict[str, str]]:
    files = store.read_json(corpus / project["file"])["files"]
    scripts = {path: text for path, text in files.items() if path.endswith(tuple(DIALECTS))}
    lowered = lower(scripts, esbuild, JSX_MODES[hash_text(project["name"]) % len(JSX_MODES)])
    examples = []
    for number, bundle in enumerate(make_bundles(lowered.files, lowered.rejected)):
        try:
            example = make_example(bundle)
        except SourceSyntaxError as error:
            lowered.rejected[f"bundle {number}"] = error.cause
            continue
        if len(example.graph):
            examples.append((bundle, example))
    return examples, lowered.rejected


def make_example(bundle: Bundle) -> Example:
    """Reads the bundle just as `recover` reads its input."""
    tree = parse(bundle.code.encode())
    bindings = bind(tree, "script")
    names, scored = bundle.answers(bindings)
    return Example(build_graph(tree, bindings)[0], describe(names), np.array(scored, bool))
