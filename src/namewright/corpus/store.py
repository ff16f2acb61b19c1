"""Folders that a command fills and a later one reads. The index is written last, so it marks a whole one."""

import gzip
import json
import os
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from namewright.errors import NamewrightError
from namewright.files import reporting, write_atomically

FORMAT_VERSION = 1
_TITLES = {
    "corpus": "corpus",
    "dataset": "dataset",
    "functions": "dataset of functions",
    "graphs": "set of graphs",
    "parts": "model's parts",
    "paths": "set of mined paths",
    "experiment": "set of experiments",
}


def holds(folder: Path, kind: str) -> bool:
    return os.path.exists(folder / f".namewright-{kind}")  # noqa: PTH110 (never raises)


def claim(folder: Path, kind: str) -> None:
    """Takes a new or empty folder, or one that the same command wrote before."""
    with reporting(folder):
        if folder.is_dir() and any(folder.iterdir()) and not holds(folder, kind):
            raise NamewrightError(
                f"{folder}: holds other files than a {_TITLES[kind]}; choose an empty folder"
            )
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f".namewright-{kind}").touch()


def write_index(folder: Path, kind: str, index: dict[str, Any]) -> None:
    write_atomically(
        folder / f"{kind}.json", json.dumps({"format": FORMAT_VERSION, **index}, indent=1).encode()
    )


def read_index(folder: Path, kind: str) -> dict[str, Any]:
    path = folder / f"{kind}.json"
    if not path.is_file():
        raise NamewrightError(f"{folder}: not a finished {_TITLES[kind]}: it has no {path.name}")
    index: dict[str, Any] = read_json(path)
    if not isinstance(index, dict) or index.get("format") != FORMAT_VERSION:
        raise NamewrightError(f"{path}: not a {_TITLES[kind]} of format {FORMAT_VERSION}")
    return index


def append_arrays(folder: Path, arrays: dict[str, NDArray[Any]], layouts: dict[str, Any]) -> None:
    """Adds rows to one flat file for each array, and keeps `layouts` in step."""
    with reporting(folder):
        folder.mkdir(exist_ok=True)
        for name, array in arrays.items():
            with (folder / f"{name}.bin").open("ab" if name in layouts else "wb") as stream:
                stream.write(array.tobytes())
            layout = layouts.setdefault(name, {"type": array.dtype.str, "row": array.shape[1:], "rows": 0})
            layout["rows"] += len(array)


def map_array(folder: Path, name: str, layout: dict[str, Any]) -> NDArray[Any]:
    path = folder / f"{name}.bin"
    with reporting(path):
        try:
            return np.asarray(np.memmap(path, layout["type"], "r", shape=(layout["rows"], *layout["row"])))
        except ValueError as error:
            raise NamewrightError(f"{path}: damaged: {error}") from error


def write_compressed(path: Path, value: object) -> None:
    write_atomically(path, gzip.compress(json.dumps(value).encode(), compresslevel=1, mtime=0))


def read_bytes(path: Path) -> bytes:
    with reporting(path):
        return path.read_bytes()


def read_json(path: Path) -> Any:
    return parse_json(path, read_bytes(path))


def parse_json(path: Path, content: bytes) -> Any:
    with reporting(path):
        try:
            return json.loads(gzip.decompress(content) if path.suffix == ".gz" else content)
        except (ValueError, EOFError, zlib.error) as error:
            raise NamewrightError(f"{path}: damaged: {error}") from error
