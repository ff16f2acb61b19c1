"""Finding and reading input."""

import errno
import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, cast

from namewright.errors import NamewrightError
from namewright.files import is_same_file, read_past, reporting, too_large
from namewright.languages.javascript.functions import JAVASCRIPT, TYPESCRIPT
from namewright.languages.registry import language_of
from namewright.syntax.grammar import Dialect

MAX_INPUT_BYTES = 50 * 2**20
NEVER_ENTERED = (".git", "node_modules")

DIALECTS = cast(dict[str, Dialect], {**JAVASCRIPT.grammars, **TYPESCRIPT.grammars})


def read_stream(stream: BinaryIO) -> bytes:
    """Stops just past the limit, so that `checked_source` can refuse an endless input."""
    return read_past(stream, MAX_INPUT_BYTES)


def read_file(path: Path) -> bytes:
    with reporting(path), path.open("rb") as stream:
        return read_stream(stream)


def checked_source(content: bytes, name: str) -> bytes:
    """UTF-8 without a byte order mark."""
    if len(content) > MAX_INPUT_BYTES:
        raise NamewrightError(f"{name}: {too_large(MAX_INPUT_BYTES)}")
    try:
        return content.decode("utf-8-sig").encode()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise NamewrightError(
            f"{name}:{line}: not UTF-8 text (byte 0x{error.object[error.start]:02x}); "
            "it is a binary file, or must be saved as UTF-8"
        ) from None


def source_files(folder: Path, skip: Path) -> Iterator[Path]:
    """The source files below a folder, outside `skip`, `node_modules` and `.git`.

    A folder that cannot be listed is given too, so that reading it reports why.
    """
    unlisted: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=unlisted.append):
        folders[:] = sorted(
            name
            for name in folders
            if name not in NEVER_ENTERED and not is_same_file(Path(parent, name), skip)
        )
        yield from filter(_may_be_file, (Path(parent, name) for name in sorted(names) if language_of(name)))
    yield from (Path(error.filename) for error in unlisted)


def _may_be_file(path: Path) -> bool:
    """Reading a named pipe would wait for ever, and a loop of links leads nowhere."""
    try:
        return stat.S_ISREG(path.stat().st_mode)
    except OSError as error:
        return error.errno != errno.ELOOP
