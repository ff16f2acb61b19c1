"""Writing mined paths and trees as astminer and code2vec do. One writer serves one language."""

import json
import pickle
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Literal

import numpy as np
from numpy.typing import NDArray

from namewright.features.arrays import Integers
from namewright.mining.miner import Labelled, Mined
from namewright.mining.spelling import EMPTY, HIDDEN_NAME, split_token

Format = Literal["c2s", "code2seq", "c2v", "json-ast"]

PATH_CONTEXTS = "path_contexts.c2s"
SPLIT_NAMES = {"valid": "val"}  # where theirs differ from ours
_CODE2VEC_CAPS = (1_301_136, 911_417, 261_245)  # tokens, paths and labels


@dataclass(frozen=True)
class Storage:
    format: Format = "c2s"
    max_tokens: int | None = None  # c2s: contexts with a rarer token or path are left out
    max_paths: int | None = None
    numbered_nodes: bool = False  # code2seq


class Numbering(defaultdict[str, int]):
    """Ids from 1, in order of first use."""

    def __missing__(self, key: str) -> int:
        self[key] = number = len(self) + 1
        return number

    def of(self, keys: Iterable[str]) -> Integers:
        return np.fromiter(map(self.__getitem__, keys), np.int64)


class Writer:
    """Its folder is a draft until `close` has run."""

    def __init__(self, folder: Path, storage: Storage, files: ExitStack) -> None:
        self.folder, self.storage, self._files = folder, storage, files
        self._streams: dict[Path, IO[str]] = {}

    def stream(self, path: Path) -> IO[str]:
        if path not in self._streams:
            path.parent.mkdir(parents=True, exist_ok=True)
            stream = path.open("w", encoding="utf-8", errors="replace", newline="\n")
            self._streams[path] = self._files.enter_context(stream)
        return self._streams[path]

    def split_stream(self, split: str, name: str) -> IO[str]:
        return self.stream(self.folder / SPLIT_NAMES.get(split, split) / name)

    def write_table(self, name: str, column: str, rows: Iterable[tuple[int, str]]) -> None:
        stream = self.stream(self.folder / f"{name}.csv")
        stream.write(f"id,{column}\n")
        stream.writelines(f"{number},{text}\n" for number, text in rows)

    def add(self, split: str, mined: Mined) -> None:
        raise NotImplementedError

    def close(self) -> None:
        """Writes what needs the whole input."""


def _lines(
    labels: list[str], counts: Integers, fields: Sequence[object], field: str, padded: int = 0
) -> Iterator[str]:
    """`fields` has three entries a context."""
    triple, end = f" {field},{field},{field}", 0
    for label, count in zip(labels, counts.tolist(), strict=True):
        start, end = end, end + 3 * count
        yield f"{label}{triple * count % tuple(fields[start:end])}{' ' * (padded - count)}\n"


def _spelled(mined: Mined, paths: list[str]) -> list[object]:
    texts = np.array([*mined.tokens, *paths], object)
    fields: list[object] = texts[(mined.contexts + np.array([0, len(mined.tokens), 0])).ravel()].tolist()
    return fields


class AstminerWriter(Writer):
    """Numbers, with tables of what they stand for."""

    def __init__(self, folder: Path, storage: Storage, files: ExitStack) -> None:
        super().__init__(folder, storage, files)
        self._tokens, self._paths = Numbering(), Numbering()
        is_capped = storage.max_tokens or storage.max_paths
        # Which are the commonest is known only at the end, so the contexts wait on the disk.
        self._spool = files.enter_context(TemporaryFile(dir=folder.parent)) if is_capped else None  # noqa: SIM115
        self._spooled: list[str] = []

    def add(self, split: str, mined: Mined) -> None:
        ids = np.append(self._tokens.of(mined.tokens), self._paths.of(mined.paths))
        contexts = ids[mined.contexts + np.array([0, len(mined.tokens), 0])]
        if self._spool is None:
            self._write(split, mined.labels, mined.counts, contexts)
            return
        self._spooled.append(split)
        for array in (np.array(mined.labels), mined.counts, contexts.astype(np.int32)):
            np.save(self._spool, array, allow_pickle=False)

    def _write(self, split: str, labels: list[str], counts: Integers, contexts: Integers) -> None:
        self.split_stream(split, PATH_CONTEXTS).writelines(
            _lines(labels, counts, contexts.ravel().tolist(), "%d")
        )

    def _replay(self) -> Iterator[tuple[str, list[str], Integers, Integers]]:
        if self._spool:
            self._spool.seek(0)
            for split in self._spooled:
                yield split, np.load(self._spool).tolist(), np.load(self._spool), np.load(self._spool)

    def close(self) -> None:
        token_counts, path_counts = np.zeros(len(self._tokens) + 1), np.zeros(len(self._paths) + 1)
        for *_, contexts in self._replay():
            np.add.at(token_counts, contexts[:, ::2], 1)
            np.add.at(path_counts, contexts[:, 1], 1)
        keeps_token = _commonest(token_counts, self.storage.max_tokens)
        keeps_path = _commonest(path_counts, self.storage.max_paths)
        for split, labels, counts, contexts in self._replay():
            is_kept = keeps_token[contexts[:, ::2]].all(1) & keeps_path[contexts[:, 1]]
            owners = np.repeat(np.arange(len(labels)), counts)[is_kept]
            self._write(split, labels, np.bincount(owners, minlength=len(labels)), contexts[is_kept])

        types = Numbering()
        self.write_table(
            "tokens", "token", ((n, token) for token, n in self._tokens.items() if keeps_token[n])
        )
        kept = ((number, path.split("|")) for path, number in self._paths.items() if keeps_path[number])
        self.write_table(
            "paths", "path", ((n, " ".join([str(types[step]) for step in steps])) for n, steps in kept)
        )
        self.write_table("node_types", "node_type", enumerate(types, 1))


def _commonest(counts: NDArray[np.float64], limit: int | None) -> NDArray[np.bool_]:
    is_kept = np.zeros(len(counts), bool)
    is_kept[np.argsort(-counts, kind="stable")[:limit]] = True
    return is_kept


class Code2seqWriter(Writer):
    def __init__(self, folder: Path, storage: Storage, files: ExitStack) -> None:
        super().__init__(folder, storage, files)
        self._types = Numbering()

    def add(self, split: str, mined: Mined) -> None:
        paths = mined.paths
        if self.storage.numbered_nodes:
            paths = ["|".join([str(self._types[step]) for step in path.split("|")]) for path in paths]
        lines = _lines(mined.labels, mined.counts, _spelled(mined, paths), "%s")
        self.split_stream(split, PATH_CONTEXTS).writelines(lines)

    def close(self) -> None:
        if self.storage.numbered_nodes:
            self.write_table("node_types", "node_type", enumerate(self._types, 1))


class Code2vecWriter(Writer):
    """What code2vec's `preprocess.py` leaves: padded lines, and the training split's counts."""

    def __init__(self, folder: Path, storage: Storage, files: ExitStack, contexts: int) -> None:
        super().__init__(folder, storage, files)
        self._contexts = contexts
        self._counts: list[Counter[str]] = [Counter(), Counter(), Counter()]  # tokens, paths, labels

    def _path(self, part: str) -> Path:
        return self.folder / f"{self.folder.name}.{part}.c2v"

    def add(self, split: str, mined: Mined) -> None:
        split = "train" if split == "data" else split
        lines = _lines(mined.labels, mined.counts, _spelled(mined, mined.paths), "%s", self._contexts)
        self.stream(self._path(SPLIT_NAMES.get(split, split))).writelines(lines)
        if split == "train":
            uses = (mined.contexts[:, ::2].ravel(), mined.contexts[:, 1])
            for counts, texts, used in zip(self._counts, (mined.tokens, mined.paths), uses, strict=False):
                for text, count in zip(texts, np.bincount(used).tolist(), strict=True):
                    counts[text] = counts.get(text, 0) + count
            self._counts[2].update(mined.labels)

    def close(self) -> None:
        self.folder.mkdir(exist_ok=True)
        with self._path("dict").open("wb") as stream:
            for counts, cap in zip(self._counts, _CODE2VEC_CAPS, strict=True):
                pickle.dump(dict(counts.most_common(cap)), stream, protocol=4)
            pickle.dump(self._counts[2].total(), stream, protocol=4)


def tree_lines(labelled: Labelled) -> Iterator[str]:
    """One JSON object for each subject, with its nodes in pre-order."""
    ast = labelled.ast
    tokens = [*map(split_token, ast.texts), HIDDEN_NAME, EMPTY]
    for number, (label, root) in enumerate(zip(labelled.labels, labelled.roots.tolist(), strict=True)):
        nodes = np.arange(root, ast.stop[root])
        children: list[list[int]] = [[] for _ in nodes]
        for child, parent in enumerate((ast.parent[nodes[1:]] - root).tolist(), 1):
            children[parent].append(child)
        described = zip(
            labelled.texts_seen(number, nodes).tolist(), ast.type[nodes].tolist(), children, strict=True
        )
        tree = [
            {"token": tokens[text], "typeLabel": ast.type_names[kind], "children": below}
            for text, kind, below in described
        ]
        yield json.dumps({"label": label, "ast": tree}, separators=(",", ":")) + "\n"
