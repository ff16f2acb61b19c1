"""From source files to a folder of path contexts or trees, with one subfolder for each language."""

import shutil
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path

from namewright.corpus import store
from namewright.corpus.feed import Feed, Parcel
from namewright.corpus.functions import FunctionReport
from namewright.errors import NamewrightError
from namewright.files import reporting
from namewright.interop.writers import (
    AstminerWriter,
    Code2seqWriter,
    Code2vecWriter,
    Storage,
    Writer,
    tree_lines,
)
from namewright.languages.forest import Problems
from namewright.languages.registry import LANGUAGES
from namewright.mining.miner import Mined, label_trees
from namewright.mining.settings import MINING_VERSION, Mining
from namewright.workers import Progress, in_processes, no_progress

KIND = "paths"
_DRAFT = ".draft"


@dataclass
class _Result:
    parcel: Parcel  # without its files
    pieces: defaultdict[str, list[Mined | str]] = field(
        default_factory=lambda: defaultdict(list)
    )  # by folder
    problems: Problems = field(default_factory=Problems)


def extract_paths(
    feed: Feed,
    output: Path,
    mining: Mining,
    storage: Storage,
    *,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> FunctionReport:
    """An earlier result in `output` is replaced only once the new one is whole."""
    report = FunctionReport()
    parcels = feed.parcels(report.problems)
    store.claim(output, KIND)
    draft = output / _DRAFT
    writers: dict[str, Writer] = {}
    with reporting(output), ExitStack() as cleaning:
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        cleaning.callback(shutil.rmtree, draft)
        with ExitStack() as files:
            for result in in_processes(partial(_mine, mining, storage), parcels, jobs):
                split = result.parcel.split
                progress(result.parcel.project, result.parcel.done)
                report.problems.extend(result.problems)
                for name, pieces in result.pieces.items():
                    writer = writers.get(name) or _writer(draft / name, mining, storage, files)
                    writers[name] = writer
                    report.functions[split] += sum(_write(writer, split, piece) for piece in pieces)
            for writer in writers.values():
                writer.close()
        if not writers:
            raise report.nothing_found(feed.source)
        store.begin(output, KIND)
        for name in (language.suffix[1:] for language in LANGUAGES.values()):
            shutil.rmtree(output / name, ignore_errors=True)
            if name in writers:
                (draft / name).rename(output / name)
    settings = {"extractor": MINING_VERSION, "mining": asdict(mining), "storage": asdict(storage)}
    store.write_index(output, KIND, {**settings, "labels": report.functions, **vars(report.problems)})
    return report


def mining_of(data: Path) -> Mining | None:
    """How a file or folder of paths was mined, if `extract_paths` wrote it."""
    for folder in (data.absolute(), *data.absolute().parents[:3]):
        if store.holds(folder, KIND):
            index = store.read_index(folder, KIND)
            if index["extractor"] != MINING_VERSION:
                raise NamewrightError(f"{folder}: made by another extractor; run `namewright extract` again")
            return Mining(**index["mining"])
    return None


def _writer(folder: Path, mining: Mining, storage: Storage, files: ExitStack) -> Writer:
    if storage.format == "c2v":
        return Code2vecWriter(folder, storage, files, mining.contexts)
    kind = {"c2s": AstminerWriter, "code2seq": Code2seqWriter, "json-ast": Writer}[storage.format]
    return kind(folder, storage, files)


def _write(writer: Writer, split: str, piece: Mined | str) -> int:
    if isinstance(piece, str):
        writer.split_stream(split, "asts.jsonl").write(piece)
        return 1
    writer.add(split, piece)
    return len(piece.labels)


def _mine(mining: Mining, storage: Storage, parcel: Parcel) -> _Result:
    result = _Result(parcel._replace(files=[]))
    for labelled in label_trees(parcel.files, mining, result.problems):
        if labelled.subjects:
            pieces = tree_lines(labelled) if storage.format == "json-ast" else labelled.mine()
            result.pieces[labelled.language.suffix[1:]].extend(pieces)
    return result
