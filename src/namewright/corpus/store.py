"""Folders that a command fills and a later one reads. The index is written last, so it marks a whole one."""

import gzip
import json
import zlib
from pathlib import Path
from typing import Any

from namewright.errors import NamewrightError
from namewright.files import reporting, write_atomically

FORMAT_VERSION = 1


def begin(folder: Path, kind: str) -> None:
    """Takes a new or empty folder, or one that the same command wrote before."""
    marker = folder / f".namewright-{kind}"
    with reporting(folder):
        if folder.is_dir() and any(folder.iterdir()) and not marker.exists():
            raise NamewrightError(f"{folder}: holds other files than a {kind}; choose an empty folder")
        folder.mkdir(parents=True, exist_ok=True)
        marker.touch()
        (folder / f"{kind}.json").unlink(missing_ok=True)


def write_index(folder: Path, kind: str, index: dict[str, Any]) -> None:
    write_atomically(
        folder / f"{kind}.json", json.dumps({"format": FORMAT_VERSION, **index}, indent=1).encode()
    )


def read_index(folder: Path, kind: str) -> dict[str, Any]:
    path = folder / f"{kind}.json"
    if not path.is_file():
        raise NamewrightError(f"{folder}: not a finished {kind}: it has no {path.name}")
    index: dict[str, Any] = read_json(path)
    if not isinstance(index, dict) or index.get("format") != FORMAT_VERSION:
        raise NamewrightError(f"{path}: not a {kind} of format {FORMAT_VERSION}")
    return index


def write_compressed(path: Path, value: object) -> None:
    write_atomically(path, gzip.compress(json.dumps(value).encode(), compresslevel=1, mtime=0))


def read_json(path: Path) -> Any:
    with reporting(path):
        content = path.read_bytes()
        try:
            return json.loads(gzip.decompress(content) if path.suffix == ".gz" else content)
        except (ValueError, EOFError, zlib.error) as error:
            raise NamewrightError(f"{path}: damaged: {error}") from error
