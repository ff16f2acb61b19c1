"""A dataset of functions: their names and contexts, in one flat file per array, read by memory map."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from namewright.corpus import store
from namewright.corpus.draft import Draft
from namewright.corpus.feed import UNSPLIT, Feed, Parcel
from namewright.errors import NamewrightError
from namewright.features.function_context import CONTEXT_VERSION, Contexts, describe_functions
from namewright.languages.forest import Problems, SourceFile, read_forests
from namewright.syntax.tree import where
from namewright.workers import Progress, Workers, no_progress

KIND = "functions"


@dataclass
class FunctionReport:
    functions: Counter[str] = field(default_factory=Counter)  # by split
    problems: Problems = field(default_factory=Problems)

    def nothing_found(self, source: Path) -> NamewrightError:
        unread = self.problems.unread
        cause = f"; {len(unread):,} did not parse, such as {unread[0]}" if unread else ""
        return NamewrightError(f"{source}: its files hold nothing to extract{cause}")


@dataclass
class _Piece:
    split: str
    project: str
    language: str
    names: list[str]
    contexts: Contexts
    spellings: list[str]


def extract_functions(
    feed: Feed, output: Path, *, jobs: Workers = None, progress: Progress = no_progress
) -> FunctionReport:
    report, unopened = FunctionReport(), Problems()  # apart, or their order would depend on the workers
    parcels = _held_out(replace(feed, without_tests=True).parcels(unopened))
    draft = Draft(output, KIND, CONTEXT_VERSION)
    draft.remove_earlier_result()
    ids: defaultdict[str, int] = defaultdict(lambda: len(ids))
    splits: dict[str, dict[str, Any]] = {}
    for pieces, problems, project, done in draft.journal.results(_describe, parcels, jobs):
        progress(project, done)
        report.problems.extend(problems)
        for piece in pieces:
            renumbered = np.array([ids[word] for word in piece.spellings], np.int32)[piece.contexts.words]
            names = np.frombuffer("".join(f"{name}\n" for name in piece.names).encode(), np.uint8)
            arrays = {**vars(replace(piece.contexts, words=renumbered)), "names": names}
            index = splits.setdefault(piece.split, {"arrays": {}, "runs": []})
            store.append_arrays(draft.files / piece.split, arrays, index["arrays"])
            index["runs"].append([piece.project, piece.language, len(piece.names)])
            report.functions[piece.split] += len(piece.names)
    report.problems.extend(unopened)
    if not splits:
        draft.discard()
        raise report.nothing_found(feed.source)
    store.write_compressed(draft.files / "words.json.gz", [*ids])
    draft.publish({"extractor": CONTEXT_VERSION, **vars(report.problems), "splits": splits})
    return report


def _held_out(parcels: Iterator[Parcel]) -> Iterator[Parcel]:
    """Of an input without splits, the second file and every tenth after it serve for validation."""
    numbers = count()
    for parcel in parcels:
        if parcel.split != UNSPLIT:
            yield parcel
            continue
        files: dict[str, list[SourceFile]] = {"train": [], "valid": []}
        for file, number in zip(parcel.files, numbers, strict=False):
            files["valid" if number % 10 == 1 else "train"].append(file)
        yield from (parcel._replace(split=split, files=some) for split, some in files.items())


def _describe(parcel: Parcel) -> tuple[list[_Piece], Problems, str, float]:
    pieces, problems = [], Problems()
    for forest in read_forests(parcel.files, problems):
        if names := [forest.names[function] for function in where(forest.is_scored)]:
            described = describe_functions(forest, forest.is_scored)
            language = forest.language.name
            pieces.append(
                _Piece(parcel.split, parcel.project, language, names, described.contexts, described.spellings)
            )
    return pieces, problems, parcel.project, parcel.done


class FunctionSplit:
    def __init__(self, dataset: Path, name: str) -> None:
        index = store.read_index(dataset, KIND)
        if index["extractor"] != CONTEXT_VERSION:
            raise NamewrightError(f"{dataset}: made by another extractor; run `namewright extract` again")
        if name not in index["splits"]:
            raise NamewrightError(f"{dataset}: has no {name} split")
        layouts, runs = index["splits"][name]["arrays"], index["splits"][name]["runs"]
        arrays = {part: store.map_array(dataset / name, part, layouts[part]) for part in layouts}
        self.contexts = Contexts(**{part.name: arrays[part.name] for part in fields(Contexts)})
        self.names: list[str] = arrays["names"].tobytes().decode().split("\n")[:-1]
        self.spellings: list[str] = store.read_json(dataset / "words.json.gz")
        projects, languages, lengths = zip(*runs, strict=True)
        self.projects = np.repeat(np.unique(projects, return_inverse=True)[1], lengths)
        self.languages = np.repeat(np.array(languages, object), lengths)

    def __len__(self) -> int:
        return len(self.names)
