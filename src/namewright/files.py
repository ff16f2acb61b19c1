"""Reading files within a limit, and writing them so that a reader never sees half of one."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from namewright.errors import NamewrightError

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

_BYTES_AT_ONCE = 2**20


def as_paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [*map(Path, paths)]


@contextmanager
def reporting(path: Path | str) -> Iterator[None]:
    """Turns the operating system's refusal into an error that names the file."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise NamewrightError(f"{path}: {error.strerror or error}") from error


def is_same_file(one: Path, other: Path) -> bool:
    are_there = os.path.exists(one) and os.path.exists(other)  # noqa: PTH110 (never raises)
    return one.samefile(other) if are_there else _real(one) == _real(other)


def _real(path: Path) -> Path:
    """`Path.resolve` raises a RuntimeError for a loop of links."""
    return Path(os.path.realpath(path))


def too_large(limit: int) -> str:
    return f"larger than the limit of {limit // 2**20:,} MiB"


def read_past(stream: BinaryIO, limit: int) -> bytes:
    """At most one byte more than the limit. A single read would reserve room for all of those."""
    blocks: list[bytes] = []
    while limit >= 0 and (block := stream.read(min(limit + 1, _BYTES_AT_ONCE))):
        blocks.append(block)
        limit -= len(block)
    return b"".join(blocks)


def read_limited(path: Path, limit: int) -> bytes:
    with reporting(path), path.open("rb") as stream:
        if os.fstat(stream.fileno()).st_size > limit or len(content := read_past(stream, limit)) > limit:
            raise NamewrightError(f"{path}: {too_large(limit)}")
        return content


def write_atomically(path: Path, content: bytes) -> None:
    with reporting(path):
        if path.exists() and not path.is_file():  # a pipe or device must not be replaced by a file
            path.write_bytes(content)
            return
        target = _real(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{os.urandom(8).hex()}.part")
        try:
            with draft.open("xb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
