"""From source files to a folder of path contexts or trees, with one subfolder for each language."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from namewright.corpus import store
from namewright.corpus.draft import Draft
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
from namewright.workers import Progress, Workers, no_progress

KIND = "paths"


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
    jobs: Workers = None,
    progress: Progress = no_progress,
) -> FunctionReport:
    """A language's earlier result is replaced only once the new one is whole."""
    report, unopened = FunctionReport(), Problems()  # apart, or their order would depend on the workers
    parcels = feed.parcels(unopened)
    if feed.source.resolve().is_relative_to(output.resolve()):
        raise NamewrightError(f"{output}: holds the input; choose another folder")
    draft = Draft(output, KIND, MINING_VERSION)
    writers: dict[str, Writer] = {}
    with reporting(output), ExitStack() as files:
        for result in draft.journal.results(partial(_mine, mining, storage), parcels, jobs):
            split = result.parcel.split
            progress(result.parcel.project, result.parcel.done)
            report.problems.extend(result.problems)
            for name, pieces in result.pieces.items():
                writer = writers.get(name) or _writer(draft.files / name, mining, storage, files)
                writers[name] = writer
                report.functions[split] += sum(_write(writer, split, piece) for piece in pieces)
        for writer in writers.values():
            writer.close()
    report.problems.extend(unopened)
    if not writers:
        draft.discard()
        raise report.nothing_found(feed.source)
    folders = _withdraw(output, draft, writers)
    settings = {"extractor": MINING_VERSION, "mining": asdict(mining), "storage": asdict(storage)}
    draft.publish({"folders": folders | dict.fromkeys(writers, settings), **vars(report.problems)})
    return report


def _withdraw(output: Path, draft: Draft, names: Collection[str]) -> dict[str, Any]:
    """Gives the settings of the subfolders that stay. The index never tells old settings of a new one."""
    index = store.read_index(output, KIND) if (output / f"{KIND}.json").exists() else {"folders": {}}
    staying = {name: settings for name, settings in index["folders"].items() if name not in names}
    for name in names:
        draft.set_aside(name)
    if staying != index["folders"]:
        store.write_index(output, KIND, index | {"folders": staying})
    return staying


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
