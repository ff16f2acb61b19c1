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
    """A language's earlier result is replaced only once the new one is whole."""
    report = FunctionReport()
    parcels = feed.parcels(report.problems)
    if feed.source.resolve().is_relative_to(output.resolve()):
        raise NamewrightError(f"{output}: holds the input; choose another folder")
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
        folders = store.read_index(output, KIND)["folders"] if (output / f"{KIND}.json").exists() else {}
        for name in writers:
            shutil.rmtree(output / name, ignore_errors=True)
            (draft / name).rename(output / name)
            folders[name] = {
                "extractor": MINING_VERSION,
                "mining": asdict(mining),
                "storage": asdict(storage),
            }
    store.write_index(output, KIND, {"folders": folders, **vars(report.problems)})
    return report


def mining_of(files: list[Path]) -> Mining | None:
    """How these files of paths were mined, if `extract_paths` wrote them."""
    found = [*map(_mining_of, files)]
    if any(mining != found[0] for mining in found):
        raise NamewrightError(f"{', '.join(map(str, files))}: were mined with different settings")
    return found[0]


def _mining_of(file: Path) -> Mining | None:
    for folder in file.resolve().parents[:2]:
        if store.holds(folder.parent, KIND) and (
            settings := store.read_index(folder.parent, KIND)["folders"].get(folder.name)
        ):
            if settings["extractor"] != MINING_VERSION:
                raise NamewrightError(f"{folder}: made by another extractor; run `namewright extract` again")
            return Mining(**settings["mining"])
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
