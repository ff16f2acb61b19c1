"""Reading path contexts in any of the three formats, whoever wrote them. No pickle is ever opened."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from namewright.errors import NamewrightError
from namewright.features.arrays import Integers
from namewright.files import reporting
from namewright.interop.writers import PATH_CONTEXTS, SPLIT_NAMES, Numbering
from namewright.syntax.tree import Indices

_BLOCK_CHARACTERS = 1 << 22
_LINE = re.compile(r"\S+(?: ++[^\s,]*+,[^\s,]*+,[^\s,]*+)*+")


@dataclass(frozen=True)
class PathFile:
    labels: list[str]
    counts: Integers  # [line]
    contexts: Indices  # [context, 3]: positions in `tokens`, `paths` and `tokens`
    tokens: list[str]
    paths: list[str]

    @cached_property
    def starts(self) -> Integers:
        return self.counts.cumsum() - self.counts

    def __len__(self) -> int:
        return len(self.labels)

    def split_at(self, line: int) -> tuple["PathFile", "PathFile"]:
        def part(lines: slice, contexts: slice) -> PathFile:
            return PathFile(self.labels[lines], self.counts[lines], self.contexts[contexts], self.tokens, self.paths)

        context = self.starts[line]
        return part(slice(line), slice(context)), part(slice(line, None), slice(context, None))


def find_split(data: Path, split: str) -> list[Path]:
    """The files of a split: one for each language. `data` may also be a single file, or code2vec's prefix."""
    if data.is_file():
        return [data]
    name = SPLIT_NAMES.get(split, split)
    if not data.is_dir():
        return [path for suffix in ("c2v", "c2s") if (path := Path(f"{data}.{name}.{suffix}")).is_file()]
    folders = (name, "data") if split == "train" else (name,)
    patterns = (*(f"{folder}/{PATH_CONTEXTS}" for folder in folders), f"*.{name}.c2[vs]")
    for depth in ("", "[!.]*/"):
        if found := sorted(path for pattern in patterns for path in data.glob(depth + pattern)):
            return found
    return []


def read_path_files(files: list[Path]) -> PathFile:
    tokens, paths = Numbering(), Numbering()
    labels: list[str] = []
    counts, contexts = [np.empty(0, np.int64)], [np.empty((0, 3), np.int32)]
    for file in files:
        own_tokens, own_paths, first = Numbering(), Numbering(), len(contexts)
        for block_labels, block_counts, fields in _blocks(file):
            parts = (own_tokens.of(fields[::3]), own_paths.of(fields[1::3]), own_tokens.of(fields[2::3]))
            labels += block_labels
            counts.append(block_counts)
            contexts.append(np.column_stack(parts).astype(np.int32) - 1)
        token_texts, path_texts = _resolved(file, [*own_tokens], [*own_paths])
        token_ids, path_ids = tokens.of(token_texts) - 1, paths.of(path_texts) - 1
        for block in contexts[first:]:
            block[:, ::2], block[:, 1] = token_ids[block[:, ::2]], path_ids[block[:, 1]]
    if not labels:
        raise NamewrightError(f"{files[0]}: holds no lines")
    return PathFile(labels, np.concatenate(counts), np.concatenate(contexts), [*tokens], [*paths])


def _blocks(file: Path) -> Iterator[tuple[list[str], Integers, list[str]]]:
    """Labels, the number of contexts on each line, and all their fields."""
    number = 0
    with reporting(file), file.open(encoding="utf-8-sig", errors="replace") as stream:
        while block := stream.readlines(_BLOCK_CHARACTERS):
            labels, counts, fields = [], [], []
            for line in block:
                number += 1
                if not (line := line.strip()):
                    continue
                if not _LINE.fullmatch(line):
                    raise NamewrightError(f"{file}:{number}: not a label and then contexts like token,path,token")
                label, *contexts = line.split()
                labels.append(label)
                counts.append(len(contexts))
                fields += contexts
            yield labels, np.array(counts, np.int64), ",".join(fields).split(",") if fields else []


def _resolved(file: Path, tokens: list[str], paths: list[str]) -> tuple[list[str], list[str]]:
    """What astminer's numbers stand for, if its tables are there. Numbers differ from one run to the next."""
    folder = next((above for above in file.absolute().parents[:2] if (above / "node_types.csv").is_file()), None)
    if folder is None or file.suffix != ".c2s":
        return tokens, paths
    types = _table(folder / "node_types.csv")
    try:
        if (folder / "paths.csv").is_file():
            token_table, path_table = _table(folder / "tokens.csv"), _table(folder / "paths.csv")
            tokens, paths = [token_table[one] for one in tokens], [path_table[one] for one in paths]
        return tokens, ["|".join([types[step] for step in path.replace("|", " ").split()]) for path in paths]
    except KeyError as error:
        raise NamewrightError(f"{file}: the tables in {folder} have no id {error}") from None


def _table(path: Path) -> dict[str, str]:
    with reporting(path), path.open(encoding="utf-8-sig", errors="replace") as stream:
        return dict(line.rstrip("\n").partition(",")[::2] for line in stream)
