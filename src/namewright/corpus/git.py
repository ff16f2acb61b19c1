"""Reading one commit's files out of a repository, without checking anything out."""

import io
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from namewright.errors import NamewrightError
from namewright.files import reporting

_BLOBS_PER_CALL = 500


def _git(folder: Path, *arguments: str, feed: bytes = b"") -> bytes:
    environment = {**os.environ, "GIT_TERMINAL_PROMPT": "0", "GIT_NO_LAZY_FETCH": "1"}
    with reporting("git"):
        run = subprocess.run(
            ["git", "-C", folder, *arguments], input=feed, capture_output=True, env=environment
        )
    if run.returncode:
        raise NamewrightError(run.stderr.decode(errors="replace").strip().partition("\n")[0])
    return run.stdout


@contextmanager
def opened(location: str, commit: str) -> Iterator[tuple[Path, str]]:
    """The commit's hash, and a git directory that holds it: the local one, or a passing shallow copy."""
    if Path(location).is_absolute():
        yield Path(location), _hash_of(Path(location), commit)
        return
    with TemporaryDirectory(prefix="namewright-") as scratch:
        _git(Path(scratch), "init", "--bare", "--quiet")
        _git(Path(scratch), "fetch", "--quiet", "--depth=1", "--", location, commit)
        yield Path(scratch), _hash_of(Path(scratch), "FETCH_HEAD")


def latest_commit(location: str) -> str | None:
    """Without fetching. None if the repository does not answer."""
    try:
        return _git(Path(), "ls-remote", "--", location, "HEAD").decode().partition("\t")[0]
    except NamewrightError:
        return None


def _hash_of(folder: Path, revision: str) -> str:
    return _git(folder, "rev-parse", "--verify", revision).decode().strip()


def list_files(folder: Path, commit: str) -> dict[str, str]:
    """The blob of each regular file, by path."""
    entries = _git(folder, "ls-tree", "-r", "-z", "--full-tree", commit).decode(errors="replace").split("\0")
    described = (entry.split("\t", 1) for entry in entries if entry.startswith("100"))
    return {path: description.split()[2] for description, path in described}


def read_blobs(folder: Path, blobs: list[str]) -> Iterator[bytes | None]:
    """None for a blob that a partial copy lacks."""
    for first in range(0, len(blobs), _BLOBS_PER_CALL):
        wanted = blobs[first : first + _BLOBS_PER_CALL]
        stream = io.BytesIO(_git(folder, "cat-file", "--batch", feed="\n".join([*wanted, ""]).encode()))
        for _ in wanted:
            size = stream.readline().split()[-1]
            yield stream.read(int(size) + 1)[:-1] if size.isdigit() else None
