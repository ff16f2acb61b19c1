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
_SPACES = re.compile(" +")
_ID = re.compile(r"[0-9]{1,8}+")
_LINE, _NUMBERED_LINE = (
    re.compile(rf"[^ ]++(?: ++{part},{part},{part})*+") for part in ("[^ ,]*+", _ID.pattern)
)


@dataclass(frozen=True)
class PathFile:
    labels: list[str]
    counts: Integers  # [line]
    contexts: Indices  # [context, 3]: positions in `tokens`, `paths` and `tokens`
    tokens: list[str]
    paths: list[str]

    @cached_property
    def starts(self) -> Integers:
        return np.asarray(self.counts.cumsum() - self.counts)

    def __len__(self) -> int:
        return len(self.labels)

    def split_at(self, line: int) -> tuple["PathFile", "PathFile"]:
        def part(lines: slice, contexts: slice) -> PathFile:
            return PathFile(
                self.labels[lines], self.counts[lines], self.contexts[contexts], self.tokens, self.paths
            )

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
    counts: list[Integers] = []
    contexts = [np.empty((0, 3), np.int32)]
    for file in files:
        folder = _folder_of_tables(file)
        is_numbered = folder is not None and (folder / "paths.csv").is_file()
        own_tokens, own_paths, blocks = Numbering(), Numbering(), []
        for block_labels, block_counts, text in _blocks(file, _NUMBERED_LINE if is_numbered else _LINE):
            labels += block_labels
            counts.append(block_counts)
            if is_numbered:
                blocks.append(np.fromstring(text, np.int32, sep=",").reshape(-1, 3))
            elif fields := text.split(",")[:-1]:
                parts = (own_tokens.of(fields[::3]), own_paths.of(fields[1::3]), own_tokens.of(fields[2::3]))
                blocks.append(np.column_stack(parts).astype(np.int32))
        token_texts, path_texts = dict(enumerate(own_tokens, 1)), dict(enumerate(own_paths, 1))
        if folder:
            if is_numbered:
                token_texts, path_texts = _table(folder / "tokens.csv"), _table(folder / "paths.csv")
            path_texts = _with_type_names(path_texts, folder / "node_types.csv")
        token_ids, path_ids = _renumbering(token_texts, tokens), _renumbering(path_texts, paths)
        for block in blocks:
            block[:, ::2], block[:, 1] = (
                token_ids.take(block[:, ::2], mode="clip"),
                path_ids.take(block[:, 1], mode="clip"),
            )
            if (block < 0).any():
                raise NamewrightError(f"{file}: has an id that the tables in {folder} lack")
        contexts += blocks
    if not any(map(len, contexts)):
        raise NamewrightError(f"{files[0]}: holds no path contexts")
    return PathFile(labels, np.concatenate(counts), np.concatenate(contexts), [*tokens], [*paths])


def _blocks(file: Path, line_pattern: re.Pattern[str]) -> Iterator[tuple[list[str], Integers, str]]:
    """Labels, the number of contexts on each line, and all their fields with a comma after each."""
    number = 0
    with reporting(file), file.open(encoding="utf-8-sig", errors="replace") as stream:
        while block := stream.readlines(_BLOCK_CHARACTERS):
            labels, counts, texts = [], [], []
            for line in map(str.strip, block):
                number += 1
                if not line:
                    continue
                if not line_pattern.fullmatch(line):
                    raise NamewrightError(
                        f"{file}:{number}: not a label and then contexts like token,path,token"
                    )
                label, _, text = (_SPACES.sub(" ", line) if "  " in line else line).partition(" ")
                labels.append(label)
                counts.append(text.count(",") // 2)
                texts.append(text and f"{text} ")
            yield labels, np.array(counts, np.int64), "".join(texts).replace(" ", ",")


def _folder_of_tables(file: Path) -> Path | None:
    """astminer's numbers differ from one run to the next, so a model knows what they stand for."""
    folders = file.absolute().parents[:2] if file.suffix == ".c2s" else ()
    return next((folder for folder in folders if (folder / "node_types.csv").is_file()), None)


def _renumbering(texts: dict[int, str], numbering: Numbering) -> Integers:
    """By a file's own id, with -1 for the ids that it lacks and for one past the last."""
    ids = np.full(max(texts, default=0) + 2, -1, np.int32)
    ids[[*texts]] = numbering.of(texts.values()) - 1
    return ids


def _with_type_names(paths: dict[int, str], table: Path) -> dict[int, str]:
    name_of = {str(number): name for number, name in _table(table).items()}.__getitem__
    try:
        return {
            number: "|".join(map(name_of, path.replace("|", " ").split())) for number, path in paths.items()
        }
    except KeyError as error:
        raise NamewrightError(f"{table}: has no id {error}") from None


def _table(path: Path) -> dict[int, str]:
    with reporting(path), path.open(encoding="utf-8-sig", errors="replace") as stream:
        rows = (line.rstrip("\n").partition(",") for line in stream)
        return {int(key): text for key, _, text in rows if _ID.fullmatch(key)}
