"""From a corpus of source files to a dataset of bundles and their graphs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from namewright.corpus import store
from namewright.corpus.bundles import Bundle, Files, make_bundles
from namewright.corpus.draft import Draft
from namewright.corpus.esbuild import JSX_MODES, find_esbuild, lower
from namewright.corpus.feed import sample
from namewright.corpus.manifest import SplitBy
from namewright.corpus.scoped import make_examples
from namewright.corpus.shards import Example, SplitWriter
from namewright.corpus.toolchains import republish, require_packages
from namewright.errors import SourceSyntaxError
from namewright.features.arrays import hash_text, mix
from namewright.features.front_end import FRONT_END
from namewright.features.graph import EXTRACTOR_VERSION, build_graph
from namewright.features.labels import describe
from namewright.languages.javascript.binder import bind
from namewright.languages.javascript.functions import JAVASCRIPT, TYPESCRIPT
from namewright.languages.language import Language
from namewright.languages.registry import language_of
from namewright.syntax.parse import parse
from namewright.workers import Progress, Workers, no_progress

_TENTHS = ("test", "valid", *["train"] * 8)

_SCRIPTS = {JAVASCRIPT.name, TYPESCRIPT.name}

Made = TypeVar("Made")
MakeFiles = Callable[[str, dict[str, str], dict[str, str]], Iterator[Made]]


@dataclass(frozen=True)
class Selection:
    """The part of a corpus to take."""

    project_megabytes: float | None = None  # of each training project
    split_by: SplitBy = "owner"  # by file, the training projects alone are dealt out anew
    languages: Collection[Language] = (JAVASCRIPT, TYPESCRIPT)
    toolchains: Path | None = None  # the folder of the packages that republish some of each training project


@dataclass
class ExtractionReport:
    bindings: Counter[str] = field(default_factory=Counter)  # by split
    rejected: dict[str, str] = field(default_factory=dict)  # the cause, by project and path


class _Project(NamedTuple):
    """It carries its file, so that a worker needs no access to the corpus."""

    name: str
    split: str
    path: Path
    content: bytes


@dataclass(frozen=True)
class Extraction:
    """A corpus's bundles."""

    corpus: Path
    selection: Selection = field(default_factory=Selection)
    esbuild: Path | None = None
    jobs: Workers = None
    progress: Progress = no_progress

    def begin(
        self,
        output: Path,
        kind: str,
        make: Callable[[str, Bundle], Made],
        report: ExtractionReport,
        make_files: MakeFiles[Made] | None = None,
    ) -> tuple[Draft, Iterator[tuple[str, str, Made]]]:
        """The folder to fill, and for each bundle: its split, its project, and what `make` gives.

        Bad input fails before `output` is touched. The languages that have no bundles go to `make_files`.
        """
        projects = store.read_index(self.corpus, "corpus")["projects"]
        if self.selection.split_by == "file":
            projects = [project for project in projects if project["split"] == "train"]
        names = {language.name for language in self.selection.languages}
        projects = [project for project in projects if names.intersection(project.get("languages", names))]
        has_scripts = any(
            _SCRIPTS.intersection(names, project.get("languages", names)) for project in projects
        )
        selection = self.selection
        if selection.toolchains:
            require_packages(selection.toolchains)
            selection = replace(selection, toolchains=selection.toolchains.absolute())
        esbuild = find_esbuild(self.esbuild) if has_scripts else ""
        work = partial(_extract_project, selection, esbuild, make, make_files)
        draft = Draft(output, kind, FRONT_END)
        draft.remove_earlier_result()

        def results() -> Iterator[tuple[str, str, Made]]:
            for number, (made, rejected) in enumerate(
                draft.journal.results(work, map(self._loaded, projects), self.jobs)
            ):
                name = projects[number]["name"]
                self.progress(name, number / len(projects))
                report.rejected.update((f"{name}: {path}", cause) for path, cause in rejected.items())
                yield from made

        return draft, results()

    def _loaded(self, project: dict[str, str]) -> _Project:
        path = self.corpus / project["file"]
        return _Project(project["name"], project["split"], path, store.read_bytes(path))


def extract_dataset(extraction: Extraction, output: Path) -> ExtractionReport:
    report = ExtractionReport()
    draft, examples = extraction.begin(output, "dataset", _with_example, report, make_examples)
    writers: dict[str, SplitWriter] = {}
    for split, project, (bundle, example) in examples:
        if len(example.graph):
            writers.setdefault(split, SplitWriter(draft.files / split)).add(project, bundle, example)
            report.bindings[split] += len(example.graph)
    splits = {split: writer.index for split, writer in writers.items()}
    draft.publish({"extractor": EXTRACTOR_VERSION, "rejected": report.rejected, "splits": splits})
    return report


def _extract_project(
    selection: Selection,
    esbuild: str,
    make: Callable[[str, Bundle], Made],
    make_files: MakeFiles[Made] | None,
    project: _Project,
) -> tuple[list[tuple[str, str, Made]], dict[str, str]]:
    by_language = _files_of(project, selection)
    scripts, jsx = by_language.pop(Bundle.language, {}), JSX_MODES[hash_text(project.name) % len(JSX_MODES)]
    lowered = lower(scripts, esbuild and _own_esbuild(esbuild), jsx)
    made = []
    for (split, part), files in _dealt(lowered.files, project, selection).items():
        bundles = [*make_bundles(files, lowered.rejected)]
        if split == "train" and selection.toolchains:
            require_packages(selection.toolchains)  # this may be another machine
            bundles += republish(part, files, selection.toolchains)
        for number, bundle in enumerate(bundles):
            try:
                made.append((split, part, make(part, bundle)))
            except SourceSyntaxError as error:
                lowered.rejected[f"bundle {number} of {part}"] = error.cause
    for language, texts in by_language.items():
        for (split, part), files in _dealt(texts, project, selection).items():
            made += [
                (split, part, one)
                for one in (make_files(language, files, lowered.rejected) if make_files else ())
            ]
    return made, lowered.rejected


@cache
def _own_esbuild(callers: str) -> str:
    """A worker on another machine may have it elsewhere."""
    return find_esbuild(Path(callers) if Path(callers).exists() else None)


def _files_of(project: _Project, selection: Selection) -> dict[str, dict[str, str]]:
    """By language and path."""
    files = store.parse_json(project.path, project.content)["files"]
    files = {path: text for path, text in files.items() if language_of(path) in selection.languages}
    is_thinned = project.split == "train" and selection.project_megabytes
    by_language: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for path in sample(files, selection.project_megabytes) if is_thinned else files:
        if language := language_of(path):
            by_language[Bundle.language if language.name in _SCRIPTS else language.name][path] = files[path]
    return by_language


def _dealt(
    files: dict[str, str], project: _Project, selection: Selection
) -> dict[tuple[str, str], dict[str, str]]:
    """By split and project. Each tenth is a project of its own, so that training meets what testing will."""
    name = project.name
    parts: defaultdict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for path, code in files.items():
        tenth = int(mix(name, path)[0]) % len(_TENTHS)
        by_file = _TENTHS[tenth], f"{name} {tenth}"
        parts[by_file if selection.split_by == "file" else (project.split, name)][path] = code
    return parts


def _with_example(project: str, bundle: Bundle) -> tuple[Bundle | Files, Example]:
    return bundle, make_example(bundle)


def make_example(bundle: Bundle) -> Example:
    """Reads the bundle just as `recover` reads its input."""
    tree = parse(bundle.code.encode())
    bindings = bind(tree, "script")
    names, scored = bundle.answers(bindings)
    return Example(build_graph(tree, bindings)[0], describe(names), np.array(scored, bool))
